import picocolors from "picocolors";
import { expect, test } from "vitest";
import { baselineOf, counter, judgeChange } from "../../../suites/support/judging.js";
import { judge } from "../../compare/judge.js";
import { updateCommand } from "../model/advice.js";
import { changedLines } from "./changes.js";

const terminal = { colors: picocolors.createColors(false) };
const report = (judgements) => changedLines(terminal, judgements).join("\n");
const rules = counter(4);

test("a collapse reads old beside new, with its cause once, and no command for a line that is gone", () => {
  const after = counter(4, [1, 2], { outcome: ({ n }) => (n > 0 ? "lost" : undefined) });
  expect(report({ race: judgeChange({ rules }, { rules: after }) })).toMatchInlineSnapshot(`
    "✗ race  collapse  3 states, the whole game
      collapse   reachable states: 5 → 3 (−40.0%), from depth 2
                 Likely cause: games end sooner (the first after 1 step)
      collapse   the outcome "won" is no longer reached; it took 2 steps
                 the old rules got there by: +2 +2
      drift      the outcome "lost" is now reached, in 1 step
                 replay: npx rulegate replay race +1
      drift      the states differ from depth 1; fields whose values changed: n
      drift      legal sequences to depth 8: 12 → 3, from depth 2
      drift      entropy: action is wider (0.945 → 1.000 bits), branch is narrower (1.554 → 0.918 bits)

      depth   old states   new states   old sequences   new sequences
          2            2            0               4               0
          3            0            0               4               0
          4            0            0               1               0"
  `);
});

test("a lowered limit shows no table of depths that were not searched", () => {
  expect(report({ race: judgeChange({ rules: counter() }, { rules: counter(), maxDepth: 2 }) })).not.toContain(
    "old states",
  );
});

test("a drift in twenty scenarios is said once, and without patch notes is not called the same", () => {
  const goals = Array.from({ length: 20 }, (_, at) => at + 10);
  const text = report(
    Object.fromEntries(
      goals.map((goal) => [`race/${goal}`, judgeChange({ rules: counter(goal) }, { rules: counter(goal + 1) })]),
    ),
  );
  expect(text.match(/reachable states/g)).toHaveLength(1);
  expect(text).toContain("Also changed, perhaps in other ways, in 19 more scenarios: race/11, race/12");
});

test("different changes to one game are not called the same", () => {
  const viewing = (parts) => ({ rules: counter(4, [1], { view: ({ n }) => ({ n, hp: 1, mana: 1, ...parts }) }) });
  const change = (after) => judgeChange(viewing({}), after);
  const text = report({
    a: change(viewing({ hp: 2 })),
    b: change(viewing({ mana: 2 })),
    c: change({ ...viewing({}), maxStates: 2e6 }),
  });
  expect(text.match(/^✗/gm)).toHaveLength(3);
});

test("new scenarios are listed by family, with how far each was searched", () => {
  const fresh = judge(undefined, baselineOf({ rules }));
  expect(report({ "race/a": fresh, "race/b": fresh, solo: fresh })).toMatchInlineSnapshot(`
    "3 scenarios with no baseline yet:
    ✗ race/ (2)  new  10 states, the whole game
    ✗ solo       new  5 states, the whole game"
  `);
});

test("nothing in the rules' names reaches the terminal as a control code", () => {
  const name = "\u001b[2J\nwon";
  expect(
    report({ race: judgeChange({ rules }, { rules: counter(4, [1, 2], { never: { [name]: () => true } }) }) }),
  ).not.toContain("\u001b");
});

test("the advice accepts each grave kind, and none is given for a violation", () => {
  const advice = (after) => updateCommand({ config: "my game.ts" }, { race: judgeChange({ rules }, after) }, ["race"]);
  expect(advice({ rules: counter(1), maxDepth: 9 })).toBe(
    "npx rulegate update --config 'my game.ts' race --accept collapse --accept weakened",
  );
  expect(advice({ rules: counter(4, [1, 2], { never: { always: () => true } }) })).toBeUndefined();
  expect(advice({ rules })).toBeUndefined();
});
