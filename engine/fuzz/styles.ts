import { type Prefer, randomly, varied, weightsOf } from "../lines/choosers.js";
import type { Chooser } from "../lines/walker.js";
import { weightedIndex } from "../rules/generator.js";
import { sum } from "../util/data.js";
import type { FeatureReader, LabelWords } from "./features.js";

/**
 * A way to play one line. Even choice seldom gets far, so some lines favour what was seldom played, and some keep to a few
 * kinds of move, as a player who never folds does.
 */
export function styleOf(
  roll: () => number,
  reader: FeatureReader,
  plays: Map<number, number>,
  prefer?: Prefer,
): Chooser {
  const style = roll();
  const evenly = randomly(roll, prefer);
  if (style < 0.35) return evenly;
  const likings = new Map<number, number>();
  const liking = (shape: number): number => {
    if (!likings.has(shape)) likings.set(shape, 20 ** (-2 * roll()));
    return likings.get(shape) as number;
  };
  const weightOf = ({ exact, shapes }: LabelWords): number =>
    style < 0.7
      ? [...exact, ...shapes.map((shape) => ~shape)].reduce(
          (weight, word) => weight + 1 / (1 + (plays.get(word) ?? 0)),
          1e-9,
        )
      : shapes.reduce((weight, shape) => weight * liking(shape), 1);
  return (walker) => {
    const choices = walker.choices();
    if (choices.count === 0) return undefined;
    const labels = walker.namesOf(choices);
    const usual = weightsOf(walker, choices, style < 0.7 ? undefined : prefer);
    // What chance can roll at all is worth seeing, however rare.
    const weights = labels.map(
      (label, at) => (style < 0.7 ? Math.sign(usual[at]) : usual[at]) * weightOf(reader.wordsOf(label)),
    );
    const total = sum(weights);
    return total > 0 ? varied(walker, labels[weightedIndex(weights, total, roll())], roll) : evenly(walker);
  };
}

/** Counts a label towards what was often played. */
export function notePlayed({ exact, shapes }: LabelWords, plays: Map<number, number>): void {
  for (const word of [...exact, ...shapes.map((shape) => ~shape)]) plays.set(word, (plays.get(word) ?? 0) + 1);
}
