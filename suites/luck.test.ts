import { explore, mutable } from "rulegate";
import { expect, test } from "vitest";
import { replay } from "../engine/lines/replay.js";
import { Walker } from "../engine/lines/walker.js";
import { Game } from "../engine/play/game.js";
import { extentOf } from "../engine/report/model/extent.js";
import { baselineOf, judgeChange, said } from "./support/judging.js";

const below = (count: number) => Math.floor(Math.random() * count);
const sampled = (apply, outcome, count: number) => ({
  rules: { initial: () => ({ got: null }), actions: () => ["go"], apply, outcome },
  random: { seed: 1 },
  samples: { count, depth: 2, seed: 1 },
});

test("each sample has luck of its own, and the search says that it saw one run", () => {
  const die = (top: number) =>
    sampled(
      () => ({ got: Math.min(top, 1 + below(6)) }),
      ({ got }) => (got === null ? undefined : got === 6 ? "won" : "lost"),
      1000,
    );
  const baseline = baselineOf(die(6));
  expect(baseline.samples.rates.won.low).toBeLessThan(1 / 6);
  expect(baseline.samples.rates.won.high).toBeGreaterThan(1 / 6);
  expect(extentOf([baseline])).toContain("one run of luck");
  expect(judgeChange(die(6), die(5)).verdict).toBe("collapse");
});

test("a biased shuffle is a collapse, and a fair rewrite is not", () => {
  const dealing = (swaps: () => number[][]) =>
    sampled(
      () => {
        const got = ["a", "b", "c"];
        for (const [i, j] of swaps()) [got[i], got[j]] = [got[j], got[i]];
        return { got };
      },
      ({ got }) => got?.[0],
      300,
    );
  const usual = dealing(() => [2, 1].map((at) => [at, below(at + 1)]));
  const biased = dealing(() => [2, 1].map((at) => [at, below(at)]));
  const fair = judgeChange(
    usual,
    dealing(() => [0, 1].map((at) => [at, at + below(3 - at)])),
  );
  expect([judgeChange(usual, biased).verdict, fair.verdict]).toEqual(["collapse", "drift"]);
  expect(said(fair)).toContain("drift: the sampled rates did not move beyond luck");
});

test("one more draw in a step of a line shifts no later step", () => {
  const rollsWith = (extra: number) => {
    const apply = (_state, action) => ({ rolls: Array.from({ length: action === "look" ? extra : 1 }, Math.random) });
    const game = new Game({ initial: () => ({}), actions: () => ["look", "roll"], apply }, { random: { seed: 1 } });
    const { steps } = game.run(() => replay(new Walker(game), { seed: 7, labels: ["look", "roll", "roll"] }));
    return steps.slice(2).map(({ fields }) => fields.rolls);
  };
  expect(rollsWith(5)).toEqual(rollsWith(1));
  expect(new Set(rollsWith(1)).size).toBe(2);
});

test("a sample of an engine without `clone` plays each of its steps once", () => {
  let plays = 0;
  const rules = mutable({
    create: () => ({ turn: 0 }),
    actions: () => ["a", "b", "c"],
    play: (game) => {
      plays++;
      game.turn++;
    },
    view: ({ turn }) => turn,
  });
  const playsFor = (count: number) => {
    plays = 0;
    explore(rules, { maxDepth: 0, samples: { count, depth: 130, seed: 1 } });
    return plays;
  };
  expect(playsFor(11) - playsFor(1)).toBe(1300);
});

test("luck that no seed fixes is not taken for a soft-lock, though it puts loops into the graph", () => {
  const rules = mutable({
    create: () => ({ stones: 5 }),
    actions: ({ stones }) => [1, 2].filter((take) => take <= stones),
    play(game, take) {
      game.stones -= Math.random() < 0.5 ? 1 : take;
    },
    outcome: ({ stones }) => (stones ? undefined : "over"),
  });
  // About one search in three has such a loop.
  for (let run = 0; run < 40; run++) {
    const checks = explore(rules).violations.map(({ check }) => check);
    expect(checks).toContain("nondeterminism");
    expect(checks).not.toContain("soft-lock");
  }
});
