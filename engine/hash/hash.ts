import { className, isObject } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { LIMITS } from "../util/limits.js";
import { grouped } from "../util/text.js";
import { contentOf, isIterator, numbersOf, otherPartsOf } from "../util/values.js";
import { digest, hex, latestHash, mix, stir } from "./digest.js";
import { hasOtherParts } from "./other-parts.js";

// Each kind of value starts from its own tag, so that 1 and "1", or [] and {}, differ by construction. The first two
// differ in bits that no index reaches.
//
// No two roles can cancel. A term of a sum is mix(place ^ value), where the place is an index, a field's name or a
// Map's key. Two terms are equal only if their inputs are, so it takes a value whose digest is a place's, XORed with a
// constant. A list's or a record's digest is a sum of terms, and a name's or a key's is never a term: a name is mixed
// under KEY and a key is sealed under MEMBER, and no value's digest is XORed with either. Sets and Maps are sealed too.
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
const MEMBER = 0x5a827999;
const OTHER_PARTS = 0x6ed9eba1;
const BYTES = 0x71574e69;
const SIGNED_BYTES = 0x0d95748f;
const NAMED = 0x636920d8;

/** A value that cannot be hashed. The path to it is filled in as the error passes up. */
export class Unhashable extends RulegateError {
  readonly path: string[] = [];
  readonly ancestors: unknown[] = [];
}

export type InstanceHasher = (value: object, depth: number) => void;

/** How this thread hashes. */
export const hashing = {
  /** Takes lists and records for nothing more, unasked. See other-parts.ts. */
  isQuick: false,
  /** Replaces the hashing of all other objects, to read what an older hash stored. */
  older: undefined as InstanceHasher | undefined,
  /** How many NaNs it has hashed. */
  nans: 0,
  /** And how many numbers with a long fraction, whose last digits may depend on the version of Node. */
  fractions: 0,
};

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
  else if (Number.isNaN(value)) {
    hashing.nans++;
    set(4, CONSTANT);
  } else {
    if (Math.fround(value) !== value && !Number.isInteger(value)) hashing.fractions++;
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

export function spend(values: number): void {
  valuesLeft -= values;
  if (valuesLeft < 0) throw new Unhashable(`more than ${grouped(LIMITS.viewValues)} values`);
}

// Reading the constructor is several times faster than asking for the prototype. Whatever these two miss, such as an
// object from another realm, gets the same hash by the slow path.
export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.constructor === Array && (hashing.isQuick || !hasOtherParts(value));
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return isObject(value) && value.constructor === Object && (hashing.isQuick || !hasOtherParts(value));
}

function hashObject(value: object, depth: number): void {
  if (depth > LIMITS.viewNesting) throw new Unhashable(`more than ${grouped(LIMITS.viewNesting)} levels of nesting`);
  if (isList(value)) hashList(value, depth);
  else if (isRecord(value)) hashRecord(value, depth);
  else if (value.constructor === Uint8Array && hashing.isQuick) hashBytes(value as Uint8Array);
  else if (hashing.older) hashing.older(value, depth);
  else {
    const { isQuick } = hashing;
    hashing.isQuick = false;
    hashInstance(value, depth);
    hashing.isQuick = isQuick;
  }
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

export function hashList(list: ArrayLike<unknown>, depth: number): void {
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

export function hashBytes(bytes: Int8Array | Uint8Array): void {
  const { length } = bytes;
  spend(length + 1);
  stir(length, bytes instanceof Int8Array ? SIGNED_BYTES : BYTES);
  let word = 0;
  for (let index = 0; index < length; index++) {
    word = (word << 8) | (bytes[index] & 0xff);
    if ((index & 3) === 3 || index === length - 1) stir(digest[0] ^ word, digest[1]);
  }
  mix(digest[0], digest[1]);
}

export function hashRecord(record: Record<string, unknown>, depth: number): void {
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

/** Adds a class's name to the digest of its content: a Strike and a Guard with the same fields are two cards. */
export function nameKind(name: string): void {
  digest[1] ^= NAMED;
  nameField(name);
}

/** Mixing on both sides of the tag leaves nothing of the digest that another could cancel. */
function seal(tag: number): void {
  mix(digest[0], digest[1]);
  mix(digest[0] ^ tag, digest[1]);
}

/** Of entries in any order. A Set's have no value. */
function hashEntries(entries: Iterable<[unknown, unknown]>, tag: number, depth: number, parent: object): void {
  let high = 0;
  let low = 0;
  try {
    for (const [key, value] of entries) {
      spend(1);
      hashPart(key, depth);
      seal(MEMBER);
      const keyHigh = digest[0];
      const keyLow = digest[1];
      hashPart(tag === SET ? undefined : value, depth);
      mix(keyHigh ^ digest[0], keyLow ^ digest[1]);
      high = (high + digest[0]) | 0;
      low = (low + digest[1]) | 0;
    }
  } catch (error) {
    throw passUp(error, "[…]", parent);
  }
  set(high, low);
  seal(tag);
}

function hashInstance(value: object, depth: number): void {
  if (isIterator(value)) throw new Unhashable("an iterator");
  const content = contentOf(value);
  const others = content ? [] : otherPartsOf(value);
  if (new Map(others).size < others.length) throw new Unhashable("two symbol keys with one description");
  if (content) hashObject(content, depth);
  else if (value instanceof Int8Array || value instanceof Uint8Array) hashBytes(value);
  else if (value instanceof Map || value instanceof Set)
    hashEntries(value.entries(), value instanceof Map ? MAP : SET, depth, value);
  else if (Array.isArray(value)) hashList(value, depth);
  else {
    const name = value instanceof Date ? "Date" : className(value).replace(/^Object$/, "");
    const numbers = numbersOf(value);
    if (numbers) hashList(numbers, depth);
    else if (value instanceof Date) hashNumber(value.getTime());
    else if (value instanceof RegExp) hashString(String(value), 0);
    else hashRecord(visibleFields(value, others.some(([key]) => key === "message") ? "" : name), depth);
    if (name !== "") nameKind(name);
  }
  if (others.length === 0) return;
  const [high, low] = digest;
  hashEntries(others, OTHER_PARTS, depth, value);
  mix(high ^ digest[0], low ^ digest[1]);
}

export function visibleFields(value: object, name: string): Record<string, unknown> {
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

/** The high half of a value's hash, from 0 to 2^32. */
export function hashWord(value: unknown): number {
  hash(value);
  return digest[0] >>> 0;
}
