import { expect, test } from "vitest";
import { wrappedList } from "./text.js";

test("a long list wraps between its items", () => {
  const [a, b] = ["a ", "b "].map((word) => word.repeat(30).trim());
  expect(wrappedList("Legal:", ["x", "y"], 5)).toEqual(["Legal: x, y"]);
  expect(wrappedList("Legal:", [a, b, "c", "d", "e"], 3)).toEqual([`Legal: ${a},`, `  ${b}, c and 2 more`]);
  expect(wrappedList("", [a, b], 3)).toEqual([`${a},`, b]);
});
