import { expect, test } from "vitest";
import { judgeChange } from "../../suites/support/judging.js";
import { groupChanges } from "./groups.js";
import { judgementOf, violationFinding } from "./judgement.js";

test("errors are one change only if they were thrown in one place", () => {
  const thrownAt = (where) =>
    judgementOf([violationFinding({ kind: "misbehaviour", check: "throws", message: "it threw", where })], {});
  const groups = groupChanges({
    a: thrownAt("rules.ts:1:1"),
    b: thrownAt("rules.ts:9:1"),
    c: thrownAt("rules.ts:1:1"),
  });
  expect(groups.map(({ name, others }) => [name, ...others])).toEqual([["a", "c"], ["b"]]);
});

test("games whose views have no fields are one game only if they share a label", () => {
  const upTo = (label, goal) => ({
    rules: { initial: () => 0, actions: (n) => (n < goal ? [label] : []), apply: (n) => n + 1 },
  });
  const longer = (label) => judgeChange(upTo(label, 2), upTo(label, 3));
  const groups = groupChanges({ a: longer("up"), b: longer("deal"), c: longer("up") });
  expect(groups.map(({ name, others }) => [name, ...others])).toEqual([["a", "c"], ["b"]]);
});
