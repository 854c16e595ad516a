import { goingBack } from "../lines/fork.js";
import type { LinePlan } from "../lines/stored-line.js";
import { prefixOf } from "../play/line.js";
import { pick, seededRandom, weightedIndex } from "../rules/generator.js";
import { sum } from "../util/data.js";
import { type Feature, groupOf, KIND, kindOf, WAYS_TO_END } from "./features.js";
import { notePlay, type Plays, settle } from "./habits.js";
import { LEAST_ALLOWANCE, type Limit } from "./limit.js";
import type { FuzzResult, FuzzTask, Peak, RareFork } from "./task.js";
import { addWitness, isDropped, isWanted, type KeptLine, type Knowledge, LARGEST_GROUP } from "./witnesses.js";

const FORKS_PER_TASK = 24;
const FADING = 0.95;
/** A feature that so many kept lines have is no longer worth a mention. */
const COMMON = 40;
const LARGEST_FACTOR = 8;
/** More would not fit the corpus. */
const MOST_PAIRS = 4000;
/** The shares of play for whole games and for bots. Where no game has ended, the first is smaller. */
const [FOR_GAMES, FOR_ENDLESS_GAMES, FOR_BOTS] = [0.3, 0.05, 0.6];

/** All that the tasks of one scenario have found. It hands out the next. */
export class Pool {
  readonly knowledge: Knowledge = {
    depths: new Map(),
    droppedGroups: new Set(),
    droppedPairs: new Set(),
    habits: new Map(),
    factor: 1,
  };
  /** The corpus that there was, and the lines that were kept since. */
  readonly stored: KeptLine[] = [];
  readonly kept: KeptLine[] = [];
  /** Branches in or near changed code, from whose states half of all forks go on. */
  aims: ReadonlySet<Feature> = new Set();
  lines = 0;
  steps = 0;
  /** Of those steps, the ones that were moves. */
  moves = 0;
  ended = 0;
  /** The shortest line to each `known` entry, by its name. */
  readonly known = new Map<string, LinePlan>();
  /** For each task of new lines: how many began at a new start, and how many of those found something essential. */
  private readonly finds: { steps: number; lines: number; finders: number }[] = [];
  private endless = 0;
  private pairs = 0;
  private readonly owed = { games: 0, bots: 0 };
  private readonly deeds: Plays = new Map();
  private readonly endings = new Map<string, KeptLine[]>();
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

  /** Of the lines from a new start in the last quarter of the play, how many found something. */
  get lateFinds(): { lines: number; finders: number } {
    const late = { lines: 0, finders: 0 };
    let stepsLeft = sum(this.finds.map(({ steps }) => steps)) / 4;
    for (const { steps, lines, finders } of this.finds.toReversed()) {
      if (stepsLeft <= 0 && late.lines > 0) break;
      late.lines += lines;
      late.finders += finders;
      stepsLeft -= steps;
    }
    return late;
  }

  /** A copy of what is known, since a task may wait while that grows. The first begins with a whole game. */
  task(seed: number, limit: Limit, end: FuzzTask["end"], isFirst = false): FuzzTask {
    const knowledge = structuredClone(this.knowledge);
    return {
      seed,
      limit,
      end,
      knowledge: this.pairs < MOST_PAIRS ? knowledge : { ...knowledge, habits: new Map() },
      forks: this.forks(seededRandom(~seed)),
      forkShare: this.forkShare,
      shares: { games: this.endless > 0 && this.ended === 0 ? FOR_ENDLESS_GAMES : FOR_GAMES, bots: FOR_BOTS },
      owed: isFirst ? { games: 1, bots: 1 } : { ...this.owed },
      plays: new Map(this.plays),
      peaks: new Map(this.peaks),
    };
  }

  private learn(result: FuzzResult): void {
    const { habits, droppedPairs } = this.knowledge;
    this.lines += result.lines;
    this.steps += result.steps;
    this.moves += result.steps - result.emptyLines;
    this.ended += result.ended;
    this.endless += result.endless;
    this.owed.games += result.owed.games;
    this.owed.bots += result.owed.bots;
    for (const [cause, plays] of result.deeds) for (const gains of plays) notePlay(this.deeds, habits, cause, gains);
    settle(this.deeds, habits);
    for (const pair of result.droppedPairs) droppedPairs.add(pair);
    for (const [name, line] of result.known)
      if (line.labels.length < (this.known.get(name)?.labels.length ?? Infinity)) this.known.set(name, line);
  }

