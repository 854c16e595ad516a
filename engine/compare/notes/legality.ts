// Notes on moves that only one version offers in some state.

import { CHANCE, OUTCOME, REWARD } from "../../lines/transcript.js";
import { type Line, lineWith } from "../../play/line.js";
import { groupBy, spread, uniqueBy, without } from "../../util/data.js";
import { type Draft, gathered } from "./draft.js";
import { numberIn } from "./effects.js";
import { exampleEffects } from "./examples.js";
import { familyOf, verbOf } from "./labels.js";
import { noteOf } from "./note.js";
import type { Played, PlayedState } from "./played.js";
import { type Comparison, labelsUnlike, legalUnlike, type Pair } from "./steps.js";
import { whereOf } from "./where.js";

const STATES_TO_READ = 200;
const PLACES_TO_JUDGE = 12;

/** A label that only one state of a pair offers. */
interface Place {
  pair: Pair;
  kind: "allowed" | "refused";
  label: string;
  name: string;
  /** The moves that are judged together with it. */
  family: string;
  /** Whether its label is a slot that has held several items, and it was not played to see which. */
  isUnnamed: boolean;
  /** If it was played there. */
  result: PlayedState | undefined;
}

function placesAt(comparison: Comparison, pair: Pair, [onlyOld, onlyNew]: string[][]): Place[] {
  const place = (kind: Place["kind"], side: "old" | "now", label: string): Place => {
    const known = comparison[side].nameAt(pair[side], label);
    const name = known ?? label;
    return {
      pair,
      kind,
      label,
      name,
      family: familyOf(name),
      isUnnamed: known === undefined,
      result: pair[side].next.get(label),
    };
  };
  return [
    ...onlyOld.map((label) => place("refused", "old", label)),
    ...onlyNew.map((label) => place("allowed", "now", label)),
  ];
}

/**
 * If all the labels that start with one word always come or go together, the change is to what that word stands for.
 * Their places are given its name.
 */
function joinVerbs(places: readonly Place[]): void {
  const plain = places.filter(({ name, label }) => name === label && verbOf(label) !== undefined);
  for (const all of groupBy(plain, ({ kind, label }) => kind + verbOf(label)).values()) {
    const verb = verbOf(all[0].label);
    const byPair = [...groupBy(all, ({ pair }) => pair).values()];
    const isWhole = ([{ pair, kind }]: Place[]): boolean =>
      !pair[kind === "allowed" ? "old" : "now"].offered?.some((label) => verbOf(label) === verb);
    if (!byPair.every(isWhole) || !byPair.some(({ length }) => length > 1)) continue;
    for (const place of all) Object.assign(place, { name: `${verb} …`, family: `${verb} …` });
  }
}

const byFamily = (places: Place[]): Place[][] => {
  joinVerbs(places.filter(({ pair }) => pair.isSame));
  const verbs = new Set(places.map(({ kind, name }) => kind + name));
  const untold = places.filter(({ pair, kind, label }) => pair.isSame || !verbs.has(`${kind}${verbOf(label)} …`));
  return [...groupBy(untold, ({ kind, family }) => kind + family).values()];
};

/** Lines that end in a move which was only listed, to show whether it is legal and what it does. Families take turns. */
export function linesToConfirm(comparison: Comparison, most: number): Line[] {
  const places = comparison.pairs.flatMap((pair) =>
    pair.isSame ? placesAt(comparison, pair, labelsUnlike(pair)) : [],
  );
  const turns = byFamily(places).flatMap((all) => {
    const listsIllegal = comparison[all[0].kind === "allowed" ? "now" : "old"].listsIllegal;
    const isKnown = all.some(({ result }) => result);
    const wanted =
      listsIllegal && !isKnown ? spread(all, PLACES_TO_JUDGE) : uniqueBy(all, ({ label }) => label).slice(0, 2);
    return wanted.flatMap((place, turn) => (place.result ? [] : [{ place, turn }]));
  });
  const chosen = turns.sort((a, b) => a.turn - b.turn).slice(0, most);
  return chosen.map(({ place }) => lineWith(place.pair.now.line(), place.label));
}

function leadsAlike(old: PlayedState, now: PlayedState): boolean {
  return [...old.changed, ...now.changed, CHANCE, REWARD, OUTCOME].every(
    (field) => old.after(field) === now.after(field),
  );
}

