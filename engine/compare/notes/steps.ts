// The one place where states of two versions are held against each other, field by field. Traces on lines and every
// kind of patch note are read from the pairs that it gives.

import { CHANCE, OUTCOME, PLAYER, REWARD } from "../../lines/transcript.js";
import { originOf } from "../../play/line.js";
import { changedBounds, withoutValuesOf } from "../../rules/choice-values.js";
import { without } from "../../util/data.js";
import { isSame } from "../../util/values.js";
import { changedTerms, type Divergence } from "../difference.js";
import type { Played, PlayedState, Reading } from "./played.js";

/** The states that one line leads to under the old rules and the new. */
export interface Pair {
  old: PlayedState;
  now: PlayedState;
  parent: Pair | undefined;
  next: Pair[];
  /** The fields in which they differ. */
  differing: string[];
  /** Whether they have drawn other numbers of random numbers, which shifts all later luck. */
  isShifted: boolean;
  /** Whether nothing sets them apart, so that a difference in their moves is an edit, and no consequence of one. */
  isSame: boolean;
}

/** Two versions' play, and the pairs of states that it has in common, the nearest first. */
export interface Comparison {
  old: Played;
  now: Played;
  pairs: Pair[];
}

export const isTerm = (field: string): boolean => field === CHANCE || field === REWARD;

/** `renames` gives the new label of each move that only has another. */
export function compared(old: Played, now: Played, renames: ReadonlyMap<string, string> = new Map()): Comparison {
  const pairs: Pair[] = [];
  const add = (olds: Map<string, PlayedState>, news: Map<string, PlayedState>, parent?: Pair): void => {
    for (const [key, was] of olds) {
      const renamed = renames.get(key);
      const is = news.get(key) ?? (renamed === undefined || olds.has(renamed) ? undefined : news.get(renamed));
      if (!is) continue;
      const differing = differingFields(was, is, parent, now.reading);
      const isShifted = was.origin.seed === undefined && was.seen.draws !== is.seen.draws;
      pairs.push({
        old: was,
        now: is,
        parent,
        next: [],
        differing,
        isShifted,
        isSame: differing.length === 0 && !isShifted,
      });
      parent?.next.push(pairs[pairs.length - 1]);
    }
  };
  add(old.starts, now.starts);
  for (const pair of pairs) add(pair.old.next, pair.now.next, pair);
  return { old, now, pairs };
}

/** Only a field that one of the two moves changed can differ otherwise than it did before them. */
function differingFields(old: PlayedState, now: PlayedState, parent: Pair | undefined, reading: Reading): string[] {
  const touched = new Set(old.touched());
  for (const field of now.touched()) touched.add(field);
  const differing = parent?.differing.filter((field) => !touched.has(field)) ?? [];
  for (const field of touched) {
    const counts = parent ? !isTerm(field) : reading.isShared(field);
    if (counts && old.after(field) !== now.after(field)) differing.push(field);
  }
  return differing;
}

/** The fields in which the results of a pair's move differ, with its chance and reward. */
export function resultsUnlike({ old, now, differing }: Pair): string[] {
  return differing.concat([CHANCE, REWARD].filter((term) => old.after(term) !== now.after(term)));
}

/** The labels that only the old state of a pair offers, and those that only the new one does. */
export function labelsUnlike({ old, now }: Pair): [onlyOld: string[], onlyNew: string[]] {
  if (!old.offered || !now.offered) return [[], []];
  // A move that fails a check is reported as that.
  const onlyOld = now.hasFault ? [] : without(old.offered, now.offered);
  const onlyNew = without(now.offered, old.offered);
  if (!old.bounds || !now.bounds) return [onlyOld, onlyNew];
  const bounds = changedBounds(old.bounds, now.bounds);
  return [
    withoutValuesOf(bounds, [...onlyOld, ...now.refusedValues.filter((label) => old.next.has(label))]),
    withoutValuesOf(bounds, [...onlyNew, ...old.refusedValues.filter((label) => now.next.has(label))]),
  ];
}

/** Those of them that are known to be legal there. */
export function legalUnlike({ old, now }: Comparison, pair: Pair): [onlyOld: string[], onlyNew: string[]] {
  const [onlyOld, onlyNew] = labelsUnlike(pair);
  return [
    onlyOld.filter((label) => !old.listsIllegal || pair.old.next.has(label)),
    onlyNew.filter((label) => !now.listsIllegal || pair.now.next.has(label)),
  ];
}

/** The nearest pair that differs in any way. `isPlay` is as for `Difference.play`. */
export function firstDivergence(comparison: Comparison): { divergence: Divergence; isPlay: boolean } | undefined {
  for (const pair of comparison.pairs) {
    const { old, now, differing } = pair;
    const [onlyBefore, onlyAfter] = legalUnlike(comparison, pair);
    const terms = pair.next.flatMap(({ old, now }) => changedTerms(now.move?.label as string, old.move, now.move));
    const endsAlike = !differing.includes(OUTCOME);
    const bounds = changedBounds(old.bounds, now.bounds);
    const isPlay = !endsAlike || onlyBefore.length + onlyAfter.length + terms.length + bounds.length > 0;
    const sendsAlike = !old.seen.sent || !now.seen.sent || isSame(old.seen.sent, now.seen.sent);
    const isOtherPlayer = endsAlike && differing.includes(PLAYER);
    if (!isPlay && !isOtherPlayer && sendsAlike && old.seen.print === now.seen.print) continue;
    const [before, after] = [old, now].map((state) => state.after(PLAYER) ?? null);
    const divergence = {
      ...originOf(now.origin),
      trace: now.line().labels,
      onlyBefore,
      onlyAfter,
      terms,
      ...(bounds.length > 0 && { bounds }),
    };
    return { divergence: { ...divergence, ...(isOtherPlayer && { players: { before, after } }) }, isPlay };
  }
  return undefined;
}
