import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { game2048 } from "../../../games/2048/index.js";
import { makeBaseline } from "../../baseline/baseline.js";
import { judge } from "../../compare/judge.js";
import { explore } from "../explore.js";
import { rows } from "../figures/odds.js";
import { policyOf } from "../policy.js";

/** A game as a table. Edges lead to later nodes, so lines merge and never loop. */
const tableGames = (players) =>
  fc
    .array(
      fc.record({
        mover: fc.constantFrom("chance", ...players),
        ending: fc.constantFrom("draw", ...(players.length > 1 ? players : ["won", "lost"])),
        edges: fc.array(
          fc.record({
            skip: fc.integer({ min: 1, max: 3 }),
            weight: fc.integer({ min: 0, max: 9 }),
            reward: fc.integer({ min: -5, max: 9 }),
          }),
          { minLength: 1, maxLength: 3 },
        ),
      }),
      { minLength: 5, maxLength: 10 },
    )
    .map((nodes) =>
      nodes.map(({ mover, ending, edges }, at) => ({
        mover,
        outcome: at + 3 >= nodes.length ? ending : undefined,
        edges: edges.map(({ skip, weight, reward }, id) => ({
          id,
          to: at + skip,
          weight: id === 0 ? weight + 1 : weight,
          reward,
        })),
      })),
    );

const rulesOf = (nodes) => ({
  initial: () => 0,
  actions: (at) => nodes[at].edges,
  apply: (_at, edge) => edge.to,
  label: (edge) => String(edge.id),
  outcome: (at) => nodes[at].outcome,
  chance: (at, edge) => (nodes[at].mover === "chance" ? edge.weight : undefined),
  reward: (_at, edge) => edge.reward,
});

const total = (numbers) => numbers.reduce((a, b) => a + b, 0);
const mean = (...numbers) => total(numbers) / numbers.length;

/** Walks every line. Without a goal it adds up rewards. */
function bruteForce(nodes, goal, chooserOf, at = 0) {
  const { mover, outcome, edges } = nodes[at];
  if (outcome) return Number(outcome === goal);
  const values = edges.map(({ to, reward }) => bruteForce(nodes, goal, chooserOf, to) + (goal ? 0 : reward));
  if (mover !== "chance") return chooserOf(mover)(...values);
  return total(edges.map(({ weight }, id) => weight * values[id])) / total(edges.map(({ weight }) => weight));
}

