import { className, isObject } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { LIMITS } from "../util/limits.js";
import { grouped } from "../util/text.js";
import { numbersOf } from "../util/values.js";
import { digest, hex, latestHash, mix, stir } from "./digest.js";

// Each kind of value starts from its own tag, so that 1 and "1", or [] and {}, differ by construction. The first two
// differ in bits that no index reaches.
const INTEGER = 0x243f6a88;
const CONSTANT = 0x13198a2e;
const FLOAT = 0x03707344;
const BIGINT = 0x299f31d0;
const STRING = 0x082efa98;
const KEY = 0x452821e6;
const ARRAY = 0x38d01377;
const RECORD = 0x34e90c6c;
const MAP = 0x3f84d5b5;
const SET = 0x0801f2e2;
const BYTES = 0x71574e69;
const SIGNED_BYTES = 0x0d95748f;
const NAMED = 0x636920d8;

/** A value that cannot be hashed. The path to it is filled in as the error passes up. */
export class Unhashable extends RulegateError {
  readonly path: string[] = [];
  readonly ancestors: unknown[] = [];
}

let valuesLeft = 0;

/** Hashes a value by its content alone, into `digest`. */
export function hash(value: unknown): void {
  startHash();
  hashPart(value, 0);
  mix(digest[0], digest[1]);
}

export function hashText(value: unknown): string {
  hash(value);
  return hex(latestHash());
}

export function startHash(): void {
  valuesLeft = LIMITS.viewValues;
}

/** Like `hash`, for a part of a value. The digest is not mixed yet: whatever holds the part does that. */
export function hashPart(value: unknown, depth: number): void {
  if (typeof value === "number") hashNumber(value);
  else if (typeof value === "string") hashString(value, 0);
  else if (typeof value === "boolean") set(value ? 1 : 0, CONSTANT);
  else if (value === null) set(2, CONSTANT);
  else if (typeof value === "object") hashObject(value, depth + 1);
  else if (value === undefined) set(3, CONSTANT);
  else hashRare(value);
}

function set(high: number, low: number): void {
  digest[0] = high;
  digest[1] = low;
}

const floatBits = new DataView(new ArrayBuffer(8));

function hashNumber(value: number): void {
  if ((value | 0) === value) set(value | 0, INTEGER);
  else if (Number.isNaN(value)) set(4, CONSTANT);
  else {
    floatBits.setFloat64(0, value);
    mix(floatBits.getInt32(0) ^ FLOAT, floatBits.getInt32(4));
  }
}

function hashRare(value: unknown): void {
  if (typeof value === "function") throw new Unhashable("a function");
  const registered = typeof value === "symbol" ? Symbol.keyFor(value) : (value as bigint).toString(16);
  if (registered === undefined) throw new Unhashable("a symbol that is not from Symbol.for");
  hashString(registered, 0);
  mix(digest[0] ^ BIGINT, digest[1] ^ (typeof value === "symbol" ? 1 : 0));
}

// Keys and most strings recur in every state. A direct-mapped cache finds them faster than a Map does.
const CACHE_SIZE = 2048;
const cachedStrings: (string | undefined)[] = new Array(CACHE_SIZE).fill(undefined);
const cachedDigests = new Int32Array(CACHE_SIZE * 4);
const AS_KEY = 2;

function hashString(text: string, role: 0 | typeof AS_KEY): void {
  const { length } = text;
  const spread =
    length === 0 ? 0 : text.charCodeAt(0) * 67 + text.charCodeAt(length >> 1) * 521 + text.charCodeAt(length - 1);
  const slot = (spread + length * 307) & (CACHE_SIZE - 1);
  if (cachedStrings[slot] !== text) cacheString(text, slot);
  set(cachedDigests[slot * 4 + role], cachedDigests[slot * 4 + role + 1]);
}

function cacheString(text: string, slot: number): void {
  const { length } = text;
  stir(length, STRING);
  for (let index = 0; index < length; index += 2) {
    const second = index + 1 < length ? text.charCodeAt(index + 1) : 0;
    stir(digest[0] ^ (text.charCodeAt(index) | (second << 16)), digest[1]);
  }
  mix(digest[0], digest[1]);
  cachedStrings[slot] = text;
  cachedDigests[slot * 4] = digest[0];
  cachedDigests[slot * 4 + 1] = digest[1];
  mix(digest[0] ^ KEY, digest[1]);
  cachedDigests[slot * 4 + 2] = digest[0];
  cachedDigests[slot * 4 + 3] = digest[1];
}

export function hashName(name: string): void {
  hashString(name, AS_KEY);
}

/** Turns the digest of a field's value into that field's term of a record's sum. */
export function nameField(name: string): void {
  const high = digest[0];
  const low = digest[1];
  hashName(name);
  mix(digest[0] ^ high, digest[1] ^ low);
}

export function endRecord(high: number, low: number): void {
  set(high ^ RECORD, low);
}

function spend(values: number): void {
  valuesLeft -= values;
  if (valuesLeft < 0) throw new Unhashable(`more than ${grouped(LIMITS.viewValues)} values`);
}

// Reading the constructor is several times faster than asking for the prototype. Whatever these two miss, such as an
// object from another realm, gets the same hash by the slow path.
export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.constructor === Array;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return isObject(value) && value.constructor === Object;
}

function hashObject(value: object, depth: number): void {
  if (depth > LIMITS.viewNesting) throw new Unhashable(`more than ${grouped(LIMITS.viewNesting)} levels of nesting`);
  if (isList(value)) hashList(value, depth);
  else if (isRecord(value)) hashRecord(value, depth);
  else if (value.constructor === Uint8Array) hashBytes(value as Uint8Array, BYTES);
  else hashInstance(value, depth);
}

