import { auditLuck, MOST_LUCKY_LINES } from "../audit/lines.js";
import { addHash, type Hash, hex, latestHash } from "../hash/digest.js";
import { hash } from "../hash/hash.js";
import { byBot, demandSameEnd } from "../lines/bots.js";
import { following, type OnPick, randomly, tryingAll, upTo } from "../lines/choosers.js";
import { noteSightsAt } from "../lines/sights.js";
import { type LinePlan, playLine, walkPrinting } from "../lines/stored-line.js";
import { type Chooser, type Step, Walker } from "../lines/walker.js";
import type { Covered } from "../play/covers.js";
import type { Game } from "../play/game.js";
import { lineFrom, type Origin } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { noSights, type Sights } from "../play/sights.js";
import { choiceName } from "../rules/choice-values.js";
import { seedAt, seededRandom } from "../rules/generator.js";
import { randomness } from "../rules/randomness.js";
import { addToSets, mapRecord, sum } from "../util/data.js";
import { bandOf } from "./bands.js";
import type { SampleOptions } from "./options.js";
import { type Estimate, HugeMean, Mean } from "./statistics.js";

const UNIT_BITS = 20;
const RESCALE_BITS = 512;

/**
 * Knuth's estimator: a line that was chosen with chance p stands for 1/p lines. The weight is kept as a float and a
 * power of two, since it outgrows a float within a few hundred steps.
 */
class LineWeight {
  private last = 1;
  private total = 1;
  private shift = 0n;

  step(chance: number): void {
    this.last /= chance;
    this.total += this.last;
    if (this.last < 2 ** RESCALE_BITS) return;
    this.last /= 2 ** RESCALE_BITS;
    this.total /= 2 ** RESCALE_BITS;
    this.shift += BigInt(RESCALE_BITS);
  }

  /** Takes the latest step back, and gives no weight to what follows. */
  cancel(): void {
    this.total -= this.last;
    this.last = 0;
  }

  read(part: "last" | "total"): bigint {
    return BigInt(Math.round(Math.min(this[part] * 2 ** UNIT_BITS, Number.MAX_VALUE))) << this.shift;
  }
}

/** Each line has a generator of its own, which keeps its length from shifting the luck of the rest. */
export function rollsOf(seed: number, line: number): () => number {
  return seededRandom(seedAt(seed, line));
}

/** What the samples showed. */
export interface Sampled {
  endings: Map<string, number>;
  means: Record<string, Mean>;
  /** How many of them reached each class. */
  classes: Map<string, number>;
  labels: Set<string>;
  /** The names of the choices that they played values of. */
  choices: Set<string>;
  sights: Sights;
  covered: Covered;
  knownCounts: ReadonlyMap<number, number>;
  /** A short fingerprint for the start and each step, or band of steps. */
  stepPrints: number[];
  /** And one for each sample. */
  linePrints: number[];
  fingerprint: string;
  estimatedSequences: { atDepth: Estimate; total: Estimate; isLowerBound: boolean };
}

/** Plays one sample, and yields its start and each step with a hash. */
export type SamplePlayer = (
  walker: Walker,
  options: SampleOptions<unknown, unknown>,
  index: number,
  onPick?: OnPick,
) => Generator<[Step | undefined, Hash]>;

/** How one sample begins, and how it chooses. */
export function sampleAt(
  game: Game,
  { depth, seed, prefer, bot }: SampleOptions<unknown, unknown>,
  index: number,
  onPick?: OnPick,
): [LinePlan, Chooser] {
  const [origin, roll] = [game.originFor(seedAt(seed, index)), rollsOf(seed, index)];
  const pick = bot === undefined ? randomly(roll, prefer, onPick) : botsLine(game, origin, depth, bot, roll, onPick);
  return [lineFrom(origin), upTo(depth, game.triesCheaply ? tryingAll(pick) : pick)];
}

