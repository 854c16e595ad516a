import type { Offer, OfferedMove } from "../lines/offer.js";
import type { StoredLine } from "../lines/stored-line.js";
import { isSameState } from "../lines/stored-line.js";
import { type Line, originOf, prefixOf } from "../play/line.js";
import { without } from "../util/data.js";
import type { ChangedTerm, Divergence } from "./difference.js";

/** Where two versions part on a line: the steps that they agree on, and the line's next label if it has one. */
export interface Parting {
  before: Line;
  label?: string;
  /** Whether the start itself differs. */
  isAtStart: boolean;
}

/** The steps of one line that differ, of those that start from the same state in both versions. The first always does. */
export function partingsOf(one: StoredLine, other: StoredLine): Parting[] {
  const longer = one.prints.length >= other.prints.length ? one : other;
  const { labels } = longer;
  const partings: Parting[] = [];
  for (let step = 0; step < Math.min(one.prints.length, other.prints.length); step++) {
    if (step > 1 && one.labels[step - 2] !== other.labels[step - 2]) break;
    if (one.prints[step] === other.prints[step] || (step > 0 && !isSameState(one, other, step - 1))) continue;
    const before = prefixOf(longer, Math.max(0, step - 1));
    partings.push({ before, label: labels[step - 1], isAtStart: step === 0 });
  }
  return partings;
}

export function byLength(a: Parting, b: Parting): number {
  return a.before.labels.length - b.before.labels.length || Number(b.isAtStart) - Number(a.isAtStart);
}

/** What differs in the state that a parting names. `isPlay` is as for `Difference.play`. */
export function divergenceAt(
  { before, label }: Parting,
  old: Offer,
  now: Offer,
): { divergence: Divergence; isPlay: boolean } | undefined {
  const at = (trace: string[], more?: Partial<Divergence>): Divergence => ({
    ...originOf(before),
    trace,
    onlyBefore: [],
    onlyAfter: [],
    terms: [],
    ...more,
  });
  if (!old || !now || old.print !== now.print || old.outcome !== now.outcome)
    return old || now ? { divergence: at(before.labels), isPlay: old?.outcome !== now?.outcome } : undefined;
  const [onlyBefore, onlyAfter] = [
    without(old.moves.keys(), now.moves.keys()),
    without(now.moves.keys(), old.moves.keys()),
  ];
  const shared = without(old.moves.keys(), onlyBefore).map((name) => ({
    name,
    was: old.moves.get(name) as OfferedMove,
    is: now.moves.get(name) as OfferedMove,
  }));
  const terms = shared
    .flatMap(({ name, was, is }): ChangedTerm[] => [
      { label: name, term: "chance", before: was.weight, after: is.weight },
      { label: name, term: "reward", before: was.reward, after: is.reward },
    ])
    .filter((term) => term.before !== term.after);
  const isPlay = onlyBefore.length + onlyAfter.length + terms.length > 0;
  const players = old.player !== now.player && { players: { before: old.player, after: now.player } };
  if (isPlay || players) return { divergence: at(before.labels, { onlyBefore, onlyAfter, terms, ...players }), isPlay };
  const moved = shared.filter(({ was, is }) => was.print !== is.print || was.outcome !== is.outcome);
  const move = moved.find(({ name }) => name === label) ?? moved[0];
  return move && { divergence: at([...before.labels, move.name]), isPlay: move.was.outcome !== move.is.outcome };
}
