/** Set well above real use, so that a runaway is refused quickly. docs/reference/config.md lists them. */
export const LIMITS = {
  viewNesting: 1000,
  viewValues: 2_000_000,
  actionsPerState: 1_000_000,
  labelLength: 10_000,
  draftsPerTurn: 2_000_000,
  picksPerTurn: 1000,
  maxStates: 500_000_000,
  sequenceDepth: 1000,
  /** Moves kept to look for loops that no policy forbids. */
  unaskedEdges: 1_000_000,
  replyBytes: 32 * 2 ** 20,
  baselineBytes: 32 * 2 ** 20,
} as const;