/** The bot plays the line beforehand, so that the code which it runs to think does not count as seen. */
function botsLine(
  game: Game,
  origin: Origin,
  depth: number,
  bot: string,
  roll: () => number,
  onPick?: OnPick,
): Chooser {
  const scout = new Walker(game, { inPlace: true });
  game.aside(() => {
    scout.finish(upTo(depth, byBot(bot, roll, onPick)), lineFrom(origin));
    const { line, print } = scout;
    scout.finish(following(line.labels), lineFrom(origin));
    demandSameEnd(scout, bot, line, print);
  });
  return following(scout.line.labels);
}

const playSample: SamplePlayer = function* (walker, options, index, onPick) {
  for (const { step, choices, state } of walkPrinting(walker, ...sampleAt(walker.game, options, index, onPick))) {
    hash([index, walker.depth, choices, state]);
    yield [step, latestHash()];
  }
};

/** Plays seeded lines, with every check on every step. */
export function sample(
  walker: Walker,
  options: SampleOptions<unknown, unknown>,
  onSample?: (done: number) => void,
  play = playSample,
): Sampled {
  const [endings, classes, labels] = [new Map<string, number>(), new Map<string, number>(), new Set<string>()];
  const means = mapRecord(walker.game.rules.metrics, () => new Mean());
  const [atDepth, total] = [new HugeMean(), new HugeMean()];
  const fingerprint = { high: 0, low: 0 };
  const suspects: number[] = [];
  const [stepPrints, linePrints]: number[][] = [[], []];
  const covered: Covered = new Map();
  const [choices, sights] = [new Set<string>(), noSights()];
  let isLowerBound = false;
  for (let index = 0; index < options.count; index++) {
    const { calls } = randomness;
    const weight = new LineWeight();
    const met = new Set<string>();
    const onPick: OnPick = (weights, at) => {
      // A pick among moves that were only listed stands for them all. After a refusal, the line can stand for none.
      isLowerBound ||=
        weights.includes(0) || walker.refused.size > 0 || !!walker.listedChoices?.some(({ isLarge }) => isLarge);
      if (walker.refused.size > 0) weight.cancel();
      else weight.step(weights[at] / sum(weights));
    };
    for (const [step, { high, low }] of play(walker, options, index, onPick)) {
      addHash(fingerprint, high, low);
      const band = bandOf(walker.depth);
      stepPrints[band] = ((stepPrints[band] ?? 0) + high) | 0;
      linePrints[index] = ((linePrints[index] ?? 0) + low) | 0;
      if (step) labels.add(step.label);
      const choice = choiceName(step?.action);
      if (choice !== undefined) choices.add(choice);
      noteSightsAt(walker, sights);
      for (const [list, items] of step?.used ?? []) addToSets(covered, list, items);
      for (const name of walker.classes) met.add(name);
    }
    for (const name of met) classes.set(name, (classes.get(name) ?? 0) + 1);
    if (walker.state === FAILED) break;
    const ending = walker.outcome ?? "ongoing";
    endings.set(ending, (endings.get(ending) ?? 0) + 1);
    for (const [name, mean] of Object.entries(means)) mean.add(walker.metric(name) ?? 0);
    if (walker.refused.size > 0) weight.cancel();
    atDepth.add(walker.depth === options.depth ? weight.read("last") : 0n);
    total.add(weight.read("total"));
    if (randomness.luck === undefined && randomness.calls !== calls && suspects.length < MOST_LUCKY_LINES)
      suspects.push(index);
    onSample?.(index + 1);
  }
  for (const index of suspects)
    auditLuck(walker.game, (other) => playLine(other, ...sampleAt(other.game, options, index)));
  const unit = 1n << BigInt(UNIT_BITS);
  const estimatedSequences = { atDepth: atDepth.estimate(unit), total: total.estimate(unit), isLowerBound };
  return {
    endings,
    means,
    classes,
    labels,
    choices,
    sights,
    covered,
    knownCounts: walker.knownCounts,
    stepPrints,
    linePrints,
    fingerprint: hex(fingerprint),
    estimatedSequences,
  };
}
