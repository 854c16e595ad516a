// One share of the fuzzing. Each line begins at a new start, at a fork near a rare feature, or some way back from a
// metric's peak, and goes on in a style of its own. It is kept if it has a feature that too few lines have. Most features
// are read off each step. Branches come from V8's counters, which are slow to read: so they are read once for a batch of
// lines, and only a batch with news is played again to see which line, and which step, ran them.

import { auditLuck } from "../audit/lines.js";
import { hashText } from "../hash/hash.js";
import type { Prefer } from "../lines/choosers.js";
import { following } from "../lines/choosers.js";
import { after, goingBack, playOn } from "../lines/fork.js";
import type { PrintedStep, StoredLine } from "../lines/stored-line.js";
import { playLine, walkPrinting } from "../lines/stored-line.js";
import type { Chooser, Step } from "../lines/walker.js";
import { Walker } from "../lines/walker.js";
import type { Stepped } from "../play/deadline.js";
import type { Game } from "../play/game.js";
import { type Line, lineFrom, prefixOf } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { seededRandom } from "../rules/generator.js";
import { inPlaceOf } from "../rules/in-place.js";
import { randomness, realTime } from "../rules/randomness.js";
import { type Feature, FeatureReader, featureOf, KIND, startFeatures } from "./features.js";
import type { Limit } from "./limit.js";
import { locateBranches, type TakeBranches, wholeLineBranches } from "./locate.js";
import { notePlayed, styleOf } from "./styles.js";
import { addWitness, isDropped, isWanted, type KeptLine, type Knowledge } from "./witnesses.js";

/** A state to go on from, with the features of the line that it lies on. */
export interface RareFork {
  line: Line;
  features: Set<Feature>;
}

export interface Peak {
  line: Line;
  value: number;
}

/** A share of the fuzzing. Its result follows from this data alone, whichever process takes it. */
export interface FuzzTask {
  seed: number;
  limit: Limit;
  knowledge: Knowledge;
  forks: RareFork[];
  /** How much of its play goes on from those. */
  forkShare: number;
  /** How often each word was played. */
  plays: Map<number, number>;
  /** The line that ended highest, for each metric. Going on from it is how a long game is played to its late parts. */
  peaks: Map<string, Peak>;
  /** Stored lines, whose features are wanted in place of new ones. */
  survey?: Line[];
  /** Gives back every line with its fingerprints, for another version of the rules to be held against. */
  printsLines?: boolean;
}

export interface FuzzResult {
  lines: number;
  steps: number;
  /** How many of them were on forks. */
  forkSteps: number;
  /** Each with the number of its fork, if it has one. */
  kept: (KeptLine & { fork?: number })[];
  plays: Map<number, number>;
  peaks: Map<string, Peak>;
  printed: StoredLine[];
}

export const LONGEST_LINE = 5000;
const [FEWEST_NEW_STEPS, MOST_NEW_STEPS] = [8, 512];
/** A start's values come into play in their own time, so a line that is kept for one gets a few steps. */
const STEPS_FOR_A_START = 16;
const LARGEST_BATCH = 256;
/** For so long, all lines come from one source: the start, one fork, or the peaks. */
const [STEPS_PER_RUN, MS_PER_RUN] = [150, 40];
/** The share of play that goes on from a peak: more while that still gains. */
const [PEAK_SHARE, RISING_PEAK_SHARE] = [0.25, 0.6];
const SHORT_LINE = 48;

interface Played extends KeptLine {
  fork?: number;
  /** It ends at a violation, so nothing is gained by going on from it. */
  isFaulty: boolean;
}

/** Plays lines, and keeps those that do something new. */
export class Fuzzer {
  private readonly walker: Walker;
  private readonly reader: FeatureReader;
  private readonly roll: () => number;
  readonly result: FuzzResult;
  private readonly plays: Map<number, number>;
  private readonly started = realTime();
  /** Branches that ran, and did not when their lines were replayed: they made a start, or filled a cache. */
  private readonly unrepeatable = new Set<Feature>();
  /** The states of the peaks, where states last, so that going on from one needs no replay. */
  private readonly peakStates = new WeakMap<Line, unknown[]>();
  /** The metric whose peak rose last in this task. */
  private rising: string | undefined;
  private batchSize = 1;
  private hasAudited = false;

  constructor(
    private readonly game: Game,
    private readonly task: FuzzTask,
    private readonly take: TakeBranches,
    private readonly prefer?: Prefer,
  ) {
    this.walker = new Walker(game, { inPlace: true });
    this.reader = new FeatureReader(this.walker);
    this.roll = seededRandom(task.seed);
    this.plays = new Map(task.plays);
    this.result = {
      lines: 0,
      steps: 0,
      forkSteps: 0,
      kept: [],
      plays: new Map(),
      peaks: task.peaks,
      printed: [],
    };
  }

