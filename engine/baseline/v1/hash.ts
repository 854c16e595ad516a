import { digest, mix } from "../../hash/digest.js";
import { hashBytes, hashList, hashPart, hashRecord, nameKind, passUp, spend, visibleFields } from "../../hash/hash.js";
import { className } from "../../util/data.js";
import { numbersOf } from "../../util/values.js";

// Format 1 hashed lists, records and atoms as today, but not collections: a Set's item could cancel a field's name.

const KEY = 0x452821e6;
const MAP = 0x3f84d5b5;
const SET = 0x0801f2e2;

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
  digest.set([high ^ (isMap ? MAP : SET), low]);
}

export function hashInstanceV1(value: object, depth: number): void {
  if (value instanceof Int8Array || value instanceof Uint8Array) hashBytes(value);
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
    hashPart(value.getTime(), depth);
    nameKind("Date");
  } else {
    const name = className(value);
    const numbers = numbersOf(value);
    if (numbers) hashList(numbers, depth);
    else if (value instanceof RegExp) hashPart(String(value), depth);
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
