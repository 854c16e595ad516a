import { describeUnhashable, hash, Unhashable } from "../hash/hash.js";
import type { ParentView } from "../hash/incremental.js";
import { type DraftCount, type Drafting, draftingOf } from "../rules/drafting.js";
import type { EngineHandle } from "../rules/external/handle.js";
import { handleOf, isUndescribed } from "../rules/external/handle.js";
import { attemptedExit, Halt, Misbehaviour } from "../rules/misbehaviour.js";
import { randomness } from "../rules/randomness.js";
import { type AnyRules, ILLEGAL } from "../rules/rules.js";
import { without } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { LIMITS } from "../util/limits.js";
import { clipped, grouped } from "../util/text.js";
import { type Call, type Game, traceOf } from "./game.js";
import type { Labels } from "./labels.js";
import type { Line, Origin } from "./line.js";
import { badResult, demand, FAILED, type Failed, isAnswer, isName, isState } from "./results.js";
import { describeError, type Fault, findKnown, misbehaviour, sourceOf } from "./violation.js";

/** A move that was tried on a state of its own. `next` is FAILED if it has no one result. */
export type Vetted = { fault?: Fault; next: unknown } | undefined;

/** Whoever is playing: it knows the line to the current state, and takes the faults. */
export interface FaultSink {
  line(): readonly string[];
  origin?(): Origin;
  /** The line leads to the state that is being rebuilt, so it holds the move in hand already. */
  readonly isRebuilding?: boolean;
  /** `describe` is costly, so call it only for a fault that will be shown. */
  onFault?(fault: Pick<Fault, "kind" | "check" | "label">, describe: () => Fault): void;
  onKnown?(entry: number): void;
  /** The move asked for randomness or the time. */
  onLuck?(label: string): void;
  onCall?(name: string): void;
  /** Asked before each move is played. A fault drops the move. */
  readonly vet?: (label: string) => Vetted;
}

/** The legal moves of the latest state, in label order. The arrays are reused, so read only `count` of them. */
export interface Moves {
  count: number;
  labels: number[];
  actions: unknown[];
  states: unknown[];
  weights: (number | undefined)[];
  rewards: (number | undefined)[];
  /** Moves that `known` keeps from being followed, but that have a result. */
  excused: { label: number; action: unknown; state: unknown }[];
  /** Whether `maxBranch` left a legal move out. */
  isCut: boolean;
  drafts: DraftCount | undefined;
}

/** A state's listed actions, in label order. */
export interface Listing {
  labels: number[];
  actions: unknown[];
}

/** Another way to make a move than the rules' own `apply`. */
export type Applier = Pick<AnyRules, "apply">;

const NO_LABEL = -1;

/** The one place that calls the user's rules. It checks what they return, and passes each fault to its sink. */
export class CheckedRules implements Call {
  readonly rules: AnyRules;
  readonly labels: Labels;
  readonly moves: Moves = {
    count: 0,
    labels: [],
    actions: [],
    states: [],
    weights: [],
    rewards: [],
    excused: [],
    isCut: false,
    drafts: undefined,
  };
  calling = "initial";
  private playing = NO_LABEL;
  /** How many it has met, known ones too. */
  faults = 0;
  private readonly engine: EngineHandle | undefined;
  private readonly drafting: Drafting<unknown> | undefined;
  private readonly never: [string, (state: unknown) => boolean][];
  private readonly knownNever: typeof this.never;
  private readonly everyStep: [string, (before: unknown, action: unknown, after: unknown) => boolean][];
  private readonly checksMoves: boolean;
  private readonly isWatched: boolean;

  constructor(
    readonly game: Game,
    private readonly sink: FaultSink = { line: () => [] },
  ) {
    const { rules, known } = game;
    this.rules = rules;
    this.labels = game.labels;
    this.engine = handleOf(rules);
    this.drafting = draftingOf(rules);
    this.never = Object.entries(rules.never ?? {});
    this.knownNever = this.never.filter(([name]) => known.some(({ check }) => check === name));
    this.everyStep = Object.entries(rules.everyStep ?? {});
    this.checksMoves = this.everyStep.length + this.knownNever.length > 0;
    this.isWatched = (sink.onCall ?? game.onCall) !== undefined;
  }