/** Takes the moves that have merely another label out of one state's places. */
function takeRenames(places: Place[]): Draft[] {
  return places
    .filter(({ kind }) => kind === "refused")
    .flatMap((gone) => {
      const { result: was, label } = gone;
      const twin = places.find(({ kind, result }) => kind === "allowed" && was && result && leadsAlike(was, result));
      if (!twin) return [];
      for (const place of [gone, twin]) places.splice(places.indexOf(place), 1);
      const effects = [{ field: "(label)", before: label, after: twin.label }];
      return [noteOf("renamed", label, effects, { at: twin.result as PlayedState, steps: [] })];
    });
}

/** The new label of each move that was seen under just one. */
export function renamesIn(comparison: Comparison): Map<string, string> {
  const same = comparison.pairs.filter(({ isSame }) => isSame);
  const effects = same
    .flatMap((pair) => takeRenames(placesAt(comparison, pair, legalUnlike(comparison, pair))))
    .map(({ effects: [{ before, after }] }) => [before as string, after as string] as const);
  const unique = [...groupBy(effects, ([before]) => before).values()].filter((all) =>
    all.every(([, after]) => after === all[0][1]),
  );
  return new Map(unique.map(([first]) => first));
}

/** The states of one version that offer each family of moves. */
function offersIn(played: Played): Map<string, Set<PlayedState>> {
  const families = new Map<string, string[]>();
  const offers = new Map<string, Set<PlayedState>>();
  for (const state of played.states) {
    for (const label of played.listsIllegal ? state.next.keys() : (state.offered ?? [])) {
      const name = played.nameAt(state, label) ?? label;
      if (!families.has(name)) families.set(name, [familyOf(name), `${verbOf(name)} …`]);
      for (const family of families.get(name) ?? [])
        offers.set(family, (offers.get(family) ?? new Set<PlayedState>()).add(state));
    }
  }
  return offers;
}

/** Whether a version's own play shows that it would not offer a move where a field has this value. */
function isRuledOut(played: Played, offering: PlayedState[], field: string, value: string | undefined): boolean {
  const seen = offering.map((state) => state.after(field));
  if (offering.length === 0 || seen.includes(value)) return false;
  const [number, numbers] = [numberIn(value), seen.map(Number)];
  if (number === undefined || numbers.some(Number.isNaN)) return true;
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
  const isBeyond = (other: number): boolean => (number < low && other < low) || (number > high && other > high);
  return spread(played.states, STATES_TO_READ).some((state) => state.offered && isBeyond(Number(state.after(field))));
}

/**
 * Of places of one kind where the states already differ: those that no differing field accounts for, and those at which each
 * is shown not to. `offers` are the states that have the move.
 */
function judgeParted(
  comparison: Comparison,
  places: Place[],
  offers: Record<"old" | "now", Set<PlayedState>>,
): { unexplained: Place[]; edited: Place[] } {
  const offering = { old: spread([...offers.old], STATES_TO_READ), now: spread([...offers.now], STATES_TO_READ) };
  const [lacking, having] = places[0].kind === "allowed" ? (["old", "now"] as const) : (["now", "old"] as const);
  const rulesOut = (side: "old" | "now", field: string, state: PlayedState): boolean =>
    isRuledOut(comparison[side], offering[side], field, state.after(field));
  const isCause = ({ pair }: Place, field: string): boolean =>
    rulesOut("old", field, pair[lacking]) || rulesOut("now", field, pair[lacking]);
  // The version that lacks the move would lack it at the other's number too, or never had it at all.
  const isNoCause = ({ pair }: Place, field: string): boolean => {
    if (numberIn(pair[having].after(field)) === undefined) return false;
    if (offering[lacking].length === 0) return lacking === "old";
    return rulesOut(lacking, field, pair.old) && rulesOut(lacking, field, pair.now);
  };
  const parted = places.filter(({ pair }) => pair.differing.length > 0);
  return {
    unexplained: places.filter((place) => !place.pair.differing.some((field) => isCause(place, field))),
    edited: parted.filter((place) => place.pair.differing.every((field) => isNoCause(place, field))),
  };
}

