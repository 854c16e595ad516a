import picocolors from "picocolors";
import { expect, test } from "vitest";
import { judged, resultOf, walk } from "../../../suites/support/report.js";
import { entropyNote } from "../../measure/figures/sequences.js";
import { traceText } from "../../util/text.js";
import { blindSpots } from "../model/extent.js";
import { verdictLine } from "./gate.js";

const counting = (label, entry = {}, options = {}) =>
  judged(
    undefined,
    { initial: () => 0, actions: (n) => (n < 3 ? [label] : []), apply: (n) => n + 1, ...entry },
    options,
  ).after;
const winning = { outcome: (n) => (n === 3 ? "won" : undefined) };

test("a game whose state is a number learns its outcomes only from scenarios that share a label", () => {
  const [whole, cut, other] = [counting("up", winning), counting("up", winning, { maxDepth: 1 }), counting("hop")];
  expect(blindSpots([cut], [whole, cut, other])).toEqual(['the outcome "won"']);
  expect(blindSpots([other], [whole, cut, other])).toEqual([]);
});

test("a whole game without outcomes is not told to search deeper", () => {
  expect(entropyNote(counting("up"))).toContain("no state in the whole game has an outcome");
  expect(entropyNote(counting("up", winning, { maxDepth: 1 }))).toContain("depth 1 is too small");
});

test("a gate that fails only for want of approval says so", () => {
  const terminal = { colors: picocolors.createColors(false) };
  const base = { ref: "main", scenarios: {}, needsApproval: ["collapse"], accepted: [] };
  const lineFor = (now) => verdictLine(terminal, resultOf({ walk: judged(walk(), now) }, { base, passed: false }));
  expect(lineFor(walk())).toBe("Failed. The baselines match the rules, but their change is not approved.");
  expect(lineFor(walk(7))).toBe("Failed. 1 scenario: 1 drift.");
});

test("an empty label can be seen in a trace", () => {
  expect(traceText(["a", ""])).toBe('a ""');
});