  add({ given, forks }: FuzzTask, result: FuzzResult): void {
    const { steps, forkSteps, freshLines, kept, plays, peaks } = result;
    const isStored = given?.kind === "stored";
    const finds = { steps, lines: freshLines, finders: 0 };
    if (!given) this.finds.push(finds);
    const [fresh, forked] = this.yields;
    Object.assign(fresh, { firsts: fresh.firsts * FADING, steps: fresh.steps * FADING + steps - forkSteps });
    Object.assign(forked, { firsts: forked.firsts * FADING, steps: forked.steps * FADING + forkSteps });
    if (!isStored) this.learn(result);
    for (const [word, count] of plays) this.plays.set(word, (this.plays.get(word) ?? 0) + count);
    for (const [name, peak] of peaks)
      if (peak.value > (this.peaks.get(name)?.value ?? -Infinity)) this.peaks.set(name, peak);
    for (const { fork, isFresh, ...line } of kept) {
      // Another task may have found the same meanwhile.
      const news = (isStored ? [...line.features.keys()] : line.news).filter((feature) =>
        isWanted(this.knowledge, feature, line.features.get(feature) as number),
      );
      if (!isStored && news.length === 0) continue;
      const firsts = news.filter((feature) => kindOf(feature) <= KIND.word && !this.knowledge.depths.has(feature));
      (fork === undefined ? fresh : forked).firsts += given ? 0 : firsts.length;
      if (isFresh && firsts.length > 0) finds.finders++;
      if (!given) this.pairs += news.filter((feature) => kindOf(feature) === KIND.pair).length;
      for (const feature of news) addWitness(this.knowledge, feature, line.features.get(feature) as number);
      const added = { ...line, news };
      this.count(added, fork === undefined ? undefined : forks[fork]);
      (isStored ? this.stored : this.kept).push(added);
      if (line.outcome !== undefined)
        this.endings.set(line.outcome, [...(this.endings.get(line.outcome) ?? []), added]);
      if (news.some((feature) => kindOf(feature) < KIND.ending)) this.keptSteps += line.line.labels.length;
    }
    const hasRoom = this.keptSteps < 2 * LEAST_ALLOWANCE && this.steps > 20 * this.keptSteps;
    if (hasRoom && this.knowledge.factor < LARGEST_FACTOR) this.knowledge.factor *= 2;
  }

  private count(line: KeptLine, fork: RareFork | undefined): void {
    const { knowledge, features, groupSizes } = this;
    const shared = fork?.line.labels.length ?? -1;
    for (const [feature, depth] of line.features) {
      // Each ending and each pair is as rare as any other, and would draw all forks to itself.
      if (kindOf(feature) >= KIND.ending) continue;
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

  /** States just before and after rare features, and some way before rare endings. */
  private forks(roll: () => number): RareFork[] {
    const rare = [...this.endings.values()].filter((lines) => lines.length < WAYS_TO_END / 2);
    const all = [...this.features].filter(([feature]) => !isDropped(this.knowledge, feature));
    const aimed = all.filter(([feature]) => this.aims.has(feature));
    const pickers = [all, aimed.length > 0 ? aimed : all].map((features) => {
      const weights = features.map(([feature, { lines }]) => (kindOf(feature) <= KIND.branch ? 8 : 1) / lines ** 2);
      const total = sum(weights);
      return () => features[weightedIndex(weights, total, roll())];
    });
    return Array.from({ length: all.length > 0 ? FORKS_PER_TASK : 0 }, (_, at) => {
      const [feature, known] = pickers[at % 2]();
      const ended = rare.length > 0 && aimed.length === 0 && at % 6 === 0 ? pick(pick(rare, roll), roll) : undefined;
      const latest = ended ?? known.latest;
      const depth = ended
        ? goingBack(ended.line.labels.length, roll, 1)
        : Math.max(0, (latest.features.get(feature) as number) - Math.floor(roll() * 3));
      const fork = { line: prefixOf(latest.line, depth), features: new Set(latest.features.keys()) };
      this.sources.set(fork, latest);
      return fork;
    });
  }
}
