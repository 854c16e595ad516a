import { expect, test } from "vitest";
import { notesBetween } from "../../suites/support/notes.js";

/** 21 moves in each of 400 states, of which `special` is the one that gets edited. */
const wide = (special, label = "special") => ({
  initial: () => ({ path: [], gold: 0, isOver: false }),
  actions: ({ path }) => [label, ...(path.length < 3 ? Array.from({ length: 20 }, (_, at) => `go ${at}`) : [])],
  apply: (state, move) =>
    move === label
      ? { ...state, isOver: true, ...special(state.path.join()) }
      : { ...state, path: [...state.path, move.slice(3)] },
  outcome: ({ isOver }) => (isOver ? "over" : undefined),
});
const options = { maxDepth: 3, moves: 8000 };

test.each(["3,4", "11,17", "19,19"])(
  "a move that changed everywhere hides no further edit to it at %s",
  async (rare) => {
    const edited = (path) => (path === rare ? { gold: 2, path: [] } : { gold: 2 });
    const { rows, patch } = await notesBetween(
      wide(() => ({ gold: 1 })),
      wide(edited),
      options,
    );
    const fields = new Set(rows.flatMap(({ effects }) => effects.map(({ field }) => field)));
    expect([fields, patch.isCut]).toEqual([new Set(["gold", "path"]), undefined]);
  },
);

test("a renamed move is one row, also where only the changed moves are played", async () => {
  const special = () => ({ gold: 1 });
  const { texts, patch } = await notesBetween(wide(special), wide(special, "finish"), options);
  expect([texts, patch.isCut]).toEqual([["special: is now called finish"], undefined]);
});

test("the notes say so if the budget leaves changed moves out", async () => {
  const [before, after] = [1, 2].map((gold) => wide(() => ({ gold })));
  expect((await notesBetween(before, after, { ...options, moves: 600 })).patch.isCut).toBe(true);
});
