import { types } from "node:util";
import { className, compareText, isObject } from "./data.js";

/** Like JSON, but with sorted keys, and for every kind of value that a view may hold. */
export function canonicalText(value: unknown): string {
  return textOf(value, [], true);
}

/** Stored lines hold labels, so this text must stay as it was released, without the parts that it did not show. */
export function defaultLabel(action: unknown): string {
  return typeof action === "string" ? action : textOf(action, [], false);
}

function textOf(value: unknown, ancestors: unknown[], isWhole: boolean): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[function ${value.name}]`;
  if (!isObject(value)) return String(value);
  if (ancestors.includes(value)) return "[cycle]";
  ancestors.push(value);
  const text = (part: unknown): string => textOf(part, ancestors, isWhole);
  const content = isWhole && contentOf(value);
  const others = isWhole && !content ? otherPartsOf(value).map(([name, part]) => `${name}:${text(part)}`) : [];
  const own = content ? text(content) : objectText(value, text);
  ancestors.pop();
  return others.length > 0 ? `${own}{${others.sort().join(",")}}` : own;
}

function objectText(value: Record<string, unknown>, text: (part: unknown) => string): string {
  if (Array.isArray(value)) return `[${[...value].map(text).join(",")}]`;
  if (value instanceof Set) return `Set{${[...value].map(text).sort().join(",")}}`;
  if (value instanceof Map) {
    const entries = [...value].map(([key, entry]) => `${text(key)}:${text(entry)}`);
    return `Map{${entries.sort().join(",")}}`;
  }
  if (value instanceof Date) return `Date(${value.getTime()})`;
  if (value instanceof RegExp) return String(value);
  const name = className(value);
  const numbers = numbersOf(value);
  if (numbers) return `${name}[${Array.from(numbers, text).join(",")}]`;
  const keys = Object.keys(value).sort(compareText);
  return `${name}{${keys.map((key) => `${text(key)}:${text(value[key])}`).join(",")}}`;
}

/** The elements of a typed array, or the bytes of a buffer. */
export function numbersOf(value: object): ArrayLike<number | bigint> | undefined {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (value instanceof DataView) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return ArrayBuffer.isView(value) ? (value as Uint8Array) : undefined;
}

export function isSame(a: unknown, b: unknown): boolean {
  return a === b || canonicalText(a) === canonicalText(b);
}

/** Its own enumerable keys that are symbols, or that are no index of a list. */
export function otherKeysOf(value: object): (string | symbol)[] {
  const symbols = Object.getOwnPropertySymbols(value).filter((key) =>
    Object.prototype.propertyIsEnumerable.call(value, key),
  );
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return symbols;
  // Counting is quicker than spelling out every index. A hole would make up for a field in the count.
  if (Array.isArray(value) && Object.values(value).length === value.length && !value.includes(undefined))
    return symbols;
  const keys = Object.keys(value);
  // Indexes come first.
  return [...keys.slice(keys.findLastIndex((key) => String(Number(key) >>> 0) === key) + 1), ...symbols];
}

/** The content of an Immutable.js collection as a built-in one. Its fields depend on how it was built. */
export function contentOf(value: object): object | undefined {
  const collection = value as Iterable<never> & Record<string, unknown>;
  if (collection["@@__IMMUTABLE_RECORD__@@"] === true) return Object.fromEntries(collection);
  // A lazy sequence has no size, and may have no end.
  if (collection["@@__IMMUTABLE_ITERABLE__@@"] !== true || !Number.isFinite(collection.size)) return undefined;
  const is = (kind: string): boolean => collection[`@@__IMMUTABLE_${kind}__@@`] === true;
  return is("ORDERED") || is("SEQ") ? [...collection] : is("KEYED") ? new Map(collection) : new Set(collection);
}

export function isIterator(value: object): boolean {
  return (
    typeof Reflect.get(value, "next") === "function" && (Symbol.iterator in value || Symbol.asyncIterator in value)
  );
}

/** What an object holds beside its items and its enumerable fields, by name. */
export function otherPartsOf(value: object): [name: string, part: unknown][] {
  const isUsual = value.constructor === Object || value.constructor === Array;
  const keys = isUsual ? otherKeysOf(value) : [...builtInKeysOf(value), ...otherKeysOf(value)];
  return keys.map((key) => [String(key), Reflect.get(value, key)]);
}

/** What an error keeps out of sight, and the fields of a value that is otherwise read by its content. */
function builtInKeysOf(value: object): string[] {
  if (value instanceof Error || types.isNativeError(value))
    return ["message", "cause", "errors"].filter((key) => key in value && !Object.keys(value).includes(key));
  const isWrapper = value instanceof Map || value instanceof Set || value instanceof Date || value instanceof RegExp;
  return isWrapper || value instanceof ArrayBuffer ? Object.keys(value) : [];
}

/** Undefined if the text is not JSON. */
export function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