  *run(): Stepped<FuzzResult> {
    const { result, task, roll } = this;
    this.take();
    for (const line of task.survey ?? []) yield* this.survey(line);
    while (!task.survey && this.stepsLeft > 0) {
      const source = roll();
      const isFromPeak = task.peaks.size > 0 && source < (this.rising ? RISING_PEAK_SHARE : PEAK_SHARE);
      const fork =
        !isFromPeak && roll() < task.forkShare && task.forks.length > 0
          ? Math.floor(roll() * task.forks.length)
          : undefined;
      const [began, end] = [realTime(), result.steps + STEPS_PER_RUN];
      const goesOn = (): boolean =>
        this.stepsLeft > 0 && ("steps" in task.limit ? result.steps < end : realTime() < began + MS_PER_RUN);
      do yield* this.playBatch(fork, isFromPeak, goesOn);
      while (goesOn());
    }

    return result;
  }

  /** Reading V8's counters can cost more than many lines do, so it is done once for them. Their number changes no result. */
  private *playBatch(fork: number | undefined, isFromPeak: boolean, goesOn: () => boolean): Stepped<void> {
    const { result, task } = this;
    const batch: Played[] = [];
    const began = realTime();
    do batch.push(yield* this.playNewLine(fork, isFromPeak));
    while (batch.length < this.batchSize && goesOn());
    const ended = realTime();
    const ran = this.take().map((id) => featureOf(KIND.branch, id));
    const isReadingCostly = realTime() - ended > (ended - began) / 10;
    const suspects = ran.filter(
      (feature) => !this.unrepeatable.has(feature) && batch.some((played) => this.hasNews(played, [feature])),
    );
    const replayed = new Set<Feature>();
    for (const played of batch) {
      if (this.hasNews(played, suspects)) {
        const branches = yield* this.branchesOf(played, batch.length === 1 ? ran : undefined);
        for (const feature of branches.keys()) replayed.add(feature);
        this.addBranches(played, branches);
      }
      if (played.news.length > 0) result.kept.push(played);
    }
    for (const feature of suspects)
      if (!replayed.has(feature) && isWanted(task.knowledge, feature, Infinity)) this.unrepeatable.add(feature);
    if (suspects.length > 0) this.batchSize = Math.ceil(batch.length / 4);
    else if (isReadingCostly) this.batchSize = Math.min(LARGEST_BATCH, this.batchSize * 2);
  }

  /** A line's branches with their depths, as exactly as is worth it. `ran` is what its first play showed, if that is known. */
  private *branchesOf(played: Played, ran: Feature[] | undefined): Stepped<Map<Feature, number>> {
    const { walker, take, task, game } = this;
    const { line } = played;
    const isNews = (feature: Feature): boolean => this.isNews(played, feature, line.labels.length);
    // The very step matters only where all moves will be tried at it.
    const isWholeEnough = !game.triesCheaply && line.labels.length <= SHORT_LINE;
    const isSure =
      ran &&
      "seconds" in task.limit &&
      ran.every((feature) => task.knowledge.depths.has(feature) || this.unrepeatable.has(feature));
    const whole =
      ran && (isSure || !isWholeEnough)
        ? ran.filter((feature) => !this.unrepeatable.has(feature))
        : yield* wholeLineBranches(walker, line, take);
    if (isWholeEnough || !whole.some(isNews)) return new Map(whole.map((feature) => [feature, line.labels.length]));
    return yield* locateBranches(walker, line, take, game.triesCheaply ? isNews : undefined);
  }

  private get stepsLeft(): number {
    const { limit } = this.task;

    if ("steps" in limit) return limit.steps - this.result.steps;
    return realTime() - this.started < limit.seconds * 1000 ? Infinity : 0;
  }

  /** What a fork's line has already says nothing new, however rare it is. */
  private isNews({ fork, isFaulty }: Played, feature: Feature, depth: number): boolean {
    return (
      !isFaulty &&
      isWanted(this.task.knowledge, feature, depth) &&
      (fork === undefined || !this.task.forks[fork].features.has(feature))
    );
  }

  private hasNews(played: Played, branches: readonly Feature[]): boolean {
    return branches.some((feature) => this.isNews(played, feature, played.line.labels.length));
  }

  private addBranches(played: Played, depths: Map<Feature, number>): void {
    const { knowledge } = this.task;
    const news = [...depths.keys()].filter((feature) => this.isNews(played, feature, played.line.labels.length));
    if (news.length === 0) return;
    for (const [feature, depth] of depths)
      if (knowledge.depths.get(feature) !== null) played.features.set(feature, depth);
    for (const feature of news) addWitness(knowledge, feature, depths.get(feature) as number);
    played.news.push(...news);
  }

  private *survey(line: Line): Stepped<void> {
    const played = yield* this.play(lineFrom(line), following(line.labels));
    this.take();
    for (const [feature, depth] of yield* locateBranches(this.walker, line, this.take))
      played.features.set(feature, depth);
    this.result.kept.push(played);
  }

