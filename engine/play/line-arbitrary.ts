import type * as FastCheck from "fast-check";
import type { Line } from "./line.js";

type Library = typeof FastCheck;

/** Every line that leaves out one run of steps: long runs first, and for each length the last run first. */
export function* shorterLines(labels: readonly string[]): Generator<string[]> {
  const lengths = new Set<number>();
  for (let length = labels.length; length > 4; length = Math.ceil(length / 2)) lengths.add(length);
  for (let length = Math.min(4, labels.length); length > 0; length--) lengths.add(length);
  for (const length of lengths) {
    for (let start = labels.length - length; start >= 0; start -= length > 4 ? length : 1) {
      yield labels.toSpliced(start, length);
    }
  }
}

/**
 * An arbitrary of lines that shrinks by leaving steps out. `replay` plays what is still legal of the rest, so every
 * value is a legal line. fast-check is passed in, because the search loads it only when a sample fails.
 */
export function lineArbitrary<Played extends Line>(
  fc: Library,
  generate: (roll: () => number) => Played,
  replay: (labels: readonly string[]) => Played,
): FastCheck.Arbitrary<Played> {
  return new (class extends fc.Arbitrary<Played> {
    generate(random: FastCheck.Random): FastCheck.Value<Played> {
      return new fc.Value(
        generate(() => random.nextDouble()),
        undefined,
      );
    }

    canShrinkWithoutContext(value: unknown): value is Played {
      return Array.isArray((value as Played | undefined)?.labels);
    }

    shrink({ labels }: Played): FastCheck.Stream<FastCheck.Value<Played>> {
      return new fc.Stream(shorterLines(labels)).map((shorter) => new fc.Value(replay(shorter), undefined));
    }
  })();
}
