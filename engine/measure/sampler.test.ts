import { describe, expect, test } from "vitest";
import { ashdeck, readSpec } from "../../games/ashdeck/index.js";
import { explore } from "./explore.js";

/** The player picks a coin, and chance tosses it. */
const HEADS = { fair: 1 / 2, bent: 1 / 10 };
const coins = {
  initial: () => "start",
  actions: (state) => (state === "start" ? ["bent", "fair"] : ["lost", "won"]),
  apply: (_state, action) => action,
  outcome: (state) => (state === "won" || state === "lost" ? state : undefined),
  chance: (state, action) => (state === "start" ? undefined : action === "won" ? HEADS[state] : 1 - HEADS[state]),
  metrics: { prize: (state) => (state === "won" ? 10 : 0) },
};
const tree = { initial: () => 0, actions: () => ["a", "b", "c"], apply: (depth) => depth + 1 };

const sampled = (rules, samples = {}) =>
  explore(rules, { maxDepth: 0, samples: { count: 1000, depth: 5, seed: 1, ...samples } });
const holds = ({ low, high }, truth) => low <= truth && truth <= high;

test("rates and means come with intervals that hold the truth about 95 times in 100", () => {
  const runs = Array.from({ length: 100 }, (_, seed) => sampled(coins, { count: 50, seed }).samples);
  for (const isHit of [({ rates }) => holds(rates.won, 0.3), ({ means }) => holds(means.prize, 3)]) {
    expect(runs.filter(isHit).length).toBeGreaterThanOrEqual(88);
    expect(runs.filter(isHit).length).toBeLessThan(100);
  }
});

test("`prefer` weights the player's choices, and is never asked about chance's", () => {
  const asked = new Set();
  const prefer = (state, action) => asked.add(state) && Number(action === "fair");
  const { rates, estimatedSequences, outcomeEntropy } = sampled(coins, { prefer }).samples;
  expect([...asked]).toEqual(["start"]);
  expect(holds(rates.won, 0.5)).toBe(true);
  expect(outcomeEntropy).toBeGreaterThan(990);
  expect(estimatedSequences.isLowerBound).toBe(true);
});

test.each([-1, Number.NaN, undefined])("a preference of %s is a violation", (weight) => {
  expect(sampled(coins, { prefer: () => weight }).violations).toMatchObject([{ check: "bad-result", trace: [] }]);
});

test("samples depend on the seed, and not on the order of the actions", () => {
  const { samples } = sampled(coins);
  expect(sampled({ ...coins, actions: (state) => coins.actions(state).reverse() }).samples).toEqual(samples);
  expect(sampled(coins, { seed: 2 }).samples.fingerprint).not.toBe(samples.fingerprint);
});

test("the fingerprint sees a change beyond the horizon that moves no figure", () => {
  const skips = { ...tree, apply: (depth) => (depth === 4 ? 6 : depth + 1) };
  const [before, after] = [tree, skips].map((rules) => sampled(rules, { count: 3 }).samples);
  expect(after.fingerprint).not.toBe(before.fingerprint);
  expect({ ...after, fingerprint: "", steps: "" }).toEqual({ ...before, fingerprint: "", steps: "" });
});

describe("required ranges", () => {
  test("pass where the figures lie within them", () => {
    const require = { rates: { won: [0.25, 0.35], ongoing: [0, 0] }, means: { prize: [2, Infinity] } };
    expect(sampled(coins, { require }).violations).toEqual([]);
  });

  test.each([
    [{ rates: { won: [0.4, 1] } }, /^the sampled rate of "won" is 0\.\d+, outside the required 0\.4 to 1$/],
    [{ rates: { draw: [0.01, 1] } }, /rate of "draw" is 0,/],
    [{ means: { prize: [-Infinity, 2] } }, /mean of "prize" is .* -∞ to 2$/],
  ])("%j is a violation", (require, message) => {
    expect(sampled(coins, { require }).violations).toMatchObject([
      { kind: "range", message: expect.stringMatching(message) },
    ]);
  });

  test("refuse a metric that the rules lack", () => {
    expect(() => sampled(coins, { require: { means: { price: [0, 1] } } })).toThrow('Did you mean "prize"?');
  });
});

describe("the estimate of the number of sequences", () => {
  test("is exact on a regular tree, also past what a float holds", () => {
    expect(sampled(tree, { count: 2, depth: 4 }).samples.estimatedSequences).toEqual({
      atDepth: { value: "8.100e1", error: "0" },
      total: { value: "1.210e2", error: "0" },
      isLowerBound: false,
    });
    // 3^1000 is 1.322…e477, and the sum of the powers up to it is half as much again.
    expect(sampled(tree, { count: 2, depth: 1000 }).samples.estimatedSequences).toMatchObject({
      atDepth: { value: "1.322e477" },
      total: { value: "1.983e477" },
    });
  });

  test("agrees with Ashdeck's exact count at depth 12, within its stated error", () => {
    const rules = ashdeck(readSpec(new URL("../../games/ashdeck/spec.json", import.meta.url)));
    const samples = { count: 4096, depth: 12, seed: 201 };
    const { sequences, samples: figures } = explore(rules, { maxDepth: 12, sequenceDepth: 12, samples });
    expect([sequences.perDepth[12], sequences.total]).toEqual(["33311407", "44699057"]);
    const { atDepth, total } = figures.estimatedSequences;
    for (const [{ value, error }, exact] of [
      [atDepth, 33_311_407],
      [total, 44_699_057],
    ]) {
      expect(Math.abs(Number(value) - exact)).toBeLessThanOrEqual(Number(error));
      expect(Number(error)).toBeLessThan(exact / 10);
    }
  });
});

test("a required rate of a misspelt outcome gets a warning", () => {
  const warningsFor = (name) => sampled(coins, { require: { rates: { [name]: [0, 1] } } }).warnings;
  expect(warningsFor("lots")).toEqual([expect.stringContaining('Did you mean "lost"?')]);
  expect([warningsFor("lost"), warningsFor("forfeit")]).toEqual([[], []]);
});

describe("unseeded luck beyond the horizon", () => {
  const late = (step) => ({ initial: () => 0, actions: () => ["up"], apply: (n) => n + (n < 3 ? 1 : step()) });

  test("is a violation, and no baseline that the next run would miss", () => {
    const { violations } = sampled(
      late(() => Math.random()),
      { count: 5 },
    );
    expect(violations).toMatchObject([{ check: "nondeterminism", trace: ["up", "up", "up", "up"] }]);
  });

  test("is let be where it changes nothing", () => {
    expect(
      sampled(
        late(() => 1 + 0 * Date.now()),
        { count: 5 },
      ).violations,
    ).toEqual([]);
  });
});

test("weights whose sum overflows are refused", () => {
  const huge = () => Number.MAX_VALUE;
  for (const { violations } of [
    sampled(tree, { count: 1, prefer: huge }),
    sampled({ ...tree, chance: huge }, { count: 1 }),
  ]) {
    expect(violations[0].message).toContain("too large to add up");
  }
});
