import { following, randomly } from "../lines/choosers.js";
import { Walker } from "../lines/walker.js";
import type { Stepped } from "../play/deadline.js";
import type { Source } from "../play/fault-list.js";
import type { Game } from "../play/game.js";
import { tryApart } from "../play/inspector.js";
import { type Line, lineFrom, prefixOf } from "../play/line.js";
import { seededRandom } from "../rules/generator.js";

// A changed line may offer moves that it did not, such as a new card, and no stored line plays those. They are tried in
// a job of their own, since what goes wrong in one, even a hang, may be older than the change.

export const TRYING: Source = {
  text: "in a move that is offered on a changed line",
  isFurther: true,
  hasOldStarts: true,
};

/** Enough to come round a small trap that a move leads into. */
export const STEPS_BEYOND = 8;

export interface Offers {
  /** Lines, with the labels to try at some of their depths. */
  along: { line: Line; labelsAt: Map<number, string[]> }[];
  /** Lines whose last move is new to the stored lines, or drew unseeded luck. It is audited, and play goes on from it. */
  doubtful: Line[];
}

export function* tryOffers(game: Game, { along, doubtful }: Offers): Stepped<void> {
  const walker = new Walker(game, { inPlace: true });
  for (const { line, labelsAt } of along) {
    const own = following(line.labels.slice(0, Math.max(...labelsAt.keys())));
    const tryAndGoOn = (): string | undefined => {
      for (const label of walker.refused.size === 0 ? (labelsAt.get(walker.depth) ?? []) : []) walker.tryOne(label);
      return own(walker);
    };
    for (const _ of walker.walk(tryAndGoOn, lineFrom(line))) yield;
  }
  for (const line of doubtful) {
    const { labels } = line;
    const before = prefixOf(line, -1);
    const { fault } = tryApart(game, before, labels[labels.length - 1]);
    if (fault) game.faults.take(fault, { line: () => before });
    const [own, any] = [following(labels), randomly(seededRandom(labels.length))];
    const goOn = (): string | undefined =>
      walker.depth < labels.length
        ? own(walker)
        : walker.depth < labels.length + STEPS_BEYOND
          ? any(walker)
          : undefined;
    if (!fault) for (const _ of walker.walk(goOn, lineFrom(line))) yield;
  }
}
