import type { Baseline } from "../baseline/baseline.js";
import { coveredDepth, deepest, type Sides } from "../measure/depths.js";
import { lostItems } from "../measure/figures/covers.js";
import { idleArrow, labelsOnlyIn } from "../measure/figures/moves.js";
import { own } from "../util/data.js";
import { arrow, counted, listed, quoted } from "../util/text.js";

const NOTABLE_IDLE_PERMILLE = 50;

/** What may have brought a collapse about. Empty if the figures point to nothing. */
export function likelyCause(sides: Sides<Baseline>): string {
  const { before, after } = sides;
  const causes: string[] = [];
  if (after.moves.idlePermille >= before.moves.idlePermille + NOTABLE_IDLE_PERMILLE) {
    causes.push(`more idle moves, which change nothing (${idleArrow(sides)})`);
  }
  const vanished = labelsOnlyIn(before, after, sides.depth);
  if (vanished.length > 0)
    causes.push(`${vanished.length === 1 ? "an action" : "actions"} vanished (${listed(vanished)})`);
  for (const [list, old] of Object.entries(before.covers)) {
    const unused = lostItems(old, own(after.covers, list) ?? old);
    if (unused.length > 0 && coveredDepth(after) >= coveredDepth(before))
      causes.push(`${list} that are no longer used (${quoted(unused)})`);
  }
  const [oldEnd, end] = [firstEnding(before), firstEnding(after)];
  if (end < oldEnd && end <= sides.depth) causes.push(`games end sooner (the first after ${counted(end, "step")})`);
  else if (
    coveredDepth(after) === Infinity &&
    deepest(after) < deepest(before) &&
    Object.keys(after.outcomes).length > 0
  ) {
    causes.push(`play meets no new state after ${counted(deepest(after), "step")}, so it ends or repeats sooner`);
  }
  const [oldChoices, choices] = [before, after].map(meanChoices);
  if (causes.length === 0 && choices < oldChoices * 0.95) {
    causes.push(`fewer legal actions to choose from (${arrow(oldChoices.toFixed(1), choices.toFixed(1))} on average)`);
  }
  return causes.join("; ");
}

function firstEnding({ outcomes }: Baseline): number {
  return Math.min(...Object.values(outcomes).map(({ firstDepth }) => firstDepth ?? Infinity));
}

function meanChoices({ sequences }: Baseline): number {
  const rows = Object.entries(sequences.fanOut).filter(([choices]) => choices !== "0");
  const total = (weigh: (choices: bigint) => bigint): bigint =>
    rows.reduce((sum, [choices, count]) => sum + weigh(BigInt(choices)) * BigInt(count), 0n);
  return Number((1000n * total((choices) => choices)) / (total(() => 1n) || 1n)) / 1000;
}
