import { expect, test } from "vitest";
import { Game } from "../play/game.js";
import { mutable } from "../rules/mutable.js";
import { ILLEGAL } from "../rules/rules.js";
import { following, followingLoosely } from "./choosers.js";
import { Walker } from "./walker.js";

function counting(parts = {}) {
  const calls = { play: 0 };
  const rules = mutable({
    create: () => ({ total: 0, cards: [{ by: 1 }, { by: 2 }, { by: 3 }] }),
    actions: ({ cards }) => cards,
    label: ({ by }) => `+${by}`,
    play(game, card) {
      calls.play++;
      if (!game.cards.includes(card)) throw new Error("another game's card");
      game.total += card.by;
      return card.by === 3 ? ILLEGAL : undefined;
    },
    ...parts,
  });
  return { calls, walker: new Walker(new Game(rules), { inPlace: true }) };
}
const ONES = Array(100).fill("+1");

test("in place, each step is played once, and no other move is tried", () => {
  const { calls, walker } = counting();
  walker.finish(following(ONES));
  expect([walker.state.total, calls.play, walker.game.faults.met]).toEqual([100, 100, 0]);
});

test("a check that looks back sees the state before each step, for one more play of it", () => {
  const { calls, walker } = counting({
    everyStep: { adds: (before, { by }, after) => after.total === before.total + by },
  });
  walker.finish(following(ONES));
  expect([walker.state.total, calls.play, walker.game.faults.met]).toEqual([100, 199, 0]);
});

test.each([{}, { reward: () => 0 }])("a refusal that half changed the game leaves no trace (%#)", (parts) => {
  const { walker } = counting(parts);
  walker.finish(followingLoosely(["+1", "+3", "+2", "+3", "+1"]));
  expect([walker.line.labels, walker.state.total]).toEqual([["+1", "+2", "+1"], 4]);
});

test("rules that replace `apply` of a mutable engine are played by their own", () => {
  const { rules } = counting().walker.game;
  const walker = new Walker(new Game({ ...rules, apply: (game) => ({ ...game, total: 7 }) }), { inPlace: true });
  walker.finish(following(["+1"]));
  expect(walker.state.total).toBe(7);
});
