import { Misbehaviour } from "../rules/misbehaviour.js";
import { clipped } from "../util/text.js";
import { canonicalText } from "../util/values.js";

/** Stands for the result of a call that misbehaved, after the fault was reported. */
export const FAILED = Symbol("failed");

export type Failed = typeof FAILED;

function shown(value: unknown): string {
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
  return value === null || typeof (value as PromiseLike<unknown>).then !== "function";
}
