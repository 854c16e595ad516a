import * as z from "zod";
import type { Bounds } from "../rules/choice-values.js";
import type { Truncation } from "../search/graph.js";
import { onlyIn, sum } from "../util/data.js";
import { exactly } from "../util/schema.js";
import type { Settings } from "./options.js";
import { countSchema, printSchema } from "./parts.js";
import type { Policy } from "./policy.js";

/** One depth, or past the first 128 a band of depths up to `through`. `views`, `moves` and `links` are fingerprints. */
const rowSchema = exactly({
  depth: countSchema,
  through: countSchema.optional(),
  states: countSchema,
  views: printSchema,
  moves: printSchema.nullable(),
  links: printSchema.optional(),
  /** Of the results of moves that `known` excuses. */
  excused: printSchema.optional(),
  draws: countSchema.optional(),
});
export type DepthRow = z.infer<typeof rowSchema>;

export const depthsSchema = z
  .array(rowSchema)
  .min(1)
  .refine(
    (rows) =>
      rows.every(
        (row, at) => lastDepthOf(row) >= row.depth && row.depth === (at === 0 ? 0 : lastDepthOf(rows[at - 1]) + 1),
      ),
    "expected each depth once, in order",
  );

/** The part of a baseline that says how far its search looked. */
export interface Extent {
  options: Settings;
  policy: Policy;
  states: { total: number; truncated: Truncation[]; firstCutDepth?: number; depths: DepthRow[] };
  sequences: { truncated: Truncation[] };
  choices?: Bounds;
}

/** Two baselines, and how far both of them looked. */
export interface Sides<Figures = unknown> {
  before: Extent & Figures;
  after: Extent & Figures;
  /** The deepest depth that both cover in the same way. Infinity if both ran out of states. */
  depth: number;
  /** How deep a loss still counts. It passes `depth` where `maxBranch` was raised, which can only add states. */
  lossDepth: number;
}

export function lastDepthOf(row: DepthRow): number {
  return row.through ?? row.depth;
}

export function deepest({ states }: Extent): number {
  const last = states.depths.at(-1);
  return last ? lastDepthOf(last) : -1;
}

/** The depth up to which every state was seen. A search that ran out of states covers every depth. */
export function coveredDepth(baseline: Extent): number {
  return baseline.states.truncated.some((cause) => cause !== "branch") ? deepest(baseline) : Infinity;
}

export function isStopped({ states }: Extent): boolean {
  return states.truncated.includes("stopped");
}

export function sidesOf<Figures extends Extent>(before: Figures, after: Figures): Sides<Figures> {
  const both = [before, after];
  const covered = Math.min(...both.map(coveredDepth));
  const uncut = Math.min(covered, ...both.map(({ states }) => states.firstCutDepth ?? Infinity));
  const [oldWidth, width] = both.map(({ options }) => options.maxBranch ?? Infinity);
  // A choice that is searched whole on only one side has other values played there.
  const [isCutAnew, isUncutAnew] = [
    onlyIn(after.choices ?? {}, before.choices ?? {}),
    onlyIn(before.choices ?? {}, after.choices ?? {}),
  ].map(({ length }) => length > 0);
  // A band cannot be split, so the comparison ends before one that reaches further.
  const rows = both.flatMap(({ states }) => states.depths);
  const whole = (depth: number): number =>
    (rows.find((row) => row.depth <= depth && depth < lastDepthOf(row))?.depth ?? depth + 1) - 1;
  return {
    before,
    after,
    depth: whole(width === oldWidth && !isCutAnew && !isUncutAnew ? covered : uncut),
    lossDepth: whole(width >= oldWidth && !isCutAnew ? covered : uncut),
  };
}

/** Whether totals over a whole search can be compared. */
export function isSearchedAlike({ before, after }: Sides): boolean {
  const isUncut = [before, after].every(({ states }) => states.firstCutDepth === undefined);
  return (
    coveredDepth(before) === coveredDepth(after) && (isUncut || before.options.maxBranch === after.options.maxBranch)
  );
}

function rowsWithin({ states }: Extent, depth: number): DepthRow[] {
  return states.depths.filter((row) => row.depth <= depth);
}

export function statesWithin(baseline: Extent, depth: number): number {
  return sum(rowsWithin(baseline, depth).map((row) => row.states));
}

/** The first depth, of those that both cover, at which a figure differs. */
export function firstDifference(
  { before, after, depth }: Sides,
  read: (row: DepthRow | undefined) => unknown,
): number | undefined {
  const [old, now] = [rowsWithin(before, depth), rowsWithin(after, depth)];
  return (old.length > now.length ? old : now).find((_, at) => read(old[at]) !== read(now[at]))?.depth;
}

/** Like `firstDifference` for a figure of moves, which a cut search lacks for its last depth. */
export function firstMoveDifference(sides: Sides, read: (row: DepthRow | undefined) => unknown): number | undefined {
  if (isSearchedAlike(sides) || sides.depth === Infinity) return firstDifference(sides, read);
  const lastRow = Math.max(
    ...[sides.before, sides.after].map((side) => rowsWithin(side, sides.depth).at(-1)?.depth ?? 0),
  );
  return firstDifference({ ...sides, depth: lastRow - 1 }, read);
}

/** Whether the search drew from a seeded generator, and so saw one run of luck among many. */
export function isOneRunOfLuck({ states }: Extent): boolean {
  return states.depths.some(({ draws }) => draws);
}

/** Whether lines could show nothing that the search has not. */
export function isWholeGame(baseline: Extent): boolean {
  return baseline.states.truncated.length === 0 && !baseline.options.starts && !isOneRunOfLuck(baseline);
}

/** What leaves moves out of a search that is cut by "branch". */
export function branchCause({ options, choices }: Extent): string {
  return [options.maxBranch !== null && "maxBranch", choices && "large choices"].filter(Boolean).join(" and ");
}
