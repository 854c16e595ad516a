import { expect, test } from "vitest";
import { finding, type Topic } from "../measure/finding.js";
import { judgementOf } from "./judgement.js";
import { unseenChanges } from "./unseen.js";

const coverage = { file: "a.ts", ran: [1, 6], unrun: [2, 4, 5, 7, 8] };
const all = { againstBase: {}, played: 2, failed: 0, total: 2 };
const places = (lines: number[], turnout = all) =>
  unseenChanges([{ file: "a.ts", lines, coverage }], turnout).map(({ line, endLine }) =>
    line ? [line, endLine] : "file",
  );
const changed = (topic: Topic) => ({ ...all, againstBase: { a: judgementOf([finding("drift", topic, "", "")], {}) } });

test("changed lines that did not run are joined across comments, but not across other code", () => {
  expect(places([1, 2, 3, 4, 6, 7])).toEqual([[2, 4], [7, 7], "file"]);
  expect(places([3, 6])).toEqual(["file"]);
});

test("a file is named only while play is known to be the same", () => {
  expect(places([], changed("coverage"))).toEqual(["file"]);
  expect(places([2], changed("fingerprints"))).toEqual([[2, 2]]);
  expect(places([], changed("samples"))).toEqual([]);
  expect(places([], { ...all, played: 1, failed: 1 })).toEqual([]);
  expect(places([2], { ...all, played: 0, failed: 2 })).toEqual([]);
});

test("with some scenarios left out, nothing is said of them all", () => {
  const warnings = unseenChanges([{ file: "a.ts", lines: [2], coverage }], { ...all, total: 5 });
  expect(warnings).toHaveLength(2);
  for (const { message } of warnings) {
    expect(message).toContain("the 2 scenarios played here, of 5");
    expect(message).not.toMatch(/no scenario|no play/i);
  }
});
