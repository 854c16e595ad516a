import { Battle } from "@pkmn/sim";
import { explore, mutable } from "rulegate";
import { expect, test } from "vitest";
import { measured, recipeProject, TIC_TAC_TOE } from "./support/engines.js";

// The recipes of docs/reference/engines.md that take seconds on the real packages.

test("chess.js gives the published counts to depth 3", async () => {
  const { states, sequences, warnings } = await measured(recipeProject("chess.js"));
  // OEIS A048987 and A083276.
  expect(sequences.perDepth).toEqual(["1", "20", "400", "8902"]);
  expect(sequences.statesAtExactDepth).toEqual([1, 20, 400, 5362]);
  expect(states.perDepth).toEqual([1, 20, 400, 5362]);
  expect(warnings).toEqual([]);
});

test("boardgame.io gives all 5,478 states of tic-tac-toe", { tags: ["heavy"] }, async () => {
  const { states, outcomes, warnings } = await measured(recipeProject("boardgame.io", { "game.ts": TIC_TAC_TOE }));
  expect(states).toEqual({ total: 5478, perDepth: [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78], truncated: [] });
  expect(Object.keys(outcomes)).toEqual(["0", "1", "draw"]);
  expect(warnings).toEqual([]);
});

test("Showdown plays on alike after a reload through its own JSON, unless that drops its generator", () => {
  const team = () => [
    { species: "pikachu", moves: ["thunderbolt", "substitute"] },
    { species: "gengar", moves: ["hypnosis", "shadowball"] },
  ];
  const chooser = (battle) => battle.sides.find((side) => !side.isChoiceDone()) ?? battle.p1;
  const checksWith = (edit) => {
    const rules = mutable({
      create: () => {
        const battle = new Battle({
          formatid: "gen9customgame",
          seed: "1,2,3,4",
          p1: { team: team() },
          p2: { team: team() },
        });
        battle.makeChoices();
        return battle;
      },
      actions: (battle) => {
        const { activeRequest, pokemon } = chooser(battle);
        const moves = activeRequest.active?.[0].moves.filter(({ disabled }) => !disabled) ?? [];
        return [...moves.map(({ id }) => `move ${id}`), ...(pokemon[1].fainted ? [] : ["switch 2"])];
      },
      play: (battle, choice) => battle.choose(chooser(battle).id, choice),
      view: ({ sides }) =>
        sides.map((side) => ({
          choice: side.getChoice(),
          team: side.pokemon.map(({ name, hp, status, volatiles }) => [name, hp, status, Object.keys(volatiles)]),
        })),
      outcome: ({ ended, winner }) => (ended ? winner || "tie" : undefined),
      reload: (battle) => Battle.fromJSON(JSON.stringify(edit(battle.toJSON()))),
    });
    const options = { maxDepth: 1, random: { seed: 1 }, samples: { count: 2, depth: 30, seed: 1 } };
    return [...new Set(explore(rules, options).violations.map(({ check }) => check))];
  };
  expect(checksWith((saved) => saved)).toEqual([]);
  expect(checksWith((saved) => ({ ...saved, prng: "9,9,9,9" }))).toEqual(["lossy-reload"]);
});