  private *playNewLine(fork: number | undefined, isFromPeak: boolean): Stepped<Played> {
    const { roll, task, game, walker } = this;
    const metric = (roll() < 0.8 && this.rising) || [...task.peaks.keys()][Math.floor(roll() * task.peaks.size)];
    const peak = isFromPeak ? task.peaks.get(metric)?.line : undefined;
    const stepsBefore = this.result.steps;
    const from =
      (fork === undefined ? undefined : task.forks[fork].line) ??
      (peak && prefixOf(peak, goingBack(peak.labels.length, roll))) ??
      lineFrom(game.originFor(Math.floor(roll() * 2 ** 32)));
    const kept = from.labels.length;
    const length = Math.min(LONGEST_LINE, kept + FEWEST_NEW_STEPS * (MOST_NEW_STEPS / FEWEST_NEW_STEPS) ** roll());
    const style = styleOf(roll, this.reader, this.plays, this.prefer);
    const { calls } = randomness;
    const choose: Chooser = () => (walker.depth < length && this.stepsLeft > 0 ? style(walker) : undefined);
    const keepsStates = !task.printsLines && !inPlaceOf(game.rules);
    const cached = (peak && this.peakStates.get(peak)) ?? [];
    const states = keepsStates ? cached.slice(0, cached.length > kept ? kept + 1 : 0) : undefined;
    const played = { ...(yield* this.play(from, choose, states)), fork };
    if (peak && states && cached.length <= kept) this.peakStates.set(peak, states.slice(0, kept + 1));
    if (states) this.peakStates.set(played.line, states);
    if (randomness.luck === undefined && randomness.calls !== calls) {
      // Once is enough for a task, since luck that no seed fixes seldom keeps to one line.
      if (!this.hasAudited) auditLuck(game, (other) => playLine(other, { ...played.line, tries: [] }));
      this.hasAudited = true;
    }
    for (const [feature, depth] of played.features) {
      if (!this.isNews(played, feature, depth)) continue;
      played.news.push(feature);
      addWitness(task.knowledge, feature, depth);
    }
    if (fork !== undefined) this.result.forkSteps += this.result.steps - stepsBefore;
    if (!played.isFaulty) this.notePeaks(played.line);
    return played;
  }

  /** Plays on from a line, and reads the features of the new steps. `states` are those of the line, if they were kept. */
  private *play(from: Line, choose: Chooser, states?: unknown[]): Stepped<Played> {
    const { walker, reader, result, task } = this;
    const { faults } = this.game;
    const kept = from.labels.length;
    const features = new Map<Feature, number>();
    const add = (feature: Feature, depth = walker.depth): void => {
      if (!features.has(feature) && task.knowledge.depths.get(feature) !== null && !isDropped(task.knowledge, feature))
        features.set(feature, depth);
    };
    const stepsBefore = result.steps;
    let [width, met, isFaulty] = [0, faults.met, false];
    const measuring: Chooser = () => {
      isFaulty = faults.met !== met && walker.refused.size === 0;
      const label = isFaulty ? undefined : choose(walker);
      met = faults.met;
      if (label !== undefined && walker.refused.size === 0) width += walker.listedCount;
      return label;
    };
    const prints: string[] = [];
    const steps = task.printsLines
      ? stepsOf(walkPrinting(walker, { ...from, tries: [] }, after(from.labels, measuring)), prints)
      : playOn(walker, { line: from, state: states?.pop() }, measuring);
    for (const step of steps) {
      states?.push(walker.state);
      const isNew = walker.depth > kept;
      if (walker.depth >= kept) reader.read(isNew ? step : undefined, isNew || kept === 0 ? add : () => {});
      for (const plays of step && isNew ? [this.plays, result.plays] : [])
        notePlayed(reader.wordsOf(step?.label as string), plays);
      if (step) result.steps++;
      yield;
    }
    const { line, depth } = walker;
    if (kept === 0) for (const feature of startFeatures(line.start)) add(feature, Math.min(depth, STEPS_FOR_A_START));
    if (task.printsLines) prints.push(walker.choicesPrint());
    if (task.printsLines) result.printed.push({ ...line, tries: [], prints, print: hashText(prints) });
    // A line that makes no step must still use the budget up.
    if (result.steps === stepsBefore) result.steps++;
    result.lines++;
    return {
      line,
      features,
      news: [],
      width: width / Math.max(1, depth - kept),
      isFaulty: isFaulty || faults.met !== met,
    };
  }

  private notePeaks(line: Line): void {
    const { walker, result } = this;
    for (const name of walker.state === FAILED ? [] : Object.keys(this.game.rules.metrics ?? {})) {
      const value = walker.metric(name) ?? -Infinity;
      if (value <= (result.peaks.get(name)?.value ?? -Infinity)) continue;
      result.peaks.set(name, { line, value });
      this.rising = name;
    }
  }
}

function* stepsOf(printed: Iterable<PrintedStep>, prints: string[]): Generator<Step | undefined> {
  for (const { step, choices, state } of printed) {
    prints.push(choices + state);
    yield step;
  }
}
