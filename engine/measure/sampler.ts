import { Inspector } from "../audit/inspector.js";
import { walkerFor } from "../audit/vet.js";
import { addHash, type Hash, hex, latestHash } from "../hash/digest.js";
import { hash } from "../hash/hash.js";
import { randomly, tryingAll, upTo } from "../play/choosers.js";
import { FAILED } from "../play/results.js";
import { faultKey, violationOf } from "../play/violation.js";
import type { Walker } from "../play/walker.js";
import { randomAt, seededRandom } from "../rules/generator.js";
import { randomness } from "../rules/randomness.js";
import { mapRecord, sum } from "../util/data.js";
import type { SampleOptions } from "./options.js";
import { type Estimate, HugeMean, Mean } from "./statistics.js";

const UNIT_BITS = 20;
const RESCALE_BITS = 512;
const MOST_SUSPECTS = 3;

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

  read(part: "last" | "total"): bigint {
    return BigInt(Math.round(Math.min(this[part] * 2 ** UNIT_BITS, Number.MAX_VALUE))) << this.shift;
  }
}

/** Each line has a generator of its own, which keeps its length from shifting the luck of the rest. */
function rollsOf(seed: number, line: number): () => number {
  return seededRandom(Math.floor(randomAt(seed, line) * 2 ** 32));
}

/** What the samples showed. */
export interface Sampled {
  endings: Map<string, number>;
  means: Record<string, Mean>;
  classes: Set<string>;
  labels: Set<string>;
  fingerprint: string;
  estimatedSequences: { atDepth: Estimate; total: Estimate; isLowerBound: boolean };
}

/** Plays one sample, and yields the hash of each step. */
function* playSample(
  walker: Walker,
  { depth, seed, prefer }: SampleOptions<unknown, unknown>,
  index: number,
  onPick?: (weights: number[], at: number) => void,
): Generator<Hash> {
  let choices = 0;
  const choose = randomly(rollsOf(seed, index), prefer, (weights, at) => {
    choices = weights.length;
    onPick?.(weights, at);
  });
  for (const step of walker.walk(upTo(depth, tryingAll(choose)))) {
    if (!step) continue;
    hash([[index, walker.depth - 1, choices, step.weight, step.reward], step.label, walker.fingerprint()]);
    yield latestHash();
  }
}

/** Plays seeded lines, with every check on every step. Violations are left in the walker. */
export function sample(
  walker: Walker,
  options: SampleOptions<unknown, unknown>,
  onSample?: (done: number) => void,
): Sampled {
  const [endings, classes, labels] = [new Map<string, number>(), new Set<string>(), new Set<string>()];
  const means = mapRecord(walker.game.rules.metrics, () => new Mean());
  const [atDepth, total] = [new HugeMean(), new HugeMean()];
  const fingerprint = { high: 0, low: 0 };
  const suspects: number[] = [];
  let isLowerBound = false;
  for (let index = 0; index < options.count; index++) {
    const { calls } = randomness;
    const weight = new LineWeight();
    const onPick = (weights: number[], at: number): void => {
      isLowerBound ||= weights.includes(0);
      weight.step(weights[at] / sum(weights));
    };
    for (const { high, low } of playSample(walker, options, index, onPick)) {
      addHash(fingerprint, high, low);
      labels.add(walker.line.labels[walker.depth - 1]);
      for (const name of walker.classes) classes.add(name);
    }
    if (walker.state === FAILED) break;
    const ending = walker.outcome ?? "ongoing";
    endings.set(ending, (endings.get(ending) ?? 0) + 1);
    for (const [name, mean] of Object.entries(means)) mean.add(walker.metric(name) ?? 0);
    atDepth.add(walker.depth === options.depth ? weight.read("last") : 0n);
    total.add(weight.read("total"));
    if (randomness.luck === undefined && randomness.calls !== calls && suspects.length < MOST_SUSPECTS)
      suspects.push(index);
    onSample?.(index + 1);
  }
  for (const index of suspects) checkRepeatable(walker, options, index);
  const unit = 1n << BigInt(UNIT_BITS);
  const estimatedSequences = { atDepth: atDepth.estimate(unit), total: total.estimate(unit), isLowerBound };
  return { endings, means, classes, labels, fingerprint: hex(fingerprint), estimatedSequences };
}

/** The audit ends where the search does. Luck beyond it that no seed fixes would give a baseline that no run matches. */
function checkRepeatable({ game, violations }: Walker, options: SampleOptions<unknown, unknown>, index: number): void {
  if (game.known.some(({ check }) => check === "nondeterminism")) return;
  const walker = walkerFor(game);
  const runs: { labels: string[]; steps: string[] }[] = [];
  const run = (): string => {
    const steps = Array.from(playSample(walker, options, index), hex);
    steps.push(String(Object.keys(game.rules.metrics ?? {}).map((name) => walker.metric(name))));
    runs.push({ labels: walker.line.labels, steps });
    return steps.join();
  };
  const fault = new Inspector(game, () => []).checkRepeatable("this line, played again, goes another way", run);
  if (!fault || violations.has(faultKey(fault))) return;
  const [first, last] = [runs[0], runs[runs.length - 1]];
  const parting = first.steps.findIndex((step, at) => step !== last.steps[at]);
  violations.set(faultKey(fault), violationOf(fault, first.labels.slice(0, parting + 1)));
}
