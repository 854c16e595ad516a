import { expect, test } from "vitest";
import { gameOf, notesBetween, rowsOfEdit } from "../../suites/support/notes.js";
import { ILLEGAL } from "../index.js";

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

test.each(["11,17", "19,19"])("a move that changed everywhere hides no further edit to it at %s", async (rare) => {
  const edited = (path) => (path === rare ? { gold: 2, path: [] } : { gold: 2 });
  const { rows, patch } = await notesBetween(
    wide(() => ({ gold: 1 })),
    wide(edited),
    options,
  );
  const fields = new Set(rows.flatMap(({ effects }) => effects.map(({ field }) => field)));
  expect([fields, patch.isCut]).toEqual([new Set(["gold", "path"]), undefined]);
});

test("a renamed move is one row, also where only the changed moves are played", async () => {
  const special = () => ({ gold: 1 });
  const { texts, patch } = await notesBetween(wide(special), wide(special, "finish"), options);
  expect([texts, patch.isCut]).toEqual([["special: is now called finish"], undefined]);
});

test("the notes say so if the budget leaves changed moves out", async () => {
  const [before, after] = [1, 2].map((gold) => wide(() => ({ gold })));
  expect((await notesBetween(before, after, { ...options, moves: 600 })).patch.isCut).toBe(true);
});

/** A walk over a square of `size` steps each way, with further moves as for `gameOf`. */
const field = (size, start, moves, more = {}) =>
  gameOf(
    { x: 0, y: 0, ...start },
    { east: ({ x }) => x < size && { x: x + 1 }, north: ({ y }) => y < size && { y: y + 1 }, ...moves },
    more,
  );
const whole = { maxDepth: 200, moves: 50_000 };

test("a condition is not named if a few far states contradict it", async () => {
  const isRefused = ({ x, y }) => x >= 20 && !(x === 26 && y >= 14 && y <= 16);
  const game = (is) => {
    const rules = field(30, {}, { look: (s) => s, wait: (s) => s, build: (s) => s });
    return { ...rules, apply: (s, move) => (is && move === "build" && isRefused(s) ? ILLEGAL : rules.apply(s, move)) };
  };
  expect(await rowsOfEdit(game, whole)).toEqual(["build: no longer legal where it was"]);
});

test("a rare card has its row, although its slot changed in thousands of states", async () => {
  const cardAt = ({ x, y }) => (y === 31 && ["relic", "amulet"][x - 40]) || "axe";
  const covers = {
    cards: { items: ["axe", "relic", "amulet"], uses: (s, move) => (move === "play" ? cardAt(s) : undefined) },
  };
  const game = (is) =>
    field(
      66,
      { dealt: 0 },
      { play: (s) => ({ x: 0, y: 0, dealt: cardAt(s).length + is }) },
      { covers, outcome: ({ dealt }) => (dealt ? "over" : undefined) },
    );
  expect((await rowsOfEdit(game, whole)).map((row) => row.split(":")[0]).sort()).toEqual(["amulet", "axe", "relic"]);
});

test("two changed moves that `known` excuses in one state each have a row", async () => {
  const never = { debt: ({ gold }) => gold < 0, undead: ({ hp }) => hp < 0 };
  const known = Object.keys(never).map((check) => ({ check, reason: "old" }));
  const game = (is) => {
    const moves = {
      buy: () => ({ gold: -1 - is }),
      curse: ({ x, y }) => ({ hp: is && x === 22 && y === 19 ? -50 : -1 }),
    };
    return field(30, { gold: 0, hp: 0 }, moves, { never });
  };
  expect(await rowsOfEdit(game, { ...whole, known })).toEqual(["buy: gold −1 → −2", "curse: hp −1 → −50"]);
});

test("an effect is not called late if in one state of hundreds it never comes", async () => {
  const game = (is) => {
    const draw = () => ({ phase: 1, gold: is ? 0 : 5 });
    const keep = (s) => s.phase === 1 && { phase: 2, gold: is && s.x === 13 && s.y === 11 ? 0 : 5 };
    const rules = field(
      24,
      { gold: 0, phase: 0 },
      { draw, keep },
      { outcome: (s) => (s.phase === 2 ? "over" : undefined) },
    );
    return { ...rules, actions: (s) => (s.phase === 1 ? ["keep"] : rules.actions(s)) };
  };
  expect(await rowsOfEdit(game, whole)).toEqual(["draw: gold +5 → ±0"]);
});

test("another start does not hide that the budget left changed moves out", async () => {
  const game = (is) => {
    const rules = field(30, { greeting: is, noise: 0 }, { shout: () => ({ noise: 1 + is }) });
    const apply = (s, move) => ({ ...rules.apply(s, move), greeting: "" });
    return { ...rules, apply, outcome: ({ noise }) => (noise ? "over" : undefined) };
  };
  expect((await notesBetween(game(0), game(1), { ...whole, moves: 1500 })).patch.isCut).toBe(true);
});

/** `loot` comes first, and gives one gold more than it did. Then `camp` ends the game, and hurts where it is told to. */
const camping = (hurts) => (is) => {
  const camp = (s) => ({ isOver: true, hp: s.y === 18 && hurts(s, is) ? 4 : 9 });
  const outcome = ({ isOver }) => (isOver ? "over" : undefined);
  const rules = field(24, { gold: 0, hp: 9, isOver: false }, { loot: () => ({ gold: 5 + is }), camp }, { outcome });
  return { ...rules, actions: (s) => rules.actions(s).filter((move) => (move === "loot") === (s.gold === 0)) };
};

test("an edit behind another has its row, although it shows in one use of hundreds", async () => {
  const game = camping(({ x }, is) => is && x === 21);
  expect(await rowsOfEdit(game, whole)).toEqual([expect.stringMatching(/^camp: hp ±0 → −5/), "loot: gold +5 → +6"]);
});

test("a rare effect that an edit only moves to other states has no row", async () => {
  const game = camping(({ x, gold }) => x + gold === 26);
  expect(await rowsOfEdit(game, whole)).toEqual(["loot: gold +5 → +6"]);
});
