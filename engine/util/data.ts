export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** An object literal from any realm, or an object without a prototype. */
export function isPlain(value: unknown): value is Record<string, unknown> {
  if (!isObject(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) return true;
  return Object.getPrototypeOf(prototype) === null && prototype.constructor?.name === "Object";
}

/** Orders by UTF-16 code unit, which no locale changes. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Safe for any name, "__proto__" included. */
export function sortedRecord<Value>(entries: Iterable<readonly [string, Value]>): Record<string, Value> {
  return Object.fromEntries([...entries].sort(([a], [b]) => compareText(a, b)));
}

export function mapRecord<From, To>(
  record: Readonly<Record<string, From>> | undefined,
  convert: (value: From, name: string) => To,
): Record<string, To> {
  return sortedRecord(Object.entries(record ?? {}).map(([name, value]) => [name, convert(value, name)]));
}

/** Looks up a name that a user chose, which may be "constructor". */
export function own<Value>(record: Readonly<Record<string, Value>> | undefined, name: string): Value | undefined {
  return record !== undefined && Object.hasOwn(record, name) ? record[name] : undefined;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** Empty for a plain object. */
export function className(value: object): string {
  return isPlain(value) ? "" : (Object.getPrototypeOf(value).constructor?.name ?? "");
}

export function without<Item>(items: Iterable<Item>, others: Iterable<Item>): Item[] {
  const excluded = new Set(others);
  return [...items].filter((item) => !excluded.has(item));
}

/** The names that only the first record has. */
export function onlyIn(record: object, other: object): string[] {
  return without(Object.keys(record), Object.keys(other));
}

export function namesIn(...records: object[]): string[] {
  return [...new Set(records.flatMap(Object.keys))].sort();
}

/** The first item with each key. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const firsts = new Map<unknown, Item>();
  for (const item of items) if (!firsts.has(keyOf(item))) firsts.set(keyOf(item), item);
  return [...firsts.values()];
}

/** Its multiples fall evenly between 0 and 1, however many are taken. */
export const GOLDEN_RATIO = 0.6180339887498949;

export function addToSets<Item>(sets: Map<string, Set<Item>>, name: string, items: Iterable<Item>): void {
  const set = sets.get(name) ?? new Set();
  for (const item of items) set.add(item);
  sets.set(name, set);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** At most so many, evenly spaced, with the first among them. */
export function spread<Item>(items: readonly Item[], most: number): Item[] {
  const count = Math.min(items.length, most);
  return Array.from({ length: count }, (_, at) => items[Math.floor((at * items.length) / count)]);
}
