import fc from "fast-check";
import { choice, ILLEGAL, mutable, shuffled } from "rulegate";

// The files beside this were written by the release of format 3. Neither they nor these rules may change.
const CARDS = ["axe", "bow", "club", "dart", "epee", "flail"];
const isWithin = (game, { name, value }) =>
  name === "bet"
    ? value >= 0 && value <= game.chips
    : value.length === 3 && new Set(value).size === 3 && value.every((card) => game.hand.includes(card));

const table = mutable({
  create: (seed = 1) => ({ turn: 0, chips: 40, hand: shuffled(CARDS, seed), shown: null, past: [] }),
  actions: ({ chips, hand }) => [
    "wait",
    choice.amount("bet", { min: 0, max: chips }),
    choice.subset("show", hand, { min: 3, max: 3 }),
  ],
  play(game, action) {
    if (action !== "wait" && !isWithin(game, action)) return ILLEGAL;
    if (action.name === "bet" && action.value === 39) throw new RangeError("no change for 39");
    game.past.push({ turn: game.turn++, chips: game.chips, shown: game.shown });
    if (action.name === "bet") game.chips -= Math.min(action.value, 5 + Math.floor(Math.random() * 3));
    if (action.name === "show") game.shown = action.value;
  },
  view: ({ turn, chips, hand, shown }) => ({ turn, purse: { chips }, hand, shown }),
  outcome: ({ turn }) => (turn === 4 ? "over" : undefined),
  covers: { cards: { items: CARDS, uses: (_before, action) => (action.name === "show" ? action.value : undefined) } },
  seenBy: ({ hand, shown }) => ({ north: { hand, shown }, south: { hand: null, shown } }),
  reload: (game) => structuredClone(game),
  undo: () => ILLEGAL,
  refusesUnlisted: true,
});

const coin = {
  initial: () => "toss",
  actions: () => [choice.split("land", 1, { heads: 1, edge: 1 })],
  apply: (_state, { value }) => (value.heads ? "heads" : "edge"),
  chance: (_state, { value }) => value.heads,
  outcome: (state) => (state === "toss" ? undefined : state),
};

export default {
  scenarios: {
    coin: { rules: coin, odds: true },
    table: {
      rules: table,
      maxDepth: 1,
      random: { seed: 7 },
      starts: fc.constantFrom(1, 2),
      samples: { count: 4, depth: 4, seed: 1 },
      known: [{ check: "throws", label: "bet 39", reason: "It is there to be excused" }],
    },
  },
};
