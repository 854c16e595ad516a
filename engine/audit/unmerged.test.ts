import { expect, test } from "vitest";
import { explore } from "../measure/explore.js";

/** Three counters that may be raised in any order, with more fields from `start` that `step` keeps up. */
function warningsOf(start, step, options = {}) {
  const rules = {
    initial: () => ({ a: 0, b: 0, c: 0, ...start }),
    actions: () => ["a", "b", "c"],
    apply: (state, name) => ({ ...state, [name]: state[name] + 1, ...step(state, name) }),
  };
  return explore(rules, { maxDepth: 4, ...options }).warnings;
}

test.each([
  ['"log"', { log: [] }, ({ log }, name) => ({ log: [...log, name] })],
  ['"messages"', { messages: "" }, ({ messages }, name) => ({ messages: messages + name })],
  ['"ui.combatLog"', { ui: { combatLog: [] } }, (_, name) => ({ ui: { combatLog: [name] } })],
  ['"hand[].id"', { hand: [{ id: 0 }] }, ({ hand }, name) => ({ hand: [{ id: hand[0].id * 3 + name.charCodeAt(0) }] })],
  ['"log", "moveId"', { log: [], moveId: 0 }, ({ moveId }, name) => ({ log: [name], moveId: moveId + 1 })],
])("the warning names %s", (names, start, step) => {
  expect(warningsOf(start, step)).toEqual([expect.stringContaining(`differ only in ${names} do not merge`)]);
});

test("a counter that keeps a cycle from closing is named", () => {
  const rules = {
    initial: () => ({ isOn: false, nextId: 0 }),
    actions: () => ["flip"],
    apply: ({ isOn, nextId }) => ({ isOn: !isOn, nextId: nextId + 1 }),
  };
  expect(explore(rules, { maxDepth: 6 }).warnings).toEqual([expect.stringContaining('"nextId"')]);
});

test("a log is named under a seed too", () => {
  const step = ({ log }, name) => ({ log: [...log, name] });
  expect(warningsOf({ log: [] }, step, { random: { seed: 1 } })).toEqual([expect.stringContaining('"log"')]);
});

test.each([
  ["an id that play reads", { targetId: "a" }, (state, name) => ({ targetId: name, hit: state.targetId })],
  ["a pile that play reads", { pile: [] }, ({ pile }, name) => ({ pile: [...pile, name], top: pile.at(-5) })],
  ["an id that never changes", { id: 7 }, () => ({})],
  ["a field with another name", { last: "" }, (_, name) => ({ last: name })],
])("there is no warning for %s", (_what, start, step) => {
  expect(warningsOf(start, step)).toEqual([]);
});

test("there is no warning where the list of moves is the whole state", () => {
  const rules = {
    initial: () => ({ history: [] }),
    actions: () => ["a", "b"],
    apply: ({ history }, move) => ({ history: [...history, move] }),
  };
  expect(explore(rules, { maxDepth: 4 }).warnings).toEqual([]);
});
