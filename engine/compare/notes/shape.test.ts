import { describe, expect, test } from "vitest";
import { gameOf, rowsOfEdit } from "../../../suites/support/notes.js";

describe("the view", () => {
  const hero = { guard: ({ block }) => ({ block: block + 5 }), shout: ({ rage }) => ({ rage: rage + 1 }) };
  const viewed = (view) => (is) => gameOf({ block: 0, rage: 0 }, hero, { view: (s) => view(s, is), key: (s) => s });

  test.each([
    [(s, is) => ({ hero: is ? { shield: s.block } : { block: s.block } }), ["hero.block is now called hero.shield"]],
    [(s, is) => ({ [is ? "foes" : "enemies"]: [{ block: s.block }] }), ["enemies is now called foes"]],
    [(s, is) => (is ? { rage: s.rage } : { block: s.block }), ["gains rage, which starts as 0", "loses block"]],
    [(s, is) => ({ ...s, ...(is && { a: 0, b: s.rage, c: [1] }) }), ["gains a, b, c"]],
  ])("%s", async (view, news) => {
    expect(await rowsOfEdit(viewed(view))).toEqual(news.map((text) => `the view: ${text}`));
  });

  test("a renamed field hides no edit to it, and no other move gets the blame", async () => {
    const game = (is) => {
      const hp = is ? "life" : "hp";
      const moves = {
        hit: (s) => ({ [hp]: s[hp] - 2 }),
        heal: (s) => s.mana > 0 && { [hp]: s[hp] + (is ? 3 : 1), mana: s.mana - 1 },
      };
      return gameOf({ [hp]: 7, mana: 2 }, moves, { outcome: (s) => (s[hp] <= 0 ? "over" : undefined) });
    };
    expect(await rowsOfEdit(game, { maxDepth: 8 })).toEqual(["the view: hp is now called life", "heal: life +1 → +3"]);
  });

  test("a renamed class is named, and hides no edit", async () => {
    const game = (is) => {
      const Unit = is ? class Player {} : class Hero {};
      const unit = (hp) => Object.assign(new Unit(), { hp });
      return gameOf({ unit: unit(9), pets: new Set([unit(1)]) }, { hurt: (s) => ({ unit: unit(s.unit.hp - 1 - is) }) });
    };
    expect(await rowsOfEdit(game)).toEqual(["the view: the class Hero is now called Player", "hurt: unit.hp −1 → −2"]);
  });
});
