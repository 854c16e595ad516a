/** What sets a line apart before its first move. With neither, it has the start and the luck of the search. */
export interface Origin {
  /** Its own luck. */
  seed?: number;
  /** JSON data for the rules' `initial`. */
  start?: unknown;
}

/** A line of play. */
export interface Line extends Origin {
  labels: string[];
}

/** Only the keys that are set. */
export function originOf({ seed, start }: Origin): Origin {
  return { ...(seed !== undefined && { seed }), ...(start !== undefined && { start }) };
}

export function lineFrom(origin: Origin, labels: string[] = []): Line {
  return { ...originOf(origin), labels };
}
