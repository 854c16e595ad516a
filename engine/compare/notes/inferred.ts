// Notes on moves that were never played from one state in both versions, because an earlier change had parted them.
//
// What such a move does to a field is compared instead: by how much it moves it, or what it sets it to. Where the two
// differ, that may be an edit, or follow from the states, as damage does from block. It is taken for an edit if the move
// is otherwise steady, and no field in which the states differ accounts for it.

import { OUTCOME, PLAYER } from "../../lines/transcript.js";
import { groupBy, spread, uniqueBy, without } from "../../util/data.js";
import type { Draft } from "./draft.js";
import { type Effect, fieldOf, isShort, numberIn, tidied, wordsMoved } from "./effects.js";
import { noteOf } from "./note.js";
import type { PlayedState } from "./played.js";
import { type Comparison, isTerm, type Pair } from "./steps.js";

const USES_TO_READ = 200;
/** States that differ in no more fields than these are much alike, or somewhat. */
const [FEW_FIELDS, SOME_FIELDS] = [3, 8];
/** The uses in each version that it takes where luck or the rest of the state could be the cause. */
const MANY_USES = 6;

type Amount = number | string | undefined;
type Reader = (result: PlayedState, field: string) => Amount;

/** By how much a move changed a field: a number, or the words that came and went. */
export function amountOf(result: PlayedState, field: string): Amount {
  const [from, to] = [isTerm(field) ? "0" : result.before(field), result.after(field)];
  if (from === to) return 0;
  const [was, is] = [numberIn(from), numberIn(to)];
  return was === undefined || is === undefined ? wordsMoved(from, to) : tidied(is - was);
}

const valueAfter: Reader = (result, field) => result.after(field);
const isConstant = (values: readonly unknown[]): boolean => new Set(values).size === 1;

/**
 * For each version, tells the results that may have stopped at a limit, as health does at 0 or at its start. That takes a
 * move which, in one version or the other, pushes the field that way.
 */
function limitTests(
  { old, now }: Comparison,
  uses: PlayedState[][],
  field: string,
): ((result: PlayedState) => boolean)[] {
  const numberAt = (state: PlayedState): number | undefined => numberIn(state.after(field));
  const ways = new Set(uses.flat().map((use) => Math.sign(Number(amountOf(use, field)))));
  const values = [old, now].map(({ states }, side) =>
    [...uses[side], ...spread(states, USES_TO_READ)].flatMap((state) => numberAt(state) ?? []),
  );
  return [old, now].map(({ starts }, side) => {
    const atStart = [...starts.values()].map(numberAt);
    const limits = [-1, 1].flatMap((way) => {
      const [end, othersEnd] = [side, 1 - side].map(
        (one) => way * Math.max(...values[one].map((value) => way * value)),
      );
      // A value that never moves is a limit only if the other version keeps to it too.
      const isPassed = isConstant(values[side]) && way * othersEnd > way * end;
      const amounts = uses[side].filter((use) => numberAt(use) === end).map((use) => amountOf(use, field));
      const isLimit = end === 0 || end === othersEnd || atStart.includes(end) || new Set(amounts).size > 1;
      return ways.has(way) && !isPassed && isLimit ? [end] : [];
    });
    return (result) => !isTerm(field) && limits.includes(numberAt(result) as number);
  });
}

/** Whether one rule on the field `cause` gives what a move did in both versions. */
function accountsFor(cause: string, field: string, read: Reader, uses: PlayedState[][]): boolean {
  // As in "damage equal to block", or "double your gold".
  const ratios = uses
    .flat()
    .map((use) => Number(read(use, field)) / Number(use.before(cause)))
    .filter((ratio) => !Number.isNaN(ratio));
  if (ratios.length > 1 && isConstant(ratios) && (Math.abs(ratios[0]) === 1 || cause === field)) return true;
  const points = uses.map((some) => some.map((use) => ({ input: use.before(cause), output: read(use, field) })));
  if (points.every((some) => isConstant(some.map(({ output }) => output)))) return false;
  const byInput = [...groupBy(points.flat(), ({ input }) => input).values()];
  if (!byInput.every((some) => isConstant(some.map(({ output }) => output)))) return false;
  const outputs = byInput.sort(([a], [b]) => Number(a.input) - Number(b.input)).map(([{ output }]) => Number(output));
  const turns = new Set(outputs.slice(1).map((output, at) => Math.sign(output - outputs[at])));
  return Number.isNaN(Number(byInput[0][0].input)) || !(turns.has(1) && turns.has(-1));
}

