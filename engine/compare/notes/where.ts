// Finds the one or two fields that set some states apart from others. A large view always has a field that does so by
// chance, so the more fields there are, the more separate stretches of play it takes to name one.

import { PLAYER } from "../../lines/transcript.js";
import { spread, sum } from "../../util/data.js";
import { fieldText } from "../../util/fields.js";
import { numberIn } from "./effects.js";
import type { PlayedState } from "./played.js";

const STATES_TO_SEARCH = 64;
const CONDITIONS_TO_COMBINE = 200;
const LONGEST_VALUE = 30;

type Value = string | undefined;

interface Condition {
  field: string;
  /** As in "is at most 2". */
  words: string;
  holds(value: Value): boolean;
  /** Lower reads better. */
  rank: number;
}

/** A condition with a bit for each of the searched states in which it holds. */
interface Tested extends Condition {
  inside: bigint;
  outside: bigint;
}

/** Stands for the index or key of whoever is to move, as in `players[mover].wood`. */
const MOVER = "[mover]";

/** The ways in which a path may name the player who is to move. */
function moverIn(state: PlayedState): string[] {
  const player = state.after(PLAYER);
  return [`[${player}]`, `.${player}.`];
}

function fieldsAt(state: PlayedState): Map<string, string> {
  const [index, key] = moverIn(state);
  const own = [...state.fields()].flatMap(([field, text]): [string, string][] => {
    const path = `${field}.`.replace(index, MOVER).replace(key, `${MOVER}.`).slice(0, -1);
    return path === field ? [] : [[path, text]];
  });
  return new Map([...own, ...state.fields()]);
}

function valueAt(state: PlayedState, field: string): Value {
  if (!field.includes(MOVER)) return state.after(field);
  const [index, key] = moverIn(state);
  return state.after(field.replace(MOVER, index)) ?? state.after(field.replace(MOVER, key.slice(0, -1)));
}

function conditionsOn(field: string, inside: Value[], outside: Value[]): Condition[] {
  const short = (values: Value[]): string[] =>
    [...new Set(values)].filter((value): value is string => value !== undefined && value.length <= LONGEST_VALUE);
  const conditions: Condition[] = [];
  const add = (rank: number, words: string, holds: Condition["holds"]): number =>
    conditions.push({ field, words, holds, rank });
  for (const wanted of short(inside)) add(0, `is ${wanted}`, (value) => value === wanted);
  const [mine, theirs] = [inside, outside].map((values) => values.flatMap((value) => numberIn(value) ?? []));
  if (mine.length === inside.length && theirs.length === outside.length) {
    const [low, high] = [Math.min(...theirs), Math.max(...theirs)];
    for (const most of [mine, mine.filter((value) => value < low)].map((values) => Math.max(...values)))
      add(1, `is at most ${most}`, (value) => Number(value) <= most);
    for (const least of [mine, mine.filter((value) => value > high)].map((values) => Math.min(...values)))
      add(1, `is at least ${least}`, (value) => Number(value) >= least);
  }
  if (new Set(outside).size === 1)
    for (const other of short(outside)) add(2, `is not ${other}`, (value) => value !== other);
  return conditions;
}

/** States that follow one another are much alike, so each unbroken stretch counts once, at its end. */
function stretchesIn(states: readonly PlayedState[]): number {
  const parents = new Set(states.map(({ parent }) => parent));
  return states.filter((state) => !parents.has(state)).length;
}

/** How unlikely it is, in bits, that a field which has no bearing sorts these stretches rightly. */
function evidenceOf(inside: number, outside: number): number {
  const [few, many] = [Math.min(inside, outside), Math.max(inside, outside)];
  return sum(Array.from({ length: few }, (_, at) => Math.log2((many + at + 1) / (at + 1))));
}

const countOf = (bits: bigint): number => bits.toString(2).replaceAll("0", "").length;

/** As in "wood is 0 or brick is 0". It holds in every state `inside` and in none `outside`. */
export function whereOf(inside: readonly PlayedState[], outside: readonly PlayedState[]): string | undefined {
  if (inside.length === 0 || outside.length === 0) return undefined;
  const [mine, theirs] = [inside, outside].map((states) => spread(states, STATES_TO_SEARCH).map(fieldsAt));
  const tested: Tested[] = [];
  let varying = 0;
  for (const field of mine[0].keys()) {
    const [ours, others] = [mine, theirs].map((states) => states.map((fields) => fields.get(field)));
    if (new Set([...ours, ...others]).size === 1) continue;
    varying++;
    for (const condition of conditionsOn(field, ours, others)) {
      const bitsOf = (values: Value[]): bigint =>
        BigInt(`0b${values.map((value) => Number(condition.holds(value))).join("")}`);
      tested.push({ ...condition, inside: bitsOf(ours), outside: bitsOf(others) });
    }
  }
  tested.sort((a, b) => a.rank - b.rank);

  const all = (1n << BigInt(mine.length)) - 1n;
  const best = (some: Tested[], score: (one: Tested) => number): Tested[] =>
    some.toSorted((a, b) => score(b) - score(a)).slice(0, CONDITIONS_TO_COMBINE);
  const necessary = best(
    tested.filter((one) => one.inside === all),
    (one) => -countOf(one.outside),
  );
  const sufficient = best(
    tested.filter((one) => one.outside === 0n),
    (one) => countOf(one.inside),
  );
  const twos = (some: Tested[], fits: (a: Tested, b: Tested) => boolean): Tested[][] =>
    some.flatMap((a, at) => some.slice(at + 1).flatMap((b) => (fits(a, b) ? [[a, b]] : [])));
  const choices = [
    ...necessary.filter((one) => one.outside === 0n).map((one) => ({ parts: [one], joint: "and" })),
    ...twos(necessary, (a, b) => (a.outside & b.outside) === 0n).map((parts) => ({ parts, joint: "and" })),
    ...twos(sufficient, (a, b) => (a.inside | b.inside) === all).map((parts) => ({ parts, joint: "or" })),
  ];

  const evidence = evidenceOf(stretchesIn(inside), stretchesIn(outside));
  const choice = choices.slice(0, CONDITIONS_TO_COMBINE).find(({ parts, joint }) => {
    const holds = (state: PlayedState): boolean =>
      parts[joint === "and" ? "every" : "some"]((part) => part.holds(valueAt(state, part.field)));
    const needed = parts.length === 1 ? Math.log2(varying) + 1 : 2 * Math.log2(varying) + 3;
    return evidence >= needed && inside.every(holds) && !outside.some(holds);
  });
  const order = [...mine[0].keys()];
  const parts = choice?.parts.sort((a, b) => order.indexOf(a.field) - order.indexOf(b.field));
  return parts?.map(({ field, words }) => `${fieldText(field)} ${words}`).join(` ${choice?.joint} `);
}
