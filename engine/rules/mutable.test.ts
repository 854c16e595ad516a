import { describe, expect, test } from "vitest";
import { explore } from "../measure/explore.js";
import { mutable } from "./mutable.js";
import { ILLEGAL } from "./rules.js";

/** Three lamps, each of which may be lit once. The actions are the game's own lamp objects. */
const lamps = {
  create: () => ({ lamps: ["a", "b", "c"].map((name) => ({ name, isLit: false })) }),
  actions: (game) => game.lamps,
  play: (_game, lamp) => {
    if (lamp.isLit) return ILLEGAL;
    lamp.isLit = true;
  },
  label: (lamp) => lamp.name,
  outcome: (game) => (game.lamps.every(({ isLit }) => isLit) ? "bright" : undefined),
};

describe.each([
  ["by replay", {}],
  ["with clone", { clone: (game) => structuredClone(game) }],
])("mutable %s", (_way, extra) => {
  test("measures the same as pure rules", () => {
    const pure = {
      initial: lamps.create,
      actions: (game) => game.lamps.filter(({ isLit }) => !isLit).map(({ name }) => name),
      apply: (game, name) => ({
        lamps: game.lamps.map((lamp) => ({ ...lamp, isLit: lamp.isLit || lamp.name === name })),
      }),
      outcome: lamps.outcome,
    };
    const measurement = explore(mutable({ ...lamps, ...extra }), { thorough: true });
    expect(measurement.states.perDepth).toEqual([1, 3, 3, 1]);
    expect({ ...measurement, lacksClone: undefined }).toEqual(explore(pure, { thorough: true }));
  });

  test("carries a seeded generator along each line", () => {
    const roll = () => Math.floor(Math.random() * 1e6);
    const shared = { actions: ({ rolls }) => (rolls.length < 4 ? [1, 2] : []) };
    const more = (count) => Array.from({ length: count }, roll);
    const create = () => ({ rolls: more(1) });
    const engine = mutable({ ...shared, ...extra, create, play: (game, count) => game.rolls.push(...more(count)) });
    const pure = { ...shared, initial: create, apply: ({ rolls }, count) => ({ rolls: [...rolls, ...more(count)] }) };
    const options = { random: { seed: 5 }, thorough: true };
    expect({ ...explore(engine, options), lacksClone: undefined }).toEqual({
      ...explore(pure, options),
      violations: [],
    });
  });

  test("refuses an asynchronous `play`", () => {
    expect(() => explore(mutable({ ...lamps, ...extra, play: async () => {} }))).toThrow("These rules await");
  });
});

const theOnlyGame = lamps.create();

test.each([
  ["a shallow clone", { clone: (game) => ({ ...game }) }, "mutation", "changed the state"],
  ["a clone that is no copy", { clone: (game) => game }, "bad-result", "`clone` returned the same game"],
  ["a clone that returns nothing", { clone: () => {} }, "bad-result", "`clone` did not return a game"],
  ["a singleton", { create: () => theOnlyGame }, "bad-result", "`create` returned the same game"],
])("%s is a violation", (_what, extra, check, message) => {
  const { violations } = explore(mutable({ ...lamps, ...extra }));
  expect(violations).toMatchObject([{ check, message: expect.stringContaining(message), trace: ["a"] }]);
});

test("games that are replayed may share a logger, but not a deck", () => {
  const shared = { logger: [], deck: Array.from({ length: 999 }, (_, card) => card) };
  const engine = (play) =>
    mutable({
      create: () => ({ ...shared, hand: [] }),
      actions: ({ hand }) => (hand.length < 2 ? ["draw"] : []),
      play,
      view: ({ hand }) => hand,
    });
  const logs = engine(({ hand, logger }) => logger.push(hand.push(1)));
  expect(explore(logs, { thorough: true }).violations).toEqual([]);
  const deals = engine(({ hand, deck }) => hand.push(deck.pop()));
  expect(explore(deals).violations).toMatchObject([{ check: "nondeterminism", trace: ["draw"] }]);
});

test("an engine that is a class instance keeps its checks", () => {
  class Engine {
    create = lamps.create;
    actions = lamps.actions;
    play = lamps.play;
    label = lamps.label;
    #ending = "dawn";
    outcome(game) {
      return lamps.outcome(game) && this.#ending;
    }
  }
  expect(Object.keys(explore(mutable(new Engine())).outcomes)).toEqual(["dawn"]);
});

test("a misspelt or misshapen part is refused", () => {
  expect(() => mutable({ ...lamps, clon: (game) => game })).toThrow('Did you mean "clone"?');
  expect(() => mutable({ ...lamps, clone: true })).toThrow("clone must be a function");
  expect(() => mutable({ ...lamps, play: undefined })).toThrow("play must be a function");
});
