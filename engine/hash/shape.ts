import { groupBy, isObject, sortedRecord } from "../util/data.js";
import { pathStep } from "../util/fields.js";
import { contentOf, numbersOf } from "../util/values.js";
import { digest } from "./digest.js";
import { hash } from "./hash.js";

// The fields that views have, at any depth. The items of a list count as one, and a field that holds nothing as missing.
// A key that each object at its place has is a field. One that only some have may be data, as in counts by card.

interface Place {
  parent: string | undefined;
  /** How often a value was seen here, and how often that had named parts. */
  values: number;
  records: number;
  /** Of the values, whatever the place is called. */
  print: number;
}

/** By path, as in `hero.cards[].cost`. Shapes add up in any order. */
export type Shape = Map<string, Place>;

/** With more keys than this that come and go, an object is a table. */
const MOST_OPTIONAL = 50;
const [OPTIONAL, TABLE] = ["?", ".*"];

/** The view must be one that can be hashed. */
export function noteShape(shape: Shape, value: unknown, path = "", parent?: string): void {
  if (value === undefined || value === null) return;
  const place = shape.get(path) ?? { parent, values: 0, records: 0, print: 0 };
  shape.set(path, place);
  place.values++;
  const inside = isObject(value) && (contentOf(value) ?? value);
  if (!inside || inside instanceof Date || inside instanceof RegExp || numbersOf(inside)) {
    hash(value);
    place.print = (place.print + digest[0]) | 0;
  } else if (Array.isArray(inside) || inside instanceof Set || inside instanceof Map) {
    for (const item of inside.values()) noteShape(shape, item, `${path}[]`, path);
  } else {
    place.records++;
    for (const [key, part] of Object.entries(inside)) noteShape(shape, part, path + pathStep(path, key), path);
  }
}

export function addShape(total: Shape, other: Shape): void {
  for (const [path, { parent, values, records, print }] of other) {
    const old = total.get(path) ?? { values: 0, records: 0, print: 0 };
    total.set(path, {
      parent,
      values: old.values + values,
      records: old.records + records,
      print: (old.print + print) | 0,
    });
  }
}

/** Each path as it is stored, with a short print of all the values under it. One that is not always there ends in `?`. */
export function storedPaths(shape: Shape): Record<string, string> {
  const parts = groupBy(shape.keys(), (path) => shape.get(path)?.parent);
  const entries: [string, string][] = [];
  const add = (path: string, isOptional: boolean): number => {
    const place = shape.get(path) as Place;
    const isAbsentFromSome = (part: string): boolean =>
      part === `${path}[]` || (shape.get(part) as Place).values < place.records;
    const all = parts.get(path) ?? [];
    const isTable = all.filter(isAbsentFromSome).length > MOST_OPTIONAL;
    const kept = all.filter((part) => !isTable || !isAbsentFromSome(part));
    const print = kept.reduce((total, part) => (total + add(part, isAbsentFromSome(part))) | 0, place.print);
    if (isTable) entries.push([path + TABLE, ""]);
    if (path !== "") entries.push([path + (isOptional ? OPTIONAL : ""), (print >>> 8).toString(16).padStart(6, "0")]);
    return print;
  };
  if (shape.has("")) add("", false);
  return sortedRecord(entries);
}

export function parentOf(path: string): string {
  return path.replace(/(\.?[^.[\]"]+|\[\]|\["(\\.|[^"\\])*"\])$/, "");
}

/** The fields that were always there and now never are, although what held them still is. */
export function lostPaths(before: readonly string[], after: readonly string[]): string[] {
  const present = new Set(["", ...after.map((path) => (path.endsWith(OPTIONAL) ? path.slice(0, -1) : path))]);
  return before.filter(
    (path) =>
      !path.endsWith(OPTIONAL) &&
      !path.endsWith(TABLE) &&
      !present.has(path) &&
      present.has(parentOf(path)) &&
      !present.has(parentOf(path) + TABLE),
  );
}
