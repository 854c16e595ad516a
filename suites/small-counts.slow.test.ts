import { explore } from "rulegate";
import { expect, test } from "vitest";
import { puzzleArrays, puzzleObjects } from "../bench/models/puzzle.js";
import { twoPhaseNumbers, twoPhaseObjects } from "../bench/models/two-phase.js";

/** Two players fill cells in turn, until one has `inARow`. With gravity, an action is a column. */
function rowGame({ width, height, inARow, hasGravity }) {
  const cells = Array.from({ length: width * height }, (_, cell) => cell);
  const completesRow = (board, cell) =>
    [
      [1, 0],
      [0, 1],
      [1, 1],
      [1, -1],
    ].some(([dx, dy]) => {
      let length = 1;
      for (const sign of [1, -1]) {
        let [x, y] = [(cell % width) + sign * dx, Math.floor(cell / width) + sign * dy];
        for (; x >= 0 && x < width && board[y * width + x] === board[cell]; length++)
          [x, y] = [x + sign * dx, y + sign * dy];
      }
      return length >= inARow;
    });
  return {
    initial: () => ({ board: cells.map(() => 0), mover: 1, winner: 0 }),
    actions: ({ board }) => (hasGravity ? cells.slice(0, width) : cells).filter((cell) => board[cell] === 0),
    apply: ({ board, mover }, action) => {
      let cell = action;
      while (hasGravity && board[cell + width] === 0) cell += width;
      const next = board.with(cell, mover);
      return { board: next, mover: 3 - mover, winner: completesRow(next, cell) ? mover : 0 };
    },
    outcome: ({ board, winner }) => (winner ? `player ${winner}` : board.includes(0) ? undefined : "draw"),
  };
}

test("tic-tac-toe (OEIS A061526)", () => {
  const { states, sequences } = explore(rowGame({ width: 3, height: 3, inARow: 3, hasGravity: false }), {
    sequenceDepth: 9,
  });
  expect(states).toEqual({ total: 5478, perDepth: [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78], truncated: [] });
  expect(sequences.perDepth.map(Number)).toEqual([1, 9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]);
  expect(Object.values(sequences.finished).reduce((total, count) => total + Number(count), 0)).toBe(255_168);
});

test("Connect Four to depth 8 (OEIS A212693)", { tags: ["heavy"] }, () => {
  const { states } = explore(rowGame({ width: 7, height: 6, inARow: 4, hasGravity: true }), { maxDepth: 8 });
  expect(states.perDepth).toEqual([1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275]);
  expect(states.truncated).toEqual(["depth"]);
});

test.each([
  ["objects", puzzleObjects],
  ["arrays", puzzleArrays],
])("the 8-puzzle as %s (OEIS A089473)", (_, rules) => {
  const { states, sequences } = explore(rules, { sequenceDepth: 5 });
  expect(states.perDepth.slice(0, 13)).toEqual([1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748]);
  expect([states.total, states.perDepth.length - 1]).toEqual([181_440, 31]);
  expect(sequences.statesAtExactDepth).toEqual([1, 2, 5, 10, 21, 30]);
});

test.each([
  [3, 288, twoPhaseObjects],
  [5, 8832, twoPhaseObjects],
  [5, 8832, twoPhaseNumbers],
  [7, 296_448, twoPhaseNumbers],
])("two-phase commit (Gray and Lamport) with %i managers has %i states", (managers, total, form) => {
  expect(explore(form(managers))).toMatchObject({ states: { total, truncated: [] }, violations: [] });
});
