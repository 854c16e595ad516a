import fc from "fast-check";
import { expect, test } from "vitest";
import { game2048 } from "../../../games/2048/index.js";
import { scenarios } from "../../../games/scenarios.js";
import { rulesOf, smallGames, smallLimits } from "../../../suites/support/graphs.js";
import { Exploration } from "../../measure/exploration.js";
import { Game } from "../../play/game.js";
import { Helper } from "./helper.js";

/** Explores with helpers that get and give only what can be sent between threads. Their number may change by depth. */
function exploreWith(helperCounts, rules, options) {
  const games = Array.from({ length: Math.max(...helperCounts) }, () => new Game(rules, options));
  const helpers = games.map((game) => new Helper(game));
  const asked = [];
  let turn = 0;
  let shares = 0;
  const threads = {
    helpersFor: () => helperCounts[turn++ % helperCounts.length],
    ask: (helper, request) => asked.push([helper, structuredClone(request)]),
  };
  const exploration = new Exploration(new Game(rules, options), options, { threads, keepsGraph: true });
  let measurement = exploration.resume();
  while (!measurement) {
    shares += asked.length;
    measurement = exploration.resume(
      asked.splice(0).map(([at, request]) => structuredClone(games[at].run(() => helpers[at].answer(request)))),
    );
  }
  const { details, tree } = exploration.graph;
  const { faults } = exploration.game;
  const named = (ids) => Array.from(ids, (id) => tree.names[id]);
  const graph = {
    ...details,
    labels: named(details.labels),
    outcomes: named(details.outcomes),
    players: named(details.players),
  };
  return { result: JSON.stringify({ measurement, faults: [faults.violations(), faults.warnings], graph }), shares };
}

const keyed = (game) => ({ ...rulesOf(game), view: ({ at }) => at % 2, key: ({ at }) => at });

test.each([rulesOf, keyed])("random small graphs measure the same with any number of helpers (%#)", (make) => {
  let allShares = 0;
  fc.assert(
    fc.property(
      smallGames(30),
      fc.oneof(smallLimits, fc.constant({})),
      fc.array(fc.nat(3), { minLength: 1, maxLength: 4 }),
      (game, limits, counts) => {
        const { result, shares } = exploreWith(counts, make(game), limits);
        expect(result).toBe(exploreWith([0], make(game), limits).result);
        allShares += shares;
      },
    ),
    { seed: 7, numRuns: 400 },
  );
  expect(allShares).toBeGreaterThan(400);
});

const dice = {
  initial: () => ({ total: 0, rolls: 0 }),
  actions: ({ rolls }) => (rolls < 6 ? ["one", "two", "jam"] : []),
  apply: ({ total, rolls }, move) => {
    if (move === "jam") throw new Error("jammed");
    return {
      total: total + Math.floor(Math.random() * 6) + (move === "two" ? Math.floor(Math.random() * 6) : 0),
      rolls: rolls + 1,
    };
  },
};
const { rules: ashdeck } = scenarios.ashdeck;

test.each([
  ["Ashdeck cut by depth", ashdeck, { maxDepth: 8 }],
  [
    "Ashdeck cut by states, with a class in the dropped depth",
    { ...ashdeck, never: { won: (state) => ashdeck.outcome(state) === "won" } },
    { maxStates: 1500 },
  ],
  ["2048 with odds", game2048({ height: 2, width: 2 }), { odds: true }],
  ["Pathogen's drafts", scenarios["pathogen/lockdown-no-look-ahead"].rules, { maxDepth: 2 }],
  [
    "a seed and a known error",
    dice,
    { random: { seed: 1 }, known: [{ check: "throws", label: "jam", reason: "a test" }] },
  ],
])("%s measures the same with helpers", (_, rules, options) => {
  const shared = exploreWith([2, 3, 1], rules, options);
  expect(shared.shares).toBeGreaterThan(0);
  expect(shared.result).toBe(exploreWith([0], rules, options).result);
});
