import { randomBytes, randomFillSync, randomInt, randomUUID } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { interceptRandomness, randomness, seededLuck, withLuck } from "./randomness.js";

function drawn(seed, draw) {
  onTestFinished(interceptRandomness());
  randomness.position = 0;
  return withLuck(seededLuck(seed), draw);
}

test.each([
  ["Math.random", () => Math.random()],
  ["randomInt", () => randomInt(2 ** 40)],
  ["randomUUID", () => randomUUID()],
  ["randomBytes", () => randomBytes(8)],
  ["randomFillSync", () => randomFillSync(Buffer.alloc(8))],
  ["the global randomUUID", () => crypto.randomUUID()],
  ["getRandomValues", () => crypto.getRandomValues(new Uint32Array(2))],
])("%s depends on the seed alone", (_name, draw) => {
  expect(drawn(1, draw)).toEqual(drawn(1, draw));
  expect(drawn(1, draw)).not.toEqual(drawn(2, draw));
});

test("pinned values keep their form", () => {
  expect(drawn(1, () => randomUUID())).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/);
  expect(new Set(drawn(1, () => Array.from({ length: 99 }, () => randomInt(5, 8))))).toEqual(new Set([5, 6, 7]));
  const bytes = drawn(1, () => randomFillSync(Buffer.alloc(4), 1, 2));
  expect([...bytes].map(Boolean)).toEqual([false, true, true, false]);
});

test("the clock stands still, and other dates are left alone", () => {
  const read = () => [Date.now(), new Date().toISOString(), performance.now(), new Date(5).getTime()];
  expect(drawn(1, read)).toEqual([Date.UTC(2020, 0, 1), "2020-01-01T00:00:00.000Z", 0, 5]);
  expect(drawn(1, () => new Date() instanceof Date && new Date().constructor === Date)).toBe(true);
});

test("undoing it gives the real functions back", () => {
  const real = () => [Math.random, Date, Date.prototype.constructor, Date.now, performance.now, crypto.randomUUID];
  const before = real();
  const undo = interceptRandomness();
  expect(Math.random).not.toBe(before[0]);
  undo();
  expect(real()).toEqual(before);
});