  line(): readonly string[] {
    return this.sink.line();
  }

  origin(): Origin {
    return this.sink.origin?.() ?? {};
  }

  move(): string | undefined {
    return this.playing === NO_LABEL || this.sink.isRebuilding ? undefined : this.labels.names[this.playing];
  }

  /** Calls a part of the rules that is off the hot path. */
  call<Result>(name: string, run: () => Result, label = NO_LABEL): Result | Failed {
    this.enter(name, label);
    try {
      return run();
    } catch (error) {
      return this.fail(error);
    }
  }

  start({ seed, start }: Origin = {}): unknown {
    return this.call("initial", () => {
      randomness.lineSeed = seed;
      const state = start === undefined ? this.rules.initial() : this.rules.initial(structuredClone(start));
      demand(isState(state), "initial", state, "a state");
      return state;
    });
  }

  outcome(state: unknown): string | undefined | Failed {
    if (this.rules.outcome === undefined) return undefined;
    this.enter("outcome", NO_LABEL);
    try {
      const outcome = this.rules.outcome(state) ?? undefined;
      if (outcome === undefined) return undefined;
      demand(typeof outcome === "string", "outcome", outcome, "a string or undefined");
      demand(outcome !== "ongoing", "outcome", outcome, "undefined, as it must while play goes on");
      this.drafting?.checkEnded(state);
      return outcome;
    } catch (error) {
      return this.fail(error);
    }
  }

  player(state: unknown): string | undefined {
    if (this.rules.player === undefined) return undefined;
    const player = this.call("player", () => {
      const value: unknown = this.rules.player?.(state);
      demand(isName(value), "player", value, "a name, such as a string");
      return value === undefined ? undefined : String(value);
    });
    return player === FAILED ? undefined : player;
  }

  metric(name: string, state: unknown): number | Failed {
    return this.call(name, () => {
      const value = this.rules.metrics?.[name](state);
      demand(Number.isFinite(value), name, value, "a finite number");
      return value as number;
    });
  }

  /** Whether a state is in a `never` or `sometimes` class. */
  isIn(name: string, holds: (state: unknown) => boolean, state: unknown, label = NO_LABEL): boolean {
    this.enter(name, label);
    try {
      const result: unknown = holds(state);
      if (typeof result !== "boolean") demand(isAnswer(result), name, result, "true or false");
      return Boolean(result);
    } catch (error) {
      this.fail(error);
      return false;
    }
  }

  /** Reports the `never` classes of the current state, or of the one that the move with this label leads to. */
  checkNever(state: unknown, label = NO_LABEL, classes = this.never): boolean {
    let isKnown = false;
    for (let index = 0; index < classes.length; index++) {
      const [check, holds] = classes[index];
      if (!this.isIn(check, holds, state, label)) continue;
      if (classes === this.knownNever && findKnown(this.game.known, check, this.labels.names[label]) < 0) continue;
      isKnown =
        this.report("never", check, () => ({ kind: "never", check, message: `"${check}" was reached` })) || isKnown;
    }
    return isKnown;
  }

  /** Reports the NaNs that are new in the current state, or after the move with this label. Play goes on past them. */
  checkNaN(before: readonly string[], after: readonly string[], label?: string): void {
    // One that only changed its place, as in a list that shifts, is not new.
    if (after.length <= before.length) return;
    const fault = { kind: "forbid", check: "nan", label } as const;
    const entry = this.game.excuseFor("nan", label ?? this.sink.line().at(-1));
    if (entry >= 0) this.sink.onKnown?.(entry);
    else
      this.sink.onFault?.(fault, () => ({ ...fault, message: `\`${without(after, before)[0] ?? after[0]}\` is NaN` }));
  }

