import { expect, test } from "vitest";
import { snapshot } from "./snapshot.js";

test.each([
  ["the order of keys", { a: 1, b: 2 }, { b: 2, a: 1 }],
  ["the order of a set", new Set([1, 2]), new Set([2, 1])],
  ["a map's value", new Map([["a", 1]]), new Map([["a", 2]])],
  ["nesting", [[1], 2], [[1, 2]]],
  ["a list in place of an object", [], {}],
  ["a set in place of a list", new Set([1]), [1]],
  ["a byte", Uint8Array.of(1, 2), Uint8Array.of(1, 3)],
  ["a date", new Date(1), new Date(2)],
])("a snapshot sees %s", (_what, a, b) => {
  expect(snapshot(a).hash).not.toBe(snapshot(b).hash);
  expect(snapshot(a)).toEqual({ ...snapshot(structuredClone(a)), isWhole: true });
});

test.each([
  ["which zero is negative", [0, -0], [-0, 0]],
  ["a negative zero in a typed array", Float64Array.of(0), Float64Array.of(-0)],
  ["where a hole is", Object.assign(Array(2), { 0: undefined }), Object.assign(Array(2), { 1: undefined })],
  ["frozen from sealed", Object.freeze({ hp: 1 }), Object.seal({ hp: 1 })],
  ["sealed from closed to new fields", Object.seal([1]), Object.preventExtensions([1])],
  ["an object from one without a prototype", {}, Object.create(null)],
])("only the exact hash tells %s", (_what, a, b) => {
  expect(snapshot(a)).toMatchObject({ hash: snapshot(b).hash, isWhole: true });
  expect(snapshot(a).exactHash).not.toBe(snapshot(b).exactHash);
});

test("a snapshot takes a cycle, and tells a shared part from two copies", () => {
  const ring = { next: {} };
  ring.next = ring;
  expect(snapshot(ring).isWhole).toBe(true);
  const card = { rank: 1 };
  expect(snapshot([card, card]).hash).not.toBe(snapshot([card, { ...card }]).hash);
});

test.each([
  ["a closure", { read: () => 1 }],
  ["an instance", new (class Deck {})()],
  ["a getter, which it does not run", Object.defineProperty({}, "top", { enumerable: true, get: () => expect.fail() })],
  ["a proxy", new Proxy({}, {})],
  ["a symbol key", { [Symbol("hand")]: 1 }],
  ["a field that is not enumerable", Object.defineProperty({}, "hand", { value: 1 })],
  ["a field that is read-only", Object.defineProperty({ hand: 1 }, "hand", { writable: false })],
  ["a part of a buffer", new DataView(new ArrayBuffer(2), 1)],
  ["a list with a field", Object.assign([1], { top: 0 })],
  ["a kind of list", new (class Pile extends Array {})()],
  ["a very long list", Array(100_000).fill(0)],
])("a snapshot does not claim to be the whole of %s", (_what, state) => {
  expect(snapshot(state).isWhole).toBe(false);
});
