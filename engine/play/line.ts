import { hashText } from "../hash/hash.js";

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

/** The first so many steps of a line. */
export function prefixOf(line: Line, steps: number): Line {
  return lineFrom(line, line.labels.slice(0, steps));
}

export function lineWith(line: Line, ...labels: string[]): Line {
  return lineFrom(line, [...line.labels, ...labels]);
}

/** Of its start, luck and labels. */
export function lineId(line: Line): string {
  return hashText(lineFrom(line, line.labels));
}
