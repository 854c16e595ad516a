import { classGoal, outcomeGoal } from "../../lines/goals.js";
import { lineTo } from "../../search/tree.js";
import { mapRecord, namesIn, own, sortedRecord } from "../../util/data.js";
import { exactly, named } from "../../util/schema.js";
import { arrow, counted, within } from "../../util/text.js";
import { coveredDepth, type Extent, isSearchedAlike, type Sides } from "../depths.js";
import { drift, type Finding } from "../finding.js";
import {
  namesSchema,
  type Played,
  type Reach,
  type Recorded,
  type Row,
  reachOf,
  reachSchema,
  reachText,
} from "../parts.js";
import { checkChanges } from "./checks.js";

const LONGEST_LINE = 200;

export const shape = {
  sometimes: named(reachSchema),
  /** Each has the shortest line to it, unless that is very long. */
  outcomes: named(exactly({ ...reachSchema.shape, line: namesSchema.nullable() })),
  /** The outcomes, classes and items that the search met only after a move which chance never makes. */
  impossible: namesSchema.optional(),
};
export type OutcomeFigures = Recorded<typeof shape>;

export interface Outcomes extends OutcomeFigures {
  outcomes: Record<string, Reach & { line: string[] }>;
}

export function measure({ game, graph, impossible }: Played): Outcomes {
  const { sometimes, outcomes } = graph.total.states;
  return {
    ...(impossible.length > 0 && { impossible }),
    sometimes: mapRecord(game.rules.sometimes, (_, name) => reachOf(graph, sometimes.get(name))),
    outcomes: sortedRecord(
      [...outcomes].map(([name, hit]) => [name, { ...reachOf(graph, hit), line: lineTo(graph.tree, hit.state) }]),
    ),
  };
}

export function record({ outcomes }: Outcomes): Partial<OutcomeFigures> {
  const short = mapRecord(outcomes, ({ line, ...reach }) => ({
    ...reach,
    line: line.length <= LONGEST_LINE ? line : null,
  }));
  return { outcomes: short };
}

export function compare(sides: Sides<OutcomeFigures>): Finding[] {
  const { before, after } = sides;
  const outcomes = namesIn(before.outcomes, after.outcomes).flatMap((name) =>
    reachChanges(sides, outcomeGoal(name), own(before.outcomes, name), own(after.outcomes, name)),
  );
  const classes = Object.entries(before.sometimes).flatMap(([name, old]) => {
    const now = own(after.sometimes, name);
    return now ? reachChanges(sides, classGoal(name), old, now) : [];
  });
  return [...checkChanges("sometimes", before.sometimes, after.sometimes), ...outcomes, ...classes];
}

export type MaybeReach = (Reach & { line?: string[] | null }) | undefined;

/** Whether both searches looked as far as the nearer of two first depths. */
export function isInSight({ before, after, depth }: Sides, was: number, is: number): boolean {
  const [oldWidth, width] = [before, after].map(({ options }) => options.maxBranch ?? Infinity);
  const isFair = is > was ? width >= oldWidth : width <= oldWidth;
  return Math.min(was, is) <= (isFair ? Math.min(coveredDepth(before), coveredDepth(after)) : depth);
}

/** What is lost is judged in compare/goals.ts, together with all else that was played. */
function reachChanges(sides: Sides, name: string, old: MaybeReach, now: MaybeReach): Finding[] {
  const [was, is] = [old?.firstDepth ?? Infinity, now?.firstDepth ?? Infinity];
  const report = (what: string, message: string, line?: string[] | null): Finding[] => [
    drift("outcomes", `${name} ${what}`, message, line),
  ];
  if (is === Infinity || !isInSight(sides, was, is)) return [];
  if (was === Infinity) return report("gained", `${name} is now reached, in ${counted(is, "step")}`, now?.line);
  if (was !== is) return report("shortest", `the shortest line to ${name}: ${arrow(was, is)} steps`, now?.line);
  const isComparable = isSearchedAlike(sides) && old?.count !== now?.count;
  return isComparable ? report("count", `states with ${name}: ${arrow(old?.count ?? 0, now?.count ?? 0)}`) : [];
}

export function rows(baseline: Extent & OutcomeFigures): Row[] {
  const text = ([name, reach]: [string, Reach]): string =>
    `${name}: ${reach.firstDepth === null ? `not reached${within(coveredDepth(baseline))}` : reachText(reach)}`;
  return [
    ["outcomes", ...Object.entries(baseline.outcomes).slice(0, 12).map(text)],
    ["sometimes", ...Object.entries(baseline.sometimes).map(text)],
  ];
}
