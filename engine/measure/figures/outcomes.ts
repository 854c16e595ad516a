import { lineTo } from "../../search/tree.js";
import { mapRecord, namesIn, own, sortedRecord } from "../../util/data.js";
import { exactly, named } from "../../util/schema.js";
import { arrow, counted, within } from "../../util/text.js";
import { coveredDepth, type Extent, isOneRunOfLuck, isSearchedAlike, type Sides } from "../depths.js";
import { type Finding, finding } from "../finding.js";
import { namesSchema, type Played, type Reach, type Recorded, type Row, reachOf, reachSchema } from "../parts.js";
import { checkChanges } from "./checks.js";

const LONGEST_LINE = 200;

export const shape = {
  sometimes: named(reachSchema),
  /** Each has the shortest line to it, unless that is very long. */
  outcomes: named(exactly({ ...reachSchema.shape, line: namesSchema.nullable() })),
};
export type OutcomeFigures = Recorded<typeof shape>;

export interface Outcomes extends OutcomeFigures {
  outcomes: Record<string, Reach & { line: string[] }>;
}

export function measure({ game, graph }: Played): Outcomes {
  const { sometimes, outcomes } = graph.total.states;
  return {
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

/** What samples met. They are another measure's, which builds on this one. */
interface SampledNames {
  samples?: { rates: object; sometimes: string[] };
}

export function compare(sides: Sides<OutcomeFigures & SampledNames>): Finding[] {
  const { before, after } = sides;
  // The search follows one run of luck, and what that run misses now may be as likely as ever.
  const { rates = {}, sometimes = [] } = (isOneRunOfLuck(after) && after.samples) || {};
  const outcomes = namesIn(before.outcomes, after.outcomes).flatMap((name) =>
    reachChanges(
      sides,
      `the outcome "${name}"`,
      own(before.outcomes, name),
      own(after.outcomes, name),
      Object.hasOwn(rates, name),
    ),
  );
  const classes = Object.entries(before.sometimes).flatMap(([name, old]) => {
    const now = own(after.sometimes, name);
    return now ? reachChanges(sides, `the class "${name}"`, old, now, sometimes.includes(name)) : [];
  });
  return [...checkChanges("sometimes", before.sometimes, after.sometimes), ...outcomes, ...classes];
}

type MaybeReach = (Reach & { line?: string[] | null }) | undefined;

/** A first depth counts only as far as the other side looked. */
function reachChanges(sides: Sides, name: string, old: MaybeReach, now: MaybeReach, isSampled: boolean): Finding[] {
  const { before, after, depth } = sides;
  const [was, is] = [old?.firstDepth ?? Infinity, now?.firstDepth ?? Infinity];
  const [oldWidth, width] = [before, after].map(({ options }) => options.maxBranch ?? Infinity);
  const isFair = is > was ? width >= oldWidth : width <= oldWidth;
  const compared = isFair ? Math.min(coveredDepth(before), coveredDepth(after)) : depth;
  const report = (verdict: Finding["verdict"], what: string, message: string, line?: string[] | null): Finding =>
    finding(verdict, "outcomes", `${name} ${what}`, message, line);
  if (Math.min(was, is) > compared || (was === Infinity && is === Infinity)) return [];
  if (is === Infinity && isSampled)
    return [report("drift", "missed", `the search's one run of luck no longer reaches ${name}, but samples do`)];
  if (is === Infinity) {
    const isCut = after.states.truncated.includes("branch") && coveredDepth(after) === Infinity;
    const extent = isCut ? " within maxBranch" : within(coveredDepth(after));
    const message = `${name} is no longer reached${extent}; it took ${counted(was, "step")}`;
    return [{ ...report("collapse", "lost", message, old?.line), ...(old?.line && { isOldTrace: true }) }];
  }
  if (was === Infinity)
    return [report("drift", "gained", `${name} is now reached, in ${counted(is, "step")}`, now?.line)];
  if (was !== is)
    return [report("drift", "shortest", `the shortest line to ${name}: ${arrow(was, is)} steps`, now?.line)];
  const isComparable = isSearchedAlike(sides) && old?.count !== now?.count;
  return isComparable
    ? [report("drift", "count", `states with ${name}: ${arrow(old?.count ?? 0, now?.count ?? 0)}`)]
    : [];
}

export function rows(baseline: Extent & OutcomeFigures): Row[] {
  const text = ([name, { count, firstDepth }]: [string, Reach]): string =>
    firstDepth === null
      ? `${name}: not reached${within(coveredDepth(baseline))}`
      : `${name}: ${counted(count, "state")}, first after ${counted(firstDepth, "step")}`;
  return [
    ["outcomes", ...Object.entries(baseline.outcomes).slice(0, 12).map(text)],
    ["sometimes", ...Object.entries(baseline.sometimes).map(text)],
  ];
}
