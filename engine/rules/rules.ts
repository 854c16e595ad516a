import { types } from "node:util";
/** Returned by `apply` for a move that turns out not to be legal. The move counts as never listed. */
export const ILLEGAL: unique symbol = Symbol.for("rulegate.illegal");
export type Illegal = typeof ILLEGAL;

/** A list of content, such as cards, and which of it a step uses. */
export interface Cover<State, Action> {
  items: readonly string[];
  uses(before: State, action: Action, after: State): string | readonly string[] | undefined;
}

/** The optional parts of the rules, which every adapter takes too. */
export interface Observers<State, Action> {
  /** How the game ended, or undefined while play goes on. A state with an outcome has no actions. */
  outcome?(state: State): string | undefined;
  /** What is shown, fingerprinted and compared. Default: the state. */
  view?(state: State): unknown;
  /** What makes two states one, if the view hides some of that. Default: the view. */
  key?(state: State): unknown;
  /** An action's stable name. Default: the action if it is a string, or else its canonical text. */
  label?(action: Action, state: State): string;
  /** Classes of state that must not be reached. */
  never?: Record<string, (state: State) => boolean>;
  /** Classes of state that must be reached. */
  sometimes?: Record<string, (state: State) => boolean>;
  /** Classes of state that must stay within reach, from every state that is not an ending. */
  alwaysReachable?: Record<string, (state: State) => boolean>;
  /** What must hold for every move. */
  everyStep?: Record<string, (before: State, action: Action, after: State) => boolean>;
  /** Every label, for the prior entropy. Default: the labels seen. */
  alphabet?: readonly string[];
  /** The size of each field's range, for the box bound. */
  domains?: Record<string, number | bigint>;
  /** The action's weight where chance chooses, and undefined where a player does. */
  chance?(state: State, action: Action): number | undefined;
  /** Who chooses, in a game of several. A win's outcome is the winner's name. */
  player?(state: State): string;
  /** Points gained by a step. */
  reward?(before: State, action: Action, after: State): number;
  /** Numbers read off a playthrough's last state. */
  metrics?: Record<string, (state: State) => number>;
  /** Named lists of content that the scenarios should exercise. */
  covers?: Record<string, Cover<State, Action>>;
  /** What each player is sent, by name. It is fingerprinted, and is no part of what makes two states one. */
  seenBy?(state: State): object;
  /** Promises that any move which `actions` does not list is refused with ILLEGAL, and changes nothing. */
  refusesUnlisted?: boolean;
  /** Players that know the game. Each returns one of the actions or any value of a choice, and may be slow or random. */
  bots?: Record<string, (state: State, actions: readonly Action[]) => Action>;
}

export interface Rules<State, Action> extends Observers<NoInfer<State>, NoInfer<Action>> {
  /** Lines of a scenario with `starts` pass one. The search passes none. */
  // biome-ignore lint/suspicious/noExplicitAny: the rules say what a start is, by annotating it
  initial(start?: any): State;
  /** The legal actions, in any order. */
  actions(state: State): readonly Action[];
  /** The next state. It must leave `state` as it was. */
  apply(state: State, action: Action): NoInfer<State> | Illegal;
  /** The state after it was saved and loaded again, or undefined where it cannot be saved. */
  reload?(state: State): NoInfer<State> | undefined;
  /** The state with the last move taken back, or ILLEGAL where that is not allowed. */
  undo?(state: State): NoInfer<State> | Illegal;
}

// biome-ignore lint/suspicious/noExplicitAny: one config holds rules of many state types
export type AnyRules = Rules<any, any>;

/** Returns its argument, and infers the types of states and actions. */
export function defineRules<State, Action>(rules: Rules<State, Action>): Rules<State, Action> {
  return rules;
}

/** The names of the promises that the rules make. */
export function promisesOf(rules: AnyRules): string[] {
  return (["refusesUnlisted", "reload", "undo"] as const).filter((part) => rules[part]);
}

/** Unchecked, for a state that may be broken. */
export function viewOf(rules: AnyRules, state: unknown): unknown {
  return rules.view ? rules.view(state) : state;
}

/** What no adapter may wrap as a state, so that it is reported as it would be without the adapter. */
export function isNoState(result: unknown): boolean {
  return result === undefined || result === ILLEGAL || result instanceof Promise || types.isGeneratorObject(result);
}
