import type { Baseline } from "../baseline/baseline.js";
import { linesIn } from "../baseline/pins.js";
import { itemGoal } from "../lines/goals.js";
import type { Violation } from "../play/violation.js";
import { namesIn, own, sortedRecord, without } from "../util/data.js";
import { quoted } from "../util/text.js";

/** The items of a list that a scenario's search, samples or stored lines use. */
export function usedIn(baseline: Baseline, list: string): string[] {
  const onLines = linesIn(baseline).flatMap(({ uses }) => own(uses, list) ?? []);
  return [...(own(baseline.covers, list)?.used ?? []), ...onLines];
}

/** The same of every list, each by its goal. */
export function usedItems(baseline: Baseline): Map<string, string> {
  return new Map(
    Object.keys(baseline.covers).flatMap((list) => usedIn(baseline, list).map((item) => [itemGoal(list, item), item])),
  );
}

/** The items of each `covers` list that none of these scenarios uses. Lists without a gap are left out. */
export function coverageGaps(baselines: readonly Baseline[]): Record<string, string[]> {
  const gaps = namesIn(...baselines.map(({ covers }) => covers)).map((list) => {
    const covers = baselines.flatMap(({ covers }) => own(covers, list) ?? []);
    const unused = new Set(covers.flatMap((cover) => cover.unused ?? []));
    const used = baselines.flatMap((baseline) => usedIn(baseline, list));
    return [list, without(unused, used).sort()] as const;
  });
  return sortedRecord(gaps.filter(([, items]) => items.length > 0));
}

/** A violation for each list with a gap, in the first scenario that lists its items and whose policy forbids one. */
export function gapViolations(
  baselines: Record<string, Baseline>,
  gaps: Record<string, string[]>,
): Map<string, Violation[]> {
  const said = new Set<string>();
  const violationsOf = ({ policy, covers }: Baseline): Violation[] =>
    Object.entries(policy.requireCoverage ? covers : {}).flatMap(([list, { unused = [] }]): Violation[] => {
      const items = own(gaps, list)?.filter((item) => unused.includes(item) && !said.has(itemGoal(list, item))) ?? [];
      for (const item of items) said.add(itemGoal(list, item));
      const message = `no scenario uses these ${list}: ${quoted(items)}`;
      const fix =
        "Add a scenario that starts with each of them at hand, or put them in `starts` and run `rulegate fuzz`.";
      return items.length > 0 ? [{ kind: "range", check: `covers.${list}`, message, fix }] : [];
    });
  return new Map(Object.entries(baselines).map(([name, baseline]) => [name, violationsOf(baseline)]));
}
