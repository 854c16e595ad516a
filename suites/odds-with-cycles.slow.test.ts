import fc from "fast-check";
import { explore } from "rulegate";
import { describe, expect, test } from "vitest";
import { weightedGames, weightedRulesOf } from "./support/graphs.js";

describe("odds with cycles", () => {
  const oddsOf = (rules, options = {}) => explore(rules, { odds: true, sequenceDepth: 0, ...options }).odds;

  test("on random graphs they are the limit of value iteration", () => {
    const limit = (game, isGoal, aimOf) => {
      let values = game.map(() => 0);
      for (let round = 0; round < 4000; round++) {
        values = game.map((state) => {
          if (state.outcome) return Number(isGoal(state.outcome));
          const aim = state.player === "chance" ? undefined : aimOf(state.player);
          if (aim) return aim(...state.moves.map(({ to }) => values[to]));
          const weigh = ({ weight }) => (state.player === "chance" ? weight : 1);
          const total = (read) => state.moves.reduce((sum, move) => sum + weigh(move) * read(move), 0);
          return total(({ to }) => values[to]) / total(() => 1);
        });
      }
      return values[0];
    };
    const property = fc.property(weightedGames, fc.boolean(), (game, isSolo) => {
      const odds = oddsOf({ ...weightedRulesOf(game), ...(!isSolo && { player: (at) => game[at].player }) });
      for (const [goal, chance] of Object.entries(odds.random))
        expect(chance).toBeCloseTo(
          limit(
            game,
            (end) => end === goal,
            () => undefined,
          ),
          5,
        );
      const hasPlayers =
        !isSolo &&
        explore({
          ...weightedRulesOf(game),
          sometimes: { chooses: (at) => !game[at].outcome && game[at].player !== "chance" },
        }).sometimes.chooses.count > 0;
      for (const [goal, chance] of Object.entries(odds.best)) {
        const aimOf = (player) => (!hasPlayers || player === goal ? Math.max : Math.min);
        expect(chance).toBeCloseTo(
          limit(game, (end) => end === goal, aimOf),
          5,
        );
      }
      expect(odds.neverEnds ?? 0).toBeCloseTo(
        1 -
          limit(
            game,
            () => true,
            () => undefined,
          ),
        5,
      );
    });
    fc.assert(property, { numRuns: 200, seed: 17 });
  });

  const ruin = (stake, goal, wins, losses) => ({
    initial: () => stake,
    actions: () => [1, -1],
    apply: (purse, step) => purse + step,
    chance: (_purse, step) => (step > 0 ? wins : losses),
    outcome: (purse) => (purse === 0 ? "lost" : purse === goal ? "won" : undefined),
    reward: () => -1,
  });

  test("gambler's ruin has its closed forms, also where iteration would take millions of rounds", () => {
    expect(oddsOf(ruin(700, 2000, 1, 1))).toMatchObject({
      random: { lost: 0.65, won: 0.35 },
      neverEnds: 0,
      bestReward: expect.closeTo(-700 * 1300, 3),
    });
    const ratio = 19 / 18;
    expect(oddsOf(ruin(10, 25, 18, 19)).best.won).toBe(Number(((1 - ratio ** 10) / (1 - ratio ** 25)).toFixed(6)));
  });

  test("snakes and ladders takes as many throws as a linear solve gives", () => {
    const [last, jumps] = [20, { 3: 11, 6: 17, 14: 4, 19: 8 }];
    const moved = (at, roll) => (at + roll > last ? at : (jumps[at + roll] ?? at + roll));
    const rolls = [1, 2, 3, 4, 5, 6];
    // Gauss–Jordan on throws(at) − Σ throws(next) / 6 = 1.
    const rows = Array.from({ length: last }, (_, at) => [
      ...Array.from(
        { length: last },
        (_, to) => Number(at === to) - rolls.filter((roll) => moved(at, roll) === to).length / 6,
      ),
      1,
    ]);
    for (const at of rows.keys()) {
      const pivot = rows[at].map((cell) => cell / rows[at][at]);
      for (const [other, row] of rows.entries())
        rows[other] = other === at ? pivot : row.map((cell, column) => cell - row[at] * pivot[column]);
    }
    const outcome = (at) => (at === last ? "won" : undefined);
    const odds = oddsOf({
      initial: () => 0,
      actions: () => rolls,
      apply: moved,
      chance: () => 1,
      outcome,
      reward: () => -1,
    });
    expect(odds).toEqual({ best: { won: 1 }, random: { won: 1 }, neverEnds: 0, bestReward: -rows[0][last].toFixed(6) });
  });

  test("a walk on a wide board leaves by each side equally often", () => {
    const steps = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };
    const { random } = oddsOf({
      initial: () => [0, 0],
      actions: () => Object.keys(steps),
      apply: ([x, y], step) => [x + steps[step][0], y + steps[step][1]],
      outcome: ([x, y]) => (x === 12 ? "east" : Math.max(-x, y, -y) === 12 ? "other" : undefined),
    });
    expect(random).toEqual({ east: 0.25, other: 0.75 });
  });

  test("the best reward is of play that ends, and is left out where it has no bound", () => {
    const rules = (waiting) => ({
      initial: () => "here",
      actions: () => ["here", "home"],
      apply: (_at, to) => to,
      outcome: (at) => (at === "home" ? "won" : undefined),
      reward: (_before, to) => (to === "home" ? -5 : waiting),
    });
    expect([-1, 0, 1].map((waiting) => oddsOf(rules(waiting)).bestReward)).toEqual([-5, -5, undefined]);
  });
});
