import { parseStore } from "../../baseline/files.js";
import { BASELINES_FOLDER, baselinePath } from "../../baseline/names.js";
import type { Store } from "../../baseline/stored.js";
import { baseFilesAt, baselineFilesAt } from "../../project/git.js";
import { RulegateError } from "../../util/errors.js";
import type { Pull } from "../event.js";
import type { Inputs } from "../inputs.js";
import { annotate } from "../log.js";
import { type Base, type Checkout, findBase, openCheckout } from "../repository.js";

/** All that git says about a run. It is read before any rules are run, and never from the work tree. */
export interface Committed {
  checkout: Checkout;
  pull?: Pull;
  /** The committed baselines. */
  store: Store;
  base?: Base & { store: Store };
}

/** A scenario's baseline, from the top of the repository. */
export function baselineFile({ prefix }: Checkout, scenario: string): string {
  return `${prefix}${BASELINES_FOLDER}/${baselinePath(scenario)}`;
}

export function readCommitted(inputs: Inputs, pull: Pull | undefined): Committed {
  const checkout = openCheckout(inputs);
  const base = findBase(checkout, inputs, pull);
  const files = baselineFilesAt(checkout.root, checkout.commit);
  const baseFiles = base ? baseFilesAt(checkout.root, base.commit) : new Map();
  // A file that is a baseline on one side is a damaged one on the other, whatever it holds there.
  const known = new Set([files, baseFiles].flatMap((side) => [...parseStore(side).keys()]));
  const [store, baseStore] = [files, baseFiles].map((side) => parseStore(side, (name) => known.has(name)));

  const damages = [...store].flatMap(([name, { damage }]) => (damage ? [{ name, damage }] : []));
  for (const { name, damage } of damages)
    annotate({ level: "error", message: damage, file: baselineFile(checkout, name), line: 1 });
  if (damages.length > 0) throw new RulegateError(damages.map(({ damage }) => damage).join("\n"));
  return { checkout, pull, store, base: base && { ...base, store: baseStore } };
}
