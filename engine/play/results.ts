import { types } from "node:util";
import { Misbehaviour } from "../rules/misbehaviour.js";
import { isObject } from "../util/data.js";
import { clipped } from "../util/text.js";
import { canonicalText, contentOf, isIterator } from "../util/values.js";

/** Stands for the result of a call that misbehaved, after the fault was reported. */
export const FAILED = Symbol("failed");

export type Failed = typeof FAILED;

function shown(value: unknown): string {
  if (types.isGeneratorObject(value)) return "a generator, whose code never runs";
  return value instanceof Promise ? "a promise" : clipped(canonicalText(value), 60);
}

export function demand(isValid: boolean, call: string, value: unknown, expected: string): asserts isValid {
  if (!isValid) throw badResult(call, value, expected);
}

export function badResult(call: string, value: unknown, expected: string): Misbehaviour {
  if (value instanceof Promise) value.catch(() => {});
  return new Misbehaviour("bad-result", `\`${call}\` returned ${shown(value)}, not ${expected}`);
}

export function isState(value: unknown): boolean {
  if (typeof value !== "object") return value !== undefined;
  if (value === null) return true;
  const { then, [Symbol.toStringTag]: tag } = value as { then?: unknown; [Symbol.toStringTag]?: string };
  return typeof then !== "function" && tag !== "Generator" && tag !== "AsyncGenerator";
}

/** A check may answer with what it found, as `find` and `match` do. A list or a function would be true whatever it holds. */
export function isAnswer(value: unknown): boolean {
  if (!isObject(value)) return typeof value !== "function";
  if (Array.isArray(value)) return "input" in value;
  const isCollection = value instanceof Set || value instanceof Map || ArrayBuffer.isView(value) || !!contentOf(value);
  return isState(value) && !isCollection && !isIterator(value) && !(value instanceof Boolean);
}

/** Whether its text tells it from others. */
export function isName(value: unknown): boolean {
  if (!isObject(value)) return typeof value !== "function";
  return "toString" in value && !String(value).includes("[object ");
}
