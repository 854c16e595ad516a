import { basename } from "node:path/posix";
import { linesIn } from "../baseline/pins.js";
import { type Store, withLinesOf } from "../baseline/stored.js";
import { unlessInterrupted } from "../play/deadline.js";
import type { Project } from "./project.js";

// Pins and a corpus cannot be made anew. When a merge or a rename leaves some without a scenario, they go to the one that
// plays them best.

/** Enough to tell one game from another. */
const LINES_TRIED = 8;

/** The store, with the lines that have no scenario under the name of the one that can play them. */
export async function afterAdoptions(
  { runner, names }: Project,
  store: Store,
  isSelected: (name: string) => boolean,
): Promise<Store> {
  const adopted = new Map(store);
  for (const [orphan, stored] of store) {
    const lines = linesIn(stored).slice(0, LINES_TRIED);
    if (names.includes(orphan) || lines.length === 0) continue;
    // A scenario that was removed takes its lines along, unless a new one is its heir.
    const candidates = names.filter((name) => !stored.baseline || !store.get(name)?.baseline);
    const source = { text: `on a line of "${orphan}"`, isFurther: true };
    const scores = await Promise.all(
      candidates.map((name) => runner.run("fit", name, lines, { source }).catch(unlessInterrupted)),
    );
    const best = Math.max(0, ...scores.map((score) => score ?? 0));
    const heirs = candidates.filter((_, at) => best > 0 && scores[at] === best);
    const heir =
      heirs.find((name) => name.includes(basename(orphan))) ??
      heirs.find((name) => !adopted.get(name)?.adopted) ??
      heirs[0];
    if (heir === undefined || !isSelected(heir)) continue;
    const own = adopted.get(heir) ?? { pins: {} };
    adopted.set(heir, { ...withLinesOf(own, stored), adopted: [...(own.adopted ?? []), orphan] });
    const { baseline } = stored;
    if (baseline) adopted.set(orphan, { pins: {}, baseline: { ...baseline, pins: {}, corpus: undefined } });
    else adopted.delete(orphan);
  }
  return adopted;
}
