import fc from "fast-check";
import poker from "poker-ts-1.4";
import { defineConfig, mutable } from "rulegate";

type Table = InstanceType<typeof poker.Table>;

/** Deals on until somebody has to act, or the hand is over. */
function dealOn(table: Table): Table {
  while (table.isHandInProgress() && !table.isBettingRoundInProgress()) {
    if (table.areBettingRoundsCompleted()) table.showdown();
    else table.endBettingRound();
  }
  return table;
}

const rules = mutable({
  create: (stacks: number[] = [1200, 1200]) => {
    const table = new poker.Table({ smallBlind: 60, bigBlind: 120 }, stacks.length);
    for (const [seat, chips] of stacks.entries()) table.sitDown(seat, chips);
    table.startHand();
    return dealOn(table);
  },
  actions: (table) =>
    table
      .legalActions()
      .actions.flatMap((action) => (/bet|raise/.test(action) ? [`${action} min`, `${action} max`] : [action])),
  play: (table, move) => {
    const [action, size] = move.split(" ") as [Parameters<Table["actionTaken"]>[0], "min" | "max"];
    table.actionTaken(action, table.legalActions().chipRange?.[size]);
    dealOn(table);
  },
  view: (table) =>
    table.isHandInProgress()
      ? {
          seats: table.seats(),
          toAct: table.playerToAct(),
          hands: table.holeCards(),
          board: table.communityCards(),
          pots: table.pots(),
        }
      : { seats: table.seats() },
  outcome: (table) => (table.isHandInProgress() ? undefined : "hand over"),
});

// Every pot can be split evenly, since poker-ts may loop for ever when it hands an odd chip to a player who has folded.
const starts = fc.array(
  fc.integer({ min: 1, max: 40 }).map((blinds) => blinds * 60),
  { minLength: 2, maxLength: 6 },
);

export default defineConfig({ scenarios: { game: { rules, starts, maxDepth: 3, random: { seed: 1 } } } });
