import { hex, latestHash } from "../../hash/digest.js";
import type { CheckedRules } from "../../play/checked-rules.js";

/** What the book knows of one state. */
export interface Entry {
  key: Uint8Array;
  /** For each legal action in label order, the log2 of the best final value reached through it. NaN if untried. */
  actionValues: Float32Array;
  /** The best final value reached from the state. */
  maxValue: number;
}

/** Zero and negative values have no logarithm, so they share the lowest one. */
export function actionValueOf(value: number): number {
  return value > 0 ? Math.fround(Math.log2(value)) : -Infinity;
}

/** A key that is bytes as it is, and any other as its 8-byte hash. Undefined after a fault. */
export function bookKeyOf(checked: CheckedRules, state: unknown): Uint8Array | undefined {
  const key = checked.key(state);
  if (key instanceof ArrayBuffer) return new Uint8Array(key.slice(0));
  if (key instanceof Uint8Array || key instanceof Int8Array || key instanceof Uint8ClampedArray)
    return new Uint8Array(key);
  return checked.hash(key) ? Buffer.from(hex(latestHash()), "hex") : undefined;
}

/** Little-endian on every machine. */
export function makeActionValues(values: Float32Array): Buffer {
  const bytes = Buffer.alloc(values.byteLength);
  for (const [index, value] of values.entries()) bytes.writeFloatLE(value, index * 4);
  return bytes;
}

export function parseActionValues(bytes: Buffer): Float32Array {
  return Float32Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readFloatLE(index * 4));
}
