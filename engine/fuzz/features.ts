import { digest, mix } from "../hash/digest.js";
import { hash } from "../hash/hash.js";
import { classGoal, itemGoal, outcomeGoal } from "../lines/goals.js";
import type { Step, Walker } from "../lines/walker.js";
import { partsOf, shapeOf, withoutAmounts } from "../lines/words.js";
import { leavesOf } from "../play/starts.js";
import { choiceName } from "../rules/choice-values.js";
import { isObject } from "../util/data.js";
import { numbersOf } from "../util/values.js";

/** Something that a line can do, as a number: 4 bits for its kind, 17 for its place in the view or start, 32 for the rest. */
export type Feature = number;

export const KIND = {
  /** An outcome, a `sometimes` class or a `covers` item. */
  goal: 0,
  branch: 1,
  /** A word of a label, and the same without its numbers and coordinates. */
  word: 2,
  wordShape: 3,
  start: 4,
  /** A short text in the view, or the order of magnitude of a number there. */
  value: 5,
  /** A field that a word changed, and one that a word's shape or a `covers` item did. */
  wordEffect: 6,
  effect: 7,
  /** One of the ways to an outcome, by the last move and state. */
  ending: 8,
  /** A move or item that did something unusual for it, and the one before. */
  pair: 9,
} as const;

/** A fault in an ending shows in only a few of the games that reach it, so this many are told apart. */
export const WAYS_TO_END = 64;
const MOST_BOT_GAMES = 256;
const LONGEST_TEXT = 24;
const MOST_REMEMBERED = 100_000;
/** The keys of a table may have no end. */
const MOST_KEYS = 5000;

export const groupOf = (feature: Feature): number => Math.floor(feature / 2 ** 32);
export const kindOf = (feature: Feature): number => groupOf(feature) & 15;

function featureOf(kind: number, id: number, place = 0): Feature {
  return ((place & 0x1ffff) * 16 + kind) * 2 ** 32 + (id >>> 0);
}

export const branchFeature = (id: number): Feature => featureOf(KIND.branch, id);

const ids = new Map<string, number>();

/** A large view has the same keys and names at every step. */
function idOf(text: string): number {
  const known = ids.get(text);
  if (known !== undefined) return known;
  hash(text);
  if (text.length <= LONGEST_TEXT && ids.size < MOST_REMEMBERED) ids.set(text, digest[0]);
  return digest[0];
}

/** The feature of reaching an outcome at all, and the group of the ways to it. */
export function outcomeFeatures(outcome: string): { goal: Feature; ways: number } {
  return {
    goal: featureOf(KIND.goal, idOf(outcomeGoal(outcome))),
    ways: groupOf(featureOf(KIND.ending, 0, idOf(outcome))),
  };
}

export const BOT_GAMES = groupOf(featureOf(KIND.ending, 0));

/** A bot's whole game is like a real one, in which a fault may show long after its cause. So each counts, up to a point. */
export function botGameFeature(lastPrint: string): Feature {
  return featureOf(KIND.ending, (idOf(lastPrint) >>> 0) % MOST_BOT_GAMES);
}

function combine(one: number, other: number): number {
  mix(one, other);
  return digest[0];
}

/** Numbers are told apart by sign and size, small ones in a start also by value. */
function leafId(leaf: unknown, exactUpTo: number): number {
  if (typeof leaf !== "number") return idOf(String(leaf));
  const size = Math.abs(leaf);
  return Number.isInteger(leaf) && size <= exactUpTo ? leaf : combine(Math.sign(leaf), Math.floor(Math.log2(size)));
}

export function startFeatures(start: unknown): Feature[] {
  return start === undefined
    ? []
    : leavesOf(start).map(([path, leaf]) => featureOf(KIND.start, leafId(leaf, 100), idOf(path)));
}

/** A field of the view. The items of a list count as one. */
interface FlatField {
  print: number;
  sum: number;
  /** Without those that repeat the one before. */
  leaves: unknown[];
}

type Fields = Map<number, FlatField>;

/** A place in the view. A large view has the same few at every step, so they are found once. */
class Place {
  private readonly parts = new Map<string, Place>();
  /** Its field, and the fields of the view that this belongs to. */
  private field: FlatField = { print: 0, sum: 0, leaves: [] };
  private fields: Fields | undefined;

  constructor(private readonly id = 0) {}

