import { isObject } from "../util/data.js";

/** One value of a choice, as the rules get it to play. */
export interface Chosen<Name extends string = string, Value = unknown> {
  readonly name: Name;
  readonly value: Value;
}

/** The key that tells a choice from an action. */
export const CHOICE = "(choice)";

/** A choice as `actions` lists it. Its bounds are checked when it is listed, so they may be anything here. */
export interface Choice {
  [CHOICE]: unknown;
  name: unknown;
  min?: unknown;
  max?: unknown;
  items?: unknown;
  total?: unknown;
  bounds?: unknown;
}

export function isChoice(action: unknown): action is Choice {
  return isObject(action) && action[CHOICE] !== undefined;
}

// A choice has the type of its values, so that the rules' type of action is inferred as what they get to play.
const listed = <Name extends string, Value>(data: Choice): Chosen<Name, Value> => data as never;

/** Moves that differ only in a value. `actions` may list them, and each value is played as `{ name, value }`. */
export const choice = {
  /** A whole number, both ends included. */
  amount<Name extends string>(name: Name, range: { min: number; max: number }): Chosen<Name, number> {
    return listed({ [CHOICE]: "amount", name, min: range?.min, max: range?.max });
  },

  /** A list of some of the items, which are JSON data. By default, any number of them. */
  subset<Name extends string, Item>(
    name: Name,
    items: readonly Item[],
    size: { min?: number; max?: number } = {},
  ): Chosen<Name, Item[]> {
    return listed({ [CHOICE]: "subset", name, items, min: size.min, max: size.max });
  },

  /** A record of whole numbers, each from 0 to its bound, that add up to `total`. */
  split<Name extends string, Key extends string>(
    name: Name,
    total: number,
    bounds: Readonly<Record<Key, number>>,
  ): Chosen<Name, Record<Key, number>> {
    return listed({ [CHOICE]: "split", name, total, bounds });
  },
};

/** Whether a label is that of some value of the choice with this name, in range or not. */
export function isLabelOf(name: string, label: string): boolean {
  return label.startsWith(`${name} `) && /^(-?\d+|\[.*\]|\{.*\})$/s.test(label.slice(name.length + 1));
}
