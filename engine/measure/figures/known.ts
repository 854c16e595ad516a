import * as z from "zod";
import { knownName, matchesGlob } from "../../play/known.js";
import { FORBIDDABLE } from "../../rules/misbehaviour.js";
import { compareText, namesIn, without } from "../../util/data.js";
import { exactly } from "../../util/schema.js";
import { arrow, counted } from "../../util/text.js";
import type { Sides } from "../depths.js";
import { type Finding, settingChange } from "../finding.js";
import { countSchema, type Played, type Recorded, type Row } from "../parts.js";
import type { LoopFigures } from "./loops.js";
import type { OutcomeFigures } from "./outcomes.js";

export const shape = {
  known: z.array(exactly({ check: z.string(), label: z.string().optional(), count: countSchema })),
};
type Figures = Recorded<typeof shape>;

export function measure({ options, graph, sampled }: Played): Figures {
  const known = (options.known ?? []).map(({ check, label }, entry) => ({
    check,
    ...(label !== undefined && { label }),
    count: (graph.total.checks.known.get(entry)?.count ?? 0) + (sampled?.knownCounts.get(entry) ?? 0),
  }));
  const order = ({ label }: Figures["known"][number]): string => `${label?.length}${label}`;
  return { known: known.sort((a, b) => compareText(a.check, b.check) || compareText(order(a), order(b))) };
}

/** Whether one entry's label matches all that another's does. A `?` does not stand for all that a `*` does. */
function takesIn(wider: string | undefined, label: string | undefined): boolean {
  return matchesGlob(wider, label) && !(wider?.includes("?") && label?.includes("*"));
}

/** Whether `known` kept the search from following some move. */
export function isCutByKnown(
  figures: Figures & OutcomeFigures & LoopFigures & Record<"never" | "everyStep", object>,
): boolean {
  const { known, sometimes, alwaysReachable, never, everyStep } = figures;
  const others = ["dead-end", "lossy-clone", ...FORBIDDABLE, ...Object.keys({ ...sometimes, ...alwaysReachable })];
  const harmless = without(others, namesIn(never, everyStep));
  return known.some(({ check, count }) => count > 0 && !harmless.includes(check));
}

export function compare({ before, after }: Sides<Figures>): Finding[] {
  const findings = after.known.flatMap((entry): Finding[] => {
    const name = knownName(entry);
    const old = before.known.find((other) => knownName(other) === name);
    if (!old) {
      const isNarrower = before.known.some(({ check, label }) => check === entry.check && takesIn(label, entry.label));
      return [
        settingChange(
          !isNarrower,
          `known ${name}`,
          `a new \`known\` entry lets ${name} pass (${counted(entry.count, "time")})`,
        ),
      ];
    }
    if (old.count === entry.count) return [];
    const news = entry.count === 0 ? "no longer fires here" : `fires ${arrow(old.count, entry.count)} times`;
    return [settingChange(false, `known ${name}`, `the known violation ${name} ${news}`)];
  });
  const removed = without(before.known.map(knownName), after.known.map(knownName));
  return [
    ...findings,
    ...removed.map((name) => settingChange(false, `known ${name}`, `${name} is no longer listed as known`)),
  ];
}

export function rows({ known }: Figures): Row[] {
  return [["known", ...known.map((entry) => `${knownName(entry)}: ${counted(entry.count, "time")}`)]];
}