  /** The view of a state, or of the one that the move with this label leads to. */
  view(state: unknown, label = NO_LABEL): unknown {
    return this.read("view", state, label);
  }

  key(state: unknown, label = NO_LABEL): unknown {
    return this.read(this.rules.key ? "key" : "view", state, label);
  }

  private read(part: "view" | "key", state: unknown, label: number): unknown {
    const { rules } = this;
    this.playing = label;
    if (part === "view" && rules.view === undefined) return state;
    this.enter(part, label);
    try {
      const value = part === "view" ? rules.view?.(state) : rules.key?.(state);
      if (!isState(value)) throw badResult(part, value, "data");
      return value;
    } catch (error) {
      return this.fail(error);
    }
  }

  /** Hashes a view or key into `digest`: alone, as the parent in `fields`, or as a child of it. */
  hash(value: unknown, fields?: ParentView, isChild = false): boolean {
    if (value === FAILED) return false;
    try {
      if (fields === undefined) hash(value);
      else if (isChild) fields.hashChild(value);
      else fields.hashParent(value);
      return true;
    } catch (error) {
      this.fail(error);
      return false;
    }
  }

  /** Puts a state's listed actions and their labels into `moves`, and returns how many there are. */
  private listInto(state: unknown): number {
    const { rules, moves, labels } = this;
    this.enter("actions", NO_LABEL);
    try {
      const actions: unknown = rules.actions(state);
      demand(Array.isArray(actions), "actions", actions, "an array");
      const count = actions.length;
      if (count > LIMITS.actionsPerState) {
        throw new RulegateError(`A state lists more than ${grouped(LIMITS.actionsPerState)} actions. List fewer.`);
      }
      this.calling = "label";
      for (let index = 0; index < count; index++) {
        const action = actions[index];
        moves.actions[index] = action;
        moves.labels[index] = rules.label ? this.labelOf(action, state) : labels.idOfAction(action);
      }
      labels.sort(moves.labels, moves.actions, count);
      return count;
    } catch (error) {
      this.fail(error);
      return 0;
    }
  }

  private labelOf(action: unknown, state: unknown): number {
    const label = this.rules.label?.(action, state);
    demand(typeof label === "string", "label", label, "a string");
    return this.labels.idOf(label);
  }

  list(state: unknown): Listing {
    const count = this.listInto(state);
    return { labels: this.moves.labels.slice(0, count), actions: this.moves.actions.slice(0, count) };
  }

  /** Plays one action and nothing more. Returns the next state, ILLEGAL or FAILED. */
  private apply(state: unknown, action: unknown, label: number, applier: Applier): unknown {
    this.enter("apply", label);
    try {
      const { calls, luck } = randomness;
      if (luck !== undefined) randomness.label = this.labels.hashes[label * 2];
      const next = applier.apply(state, action);
      if (attemptedExit.error !== undefined) throw attemptedExit.error;
      if (randomness.calls !== calls) this.sink.onLuck?.(this.labels.names[label]);
      if (!isState(next)) throw badResult("apply", next, "the next state");
      return next;
    } catch (error) {
      return this.fail(error);
    }
  }

  /** The state that a label leads to, or FAILED. It runs no check, so it is for moves that were checked before. */
  follow(state: unknown, name: string, listed?: Listing, applier: Applier = this.rules): unknown {
    if (state === FAILED) return FAILED;
    const { labels, actions } = listed ?? this.list(state);
    const label = this.labels.idOf(name);
    for (let at = labels.indexOf(label); labels[at] === label; at++) {
      const next = this.apply(state, actions[at], label, applier);
      if (next !== ILLEGAL) return next;
    }
    return FAILED;
  }

  /** A new state at the end of a line that was checked before. It shares nothing with those in use. */
  rebuild(line: Line, applier?: Applier): unknown {
    return line.labels.reduce((state, label) => this.follow(state, label, undefined, applier), this.start(line));
  }