describe("odds agree with brute force on random games", () => {
  const expectRandomPlay = (nodes, odds, outcomes) => {
    for (const outcome of outcomes)
      expect(odds.random[outcome] ?? 0).toBeCloseTo(
        bruteForce(nodes, outcome, () => mean),
        5,
      );
  };

  test("of one player, with chance and rewards", () => {
    const property = fc.property(tableGames(["me"]), (nodes) => {
      const { odds } = explore(rulesOf(nodes), { odds: true });
      expectRandomPlay(nodes, odds, ["won", "lost", "draw"]);
      for (const outcome of ["won", "lost", "draw"])
        expect(odds.best[outcome] ?? 0).toBeCloseTo(
          bruteForce(nodes, outcome, () => Math.max),
          5,
        );
      expect(odds.bestReward).toBeCloseTo(
        bruteForce(nodes, undefined, () => Math.max),
        5,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test("of three players, each against the others", () => {
    const property = fc.property(tableGames(["a", "b", "c"]), (nodes) => {
      const { odds } = explore({ ...rulesOf(nodes), player: (at) => nodes[at].mover }, { odds: true });
      expectRandomPlay(nodes, odds, ["a", "b", "c", "draw"]);
      const reached = (at) => (nodes[at].outcome ? [] : [at, ...nodes[at].edges.flatMap(({ to }) => reached(to))]);
      const movers = new Set(reached(0).map((at) => nodes[at].mover));
      movers.delete("chance");
      if (movers.size === 0) expect(odds.best).toEqual(odds.random);
      else expect(Object.keys(odds.best)).toEqual([...movers].sort());
      for (const player of movers) {
        const forced = bruteForce(nodes, player, (mover) => (mover === player ? Math.max : Math.min));
        expect(odds.best[player]).toBeCloseTo(forced, 5);
      }
    });
    fc.assert(property, { seed: 2, numRuns: 150 });
  });
});

test("neither side of tic-tac-toe can force a win", () => {
  const rows = ["012", "345", "678", "036", "147", "258", "048", "246"];
  const free = (board) => [...board].flatMap((mark, cell) => (mark === "." ? [cell] : []));
  const player = (board) => (free(board).length % 2 === 1 ? "x" : "o");
  const winner = (board) =>
    ["x", "o"].find((mark) => rows.some((row) => [...row].every((cell) => board[cell] === mark)));
  const { odds, states } = explore(
    {
      initial: () => ".........",
      actions: free,
      apply: (board, cell) => board.slice(0, cell) + player(board) + board.slice(cell + 1),
      outcome: (board) => winner(board) ?? (board.includes(".") ? undefined : "draw"),
      player,
    },
    { odds: true },
  );
  expect(states.total).toBe(5478);
  // 737, 363 and 160 in 1260.
  expect(odds).toEqual({ best: { o: 0, x: 0 }, random: { x: 0.584921, o: 0.288095, draw: 0.126984 } });
});

test("the only player to move in an endgame does not help the other win", () => {
  const rules = {
    initial: () => "",
    actions: () => ["x", "o"],
    apply: (_state, winner) => winner,
    outcome: (state) => state || undefined,
    player: () => "x",
  };
  expect(explore(rules, { odds: true }).odds).toEqual({ best: { x: 1 }, random: { o: 0.5, x: 0.5 } });
});

describe("odds that are not available say why", () => {
  const counter = (next) => ({ initial: () => 0, actions: (n) => (n < 9 ? ["a", "b"] : []), apply: next });

  test.each([
    [{ maxDepth: 3 }, (n) => n + 1, "cut (depth)"],
    [{ maxStates: 3 }, (n) => n + 1, "cut (states)"],
    [{ maxBranch: 1 }, (n) => n + 1, "cut (branch)"],
  ])("%o %s", (limits, next, reason) => {
    const { odds, oddsUnavailable } = explore(counter(next), { ...limits, odds: true });
    expect(odds).toBeUndefined();
    expect(oddsUnavailable).toContain(reason);
  });
});

describe("a check", () => {
  const rules = game2048({ height: 2, width: 2, target: 32 });
  const baselineOf = (game, options = {}) => makeBaseline(explore(game, { odds: true, ...options }), policyOf());
  const messagesOf = (after) =>
    judge({ baseline: baselineOf(rules), pins: {} }, after).findings.map(
      ({ verdict, message }) => `${verdict}: ${message}`,
    );

  test("says that the best chance to lose is that of playing to lose, and shows a rare chance", () => {
    const odds = { best: { lost: 1, won: 0.5 }, random: { won: 0.00001 } };
    expect(rows({ odds })).toEqual([
      [
        "odds",
        "chance to lose, if playing to lose: 100%",
        "best chance to win: 50%",
        "chance to win in random play: 0.001%",
      ],
    ]);
  });

  test("tells a designer how the best chance moved", () => {
    const fewerFours = { ...rules, chance: (_state, { weight }) => (weight === 0.1 ? 0.07 : weight) };
    const after = baselineOf(fewerFours);
    expect(after.odds.best.won).toBeLessThan(0.08);
    expect(messagesOf(after)).toContain(
      `drift: best chance to win: 8.29% → ${Number((after.odds.best.won * 100).toFixed(2))}%`,
    );
  });

  test("counts the loss of the odds as weakened", () => {
    expect(messagesOf(baselineOf(rules, { maxDepth: 5 }))).toContainEqual(
      expect.stringMatching(/^weakened: odds are no longer available: the search was cut/),
    );
  });
});
