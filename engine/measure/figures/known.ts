import * as z from "zod";
import { compareText, without } from "../../util/data.js";
import { exactly } from "../../util/schema.js";
import { arrow, counted } from "../../util/text.js";
import type { Sides } from "../depths.js";
import { type Finding, settingChange } from "../finding.js";
import { countSchema, type Played, type Recorded, type Row } from "../parts.js";

export const shape = {
  known: z.array(exactly({ check: z.string(), label: z.string().optional(), count: countSchema })),
};
type Figures = Recorded<typeof shape>;

export function measure({ game, graph, lines }: Played): Figures {
  const known = game.known.map(({ check, label }, entry) => ({
    check,
    ...(label !== undefined && { label }),
    count: (graph.total.checks.known.get(entry)?.count ?? 0) + (lines.knownCounts.get(entry) ?? 0),
  }));
  const order = ({ label }: Figures["known"][number]): string => `${label?.length}${label}`;
  return { known: known.sort((a, b) => compareText(a.check, b.check) || compareText(order(a), order(b))) };
}

export function knownName({ check, label }: Figures["known"][number]): string {
  return `"${check}"${label === undefined ? "" : ` on ${label}`}`;
}

export function compare({ before, after }: Sides<Figures>): Finding[] {
  const findings = after.known.flatMap((entry): Finding[] => {
    const name = knownName(entry);
    const old = before.known.find((other) => knownName(other) === name);
    if (!old) {
      const isNarrower = before.known.some(({ check, label }) => check === entry.check && label === undefined);
      return [
        settingChange(
          !isNarrower,
          `known ${name}`,
          `a new \`known\` entry lets ${name} pass (${counted(entry.count, "time")})`,
        ),
      ];
    }
    if (old.count === entry.count) return [];
    const news =
      entry.count === 0 ? "no longer fires: remove the entry" : `fires ${arrow(old.count, entry.count)} times`;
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