  /** Plays and checks every action of a state that has no outcome, and leaves in `moves` those that lead somewhere. */
  expand(state: unknown, maxBranch: number): Moves {
    const { moves, rules } = this;
    const faultsBefore = this.faults;
    this.engine?.lookAt(state);
    const listed = this.listInto(state);
    moves.drafts = this.drafting && this.faults === faultsBefore ? this.countDrafts(state) : undefined;
    this.playListed(state, listed, maxBranch, rules, true);
    if (moves.count === 0 && rules.outcome !== undefined && this.faults === faultsBefore && !moves.isCut) {
      const isStuckDraft = listed === 0 && moves.drafts?.deadEnd?.length === 0;
      if (!isStuckDraft) this.misbehaved("dead-end", "a state has no legal action and no outcome");
    }
    return moves;
  }

  /** Like `expand`, for the actions with one label only. */
  expandLabel(state: unknown, { labels, actions }: Listing, label: number, applier: Applier = this.rules): Moves {
    let count = 0;
    for (let at = labels.indexOf(label); labels[at] === label; at++) {
      this.moves.labels[count] = label;
      this.moves.actions[count++] = actions[at];
    }
    this.playListed(state, count, Infinity, applier, false);
    return this.moves;
  }

  private playListed(state: unknown, listed: number, maxBranch: number, applier: Applier, isAll: boolean): void {
    const { moves, rules } = this;
    const { labels, actions, states } = moves;
    const { vet } = this.sink;
    const { alphabetSize } = this.game;
    moves.isCut = false;
    if (moves.excused.length > 0) moves.excused = [];
    let count = 0;
    let previous = NO_LABEL;
    for (let index = 0; index < listed; index++) {
      const label = labels[index];
      const action = actions[index];
      const vetted = vet?.(this.labels.names[label]);
      if (vetted?.fault !== undefined) {
        const hasResult = vetted.next !== FAILED && vetted.fault.check !== "nondeterminism";
        if (this.reportFault(vetted.fault) && hasResult) moves.excused.push({ label, action, state: vetted.next });
        continue;
      }
      const next = this.apply(state, action, label, applier);
      if (typeof next === "symbol" && (next === ILLEGAL || next === FAILED)) continue;
      if (label === previous) {
        // Keeping either would make the result depend on the order of the list.
        if (count > 0 && labels[count - 1] === label) count--;
        this.misbehaved("duplicate-label", `two actions of one state have the label ${this.labels.names[label]}`);
        continue;
      }
      previous = label;
      if (count >= maxBranch) {
        moves.isCut = true;
        break;
      }
      const isStranger =
        label >= alphabetSize &&
        this.misbehaved("unknown-label", `the label ${this.labels.names[label]} is not in \`alphabet\``);
      if (isStranger || (this.checksMoves && this.checkMove(state, action, next, label))) {
        moves.excused.push({ label, action, state: next });
        continue;
      }
      labels[count] = label;
      actions[count] = action;
      states[count++] = next;
    }
    moves.count = count;
    this.playing = NO_LABEL;
    if (rules.chance !== undefined || rules.reward !== undefined) this.weigh(state, isAll);
  }

  private countDrafts(state: unknown): DraftCount | undefined {
    const count = this.call("picks", () => this.drafting?.count(state));
    return count === FAILED ? undefined : count;
  }

  /** Runs the checks on one move. True if it is a known violation, and so leads nowhere. */
  checkMove(before: unknown, action: unknown, after: unknown, label: number): boolean {
    let isKnown = false;
    for (let index = 0; index < this.everyStep.length; index++) {
      const [check, holds] = this.everyStep[index];
      this.enter(check, label);
      try {
        const result: unknown = holds(before, action, after);
        if (typeof result !== "boolean") demand(isAnswer(result), check, result, "true or false");
        if (result) continue;
        const describe = (): Fault => ({ kind: "everyStep", check, message: `"${check}" failed` });
        isKnown = this.report("everyStep", check, describe) || isKnown;
      } catch (error) {
        this.fail(error);
      }
    }
    return (this.knownNever.length > 0 && this.checkNever(after, label, this.knownNever)) || isKnown;
  }

