import type { Illegal, Rules } from "./rules.js";

/** What the walker asks of rules that `mutable` made. */
export interface InPlace<State, Action> {
  replaces: Rules<State, Action>["apply"];
  /** The engine's own, on its own game. Without it a game is copied by replay, which makes trying a move costly. */
  clone: ((game: never) => unknown) | undefined;
  /** Set if a state can still be read, and played from, after a move was made on it. */
  keepsState?: boolean;
  /** Makes the move on the game itself. A refusal may leave it half changed. */
  apply(state: State, action: Action): State | Illegal;
}

export const IN_PLACE: unique symbol = Symbol.for("rulegate.inPlace");

export interface MutableRules<State, Action> extends Rules<State, Action> {
  [IN_PLACE]?: InPlace<State, Action>;
}

export function inPlaceOf<State, Action>(rules: MutableRules<State, Action>): InPlace<State, Action> | undefined {
  // Rules that were spread into others, with an `apply` of their own, must be played by that.
  return rules[IN_PLACE]?.replaces === rules.apply ? rules[IN_PLACE] : undefined;
}

/**
 * States that show nothing of what a move did to them: games that are copied by replay, on which none is played, and
 * those that lie in another process.
 */
export const opaqueStates = new WeakSet<object>();