/** What one move was seen to do in each version, and on the lines that both played after they had parted. */
interface Evidence {
  uses: PlayedState[][];
  parted: Pair[];
  /** Fields whose change now comes sooner or later, so that some move makes up for it. */
  delayed: ReadonlySet<string>;
}

/** A move that leaves one value in both versions has most likely set it. But its amounts may happen to even things out. */
function addsRatherThanSets({ old, now }: Comparison, uses: PlayedState[][], field: string): boolean {
  const amounts = uses.map(([first]) => first && amountOf(first, field));
  const isSteady = (amount: Amount, side: number): boolean =>
    typeof amount === "number" && uses[side].every((use) => amountOf(use, field) === amount);
  if (!amounts.every(isSteady)) return false;
  const values = uses.flat().map((use) => use.after(field));
  const isReset =
    values[0] === "0" ||
    [...old.starts.values(), ...now.starts.values()].every((start) => start.after(field) === values[0]);
  return !isConstant(values) || (!isReset && amounts.includes(0));
}

function usesNeeded({ uses, parted }: Evidence, amounts: Amount[]): number {
  const apart = Math.min(...parted.map(({ parent }) => parent?.differing.length as number));
  if (uses.some((some) => some.some(({ isLucky }) => isLucky))) return MANY_USES;
  if (amounts.every((amount) => typeof amount === "number" && amount !== 0)) return apart <= SOME_FIELDS ? 1 : 2;
  const isNumber = (pair: Pair): boolean =>
    pair.differing.every((field) => numberIn(pair.now.after(field)) !== undefined);
  return apart <= FEW_FIELDS && parted.some(({ parent }) => isNumber(parent as Pair)) ? 1 : MANY_USES;
}

/** An old and a new result that show an edit to what a move does to a field. Null: they differ, but that may follow. */
function editIn(
  comparison: Comparison,
  evidence: Evidence,
  field: string,
): [PlayedState, PlayedState, Reader] | null | undefined {
  const { parted } = evidence;
  const meetsByChance = !evidence.delayed.has(field) && addsRatherThanSets(comparison, evidence.uses, field);
  const differs = ({ old, now }: Pair): boolean =>
    (meetsByChance || old.after(field) !== now.after(field)) && amountOf(old, field) !== amountOf(now, field);
  if (parted.length > 0 && !parted.some(differs)) return undefined;

  const setsIt = evidence.uses.every(
    (some) => isConstant(some.map((use) => use.after(field))) && !isConstant(some.map((use) => use.before(field))),
  );
  const read = setsIt ? valueAfter : amountOf;
  const isAtLimit = setsIt ? [() => false, () => false] : limitTests(comparison, evidence.uses, field);
  const isCutShort = ({ old, now }: Pair): boolean => {
    const isOldSmaller = Math.abs(Number(read(old, field))) < Math.abs(Number(read(now, field)));
    return old.before(field) !== now.before(field) && (isOldSmaller ? isAtLimit[0](old) : isAtLimit[1](now));
  };
  const whole = parted.filter((pair) => !differs(pair) || !isCutShort(pair));
  const unlike = whole.filter(differs);
  if (parted.length > 0 && unlike.length === 0) return undefined;
  const free = evidence.uses.map((some, side) => some.filter((use) => !isAtLimit[side](use)));
  const uses = free.map((some, side) => (some.length > 0 || parted.length === 0 ? some : evidence.uses[side]));
  const [olds, news] = uses.map((some) => some.map((use) => read(use, field)));
  const isSteady = (values: Amount[], least: number): boolean => isConstant(values) && values.length >= least;
  const needed = usesNeeded(evidence, [olds[0], news[0]]);
  const areSteady = isSteady(olds, needed) && isSteady(news, needed) && olds[0] !== news[0];
  if (parted.length === 0) return areSteady ? [uses[0][0], uses[1][0], read] : undefined;

  // An edit under a condition, in a move that does one thing in the other version.
  const least = needed === 1 ? 3 : 2 * MANY_USES;
  const novel = unlike.filter(
    ({ old, now }) =>
      (isSteady(olds, least) && read(now, field) !== olds[0] && uses[1].includes(now)) ||
      (isSteady(news, least) && read(old, field) !== news[0] && uses[0].includes(old)),
  );
  // An edit to a part of a sum, or to a factor.
  const isShifted = [(a: number, b: number): number => b - a, (a: number, b: number): number => b / a].some((gap) => {
    const gaps = whole.map(({ old, now }) => tidied(gap(Number(read(old, field)), Number(read(now, field)))));
    return isSteady(gaps, least) && Number.isFinite(gaps[0]) && gaps[0] !== 0;
  });
  const [pair] =
    areSteady || isShifted
      ? [...unlike.filter(({ old, now }) => uses[0].includes(old) && uses[1].includes(now)), ...unlike]
      : novel;
  const follows = pair?.parent?.differing.some((cause) => accountsFor(cause, field, read, uses));
  if (pair && !follows) return [pair.old, pair.now, read];
  return unlike.some(({ now }) => numberIn(now.after(field)) !== undefined) ? null : undefined;
}