/** One item's term of a list's sum. Being a sum, a list's hash follows from another's and the items that differ. */
export function hashItem(list: ArrayLike<unknown>, index: number, depth: number): void {
  const item = list[index];
  if (typeof item === "number" && (item | 0) === item) mix(item | 0, INTEGER ^ index);
  else {
    try {
      hashPart(item, depth);
    } catch (error) {
      throw passUp(error, `[${index}]`, list);
    }
    mix(digest[0], digest[1] ^ index);
  }
}

export function endList(high: number, low: number, length: number): void {
  spend(length + 1);
  set(high ^ ARRAY, low);
}

function hashList(list: ArrayLike<unknown>, depth: number): void {
  const { length } = list;
  if (length > valuesLeft) spend(length);
  let high = 0;
  let low = 0;
  for (let index = 0; index < length; index++) {
    hashItem(list, index, depth);
    high = (high + digest[0]) | 0;
    low = (low + digest[1]) | 0;
  }
  endList(high, low, length);
}

function hashBytes(bytes: Int8Array | Uint8Array, tag: number): void {
  const { length } = bytes;
  spend(length + 1);
  stir(length, tag);
  let word = 0;
  for (let index = 0; index < length; index++) {
    word = (word << 8) | (bytes[index] & 0xff);
    if ((index & 3) === 3 || index === length - 1) stir(digest[0] ^ word, digest[1]);
  }
  mix(digest[0], digest[1]);
}

function hashRecord(record: Record<string, unknown>, depth: number): void {
  let high = 0;
  let low = 0;
  let size = 1;
  let name = "";
  try {
    for (const key in record) {
      name = key;
      hashPart(record[key], depth);
      nameField(key);
      high = (high + digest[0]) | 0;
      low = (low + digest[1]) | 0;
      size++;
    }
  } catch (error) {
    throw passUp(error, `.${name}`, record);
  }
  spend(size);
  endRecord(high, low);
}

function hashCollection(collection: Map<unknown, unknown> | Set<unknown>, depth: number): void {
  spend(collection.size + 1);
  const isMap = collection instanceof Map;
  let high = 0;
  let low = 0;
  try {
    collection.forEach((value: unknown, key: unknown) => {
      hashPart(key, depth);
      mix(digest[0] ^ KEY, digest[1]);
      if (isMap) {
        const keyHigh = digest[0];
        const keyLow = digest[1];
        hashPart(value, depth);
        mix(keyHigh ^ digest[0], keyLow ^ digest[1]);
      }
      high = (high + digest[0]) | 0;
      low = (low + digest[1]) | 0;
    });
  } catch (error) {
    throw passUp(error, "[…]", collection);
  }
  set(high ^ (isMap ? MAP : SET), low);
}

/** Adds a class's name to the digest of its content: a Strike and a Guard with the same fields are two cards. */
function nameKind(name: string): void {
  digest[1] ^= NAMED;
  nameField(name);
}

function hashInstance(value: object, depth: number): void {
  if (value instanceof Int8Array) hashBytes(value, SIGNED_BYTES);
  else if (value instanceof Uint8Array) hashBytes(value, BYTES);
  else if (value instanceof Map || value instanceof Set) {
    hashCollection(value, depth);
    addOwnFields(value, Object.keys(value), depth);
  } else if (Array.isArray(value)) {
    hashList(value, depth);
    addOwnFields(
      value,
      Object.keys(value).filter((key) => !/^\d+$/.test(key)),
      depth,
    );
  } else if (value instanceof Date) {
    hashNumber(value.getTime());
    nameKind("Date");
  } else {
    const name = className(value);
    const numbers = numbersOf(value);
    if (numbers) hashList(numbers, depth);
    else if (value instanceof RegExp) hashString(String(value), 0);
    else hashRecord(visibleFields(value, name), depth);
    if (name !== "") nameKind(name);
  }
}

/** A subclass of a collection may hold more than its items. */
function addOwnFields(collection: object, names: readonly string[], depth: number): void {
  if (names.length === 0) return;
  const [high, low] = digest;
  hashRecord(Object.fromEntries(names.map((name) => [name, Reflect.get(collection, name)])), depth);
  mix(high ^ digest[0], low ^ digest[1]);
}

function visibleFields(value: object, name: string): Record<string, unknown> {
  let hasFields = false;
  let inheritsMethods = false;
  for (const key in value) {
    if (!Object.hasOwn(value, key) && typeof Reflect.get(value, key) === "function") inheritsMethods = true;
    else hasFields = true;
  }
  if (!hasFields && name !== "") throw new Unhashable(`an instance of ${name}, which has no public fields to see`);
  return (inheritsMethods ? { ...value } : value) as Record<string, unknown>;
}

export function passUp(error: unknown, step: string, parent: unknown): unknown {
  if (error instanceof Unhashable) {
    error.path.unshift(step);
    error.ancestors.unshift(parent);
  }
  return error;
}

/** What is wrong with the value and where, as in "a cycle at .deck.owner". */
export function describeUnhashable({ message, path, ancestors }: Unhashable): string {
  const repeat = ancestors.findIndex((ancestor, index) => ancestors.indexOf(ancestor) < index);
  const steps = path.slice(0, repeat < 0 ? 8 : repeat);
  return `${repeat < 0 ? message : "a cycle"}${steps.length > 0 ? ` at ${steps.join("")}` : ""}`;
}
