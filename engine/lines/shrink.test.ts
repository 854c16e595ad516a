import { expect, test } from "vitest";
import { explore } from "../measure/explore.js";
import { Game } from "../play/game.js";
import { reproduce, shrink } from "./shrink.js";
import { Walker } from "./walker.js";

/** A climb that needs the rope, among moves that do nothing of note. */
const cliff = {
  initial: () => ({ height: 0, hasRope: false, turn: 0 }),
  actions: ({ hasRope }) => ["rest", "wait", hasRope ? "climb" : "rope"],
  apply: ({ height, hasRope, turn }, action) => ({
    height: height + Number(action === "climb"),
    hasRope: hasRope || action === "rope",
    turn: turn + 1,
  }),
};
const SHORTEST = ["rope", ...Array(8).fill("climb")];
const refuse = () => {
  throw new Error("too high");
};

test.each([
  ["top", { never: { top: ({ height }) => height >= 8 } }],
  ["safe", { everyStep: { safe: (_before, _action, after) => after.height !== 8 } }],
  [
    "throws",
    { apply: (state, action) => (state.height === 7 && action === "climb" ? refuse() : cliff.apply(state, action)) },
  ],
  ["dead-end", { outcome: () => undefined, actions: (state) => (state.height === 8 ? [] : cliff.actions(state)) }],
])("a sampled violation of %s is shrunk to the shortest legal line", (check, fault) => {
  const rules = { ...cliff, ...fault };
  expect(explore(rules, { maxDepth: 3 }).violations).toEqual([]);
  const { violations } = explore(rules, { maxDepth: 3, samples: { count: 2, depth: 100, seed: 1 } });
  expect(violations).toMatchObject([{ check, trace: SHORTEST, message: expect.stringMatching(/, in a sample$/) }]);
  const walker = new Walker(new Game(rules));
  expect(reproduce(walker, violations[0], { labels: SHORTEST }, ({ check }) => check)).toMatchObject({ check });
});

test("a shorter line that shows another violation is not taken for it", () => {
  const never = {
    late: ({ height, turn }) => height === 1 && turn >= 4,
    early: ({ height, turn }) => height === 1 && turn < 4,
  };
  const trace = ["wait", "wait", "wait", "rope", "wait", "wait", "climb"];
  const short = shrink(new Game({ ...cliff, never }), {
    violation: { kind: "never", check: "late", message: "", trace },
  });
  expect(short.check).toBe("late");
  expect(short.trace).toHaveLength(4);
});

test("a violation that does not show again keeps its line", () => {
  const violation = { kind: "never", check: "gone", message: "", trace: ["wait", "rope"] };
  expect(shrink(new Game(cliff), { violation })).toEqual(violation);
});