  flatten(value: unknown, fields: Fields): void {
    if (!isObject(value)) this.addLeaf(value, fields);
    else if (Array.isArray(value)) for (const item of value) this.flatten(item, fields);
    else if (value.constructor === Object || !isCollection(value))
      for (const key of Object.keys(value)) this.partAt(key).flatten(value[key], fields);
    else for (const item of (numbersOf(value) ?? (value as object)) as Iterable<unknown>) this.flatten(item, fields);
  }

  private partAt(key: string): Place {
    let part = this.parts.get(key);
    if (part) return part;
    if (this.parts.size >= MOST_KEYS) this.parts.clear();
    part = new Place(combine(this.id, idOf(key)));
    this.parts.set(key, part);
    return part;
  }

  private addLeaf(leaf: unknown, fields: Fields): void {
    if (this.fields !== fields) {
      this.fields = fields;
      this.field = fields.get(this.id) ?? { print: 0, sum: 0, leaves: [] };
      fields.set(this.id, this.field);
    }
    const { field } = this;
    field.print = combine(field.print, typeof leaf === "number" ? leaf * 1024 : idOf(String(leaf)));
    if (typeof leaf === "number") field.sum += leaf;
    if (leaf !== field.leaves.at(-1) || field.leaves.length === 0) field.leaves.push(leaf);
  }
}

function isCollection(value: object): boolean {
  return value instanceof Set || value instanceof Map || ArrayBuffer.isView(value);
}

/** What one step did: by how much each number of the view rose. */
export interface Deed {
  cause: { id: number; isItem: boolean };
  gains: Map<number, number>;
}

export interface LabelWords {
  exact: number[];
  shapes: number[];
}

/** Reads the features of a line's steps, all but its branches. */
export class FeatureReader {
  private readonly words = new Map<string, LabelWords>();
  private readonly top = new Place();
  private fields: Fields = new Map();

  constructor(private readonly walker: Walker) {}

  wordsOf(label: string): LabelWords {
    const known = this.words.get(label);
    if (known) return known;
    const parts = partsOf(withoutAmounts(label, this.walker.game.choiceNames));
    const words = { exact: parts.map(idOf), shapes: parts.map((part) => idOf(shapeOf(part))) };
    this.words.set(label, words);
    return words;
  }

  /** Of the walker's state, and of the step into it if the state before was the last one read. */
  read(step: Step | undefined, add: (feature: Feature) => void): Deed | undefined {
    const { checked, state, outcome, classes, print } = this.walker;
    const items = itemsOf(step);
    const { exact = [], shapes = [] } = step ? this.wordsOf(step.label) : {};
    if (outcome !== undefined) {
      add(outcomeFeatures(outcome).goal);
      add(featureOf(KIND.ending, (idOf(print + step?.label) >>> 0) % WAYS_TO_END, idOf(outcome)));
    }
    for (const name of classes) add(featureOf(KIND.goal, idOf(classGoal(name))));
    for (const item of items) add(featureOf(KIND.goal, item));
    for (const word of exact) add(featureOf(KIND.word, word));
    for (const shape of shapes) add(featureOf(KIND.wordShape, shape));

    // A view that could not be hashed may have a cycle.
    const [before, after]: Fields[] = [this.fields, new Map()];
    this.top.flatten(print === "" ? null : checked.view(state), after);
    this.fields = after;
    if (!step) return undefined;
    const gains = new Map<number, number>();
    for (const [place, { print, sum, leaves }] of after) {
      const old = before.get(place);
      if (old?.print === print) continue;
      const gain = sum - (old?.sum ?? 0);
      if (gain !== 0 && Number.isFinite(gain)) gains.set(place, gain);
      const change = combine(place, Math.sign(gain));
      for (const word of exact) add(featureOf(KIND.wordEffect, combine(word, change)));
      for (const cause of [...shapes, ...items]) add(featureOf(KIND.effect, combine(cause, change)));
      for (const leaf of leaves)
        if (typeof leaf !== "string" || leaf.length <= LONGEST_TEXT) add(featureOf(KIND.value, leafId(leaf, 1), place));
    }
    return { cause: causeOf(step), gains };
  }
}

function itemsOf(step: Step | undefined): number[] {
  return [...(step?.used ?? [])].flatMap(([list, used]) => [...used].map((item) => idOf(itemGoal(list, item))));
}

/** The items that a step used, or else its label. */
export function causeOf(step: Step): Deed["cause"] {
  const items = itemsOf(step);
  return items.length > 0
    ? { id: items.sort().reduce(combine), isItem: true }
    : { id: idOf(choiceName(step.action) ?? step.label), isItem: false };
}

export function pairFeature(first: number, second: number): Feature {
  return featureOf(KIND.pair, combine(first, second));
}