function draftOf(places: Place[], more: Partial<Draft>): Draft {
  const { pair, kind, name, label, result } = places.find(({ result }) => result) ?? places[0];
  if (kind === "refused" || !result)
    return noteOf(kind, name, [], { at: pair.now, nextLabel: label, steps: [], ...more });
  return noteOf(kind, name, exampleEffects(result), { at: result, steps: [], ...more });
}

/** A draft for each move that was played. Those that were only listed go with the first. */
function draftsOf(places: Place[], more: Partial<Draft>): Draft[] {
  const moves = [...groupBy(places, ({ name }) => name).values()];
  const played = moves.filter((some) => some.some(({ result }) => result));
  const [first, ...rest] = (played.length > 0 ? played : moves.slice(0, 1)).map((some) => draftOf(some, more));
  const names = moves.map(([{ name }]) => name).filter((name) => !rest.some(({ move }) => move === name));
  return [{ ...first, ...(names.length > 1 && { moves: names }) }, ...rest];
}

/** With `isBrief`, only what is quick to find. `followers` are the moves whose legality seems only to follow from other notes. */
export function legalityDrafts(comparison: Comparison, isBrief = false): { drafts: Draft[]; followers: string[] } {
  const { pairs } = comparison;
  const followers = new Set<string>();
  const byPair = pairs.map((pair) => placesAt(comparison, pair, legalUnlike(comparison, pair)));
  const renames = gathered(byPair.flatMap((places, at) => (pairs[at].isSame ? takeRenames(places) : [])));
  const renamed = new Set(
    renames.flatMap(({ effects: [{ before, after }] }) => [before, after]).map((label) => familyOf(label as string)),
  );
  const isPaired = ({ pair, result }: Place): boolean =>
    pair.next.some(({ old, now }) => old === result || now === result);
  const unrenamed = byPair
    .flat()
    .filter((place) => (place.pair.isSame && place.result && !isPaired(place)) || !renamed.has(familyOf(place.label)));
  // Some of each slot's places were played, and those name what it held.
  const named = new Set(unrenamed.filter(({ pair, isUnnamed }) => pair.isSame && !isUnnamed).map(({ kind }) => kind));
  const places = unrenamed.filter(({ pair, kind, isUnnamed }) => !isUnnamed || (pair.isSame && !named.has(kind)));
  const offers =
    places.length > 0 && !isBrief ? { old: offersIn(comparison.old), now: offersIn(comparison.now) } : undefined;

  const drafts = byFamily(places).flatMap((all) => {
    const direct = all.filter(({ pair }) => pair.isSame);
    if (!offers) return direct.length > 0 ? draftsOf(direct, {}) : [];
    const [{ kind, family }] = all;
    const [olds, news] = [offers.old, offers.now].map((some) => some.get(family) ?? new Set<PlayedState>());
    const changed = new Set(all.map(({ pair }) => pair));
    const unchanged = pairs.filter((pair) => pair.now.offered && !changed.has(pair));
    const inBoth = unchanged.filter(({ old, now }) => olds.has(old) && news.has(now));
    // A move that is new is set against the states that still lack it.
    const outside = (
      inBoth.length === 0 && kind === "allowed" ? unchanged.filter(({ now }) => !news.has(now)) : inBoth
    ).map(({ now }) => now);
    const whereIs = (some: Place[]): string | undefined =>
      whereOf([...new Set(some.map(({ pair }) => pair.now))], outside);
    if (direct.length > 0) return draftsOf(direct, { where: whereIs(direct) });

    const judged = spread(all, PLACES_TO_JUDGE);
    const { edited, unexplained } = judgeParted(comparison, judged, { old: olds, now: news });
    // One place is enough where only one field could be the cause.
    const isEdited = edited.length >= judged.length / 2 || edited.some(({ pair }) => pair.differing.length === 1);
    const isUnexplained = unexplained.length >= judged.length / 2;
    const where = isEdited || isUnexplained ? whereIs(all) : undefined;
    const isByOtherFields =
      where !== undefined && !all.some(({ pair }) => pair.differing.some((field) => where.includes(field)));
    if (isEdited || (isUnexplained && (inBoth.length === 0 || isByOtherFields)))
      return draftsOf(isEdited ? edited : unexplained, { isInferred: true, ...(isByOtherFields && { where }) });
    followers.add(all[0].name);
    return [];
  });
  return {
    drafts: [...renames, ...drafts],
    followers: without(
      followers,
      drafts.map(({ move }) => move),
    ),
  };
}
