import type { Baseline } from "../baseline/baseline.js";
import type { Violation } from "../play/violation.js";
import { namesIn, own, sortedRecord, without } from "../util/data.js";
import { quoted } from "../util/text.js";

/** The items of a list that a scenario's search, samples or stored lines use. */
export function usedIn({ covers, pins, corpus = [] }: Baseline, list: string): string[] {
  return [
    ...(own(covers, list)?.used ?? []),
    ...[...Object.values(pins), ...corpus].flatMap(({ uses }) => own(uses, list) ?? []),
  ];
}

/** The items of each `covers` list that none of these scenarios uses. Lists without a gap are left out. */
export function coverageGaps(baselines: readonly Baseline[]): Record<string, string[]> {
  const gaps = namesIn(...baselines.map(({ covers }) => covers)).map((list) => {
    const covers = baselines.flatMap(({ covers }) => own(covers, list) ?? []);
    const unused = new Set(covers.flatMap((cover) => cover.unused));
    return [
      list,
      without(
        unused,
        baselines.flatMap((baseline) => usedIn(baseline, list)),
      ).sort(),
    ] as const;
  });
  return sortedRecord(gaps.filter(([, items]) => items.length > 0));
}

/** The gaps among a scenario's own items, if its policy forbids them. */
export function gapViolations({ policy, covers }: Baseline, gaps: Record<string, string[]>): Violation[] {
  if (!policy.requireCoverage) return [];
  return Object.entries(covers).flatMap(([list, { unused }]): Violation[] => {
    const items = own(gaps, list)?.filter((item) => unused.includes(item)) ?? [];
    const message = `no scenario uses these ${list}: ${quoted(items)}`;
    const fix = "Add a scenario that starts with each of them at hand.";
    return items.length > 0 ? [{ kind: "range", check: `covers.${list}`, message, fix }] : [];
  });
}
