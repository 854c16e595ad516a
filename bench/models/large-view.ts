import { mutable } from "rulegate";

// Stands for an engine of 1,000 cards: a view of 5,000 values, 5 ms of work in each move, and games of 500 moves.

const [CARDS, HAND, MOVES] = [1000, 8, 500];
const NANOSECONDS_PER_MOVE = 5_000_000n;

interface Card {
  name: string;
  zone: "deck" | "table";
  tokens: number;
  cost: number;
  isTapped: boolean;
}

interface Table {
  turn: number;
  luck: number;
  cards: Card[];
}

/** It keeps the core busy, on a clock that rulegate leaves real. */
function work(): void {
  for (const end = process.hrtime.bigint() + NANOSECONDS_PER_MOVE; process.hrtime.bigint() < end; );
}

export const game = {
  create: (): Table => ({
    turn: 0,
    luck: 1,
    cards: Array.from({ length: CARDS }, (_, at) => ({
      name: `card${at}`,
      zone: "deck",
      tokens: 0,
      cost: at % 9,
      isTapped: false,
    })),
  }),
  actions: ({ luck }: Table): string[] => Array.from({ length: HAND }, (_, at) => `card${(luck + at * 101) % CARDS}`),
  play(table: Table, name: string): void {
    const card = table.cards[Number(name.slice(4))];
    if (card.zone === "deck") card.zone = "table";
    else if (card.cost > 4) card.isTapped = !card.isTapped;
    else card.tokens += card.cost;
    work();
    table.luck = (Math.imul(table.luck ^ (table.luck >>> 15), 0x2c1b3c6d) + card.cost + 1) >>> 0;
    table.turn++;
  },
  outcome: ({ turn }: Table): string | undefined => (turn >= MOVES ? "over" : undefined),
  view: ({ turn, luck, cards }: Table): Table => ({ turn, luck, cards: cards.map((card) => ({ ...card })) }),
};

export const largeView = mutable(game);