  private weigh(state: unknown, isAll: boolean): void {
    const { moves, rules } = this;
    let weighted = 0;
    let total = 0;
    try {
      for (let index = 0; index < moves.count; index++) {
        const action = moves.actions[index];
        const weight = this.weightOf(state, action, moves.labels[index]);
        if (weight !== undefined) {
          weighted++;
          total += weight;
        }
        this.calling = "reward";
        const reward = rules.reward?.(state, action, moves.states[index]);
        if (rules.reward !== undefined && !(reward === undefined && isUndescribed(rules)))
          demand(Number.isFinite(reward), "reward", reward, "a finite number");
        moves.weights[index] = weight;
        moves.rewards[index] = reward;
      }
      this.playing = NO_LABEL;
      if (weighted > 0 && weighted < moves.count) {
        throw new Misbehaviour("bad-result", "`chance` gave a weight to some actions of a state, but not to all");
      }
      if (isAll && weighted > 0 && total === 0)
        throw new Misbehaviour("bad-result", "`chance` gave every action the weight 0");
      if (total === Infinity) throw new Misbehaviour("bad-result", "`chance` gave weights too large to add up");
    } catch (error) {
      this.fail(error);
      moves.count = 0;
    }
  }

  /** It throws, so it goes inside `call`. */
  weightOf(state: unknown, action: unknown, label: number): number | undefined {
    this.enter("chance", label);
    const weight = this.rules.chance?.(state, action) ?? undefined;
    if (weight !== undefined) demand(Number.isFinite(weight) && weight >= 0, "chance", weight, "a weight of 0 or more");
    return weight;
  }

  private misbehaved(check: Misbehaviour["check"], message: string): boolean {
    return this.report("misbehaviour", check, () => misbehaviour(check, message));
  }

  private enter(name: string, label: number): void {
    const { game } = this;
    this.calling = name;
    this.playing = label;
    if (game.latestCall !== this) game.latestCall = this;
    if (!this.isWatched) return;
    this.sink.onCall?.(name);
    game.onCall?.(this);
  }

  /** Passes on a fault that was found outside a call, as `report` does. */
  reportFault(fault: Fault): boolean {
    return this.report(fault.kind, fault.check, () => fault, fault.label);
  }

  /** Passes a fault to the sink, as known or not, and says whether it is known. */
  private report(kind: Fault["kind"], check: string, describe: () => Fault, label = this.move()): boolean {
    this.faults++;
    const { known } = this.game;
    const entry = known.length > 0 ? findKnown(known, check, label ?? this.sink.line().at(-1)) : -1;
    if (entry >= 0) this.sink.onKnown?.(entry);
    else this.sink.onFault?.({ kind, check, label }, () => ({ ...describe(), label }));
    return entry >= 0;
  }

  private fail(error: unknown): Failed {
    attemptedExit.error = undefined;
    if (error instanceof Halt) throw error;
    if (error instanceof RulegateError) throw this.refusal(error);
    const call = this.calling;
    const check = error instanceof Misbehaviour ? error.check : "throws";
    this.report("misbehaviour", check, () => {
      const message = error instanceof Misbehaviour ? error.message : `\`${call}\` threw ${describeError(error)}`;
      const where = check === "throws" || check === "exit" ? sourceOf(error) : undefined;
      return misbehaviour(check, message, where ? { where } : {});
    });
    return FAILED;
  }

  private refusal(error: RulegateError): RulegateError {
    const line = traceOf(this);
    const place = line.length === 0 ? "at the start" : `after ${clipped(line.join(" "), 200)}`;
    if (!(error instanceof Unhashable)) return new RulegateError(`${error.message} (Met ${place}.)`);
    const part = this.calling === "key" ? "key" : this.rules.view ? "view" : "state";
    return new RulegateError(
      `The ${part} ${place} cannot be compared: it holds ${describeUnhashable(error)}. ` +
        "Give the rules a `view` that returns plain data, with just what matters for play.",
    );
  }
}
