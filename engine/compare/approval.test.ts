import { expect, test } from "vitest";
import { baselineOf, counter, storeOf } from "../../suites/support/judging.js";
import { judgeAgainstBase } from "./approval.js";

const game = (goal, policy?) => baselineOf({ rules: counter(goal), policy });
const against = (base, head) => judgeAgainstBase(storeOf(base), storeOf(head));
const lax = { collapse: 1, requireApproval: [] };

test.each([
  ["no change", { a: game(10) }, []],
  ["drift", { a: game(11) }, []],
  ["a new scenario", { a: game(10), b: game(3) }, []],
  ["a collapse", { a: game(4) }, ["collapse"]],
  ["a collapse under a loosened policy", { a: game(4, lax) }, ["collapse", "weakened"]],
  ["a renamed scenario", { b: game(10) }, []],
  ["a renamed scenario that collapsed", { b: game(4) }, ["collapse"]],
  ["a scenario that gave way to another game", { b: game(1) }, ["weakened"]],
])("%s", (_, head, needsApproval) => {
  expect(against({ a: game(10) }, head).needsApproval).toEqual(needsApproval);
});

test("a new scenario is held to the policies of the base's other scenarios", () => {
  const strict = game(10, { requireApproval: ["new"] });
  expect(against({ a: strict }, { a: strict, b: game(3, lax) }).needsApproval).toEqual(["new"]);
  const alone = judgeAgainstBase(storeOf({ a: strict }), storeOf({ b: game(3, lax) }), (name) => name === "b");
  expect([Object.keys(alone.scenarios), alone.needsApproval]).toEqual([["b"], ["new"]]);
});

test("a damaged baseline in the base needs approval", () => {
  const base = new Map([["a", { pins: {}, damage: "damaged" }]]);
  expect(judgeAgainstBase(base, storeOf({ a: game(10, lax) })).needsApproval).toEqual(["weakened"]);
});

test("the approval code names one change, and no other", () => {
  const code = (base, head) => against(base, head).approvalCode;
  const first = code({ a: game(10) }, { a: game(4) });
  expect(first).toMatch(/^[0-9a-f]{32}$/);
  expect(code({ a: game(10) }, { a: game(10) })).toBeUndefined();
  expect(code({ z: game(5), a: game(10) }, { a: game(4), z: game(5) })).toBe(first);
  const fresh = new Map([["a", { baseline: game(4), pins: {} }]]);
  expect(judgeAgainstBase(storeOf({ a: game(10) }), fresh).approvalCode).toBe(first);
  const others = [
    code({ a: game(10) }, { a: game(3) }),
    code({ a: game(11) }, { a: game(4) }),
    code({ b: game(10) }, { b: game(4) }),
    code({ a: game(10) }, { a: game(4), b: game(4) }),
  ];
  expect(new Set([first, ...others]).size).toBe(5);
});
