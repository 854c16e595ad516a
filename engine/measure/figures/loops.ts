import { own } from "../../util/data.js";
import { exactly, named } from "../../util/schema.js";
import { arrow, counted, grouped } from "../../util/text.js";
import { type Extent, isSearchedAlike, type Sides } from "../depths.js";
import { drift, type Finding } from "../finding.js";
import { countSchema, type Played, type Recorded, type Row } from "../parts.js";
import type { Policy } from "../policy.js";
import { checkChanges } from "./checks.js";

export const shape = {
  /** `undecided` counts the states from which only moves that the search did not follow could lead to a goal. */
  softLock: exactly({ undecided: countSchema }).optional(),
  alwaysReachable: named(exactly({ count: countSchema, undecided: countSchema })).optional(),
};
export type LoopFigures = Recorded<typeof shape>;

export function measure({ proofs: { softLock, alwaysReachable } }: Played): LoopFigures {
  return { ...(softLock && { softLock }), ...(alwaysReachable && { alwaysReachable }) };
}

/** A check that nobody asked for leaves no mark in a baseline. */
export function record({ softLock }: LoopFigures, { forbid }: Policy): LoopFigures {
  return { softLock: forbid?.includes("soft-lock") ? softLock : undefined };
}

export function compare(sides: Sides<LoopFigures>): Finding[] {
  const [old, now] = [sides.before, sides.after].map(({ alwaysReachable = {} }) => alwaysReachable);
  const recounted = Object.entries(old).flatMap(([name, { count: was }]) => {
    const is = own(now, name)?.count ?? was;
    return was === is || !isSearchedAlike(sides)
      ? []
      : [drift("outcomes", `the class "${name}" count`, `states with the class "${name}": ${arrow(was, is)}`)];
  });
  return [...checkChanges("alwaysReachable", old, now), ...recounted];
}

/** In how many states a check could be judged. */
export function judgedText({ states }: Extent, undecided: number): string {
  return undecided === 0
    ? "judged in every state"
    : `judged in ${grouped(states.total - undecided)} of ${counted(states.total, "state")}`;
}

export function rows(baseline: Extent & LoopFigures): Row[] {
  const { softLock, alwaysReachable = {} } = baseline;
  const lines = Object.entries({ ...(softLock && { "an outcome": softLock }), ...alwaysReachable });
  return [["in reach", ...lines.map(([name, { undecided }]) => `${name}: ${judgedText(baseline, undecided)}`)]];
}
