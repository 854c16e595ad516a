import { expect, test } from "vitest";
import { measured, recipeProject, TIC_TAC_TOE } from "./support/engines.js";

// The recipes of docs/reference/engines.md that take seconds on the real packages.

test("chess.js gives the published counts to depth 3", async () => {
  const { states, sequences, warnings } = await measured(recipeProject("chess.js"));
  // OEIS A048987 and A083276.
  expect(sequences.perDepth).toEqual(["1", "20", "400", "8902"]);
  expect(sequences.statesAtExactDepth).toEqual([1, 20, 400, 5362]);
  expect(states.perDepth).toEqual([1, 20, 400, 5362]);
  expect(warnings).toEqual([]);
});

test("boardgame.io gives all 5,478 states of tic-tac-toe", async () => {
  const { states, outcomes, warnings } = await measured(recipeProject("boardgame.io", { "game.ts": TIC_TAC_TOE }));
  expect(states).toEqual({ total: 5478, perDepth: [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78], truncated: [] });
  expect(Object.keys(outcomes)).toEqual(["0", "1", "draw"]);
  expect(warnings).toEqual([]);
});
