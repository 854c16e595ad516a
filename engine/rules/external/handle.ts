/** What play asks of an engine in another process. */
export interface EngineHandle {
  /** Undefined if the engine does not describe itself. */
  readonly description: object | undefined;
  /** The search is about to play the moves of one of these states, and then those of the ones up to `end`. */
  lookAhead(states: readonly unknown[], index: number, end: number): void;
  /** All moves of this state are about to be played. */
  lookAt(state: unknown): void;
  /** The search will play on from this state. */
  keep(state: unknown): void;
  release(state: unknown): void;
}

export const ENGINE: unique symbol = Symbol.for("rulegate.engine");

export interface ExternalRules {
  [ENGINE]?: EngineHandle;
}

export function handleOf(rules: object): EngineHandle | undefined {
  return (rules as ExternalRules)[ENGINE];
}

/** Whether only each reply says if there is a chance or a reward. Without either, a move counts as in rules that have none. */
export function isUndescribed(rules: object): boolean {
  const engine = handleOf(rules);
  return engine !== undefined && engine.description === undefined;
}
