import { types } from "node:util";
import { digest, stir } from "../hash/digest.js";
import { hashPart } from "../hash/hash.js";
import { opaqueStates } from "../rules/in-place.js";
import { unseeded } from "../rules/seeded.js";
import { className, isObject, isPlain } from "../util/data.js";
import { numbersOf } from "../util/values.js";

const MOST_VALUES = 20_000;
// Tags that keep the shape of a state apart from its numbers.
const CONTAINER = 0x5be0cd19;
const MET_BEFORE = 0x1f83d9ab;

export interface Snapshot {
  /** 53 bits. */
  hash: number;
  /** For a whole state, the same with its quirks. Rules can tell them, but a change to one, as by freezing, is no mutation. */
  exactHash: number;
  /** False if the state may hold more than can be seen, such as private fields or closures. */
  isWhole: boolean;
  values: number;
  /** Every value that it met, and for each container its own place among them and that of its parts. */
  queue: unknown[];
  containers: [at: number, from: number, to: number][];
}

/** Hashes all that can be seen of a state itself, order included. Unlike `hash`, it takes any value. */
export function snapshot(state: unknown): Snapshot {
  // A cache or a logger that games share is no part of one. If it affects play, replays differ, and that is found.
  if (opaqueStates.has(unseeded(state) as object))
    return { hash: 0, exactHash: 0, isWhole: false, values: 0, queue: [], containers: [] };
  return snapshotOf(unseeded(state));
}

export function snapshotOf(root: unknown): Snapshot {
  const numbers = new Map<unknown, number>();
  const queue: unknown[] = [root];
  const containers: Snapshot["containers"] = [];
  let [high, low, quirks, at, isWhole] = [0, 0, 0, 0, true];
  for (; at < queue.length; at++) {
    const value = queue[at];
    if (typeof value === "function" || typeof value === "symbol") {
      isWhole = false;
      continue;
    }
    let quirk = Object.is(value, -0) ? 1 : 0;
    if (!isObject(value)) hashPart(value, 0);
    else if (numbers.has(value)) stir(numbers.get(value) as number, MET_BEFORE);
    else {
      numbers.set(value, numbers.size);
      const { length } = queue;
      isWhole = addParts(value, queue) && isWhole && !types.isProxy(value);
      if (isWhole) quirk = quirkOf(value);
      containers.push([at, length, queue.length]);
      hashPart(Array.isArray(value) ? 0 : className(value), 0);
      stir(digest[0] ^ (queue.length - length), digest[1] ^ CONTAINER);
    }
    stir(high ^ digest[0], low ^ digest[1]);
    high = digest[0];
    low = digest[1];
    if (quirk === 0) continue;
    stir(quirks ^ quirk, at);
    quirks = digest[0];
  }
  return {
    hash: (high >>> 11) * 2 ** 32 + (low >>> 0),
    exactHash: (high >>> 11) * 2 ** 32 + ((low ^ quirks) >>> 0),
    isWhole: isWhole && at < MOST_VALUES,
    values: at,
    queue,
    containers,
  };
}

/** What sets a container apart from an ordinary one with the same parts: a lock, no prototype, or holes. 0 for none. */
function quirkOf(value: object): number {
  const lock = Object.isExtensible(value) ? 0 : Object.isFrozen(value) ? 1 : Object.isSealed(value) ? 2 : 3;
  const quirk = Object.getPrototypeOf(value) === null ? lock + 4 : lock;
  if (!Array.isArray(value) || !value.includes(undefined)) return quirk;
  hashPart(Object.keys(value).join(), 0);
  return digest[0] ^ quirk;
}

/** Where a state is no longer what it was at a snapshot. */
export function changedPaths(taken: Snapshot): string[] {
  return changedParts(taken).flatMap(({ paths }) => paths);
}

/** The same, by the path of the object or list that holds each change. */
export function changedParts({ queue, containers }: Snapshot): { holder: string; paths: string[] }[] {
  const paths = new Map([[0, ""]]);
  const changesIn = ([at, from, to]: Snapshot["containers"][number]): string[] => {
    const [container, path = ""] = [queue[at] as Record<string, unknown>, paths.get(at)];
    const [old, now] = [queue.slice(from, to), [] as unknown[]];
    addParts(container, now);
    const isList = Array.isArray(container) || itemsOf(container) !== undefined;
    const pathOf = (parts: unknown[], part: number): string =>
      Array.isArray(container)
        ? `${path}[${part}]`
        : isList
          ? path
          : `${path}${path && "."}${parts[part - (part % 2)]}`;
    for (const part of old.keys()) paths.set(from + part, pathOf(old, part));
    if (to >= MOST_VALUES) return [];
    if (isList)
      return old.length === now.length && old.every((value, part) => Object.is(value, now[part]))
        ? []
        : [path || "the list itself"];
    const [was, is] = [old, now].map(
      (parts) =>
        new Map(parts.flatMap((_, part) => (part % 2 ? [] : [[pathOf(parts, part), parts[part + 1]] as const]))),
    );
    return [...new Set([...was.keys(), ...is.keys()])].filter(
      (field) => was.has(field) !== is.has(field) || !Object.is(was.get(field), is.get(field)),
    );
  };
  return containers
    .map((container) => ({ paths: changesIn(container), holder: paths.get(container[0]) ?? "" }))
    .filter((part) => part.paths.length > 0);
}

/** Queues what a value holds, and says whether that is all of it. */
function addParts(value: Record<string, unknown>, queue: unknown[]): boolean {
  if (queue.length >= MOST_VALUES) return false;
  const isRecord = !Array.isArray(value) && isPlain(value);
  const items = isRecord ? undefined : itemsOf(value);
  if (items) {
    for (let index = 0; index < items.length && queue.length < MOST_VALUES; index++) queue.push(items[index]);
    return queue.length < MOST_VALUES && holdsOnlyItems(value);
  }
  const keys = Object.keys(value);
  let isWhole =
    isRecord &&
    Object.getOwnPropertyNames(value).length === keys.length &&
    Object.getOwnPropertySymbols(value).length === 0;
  const isFrozen = isWhole && Object.isFrozen(value);
  for (const key of keys) {
    // Getters are not run: they may build what they return. Like a lock on one field, they make it less than whole.
    const field = Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
    isWhole &&= field.writable === !isFrozen;
    queue.push(key, field.value);
  }
  return isWhole;
}

/** A subclass may have private fields, any list may have fields beside its items, and a buffer more bytes than are viewed. */
function holdsOnlyItems(value: object): boolean {
  if (ArrayBuffer.isView(value) && value.byteLength < value.buffer.byteLength) return false;
  const prototype = Object.getPrototypeOf(value);
  const isBuiltIn = prototype === Array.prototype || Reflect.get(globalThis, className(value))?.prototype === prototype;
  // Indexes come first, and then the other keys in the order in which they were made.
  const lastKey = Reflect.ownKeys(value).at(-1);
  if (Array.isArray(value)) return isBuiltIn && lastKey === "length";
  return isBuiltIn && (lastKey === undefined || (ArrayBuffer.isView(value) && /^\d+$/.test(String(lastKey))));
}

function itemsOf(value: object): ArrayLike<unknown> | undefined {
  if (Array.isArray(value)) return value;
  if (value instanceof Map) return [...value].flat();
  if (value instanceof Set) return [...value];
  return numbersOf(value) ?? (value instanceof Date ? [value.getTime()] : undefined);
}
