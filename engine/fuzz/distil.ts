import { type LinePlan, type StoredLine, stepsIn } from "../lines/stored-line.js";
import { originOf, prefixOf } from "../play/line.js";
import { compareText, groupBy, sum, without } from "../util/data.js";
import { BOT_GAMES, type Feature, groupOf, KIND, kindOf, outcomeFeatures } from "./features.js";
import { CORPUS_BUDGET, LEAST_ALLOWANCE } from "./limit.js";
import type { Pool } from "./pool.js";
import { isDropped, type KeptLine, type Knowledge, mostWitnesses } from "./witnesses.js";

/** Starting a game is not free. */
const STEPS_PER_START = 3;

/** Room for a thousand pairs or more, where lines are short. */
const STEPS_FOR_PAIRS = CORPUS_BUDGET / 5;

/** They take what is spare, but leave some for the lines of new cards. */
const ROOM_FOR_BOT_GAMES = CORPUS_BUDGET * (3 / 4);

type Plan = LinePlan & { tries: number[] };

const isEssential = (feature: Feature): boolean => kindOf(feature) <= KIND.start;

/** Greedy set cover, in which a line may be cut short, and made longer again. */
class SetCover {
  readonly lengths = new Map<KeptLine, number>();
  readonly tries = new Map<KeptLine, Set<number>>();
  steps = 0;
  moves = 0;
  private readonly counts = new Map<Feature, number>();

  constructor(private readonly knowledge: Knowledge) {}

  /** Counts a row that there is. */
  has({ features }: KeptLine, moves: number, steps: number): void {
    for (const feature of features.keys()) this.counts.set(feature, (this.counts.get(feature) ?? 0) + 1);
    this.steps += steps + STEPS_PER_START;
    this.moves += moves;
  }

  /** Takes the stretches that give most for their steps, until none gives anything or the steps are spent. */
  fill(lines: readonly KeptLine[], wants: (feature: Feature) => number, mostSteps: number): void {
    const queue = lines.map((line) => {
      const features = [...line.features].filter(
        ([feature]) => wants(feature) > 0 && !isDropped(this.knowledge, feature),
      );
      return { line, features: features.sort(([, a], [, b]) => a - b), worth: Infinity };
    });
    for (let next = queue.pop(); next; next = queue.pop()) {
      const [worth, length] = this.bestStretch(next.line, next.features, wants, mostSteps);
      if (worth === 0) continue;
      // A line's worth seldom rises, so one that still leads is the best.
      const isBest = worth >= (queue.at(-1)?.worth ?? 0);
      if (isBest) this.take(next.line, length);
      next.worth = worth;
      queue.splice(queue.findLastIndex((other) => other.worth <= worth) + 1, 0, next);
    }
  }

  private bestStretch(
    line: KeptLine,
    features: [Feature, number][],
    wants: (feature: Feature) => number,
    mostSteps: number,
  ): [worth: number, length: number] {
    const from = this.lengths.get(line) ?? -STEPS_PER_START;
    let [gain, best]: [number, [number, number]] = [0, [0, 0]];
    for (const [feature, depth] of features) {
      const count = this.counts.get(feature) ?? 0;
      if (depth <= from || count >= wants(feature)) continue;
      if (this.steps + depth - from > mostSteps || this.moves + depth - from > CORPUS_BUDGET) break;
      gain += (kindOf(feature) <= KIND.branch ? 4 : 1) / (count + 1);
      if (gain / (depth - from) >= best[0]) best = [gain / (depth - from), depth];
    }
    return best;
  }

  private take(line: KeptLine, length: number): void {
    const from = this.lengths.get(line) ?? -STEPS_PER_START;
    this.lengths.set(line, length);
    this.steps += length - from;
    this.moves += length - Math.max(0, from);
    for (const [feature, depth] of line.features) {
      if (depth > from && depth <= length) this.counts.set(feature, (this.counts.get(feature) ?? 0) + 1);
    }
  }

  /** A branch that ran while moves were listed is not yet a move that was played, so all are tried where it ran. */
  addTries(): void {
    for (const [line, length] of this.lengths) {
      const tries = new Set<number>();
      this.tries.set(line, tries);
      for (const feature of line.news) {
        const depth = line.features.get(feature) as number;
        if (kindOf(feature) !== KIND.branch || depth > length || depth === 0 || tries.has(depth - 1)) continue;
        if (this.moves + line.width > CORPUS_BUDGET) return;
        tries.add(depth - 1);
        this.moves += line.width;
      }
    }
  }
}

