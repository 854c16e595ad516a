import { describe, expect, test } from "vitest";
import { countLines } from "./count-lines.js";
import { positions } from "./index.js";
import { knownCounts } from "./known-counts.js";

describe.each(Object.entries(knownCounts))("from %s", (name, known) => {
  test.each(["at-will", "forced"])("three turns, with skips %s", (skip) => {
    expect(countLines(positions[name], skip, 3)).toEqual(known[skip][2]);
  });
});
