import { expect, test } from "vitest";
import { makeBaseline } from "../engine/baseline/baseline.js";
import { coverageGaps, gapViolations } from "../engine/compare/gaps.js";
import { judge } from "../engine/compare/judge.js";
import { explore } from "../engine/index.js";
import { policyOf } from "../engine/measure/policy.js";
import { blindSpots, extentOf } from "../engine/report/model/extent.js";
import { passesOf } from "../engine/report/model/passes.js";

const CARDS = ["axe", "bow", "club"];

/** Plays the cards in order, from one of them, and wins after the last. */
function baseline(first: number, options = {}, policy = {}, more = {}) {
  const rules = {
    initial: () => ({ next: first }),
    actions: ({ next }) => [CARDS[next]],
    apply: ({ next }) => ({ next: next + 1 }),
    outcome: ({ next }) => (next === CARDS.length ? "won" : undefined),
    sometimes: { late: ({ next }) => next >= 2 },
    alphabet: CARDS,
    covers: { cards: { items: CARDS, uses: (_before, card) => card } },
    ...more,
  };
  return makeBaseline(explore(rules, options), policyOf(policy), {});
}

test("a pass says how far it looked, and what it never met", () => {
  const [whole, short] = [baseline(0), baseline(0, { maxDepth: 1 })];
  expect([extentOf([whole]), blindSpots([whole])]).toEqual(["4 states, the whole game", []]);
  expect(extentOf([short])).toBe("2 states, to 1 step, too shallow to judge locks");
  expect(blindSpots([short])).toEqual(["any outcome", 'the class "late"', "the labels bow, club"]);
  expect(blindSpots([short], [short, whole])[0]).toBe('the outcome "won"');
  expect(blindSpots([baseline(0, { maxDepth: 1, samples: { count: 1, depth: 3, seed: 1 } })])).toEqual([]);
});

test("a family misses a label only if none of its scenarios plays it, whatever their alphabets", () => {
  const wider = baseline(0, {}, {}, { alphabet: [...CARDS, "dart"] });
  expect(blindSpots([baseline(2), baseline(1)])).toEqual(["the label axe"]);
  expect(blindSpots([baseline(1), wider])).toEqual(["the label dart"]);
});

test("200 scenarios of a family are one line", () => {
  const after = baseline(0);
  const scenarios = Object.fromEntries(
    Array.from({ length: 200 }, (_, at) => [`cards/${at}`, judge({ baseline: after, pins: {} }, after)]),
  );
  expect(passesOf({ passed: true, scenarios, gaps: {}, warnings: [] })).toEqual([
    { name: "cards/ (200)", extent: "800 states, the whole game", blindSpots: [] },
  ]);
});

test("a gap is an item that no scenario plays within its horizon", () => {
  const [axe, bow, club] = [0, 1, 2].map((first) => baseline(first, { maxDepth: 1 }));
  expect(coverageGaps([axe])).toEqual({ cards: ["bow", "club"] });
  expect(coverageGaps([axe, club])).toEqual({ cards: ["bow"] });
  expect(coverageGaps([axe, bow, club])).toEqual({});
});

test("a gap fails only under requireCoverage, and once", () => {
  const gaps = { cards: ["axe"] };
  const strict = baseline(1, {}, { requireCoverage: true });
  expect([...gapViolations({ lax: baseline(1), first: strict, second: strict }, gaps).values()]).toMatchObject([
    [],
    [{ check: "covers.cards", message: 'no scenario uses these cards: "axe"' }],
    [],
  ]);
});

test("losing an item, a list or the requirement is weakened", () => {
  const weakened = (before, after) =>
    judge({ baseline: before, pins: {} }, after)
      .findings.filter(({ verdict }) => verdict === "weakened")
      .map(({ message }) => message);
  const blind = { covers: { cards: { items: CARDS, uses: (_before, card) => (card === "bow" ? undefined : card) } } };
  expect(weakened(baseline(0), baseline(0, {}, {}, blind))).toEqual([expect.stringContaining('"bow"')]);
  expect(weakened(baseline(0), baseline(0, {}, {}, { covers: undefined }))).toEqual(['removed from `covers`: "cards"']);
  expect(weakened(baseline(0, {}, { requireCoverage: true }), baseline(0))).toEqual([
    "policy.requireCoverage was turned off",
  ]);
});
