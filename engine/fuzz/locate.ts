import { following } from "../lines/choosers.js";
import type { Walker } from "../lines/walker.js";
import type { Stepped } from "../play/deadline.js";
import { type Line, lineFrom, prefixOf } from "../play/line.js";
import { groupBy } from "../util/data.js";
import type { Feature } from "./features.js";

/** Gives the outcomes of branches that ran since it was last asked. It takes milliseconds. */
export type TakeBranches = () => Feature[];

const LONG_STRIDE = 16;

/** Replays a line, and gives each branch the first of the depths at which it had run. */
function* branchesAt(
  walker: Walker,
  line: Line,
  take: TakeBranches,
  isRead: (depth: number, found: ReadonlyMap<Feature, number>) => boolean,
): Stepped<Map<Feature, number>> {
  const depths = new Map<Feature, number>();
  const read = (): void => {
    for (const feature of take().sort((a, b) => a - b)) if (!depths.has(feature)) depths.set(feature, walker.depth);
  };
  for (const _ of walker.walk(following(line.labels), lineFrom(line))) {
    if (walker.depth < line.labels.length && isRead(walker.depth, depths)) read();
    yield;
  }
  read();
  return depths;
}

/**
 * A line's branches, by a replay, which also leaves out what ran only to fill a cache. The counters must be fresh. They
 * are read every so many steps; with `isNews`, a second replay finds the very step of the branches that it picks.
 */
export function* locateBranches(
  walker: Walker,
  line: Line,
  take: TakeBranches,
  isNews?: (feature: Feature) => boolean,
): Stepped<Map<Feature, number>> {
  const ends = [0];
  for (let depth = 0; depth < line.labels.length; ends.push(depth))
    depth += Math.max(isNews ? 1 : LONG_STRIDE, Math.ceil(Math.sqrt(2 * depth + 1)));
  const depths = yield* branchesAt(walker, line, take, (depth) => ends.includes(depth));
  const news = isNews ? [...depths].filter(([feature]) => isNews(feature)) : [];
  const last = news.reduce((most, [, to]) => Math.max(most, to), 0);
  if (last <= 1) return depths;
  const stretches = [...groupBy(news, ([, to]) => to)].map(([to, sought]) => ({
    from: ends.findLast((end) => end < to) ?? 0,
    to,
    sought,
  }));
  // A read costs more than many moves, so a stretch is left once its branches are found.
  const isRead = (depth: number, found: ReadonlyMap<Feature, number>): boolean =>
    stretches.some(({ from, to, sought }) => from <= depth && depth <= to && sought.some(([one]) => !found.has(one)));
  const exact = yield* branchesAt(walker, prefixOf(line, last), take, isRead);
  for (const [feature, depth] of news) depths.set(feature, exact.get(feature) ?? depth);
  return depths;
}

export function* wholeLineBranches(walker: Walker, line: Line, take: TakeBranches): Stepped<Feature[]> {
  return [...(yield* branchesAt(walker, line, take, () => false)).keys()];
}
