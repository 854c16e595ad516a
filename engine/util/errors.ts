import { closest, distance } from "fastest-levenshtein";

/** Something that keeps the gate from judging, in words meant for the user. */
export class RulegateError extends Error {
  override name = "RulegateError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The choice that `word` most likely misspells, if any is close. */
export function nearest(word: string, choices: readonly string[]): string | undefined {
  if (choices.length === 0) return undefined;
  const lower = choices.map((choice) => choice.toLowerCase());
  const best = closest(word.toLowerCase(), lower);
  const isClose = distance(word.toLowerCase(), best) <= Math.max(2, Math.floor(best.length / 3));
  return isClose ? choices[lower.indexOf(best)] : undefined;
}

/** A sentence to follow "unknown x": the nearest choice, or else all of them. */
export function suggest(word: string, choices: readonly string[]): string {
  const guess = nearest(word, choices);
  if (guess !== undefined) return `Did you mean "${guess}"?`;
  return choices.length > 0 ? `Expected one of: ${choices.join(", ")}.` : "There are none.";
}

/** For a `catch` that can go on after what the user is told of. Any other error is a bug, and passes on. */
export function ifRefused<Result>(instead: (error: RulegateError) => Result): (error: unknown) => Result {
  return (error) => {
    if (error instanceof RulegateError) return instead(error);
    throw error;
  };
}