/** Shares some steps out among the outcomes, for games that end in different ways. A rare one passes on what it cannot use. */
function addEndings(cover: SetCover, { stored, kept }: Pool, steps: number): void {
  const stepsOf = (lines: readonly KeptLine[]): number => stepsIn(lines.map(({ line }) => line));
  const games = [
    ...groupBy(
      [...stored, ...kept].filter(({ outcome }) => outcome !== undefined),
      ({ outcome }) => outcome as string,
    ),
  ];
  games.sort(([, a], [, b]) => stepsOf(a) - stepsOf(b));
  let stepsLeft = steps;
  for (const [at, [outcome, lines]] of games.entries()) {
    const { ways } = outcomeFeatures(outcome);
    const start = cover.steps - stepsOf(stored.filter((line) => line.outcome === outcome));
    cover.fill(
      without(lines, stored),
      (feature) => Number(groupOf(feature) === ways),
      start + stepsLeft / (games.length - at),
    );
    stepsLeft -= cover.steps - start;
  }
}

/** Chooses few, short lines that add to the stored rows. Those are dropped only for room, and only if others do all that they do. */
export function distil(
  pool: Pool,
  rows: readonly StoredLine[],
  triesMoves: boolean,
): { plans: Plan[]; keptRows: StoredLine[] } {
  const { knowledge, stored, kept } = pool;
  const essential = (feature: Feature): number => Number(isEssential(feature));
  const least = new SetCover(knowledge);
  least.fill([...stored, ...kept], essential, Infinity);

  const movesOf = (row: StoredLine, at: number): number =>
    row.labels.length + (row.tries?.length ?? 0) * stored[at].width;
  const isCrowded = sum(rows.map(movesOf)) + least.moves / 4 > CORPUS_BUDGET;
  const cover = new SetCover(knowledge);
  let spare = isCrowded ? stepsIn(rows) / 10 : 0;
  const keptRows = rows.filter((row, at) => {
    const isSpare = !least.lengths.has(stored[at]) && row.labels.length < spare;
    if (isSpare) spare -= row.labels.length;
    else cover.has(stored[at], movesOf(row, at), row.labels.length);
    return !isSpare;
  });
  const stepsBefore = cover.steps;
  addEndings(cover, pool, Math.min(CORPUS_BUDGET / 3, Math.max(LEAST_ALLOWANCE, least.steps * (2 / 3))));
  const allowance = Math.max(LEAST_ALLOWANCE + cover.steps - stepsBefore, 2 * least.steps);
  cover.fill(kept, essential, Infinity);
  // A large tile or a late level takes a long line, for which short ones would leave no room.
  cover.fill(kept, (feature) => Number(kindOf(feature) === KIND.value), allowance);
  cover.fill(kept, (feature) => (kindOf(feature) < KIND.ending ? mostWitnesses(knowledge, feature) : 0), allowance);
  if (triesMoves) cover.addTries();
  cover.fill(kept, (feature) => Number(kindOf(feature) === KIND.pair), allowance + STEPS_FOR_PAIRS);
  cover.fill(kept, (feature) => Number(groupOf(feature) === BOT_GAMES), ROOM_FOR_BOT_GAMES);
  const plans = [...cover.lengths].map(([kept, length]) => ({
    ...prefixOf(kept.line, length),
    tries: [...(cover.tries.get(kept) ?? [])].sort((a, b) => a - b),
  }));
  return { plans: withoutPrefixes(plans), keptRows };
}

/** A fork may have been taken along with the line that it starts as. */
function withoutPrefixes(plans: Plan[]): Plan[] {
  const keyed = plans.map((plan) => ({
    plan,
    key: JSON.stringify([originOf(plan), ...plan.labels, ""]).slice(0, -3),
  }));
  keyed.sort((a, b) => compareText(a.key, b.key));
  return keyed.flatMap(({ plan, key }, at) => {
    const longer = keyed[at + 1];
    if (!longer?.key.startsWith(key)) return [plan];
    longer.plan.tries = [...new Set([...plan.tries, ...longer.plan.tries])].sort((a, b) => a - b);
    return [];
  });
}
