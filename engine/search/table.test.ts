import { expect, test } from "vitest";
import { digest, mix } from "../hash/digest.js";
import { ABSENT, SeenTable } from "./table.js";

test("numbers hashes in order, and keeps them as it grows", () => {
  const table = new SeenTable();
  const numbers = Array.from({ length: 50_000 }, (_, n) => n);
  const each = (ask) =>
    numbers.map((n) => {
      mix(n, 0);
      return ask(digest[0], digest[1]);
    });
  expect(each((high, low) => table.add(high, low))).toEqual(numbers);
  expect(each((high, low) => table.add(high, low))).toEqual(numbers);
  expect(each((high, low) => table.find(high, low))).toEqual(numbers);
  expect(table.find(1, 2)).toBe(ABSENT);
});

test("tells apart hashes that share a slot, a half, or are zero", () => {
  const table = new SeenTable();
  const hashes = [
    [0, 0],
    [1, 0],
    [0, 1 << 30],
    [-1, 0],
    [-1, -1],
  ];
  expect([...hashes, ...hashes].map(([high, low]) => table.add(high, low))).toEqual([0, 1, 2, 3, 4, 0, 1, 2, 3, 4]);
});

test("a full table still finds what it holds", () => {
  const table = new SeenTable(1);
  expect([table.add(1, 1), table.add(2, 2), table.add(1, 1)]).toEqual([0, ABSENT, 0]);
});
