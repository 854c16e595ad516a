import { lineFrom } from "../play/line.js";
import { seededRandom, weightedIndex } from "../rules/generator.js";
import { sum } from "../util/data.js";
import { type Feature, groupOf, KIND, kindOf } from "./features.js";
import { LEAST_ALLOWANCE, type Limit } from "./limit.js";
import type { FuzzResult, FuzzTask, Peak, RareFork } from "./task.js";
import { addWitness, isDropped, isWanted, type KeptLine, type Knowledge, LARGEST_GROUP } from "./witnesses.js";

const FORKS_PER_TASK = 24;
const FADING = 0.95;
/** A feature that so many kept lines have is no longer worth a mention. */
const COMMON = 40;
const LARGEST_FACTOR = 8;

/** All that the tasks of one scenario have found. It hands out the next. */
export class Pool {
  readonly knowledge: Knowledge = { depths: new Map(), droppedGroups: new Set(), factor: 1 };
  /** The corpus that there was, and the lines that were kept since. */
  readonly stored: KeptLine[] = [];
  readonly kept: KeptLine[] = [];
  /** Branches in or near changed code, from whose states half of all forks go on. */
  aims: ReadonlySet<Feature> = new Set();
  lines = 0;
  steps = 0;
  private keptSteps = 0;
  private readonly features = new Map<Feature, { lines: number; latest: KeptLine }>();
  private readonly groupSizes = new Map<number, number>();
  private readonly plays = new Map<number, number>();
  private readonly peaks = new Map<string, Peak>();
  private readonly yields = [
    { firsts: 0, steps: 0 },
    { firsts: 0, steps: 0 },
  ];
  private readonly sources = new WeakMap<RareFork, KeptLine>();

  /** Forks pay in a deep game, and new starts in one with much content, so each gets play by what it found lately. */
  private get forkShare(): number {
    const [fresh, forked] = this.yields.map(({ firsts, steps }) => (firsts + 1) / (steps + 1));
    return Math.max(0.1, Math.min(0.5, forked / (fresh + forked) - 0.1));
  }

  get branches(): number {
    return [...this.features.keys()].filter((feature) => kindOf(feature) === KIND.branch).length;
  }

  /** A copy of what is known, since a task may wait while that grows. */
  task(seed: number, limit: Limit): FuzzTask {
    const knowledge = structuredClone(this.knowledge);
    return {
      seed,
      limit,
      knowledge,
      forks: this.forks(seededRandom(~seed)),
      forkShare: this.forkShare,
      plays: new Map(this.plays),
      peaks: new Map(this.peaks),
    };
  }

  add({ survey, forks }: FuzzTask, { lines, steps, forkSteps, kept, plays, peaks }: FuzzResult): void {
    const [fresh, forked] = this.yields;
    Object.assign(fresh, { firsts: fresh.firsts * FADING, steps: fresh.steps * FADING + steps - forkSteps });
    Object.assign(forked, { firsts: forked.firsts * FADING, steps: forked.steps * FADING + forkSteps });
    if (!survey) this.lines += lines;
    if (!survey) this.steps += steps;
    for (const [word, count] of plays) this.plays.set(word, (this.plays.get(word) ?? 0) + count);
    for (const [name, peak] of peaks)
      if (peak.value > (this.peaks.get(name)?.value ?? -Infinity)) this.peaks.set(name, peak);
    for (const { fork, ...line } of kept) {
      // Another task may have found the same meanwhile.
      const news = (survey ? [...line.features.keys()] : line.news).filter((feature) =>
        isWanted(this.knowledge, feature, line.features.get(feature) as number),
      );
      if (!survey && news.length === 0) continue;
      const firsts = news.filter((feature) => kindOf(feature) <= KIND.word && !this.knowledge.depths.has(feature));
      (fork === undefined ? fresh : forked).firsts += survey ? 0 : firsts.length;
      for (const feature of news) addWitness(this.knowledge, feature, line.features.get(feature) as number);
      const added = { ...line, news };
      this.count(added, fork === undefined ? undefined : forks[fork]);
      (survey ? this.stored : this.kept).push(added);
      this.keptSteps += line.line.labels.length;
    }
    const hasRoom = this.keptSteps < 2 * LEAST_ALLOWANCE && this.steps > 20 * this.keptSteps;
    if (hasRoom && this.knowledge.factor < LARGEST_FACTOR) this.knowledge.factor *= 2;
  }

  private count(line: KeptLine, fork: RareFork | undefined): void {
    const { knowledge, features, groupSizes } = this;
    const shared = fork?.line.labels.length ?? -1;
    for (const [feature, depth] of line.features) {
      const known = features.get(feature);
      if (known && depth <= shared) continue;
      features.set(feature, { lines: (known?.lines ?? 0) + 1, latest: line });
      if (known && known.lines >= COMMON && !isWanted(knowledge, feature, Infinity))
        knowledge.depths.set(feature, null);
      if (known) continue;
      const group = groupOf(feature);
      groupSizes.set(group, (groupSizes.get(group) ?? 0) + 1);
      if ((groupSizes.get(group) as number) > LARGEST_GROUP[kindOf(feature)]) knowledge.droppedGroups.add(group);
    }
    for (const [feature, depth] of (fork && this.sources.get(fork)?.features) ?? []) {
      if (depth <= shared && knowledge.depths.get(feature) !== null) line.features.set(feature, depth);
    }
  }

  /** States just before and after rare features. */
  private forks(roll: () => number): RareFork[] {
    const all = [...this.features].filter(([feature]) => !isDropped(this.knowledge, feature));
    const aimed = all.filter(([feature]) => this.aims.has(feature));
    const pickers = [all, aimed.length > 0 ? aimed : all].map((features) => {
      const weights = features.map(([feature, { lines }]) => (kindOf(feature) <= KIND.branch ? 8 : 1) / lines ** 2);
      const total = sum(weights);
      return () => features[weightedIndex(weights, total, roll())];
    });
    return Array.from({ length: all.length > 0 ? FORKS_PER_TASK : 0 }, (_, at) => {
      const [feature, { latest }] = pickers[at % 2]();
      const depth = Math.max(0, (latest.features.get(feature) as number) - Math.floor(roll() * 3));
      const fork = {
        line: lineFrom(latest.line, latest.line.labels.slice(0, depth)),
        features: new Set(latest.features.keys()),
      };
      this.sources.set(fork, latest);
      return fork;
    });
  }
}
