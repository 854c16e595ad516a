import { type Prefer, weightsOf } from "../../lines/choosers.js";
import { goingBack, playOn } from "../../lines/fork.js";
import type { Chooser, Walker } from "../../lines/walker.js";
import type { Moves } from "../../play/checked-rules.js";
import type { Stepped } from "../../play/deadline.js";
import { prefixOf } from "../../play/line.js";
import { weightedIndex } from "../../rules/generator.js";
import { sum } from "../../util/data.js";
import { actionValueOf, bookKeyOf, type Entry } from "../book/entry.js";
import { type LineState, lineStateAt, movesAt, type ScoredLine } from "./scored-line.js";

export interface ClimberOptions {
  metric: string;
  /** The most steps in a line. */
  depth: number;
  prefer?: Prefer;
  roll(): number;
  lookUp(key: Uint8Array): Entry | undefined;
  /** Asked before each step. */
  isSpent(): boolean;
}

/** Tries in a row that gain nothing, after which a climb is given up. */
const MOST_FAILED_TRIES = 32;
/** How often a state with action values plays its best one. */
const GREED = 0.5;
/** How often a try changes one choice only, and then repeats the old line's choices where they are legal. */
const MENDING = 0.5;

/**
 * Iterated local search over lines of play. A try goes back along the current line and plays on to an end; it is kept
 * if it ends no lower. When tries stop gaining, a new climb starts from an earlier point of the best line.
 */
export class Climber {
  steps = 0;
  tries = 0;
  private current: ScoredLine | undefined;
  private failedTries = 0;
  private readonly unsaved = new Set<LineState>();

  constructor(
    private readonly walker: Walker,
    private readonly options: ClimberOptions,
    /** An unfinished line is the best only until there is a complete one. */
    public best?: ScoredLine,
  ) {
    this.current = best;
  }

  /** Makes one try.  A violation ends it. */
  *tryOnce(): Stepped<void> {
    const { best, current } = this;
    this.tries++;
    if (!best || !current) {
      this.adopt(yield* this.playOn({ states: [], labels: [] }, 0));
    } else if (!best.isComplete) {
      this.adopt(yield* this.playOn(best, best.labels.length));
    } else if (this.failedTries >= MOST_FAILED_TRIES) {
      this.credit(current);
      this.failedTries = 0;
      this.adopt(yield* this.playOn(best, this.pointOn(best)));
    } else {
      const line = yield* this.playOn(current, this.pointOn(current));
      this.failedTries = line && line.value > current.value ? 0 : this.failedTries + 1;
      if (line && line.value >= current.value) this.adopt(line);
    }
    // Rules that spoil their states can leave no step to take, and the budget must still run out.
    if (best) this.steps = Math.max(this.steps, this.tries);
  }

  /** The states whose max value has risen since the last call. */
  *takeEntries(): Stepped<Entry[]> {
    if (this.best) this.credit(this.best);
    const entries: Entry[] = [];
    for (const { state, actionValues, maxValue } of this.unsaved) {
      const key = bookKeyOf(this.walker.checked, state);
      if (key && actionValues) entries.push({ key, actionValues, maxValue });
      yield;
    }
    this.unsaved.clear();
    return entries;
  }

  private adopt(line: ScoredLine | undefined): void {
    const { best } = this;
    if (!line || (best?.isComplete && !line.isComplete)) return;
    this.current = line;
    if (!best?.isComplete || line.value > best.value) this.best = line;
  }

  private pointOn({ labels }: ScoredLine): number {
    return goingBack(Math.min(labels.length, this.options.depth), this.options.roll, 1);
  }

  /** The line that keeps so many steps of this one, and then goes its own way. Undefined after a violation. */
  private *playOn(from: Pick<ScoredLine, "states" | "labels">, kept: number): Stepped<ScoredLine | undefined> {
    const { walker, options } = this;
    const states: LineState[] = from.states.slice(kept, kept + 1);
    const guide = options.roll() < MENDING ? from.labels : [];
    let [isComplete, isInBook, choice] = [true, true, 0];
    const choose: Chooser = () => {
      const [stop, isFork] = [states[states.length - 1], states.length === 1];
      const moves = movesAt(walker, stop);
      if (moves.count === 0 || walker.depth >= options.depth || walker.game.faults.met > 0) return undefined;
      isComplete = !options.isSpent();
      if (!isComplete) return undefined;
      // Past the first state that the book lacks, it seldom has another.
      if (isInBook && stop.actionValues) isInBook = this.consult(stop, stop.actionValues) || isFork;
      choice = this.choose(moves, stop.actionValues, isFork ? undefined : guide[walker.depth]);
      return walker.nameOf(moves.labels[choice]);
    };
    for (const step of playOn(walker, { line: prefixOf(from, kept), state: states[0]?.state }, choose)) {
      if (step || states.length === 0) states.push(lineStateAt(walker, choice));
      if (!step) continue;
      this.steps++;
      yield;
    }
    const [fork] = states;
    if (!fork) return undefined;
    // An ending has no moves, and the book keeps it all the same.
    movesAt(walker, states[states.length - 1]);
    const value = walker.game.faults.met === 0 ? walker.metric(options.metric) : undefined;
    if (value === undefined) return undefined;
    if (isComplete && states.length > 1) raise(fork, states[1].choice, value);
    return { states: from.states.slice(0, kept).concat(states), labels: walker.line.labels, value, isComplete };
  }

  /** Adds the book's action values to a stop's. False if it has none. */
  private consult(stop: LineState, actionValues: Float32Array): boolean {
    if (stop.isInBook !== undefined) return stop.isInBook;
    const key = bookKeyOf(this.walker.checked, stop.state);
    const known = (key && this.options.lookUp(key))?.actionValues;
    stop.isInBook = known?.length === actionValues.length;
    if (known && stop.isInBook) {
      for (const [action, value] of known.entries()) actionValues[action] = higher(actionValues[action], value);
    }
    return stop.isInBook;
  }

  /** Chance has no action values, so it always goes by its weights. */
  private choose(moves: Moves, actionValues: Float32Array | undefined, advice: string | undefined): number {
    const { prefer, roll } = this.options;
    let weights = weightsOf(this.walker, moves, prefer);
    if (actionValues && advice !== undefined) {
      const advised = moves.labels.indexOf(this.walker.checked.labels.idOf(advice));
      if (advised >= 0 && advised < moves.count && weights[advised] > 0) return advised;
    }
    const top = actionValues?.reduce(higher) ?? Number.NaN;
    if (actionValues && !Number.isNaN(top)) {
      const isWanted = roll() < GREED ? (value: number): boolean => value === top : Number.isNaN;
      const narrowed = weights.map((weight, action) => (isWanted(actionValues[action]) ? weight : 0));
      if (sum(narrowed) > 0) weights = narrowed;
    }
    return weightedIndex(weights, sum(weights), roll());
  }

  /** Passes a line's value back to the states on it. */
  private credit({ states, value }: ScoredLine): void {
    for (let at = states.length - 1; at >= 0; at--) {
      const stop = states[at];
      if (at + 1 < states.length) raise(stop, states[at + 1].choice, value);
      if (stop.maxValue >= value) return;
      stop.maxValue = value;
      if (stop.actionValues) this.unsaved.add(stop);
    }
  }
}

function raise({ actionValues }: LineState, action: number, value: number): void {
  if (actionValues) actionValues[action] = higher(actionValues[action], actionValueOf(value));
}

/** Any value is higher than NaN, which stands for none. */
function higher(a: number, b: number): number {
  return Number.isNaN(a) || b > a ? b : a;
}
