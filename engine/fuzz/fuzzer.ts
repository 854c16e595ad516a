// One share of the fuzzing. Each line begins at a new start, at a fork near a rare feature, or some way back from a
// metric's peak, and goes on in a style of its own or a bot's. It is kept if it has a feature that too few lines have.
// Most features are read off each step. Branches come from V8's counters, which are slow to read: so they are read once for
// a batch of lines, and only a batch with news is played again to see which line, and which step, ran them.

import { auditLuck } from "../audit/lines.js";
import { byBot, demandSameEnd } from "../lines/bots.js";
import type { Prefer } from "../lines/choosers.js";
import { after, goingBack } from "../lines/fork.js";
import { playLine } from "../lines/stored-line.js";
import { type Chooser, Walker } from "../lines/walker.js";
import type { Stepped } from "../play/deadline.js";
import type { Game } from "../play/game.js";
import { type Line, lineFrom, prefixOf } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { engineOf } from "../rules/external/engine.js";
import { pick, seededRandom } from "../rules/generator.js";
import { inPlaceOf } from "../rules/in-place.js";
import { randomness, realTime } from "../rules/randomness.js";
import { botGameFeature, type Feature } from "./features.js";
import { sharedTime } from "./limit.js";
import { locateBranches, type TakeBranches, wholeLineBranches } from "./locate.js";
import { LineReader, type Played } from "./reading.js";
import { styleOf } from "./styles.js";
import { type FuzzResult, type FuzzTask, type Given, LONGEST_LINE } from "./task.js";
import { addWitness, isWanted } from "./witnesses.js";

const [FEWEST_NEW_STEPS, MOST_NEW_STEPS] = [8, 512];
const LARGEST_BATCH = 256;
/** For so long, all lines come from one source. */
const [STEPS_PER_RUN, MS_PER_RUN] = [150, 40];
/** The share of play that goes on from a peak: more while that still gains. */
const [PEAK_SHARE, RISING_PEAK_SHARE] = [0.25, 0.6];
const WHOLE_BOT_LINES = 0.8;
const SHORT_LINE = 48;
/** How often a bot's line has a move that is not the bot's. */
const STRAYING = [0, 0.02, 0.1, 0.3];

/** Where lines begin, if not at a new start, and who plays them. */
interface Source {
  fork?: number;
  isFromPeak?: boolean;
  /** They are played to the game's end. */
  isWhole?: boolean;
  bot?: string;
}

