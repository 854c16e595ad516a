import { className, compareText, isObject } from "./data.js";

/** Like JSON, but with sorted keys, and for every kind of value that a view may hold. */
export function canonicalText(value: unknown, ancestors: readonly unknown[] = []): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[function ${value.name}]`;
  if (!isObject(value)) return String(value);
  if (ancestors.includes(value)) return "[cycle]";
  const path = [...ancestors, value];
  const text = (part: unknown): string => canonicalText(part, path);
  if (Array.isArray(value)) return `[${Array.from(value, text).join(",")}]`;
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

export function defaultLabel(action: unknown): string {
  return typeof action === "string" ? action : canonicalText(action);
}

export function isSame(a: unknown, b: unknown): boolean {
  return canonicalText(a) === canonicalText(b);
}
