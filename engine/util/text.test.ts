import { expect, test } from "vitest";
import { percent, wrappedList } from "./text.js";

test("a long list wraps between its items", () => {
  const [a, b] = ["a ", "b "].map((word) => word.repeat(30).trim());
  expect(wrappedList("Legal:", ["x", "y"], 5)).toEqual(["Legal: x, y"]);
  expect(wrappedList("Legal:", [a, b, "c", "d", "e"], 3)).toEqual([`Legal: ${a},`, `  ${b}, c and 2 more`]);
  expect(wrappedList("", [a, b], 3)).toEqual([`${a},`, b]);
});

test("a share that is not all, or not none, never reads so", () => {
  expect([0.9995, 0.99999, 0.0001, 1, 0, 0.5].map((share) => percent(share))).toEqual([
    "99.95%",
    "99.999%",
    "0.01%",
    "100.0%",
    "0.0%",
    "50.0%",
  ]);
});
