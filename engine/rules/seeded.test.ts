import { expect, test } from "vitest";
import { explore } from "../measure/explore.js";
import { ILLEGAL } from "./rules.js";

const dice = (actions) => ({
  initial: () => ({ turn: 0, roll: 0, at: Date.now() }),
  actions: ({ turn }) => (turn < 3 ? actions : []),
  apply: (state, action) => {
    const roll = action === "wait" ? state.roll : Math.random();
    return action === "cheat" ? ILLEGAL : { turn: state.turn + 1, roll, at: Date.now() };
  },
});
const printsOf = (rules, seed) => explore(rules, { random: { seed } }).fingerprints;

test("a seed decides the result, and neither the order of the actions nor an illegal one's draws do", () => {
  expect(printsOf(dice(["roll", "wait"]), 1)).toEqual(printsOf(dice(["wait", "cheat", "roll"]), 1));
  expect(printsOf(dice(["roll", "wait"]), 1)).not.toEqual(printsOf(dice(["roll", "wait"]), 2));
});

test("the generator's position is part of a state's identity, and its draws are counted", () => {
  const rules = { ...dice(["roll", "wait"]), view: ({ turn }) => turn };
  const { states, moves, violations } = explore(rules, { random: { seed: 1 }, thorough: true });
  expect(violations).toEqual([]);
  expect(states.perDepth).toEqual([1, 2, 3, 4]);
  expect(moves.drawsPerDepth).toEqual([1, 2, 3, 0]);
});

test("checks get the user's own state", () => {
  const rules = {
    ...dice(["roll"]),
    never: { late: ({ turn }) => turn === 3 },
    everyStep: { early: (before, _action, after) => before.turn + after.turn < 3 },
  };
  const { violations } = explore(rules, { random: { seed: 1 } });
  expect(violations.map(({ check, trace }) => [check, trace.length])).toEqual([
    ["early", 2],
    ["late", 3],
  ]);
});

test.each([
  ["nothing", () => undefined, "bad-result"],
  ["a promise", async (state) => state, "bad-result"],
  ["the state that it changed", (state) => Object.assign(state, { turn: 3 }), "mutation"],
])("a seed does not hide that `apply` returns %s", (_what, apply, check) => {
  const { violations } = explore({ ...dice(["roll"]), apply }, { random: { seed: 1 } });
  expect(violations).toMatchObject([{ check, trace: ["roll"] }]);
});