/** Plays lines, and keeps those that do something new. */
export class Fuzzer {
  private readonly walker: Walker;
  private readonly reader: LineReader;
  private readonly roll: () => number;
  private readonly result: FuzzResult;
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
    this.walker = new Walker(game, { inPlace: true, promises: {} });
    this.roll = seededRandom(task.seed);
    this.result = {
      ...{ lines: 0, steps: 0, emptyLines: 0, forkSteps: 0, freshLines: 0, ended: 0, endless: 0 },
      kept: [],
      owed: { games: 0, bots: 0 },
      plays: new Map(),
      deeds: new Map(),
      droppedPairs: new Set(),
      peaks: task.peaks,
      known: new Map(),
      refused: [],
      printed: [],
    };
    this.reader = new LineReader(this.walker, task, this.result);
  }

  *run(): Stepped<FuzzResult> {
    const { result, task } = this;
    this.take();
    if (task.given) yield* this.playGiven(task.given);
    while (!task.given && this.isWithinLimit) {
      const source = this.nextSource();
      const [began, { freshLines, ended }] = [this.spent, result];
      const end = began + ("steps" in task.limit ? STEPS_PER_RUN : MS_PER_RUN);
      const goesOn = (): boolean => this.isWithinLimit && this.spent < end;
      do yield* source.bot === undefined ? this.playBatch(source, goesOn) : this.playWithBot(source, source.bot);
      while (goesOn());
      // Where games are short, most lines are whole ones anyway.
      const areGames = source.isWhole || (result.freshLines > freshLines && result.ended > ended);
      result.owed.games += (this.spent - began) * (task.shares.games - Number(areGames));
      result.owed.bots += (this.spent - began) * (task.shares.bots - Number(source.bot !== undefined));
    }
    return result;
  }

  /** In steps or milliseconds, as the limit is. */
  private get spent(): number {
    return "steps" in this.task.limit ? this.result.steps : realTime() - this.started;
  }

  private get isWithinLimit(): boolean {
    const { limit } = this.task;
    return this.isBeforeEnd && this.spent < ("steps" in limit ? limit.steps : limit.seconds * 1000);
  }

  private get isBeforeEnd(): boolean {
    const { end } = this.task;
    return "steps" in end ? this.result.steps < end.steps : sharedTime() < end.time;
  }

  private get bots(): string[] {
    return Object.keys(this.game.rules.bots ?? {});
  }

  private nextSource(): Source {
    const { task, result, roll, bots } = this;
    const bot = bots.length > 0 && task.owed.bots + result.owed.bots > 0 ? pick(bots, roll) : undefined;
    if (task.owed.games + result.owed.games > 0 || (bot !== undefined && roll() < WHOLE_BOT_LINES))
      return { bot, isWhole: true };
    if (task.peaks.size > 0 && roll() < (this.rising ? RISING_PEAK_SHARE : PEAK_SHARE))
      return { bot, isFromPeak: true };
    const isFork = task.forks.length > 0 && roll() < task.forkShare;
    return { bot, fork: isFork ? Math.floor(roll() * task.forks.length) : undefined };
  }

  /** Reading V8's counters can cost more than many lines do, so it is done once for them. Their number changes no result. */
  private *playBatch(source: Source, goesOn: () => boolean): Stepped<void> {
    const { result, task } = this;
    const batch: Played[] = [];
    const began = realTime();
    do batch.push(yield* this.playNewLine(source));
    while (batch.length < this.batchSize && goesOn());
    const ended = realTime();
    const ran = this.take();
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

  /** What a bot runs to think is no part of its line, so only a replay tells the branches. */
  private *playWithBot(source: Source, bot: string): Stepped<void> {
    const { walker, take } = this;
    const played = yield* this.playNewLine(source);
    const ran = take();
    // An external engine keeps its bot apart from play by itself.
    if (!engineOf(this.game.rules) || this.hasNews(played, ran)) {
      const branches = yield* locateBranches(walker, played.line, take);
      demandSameEnd(walker, bot, played.line, played.print);
      this.addBranches(played, branches);
    }
    if (played.news.length > 0) this.result.kept.push(played);
  }

  private *playGiven({ kind, lines }: Given): Stepped<void> {
    const { walker, take, result } = this;
    for (const [at, line] of lines.entries()) {
      const tryKnown: Chooser = ({ depth, refused }) =>
        kind === "merged" && depth === line.labels.length
          ? line.known?.find((label) => !refused.has(label))
          : undefined;
      const played = yield* this.reader.play(lineFrom(line), after(line.labels, tryKnown));
      const ran = take();
      if (kind === "stored") {
        for (const [feature, depth] of yield* locateBranches(walker, line, take)) played.features.set(feature, depth);
        result.kept.push(played);
      } else if (played.line.labels.length < line.labels.length) result.refused.push([at, played.line.labels.length]);
      else {
        this.judge(played, kind === "merged" && this.bots.length > 0);
        if (this.hasNews(played, ran)) this.addBranches(played, yield* locateBranches(walker, played.line, take));
        if (played.news.length > 0) result.kept.push(played);
      }
    }
  }

  private chooserFor({ bot }: Source): Chooser {
    const { roll, reader } = this;
    const style = styleOf(roll, reader.features, reader.plays, this.prefer);
    if (bot === undefined) return style;
    const [ofBot, straying] = [byBot(bot, roll), pick(STRAYING, roll)];
    return (walker) => (roll() < straying ? style : ofBot)(walker);
  }

  private *playNewLine(source: Source): Stepped<Played> {
    const { roll, task, game, walker } = this;
    const { isFromPeak, isWhole } = source;
    const metric = (roll() < 0.8 && this.rising) || pick([...task.peaks.keys()], roll);
    const top = isFromPeak ? task.peaks.get(metric)?.line : undefined;
    const stepsBefore = this.result.steps;
    const earlier =
      source.fork === undefined
        ? top && prefixOf(top, goingBack(top.labels.length, roll))
        : task.forks[source.fork].line;
    // The way to a fork counts too, and there may be no room left for it.
    const fits = earlier && !("steps" in task.end && stepsBefore + earlier.labels.length >= task.end.steps);
    const [fork, peak] = fits ? [source.fork, top] : [];
    const from = fits ? earlier : lineFrom(game.originFor(Math.floor(roll() * 2 ** 32)));
    const kept = from.labels.length;
    const newSteps = isWhole ? Infinity : FEWEST_NEW_STEPS * (MOST_NEW_STEPS / FEWEST_NEW_STEPS) ** roll();
    const length = Math.min(LONGEST_LINE, kept + newSteps);
    const style = this.chooserFor(source);
    const { calls } = randomness;
    const choose: Chooser = () => (walker.depth < length && this.isBeforeEnd ? style(walker) : undefined);
    const keepsStates = !task.printsLines && !inPlaceOf(game.rules) && source.bot === undefined;
    const cached = (peak && this.peakStates.get(peak)) ?? [];
    const states = keepsStates ? cached.slice(0, cached.length > kept ? kept + 1 : 0) : undefined;
    const played = { ...(yield* this.reader.play(from, choose, states)), fork };
    if (peak && states && cached.length <= kept) this.peakStates.set(peak, states.slice(0, kept + 1));
    if (states) this.peakStates.set(played.line, states);
    if (randomness.luck === undefined && randomness.calls !== calls) {
      // Once is enough for a task, since luck that no seed fixes seldom keeps to one line.
      if (!this.hasAudited) auditLuck(game, (other) => playLine(other, { ...played.line, tries: [] }));
      this.hasAudited = true;
    }
    if (fork !== undefined) this.result.forkSteps += this.result.steps - stepsBefore;
    this.judge(played, source.bot !== undefined);
    return played;
  }

  /** Notes what is new about the line that the walker has just played. */
  private judge(played: Played, isByBot: boolean): void {
    const { walker, result, task } = this;
    if (isByBot && played.isFresh && played.outcome !== undefined)
      played.features.set(botGameFeature(played.print), played.line.labels.length);
    for (const [feature, depth] of played.features) {
      if (!this.isNews(played, feature, depth)) continue;
      played.news.push(feature);
      addWitness(task.knowledge, feature, depth);
    }
    for (const name of walker.state === FAILED || played.isFaulty ? [] : Object.keys(this.game.rules.metrics ?? {})) {
      const value = walker.metric(name) ?? -Infinity;
      if (value <= (result.peaks.get(name)?.value ?? -Infinity)) continue;
      result.peaks.set(name, { line: played.line, value });
      this.rising = name;
    }
  }
}
