import { digest, mix } from "../hash/digest.js";
import { hash } from "../hash/hash.js";
import { classGoal, itemGoal, outcomeGoal } from "../lines/goals.js";
import type { Step, Walker } from "../lines/walker.js";
import { leavesOf } from "../play/starts.js";
import { isObject } from "../util/data.js";
import { numbersOf } from "../util/values.js";

/** Something that a line can do, as a number: 3 bits for its kind, 18 for its place in the view or start, 32 for the rest. */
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
} as const;

const MOST_LEAVES = 500;
const MOST_LEVELS = 6;
const LONGEST_TEXT = 24;

export const groupOf = (feature: Feature): number => Math.floor(feature / 2 ** 32);
export const kindOf = (feature: Feature): number => groupOf(feature) & 7;

export function featureOf(kind: number, id: number, place = 0): Feature {
  return ((place & 0x3ffff) * 8 + kind) * 2 ** 32 + (id >>> 0);
}

function idOf(text: string): number {
  hash(text);
  return digest[0];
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
  leaves: unknown[];
}

function flatten(view: unknown): Map<number, FlatField> {
  const fields = new Map<number, FlatField>();
  let leavesLeft = MOST_LEAVES;
  const visit = (value: unknown, place: number, level: number): void => {
    if (leavesLeft <= 0 || level > MOST_LEVELS) return;
    if (!isObject(value)) {
      leavesLeft--;
      const field = fields.get(place) ?? { print: 0, sum: 0, leaves: [] };
      fields.set(place, field);
      field.print = combine(field.print, typeof value === "number" ? value * 1024 : idOf(String(value)));
      field.sum += typeof value === "number" ? value : 0;
      field.leaves.push(value);
    } else if (Array.isArray(value) || value instanceof Set || value instanceof Map || ArrayBuffer.isView(value)) {
      for (const item of (numbersOf(value) ?? value) as Iterable<unknown>) visit(item, place, level + 1);
    } else for (const key of Object.keys(value)) visit(value[key], combine(place, idOf(key)), level + 1);
  };
  visit(view, 0, 0);
  return fields;
}

export interface LabelWords {
  exact: number[];
  shapes: number[];
}

/** Reads the features of a line's steps, all but its branches. */
export class FeatureReader {
  private readonly words = new Map<string, LabelWords>();
  private fields = new Map<number, FlatField>();

  constructor(private readonly walker: Walker) {}

  /** Of a label such as "Nxf3+", or {"card":"axe","target":2}. */
  wordsOf(label: string): LabelWords {
    const known = this.words.get(label);
    if (known) return known;
    const parts = label.split(/[\s,;:|"{}[\]()]+/).filter((part) => part !== "");
    const words = { exact: parts.map(idOf), shapes: parts.map((part) => idOf(part.replace(/[a-z]?\d+/gi, ""))) };
    this.words.set(label, words);
    return words;
  }

  /** Of the walker's state, and of the step into it if the state before was the last one read. */
  read(step: Step | undefined, add: (feature: Feature) => void): void {
    const { checked, state, outcome, classes } = this.walker;
    const items = [...(step?.used ?? [])].flatMap(([list, used]) =>
      [...used].map((item) => idOf(itemGoal(list, item))),
    );
    const { exact = [], shapes = [] } = step ? this.wordsOf(step.label) : {};
    if (outcome !== undefined) add(featureOf(KIND.goal, idOf(outcomeGoal(outcome))));
    for (const name of classes) add(featureOf(KIND.goal, idOf(classGoal(name))));
    for (const item of items) add(featureOf(KIND.goal, item));
    for (const word of exact) add(featureOf(KIND.word, word));
    for (const shape of shapes) add(featureOf(KIND.wordShape, shape));

    const [before, after] = [this.fields, flatten(checked.view(state))];
    this.fields = after;
    for (const [place, { print, sum, leaves }] of step ? after : []) {
      const old = before.get(place);
      if (old?.print === print) continue;
      const change = combine(place, Math.sign(sum - (old?.sum ?? 0)));
      for (const word of exact) add(featureOf(KIND.wordEffect, combine(word, change)));
      for (const cause of [...shapes, ...items]) add(featureOf(KIND.effect, combine(cause, change)));
      for (const leaf of leaves)
        if (typeof leaf !== "string" || leaf.length <= LONGEST_TEXT) add(featureOf(KIND.value, leafId(leaf, 1), place));
    }
  }
}
