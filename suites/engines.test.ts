import { expect, test } from "vitest";
import { measured, recipeProject, TIC_TAC_TOE } from "./support/engines.js";

// The recipes of docs/reference/engines.md, on the real packages.

test("boardgame.io without a view gets a warning that names its logs and its id", async () => {
  const project = recipeProject("boardgame.io", { "game.ts": TIC_TAC_TOE })
    .edit("rulegate.config.ts", "  view:", "  // view:")
    .edit("rulegate.config.ts", "{ rules,", "{ rules, maxDepth: 3,");
  const { states, warnings } = await measured(project);
  expect(states.perDepth).toEqual([1, 9, 72, 504]);
  expect(warnings).toEqual([expect.stringContaining('"_stateID", "_undo", "deltalog" do not merge')]);
});

const TURNSTILE = `import { assign, createMachine } from "xstate";
const coin = { guard: ({ context }) => context.coins < 2, actions: assign({ coins: ({ context }) => context.coins + 1 }) };
export const machine = createMachine({
  context: { coins: 0 },
  initial: "locked",
  states: {
    locked: { on: { coin, push: { guard: ({ context }) => context.coins === 2, target: "open" } } },
    open: { on: { enter: "inside", wait: { target: "locked", actions: assign({ coins: 0 }) } } },
    inside: { type: "final" },
  },
});
`;

test("xstate gives a turnstile's five states, and none of its refused events", async () => {
  const { states, moves, outcomes } = await measured(recipeProject("xstate", { "machine.ts": TURNSTILE }));
  expect([states.total, moves.total]).toEqual([5, 5]);
  expect(outcomes.inside.line).toEqual(["coin", "coin", "push", "enter"]);
});

test("poker-ts 1.0.0 skips the betting that 1.4.1 has", async () => {
  const [old, current] = ["poker-ts-1.0", "poker-ts-1.4"].map((version) =>
    recipeProject("poker-ts", {}, version).edit("rulegate.config.ts", "[400, 300]", "[100, 50]"),
  );
  const { code, json } = await current.rulegate("diff", "--base-dir", old.root, "--json");
  expect(json().scenarios.preflop).toMatchObject({
    playTrace: [],
    play: { onlyOld: [], onlyNew: expect.arrayContaining(["call", "fold"]) },
  });
  expect(code).toBe(1);
});

test("poker-ts 1.5 plays the first round of betting, with raises from the least to all in", async () => {
  const { labels, states, choices } = await measured(recipeProject("poker-ts"));
  expect(labels).toMatchObject({ call: 0, fold: 0, "raise 100": 0, "raise 400": 0 });
  expect([states.truncated, choices]).toEqual([["branch"], { raise: { "at least": "100", "at most": "400" } }]);
});
