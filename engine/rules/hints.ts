import type { Halt } from "./misbehaviour.js";

/** What an adapter may want to be told, so that it can ask its engine for many moves at once. */
export interface Hints {
  /** Set if only each move says whether it has a chance or a reward. Without either, it counts as in rules that have none. */
  readonly omitsTerms: boolean;
  /** The search is about to play the moves of one of these states, and then those of the ones up to `end`. */
  lookAhead(states: readonly unknown[], index: number, end: number): void;
  /** All moves of this state are about to be played. */
  lookAt(state: unknown): void;
  /** The search will play on from this state. */
  keep(state: unknown): void;
  release(state: unknown): void;
  /** What it knows of why the time ran out. */
  silence(message: string): Halt | undefined;
}

export const HINTS: unique symbol = Symbol.for("rulegate.hints");

export interface HintedRules {
  [HINTS]?: Hints;
}

export function hintsOf(rules: object): Hints | undefined {
  return (rules as HintedRules)[HINTS];
}