/** As if the old rules had played it from the new rules' state. */
function effectOf(field: string, old: PlayedState, now: PlayedState, read: Reader): Effect {
  const [amount, from] = [read(old, field), numberIn(now.before(field))];
  const after = now.after(field);
  if (typeof amount !== "number" || from === undefined) return { field, before: old.after(field), after };
  return { field, from: String(from), before: String(tidied(from + amount)), after };
}

/** For each field that a move sets apart, but in none of the sampled pairs, the first pair in which it does. */
function rarePairs(pairs: readonly Pair[], sample: readonly Pair[]): Map<string, Pair> {
  const setApart = ({ differing, parent }: Pair): string[] => without(differing, parent?.differing ?? []);
  const common = new Set(sample.flatMap(setApart));
  const rare = new Map<string, Pair>();
  for (const pair of pairs)
    for (const field of setApart(pair)) if (!common.has(field) && !rare.has(field)) rare.set(field, pair);
  return rare;
}

/** A sample of a move's uses, with all that it does to the rare fields. Otherwise it would seem steadier than it is. */
function sampleOf(uses: readonly PlayedState[], rareFields: Iterable<string>): PlayedState[] {
  const variety = (field: string): PlayedState[] =>
    uniqueBy(uses, (use) => (use.changed.includes(field) ? amountOf(use, field) : 0));
  return [uses, ...[...rareFields].map(variety)].flatMap((some) => spread(some, USES_TO_READ));
}

/** Notes on what `direct` has not, and the moves whose other results seem only to follow from those. */
export function inferredDrafts(
  comparison: Comparison,
  direct: readonly Draft[],
): { drafts: Draft[]; consequences: string[] } {
  const { old, now, pairs } = comparison;
  const paired = groupBy(
    pairs.filter(({ parent, old, now }) => parent && (old.name === now.name || old.move?.label !== now.move?.label)),
    (pair) => pair.now.name,
  );
  const delayed = new Set(direct.flatMap(({ delay, effects }) => (delay ? effects.map(({ field }) => field) : [])));
  const drafts: Draft[] = [];
  const consequences: string[] = [];
  for (const [name, news] of now.uses) {
    const all = paired.get(name) ?? [];
    const olds = old.uses.get(all[0]?.old.name ?? name);
    // A move that ends the game in only one version does much else there too.
    const apart = all.filter(({ parent, differing }) => !parent?.isSame && !differing.includes(OUTCOME));
    if (!olds || (all.length > 0 && apart.length === 0)) continue;
    const sample = spread(apart, USES_TO_READ);
    const rare = rarePairs(apart, sample);
    const parted = [...new Set([...sample, ...rare.values()])];
    const uses = [
      [...new Set([...sampleOf(olds, rare.keys()), ...parted.map((pair) => pair.old)])],
      [...new Set([...sampleOf(news, rare.keys()), ...parted.map((pair) => pair.now)])],
    ];
    const own = direct.filter(({ kind, move, moves = [move] }) => kind === "effect" && moves.includes(name));
    const told = new Set([OUTCOME, PLAYER, ...own.flatMap(({ effects }) => effects.map(fieldOf))]);
    const fields = [...new Set(uses.flat().flatMap(({ changed }) => changed))].filter(
      (field) => !told.has(fieldOf({ field })),
    );
    const edits = fields.map((field) => editIn(comparison, { uses, parted, delayed }, field));
    const found = edits.flatMap((edit, at) => (edit ? [{ effect: effectOf(fields[at], ...edit), at: edit[1] }] : []));
    const shown = found.filter(({ effect }) => isShort(effect) || found.length === 1);
    if (shown.length > 0) {
      const effects = shown.map(({ effect }) => effect);
      drafts.push(noteOf("effect", name, effects, { at: shown[0].at, steps: [], isInferred: true }));
    } else if (own.length === 0 && edits.includes(null)) consequences.push(name);
  }
  return { drafts, consequences };
}
