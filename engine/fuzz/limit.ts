import { realTime } from "../rules/randomness.js";

/** Only a limit in steps gives the same result every time. */
export type Limit = { steps: number } | { seconds: number };

/** Beyond one line for each branch, goal and word, the corpus may take as many steps again, or at least so many in all. */
export const LEAST_ALLOWANCE = 3000;

/** The most moves that one scenario's corpus may take to replay, those that are only tried included. */
export const CORPUS_BUDGET = 40_000;

/** Milliseconds since 1970, on a clock that stays real and that all processes share. */
export function sharedTime(): number {
  return performance.timeOrigin + realTime();
}
