import { type Hash, hex, latestHash } from "../hash/digest.js";
import { describeUnhashable, hash, Unhashable } from "../hash/hash.js";
import type { ParentView } from "../hash/incremental.js";
import { isChoice } from "../rules/choice.js";
import { ChoiceValues, choiceName, chosenLabel, MOST_VALUES } from "../rules/choice-values.js";
import { type DraftCount, type Drafting, draftingOf } from "../rules/drafting.js";
import { attemptedExit, Halt, Misbehaviour, refusal } from "../rules/misbehaviour.js";
import { randomness } from "../rules/randomness.js";
import { type AnyRules, ILLEGAL } from "../rules/rules.js";
import { unseeded } from "../rules/seeded.js";
import { leftWork } from "../rules/settling.js";
import { isPlain } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { LIMITS } from "../util/limits.js";
import { clipped, grouped } from "../util/text.js";
import type { Place } from "./faults.js";
import type { Call, Game } from "./game.js";
import { lineOfCall } from "./game.js";
import type { Labels } from "./labels.js";
import type { Line, Origin } from "./line.js";
import { lineFrom } from "./line.js";
import { including, type Listing } from "./listing.js";
import { NaNCheck } from "./nan.js";
import { refusalFault } from "./refusal.js";
import { badResult, demand, FAILED, type Failed, isAnswer, isName, isState } from "./results.js";
import type { Sent } from "./sights.js";
import { describeError, type Fault, misbehaviour } from "./violation.js";

/** A move that was tried on a state of its own. `next` is FAILED if it has no one result. */
export type Vetted = { fault?: Fault; next: unknown } | undefined;

/** Whoever is playing. It knows the line to the current state, and may count what happens. */
export interface Player extends Place {
  /** `entry` is the `known` entry that excused it, or -1. */
  onFault?(fault: Fault, entry: number): void;
  /** Words a fault anew before it is collected. */
  recast?(fault: Fault): Fault;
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
  /** Whether `maxBranch` or a large choice left a move out. */
  isCut: boolean;
  choices: ChoiceValues[] | undefined;
  drafts: DraftCount | undefined;
}

export function copyOfMoves(moves: Moves): Moves {
  const { labels, actions, states, weights, rewards } = moves;
  return {
    ...moves,
    labels: [...labels],
    actions: [...actions],
    states: [...states],
    weights: [...weights],
    rewards: [...rewards],
  };
}

/** Another way to make a move than the rules' own `apply`. */
export type Applier = Pick<AnyRules, "apply">;

const NO_LABEL = -1;

/** The one place that calls the user's rules. It checks what they return, and passes each fault to the game's collector. */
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
    choices: undefined,
    drafts: undefined,
  };
  calling = "initial";
  private playing = NO_LABEL;
  /** How many it has met, known ones too. */
  faults = 0;
  /** Unset while it checks what the figures of a baseline leave out. */
  private isCounted = true;
  private readonly drafting: Drafting<unknown> | undefined;
  private readonly never: [string, (state: unknown) => boolean][];
  private readonly knownNever: typeof this.never;
  private readonly everyStep: [string, (before: unknown, action: unknown, after: unknown) => boolean][];
  private readonly checksMoves: boolean;
  private readonly isWatched: boolean;

  constructor(
    readonly game: Game,
    private player: Player,
  ) {
    const { rules } = game;
    this.rules = rules;
    this.labels = game.labels;

    this.drafting = draftingOf(rules);
    this.never = Object.entries(rules.never ?? {});
    this.knownNever = this.never.filter(([name]) => game.faults.knows([name]));
    this.everyStep = Object.entries(rules.everyStep ?? {});
    this.checksMoves = this.everyStep.length + this.knownNever.length > 0;
    this.isWatched = (player.onCall ?? game.hooks.onCall) !== undefined;
  }

  line(): Line {
    return this.player.line();
  }

  move(): string | undefined {
    return this.playing === NO_LABEL ? undefined : this.labels.names[this.playing];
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
      const { count } = leftWork;
      const state = start === undefined ? this.rules.initial() : this.rules.initial(structuredClone(start));
      demand(isState(state), "initial", state, "a state");
      if (leftWork.count !== count) this.hold(state);
      return state;
    });
  }

  outcome(state: unknown, label = NO_LABEL): string | undefined | Failed {
    if (this.rules.outcome === undefined) return undefined;
    this.enter("outcome", label);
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

  playerAt(state: unknown): string | undefined {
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
      const fault: Fault = { kind: "never", check, message: `"${check}" was reached` };
      // The rest are left for the state itself, which is counted once however many moves lead to it.
      if (classes === this.knownNever && this.game.faults.entryFor(fault, this.labels.names[label]) < 0) continue;
      isKnown = this.report(fault) || isKnown;
    }
    return isKnown;
  }

  /** Judges the result of a move that was tried, and that play does not go on from. */
  checkTried(state: unknown, label: number): void {
    if (this.never.length > 0) this.uncounted(() => this.checkNever(state, label));
  }

  /** Judges the results of all moves of a state, where nothing else looks at their views. */
  checkResults(state: unknown, { count, states, labels }: Pick<Moves, "count" | "states" | "labels">): void {
    const nans = new NaNCheck(this);
    const view = this.view(state);
    if (this.hash(view)) nans.standOn(view, "itself");
    for (let at = 0; at < count; at++) {
      this.checkTried(states[at], labels[at]);
      const after = this.view(states[at], labels[at]);
      if (this.hash(after)) this.uncounted(() => nans.checkMove(after, labels[at]));
    }
  }

  /** Faults of this work are collected like any other, but are no part of what the player counts. */
  uncounted(work: () => void): void {
    const { isCounted } = this;
    this.isCounted = false;
    work();
    this.isCounted = isCounted;
  }

  /** The view of a state, or of the one that the move with this label leads to. */
  view(state: unknown, label = NO_LABEL): unknown {
    return this.read("view", state, label);
  }

  /** What each player is sent, with its hash. Undefined for rules without `seenBy`, and after a fault. */
  sent(state: unknown, label = NO_LABEL): { messages: Sent; print: Hash } | undefined {
    if (this.rules.seenBy === undefined) return undefined;
    const read = (): Sent => {
      const messages = this.rules.seenBy?.(state);
      demand(isPlain(messages) || Array.isArray(messages), "seenBy", messages, "an object with a key for each player");
      return messages as Sent;
    };
    const messages = this.call("seenBy", read, label);
    return messages !== FAILED && this.hash(messages) ? { messages, print: latestHash() } : undefined;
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

  /** The same hash as text. Empty after a fault. */
  print(value: unknown, parent?: ParentView): string {
    return this.hash(value, parent, true) ? hex(latestHash()) : "";
  }

  /** Puts a state's listed actions and their labels into `moves`, and returns how many there are. */
  private listInto(state: unknown): number {
    const { rules, moves, labels } = this;
    this.enter("actions", NO_LABEL);
    moves.choices = undefined;
    try {
      const actions: unknown = rules.actions(state);
      demand(Array.isArray(actions), "actions", actions, "an array");
      if (actions.length > LIMITS.actionsPerState) {
        throw new RulegateError(`A state lists more than ${grouped(LIMITS.actionsPerState)} actions. List fewer.`);
      }
      this.calling = "label";
      let count = 0;
      for (let index = 0; index < actions.length; index++) {
        const action = actions[index];
        if (isChoice(action)) count = this.listValues(state, new ChoiceValues(action), count);
        else {
          moves.actions[count] = action;
          moves.labels[count++] = rules.label ? this.labelOf(action, state) : labels.idOfAction(action);
        }
      }
      labels.sort(moves.labels, moves.actions, count);
      return count;
    } catch (error) {
      this.fail(error);
      return 0;
    }
  }

  /** Adds a choice's values to the first `from` actions in `moves`, and returns how many there are then. */
  private listValues(state: unknown, values: ChoiceValues, from: number): number {
    const { moves } = this;
    const actions = values.listed();
    // Lines favour the edges of a large choice, which would falsify every rate.
    if (values.isLarge && typeof this.rules.chance?.(state, actions[0]) === "number") {
      const message = `\`chance\` weighs the choice "${values.name}", which has more than ${MOST_VALUES} values: list them as actions`;
      throw new Misbehaviour("bad-result", message);
    }
    moves.choices = [...(moves.choices ?? []), values];
    this.game.choiceNames.add(values.name);
    for (const [at, action] of actions.entries()) {
      moves.actions[from + at] = action;
      moves.labels[from + at] = this.labels.idOf(chosenLabel(action) as string);
    }
    return from + actions.length;
  }

  private labelOf(action: unknown, state: unknown): number {
    const label = this.rules.label?.(action, state);
    demand(typeof label === "string", "label", label, "a string");
    return this.labels.idOf(label);
  }

  list(state: unknown): Listing {
    const count = this.listInto(state);
    const { labels, actions, choices } = this.moves;
    return { labels: labels.slice(0, count), actions: actions.slice(0, count), choices };
  }

  /** Plays one action and nothing more. Returns the next state, ILLEGAL or FAILED. */
  apply(state: unknown, action: unknown, label: number, applier: Applier): unknown {
    this.enter("apply", label);
    this.game.moves += this.game.triesCheaply || applier !== this.rules ? 1 : this.line().labels.length + 1;
    try {
      const { calls, luck } = randomness;
      if (luck !== undefined) randomness.label = this.labels.hashes[label * 2];
      const { count } = leftWork;
      refusal.game = undefined;
      const next = applier.apply(state, action);
      if (attemptedExit.error !== undefined) throw attemptedExit.error;
      if (randomness.calls !== calls) this.player.onLuck?.(this.labels.names[label]);
      if (!isState(next)) throw badResult("apply", next, "the next state");
      const { waiting } = this.game;
      // A game that is played in place has moved on from how it was held.
      const isHeld =
        waiting.isSuspect && waiting.has(unseeded(state)) && (next === ILLEGAL || unseeded(next) === unseeded(state));
      if (isHeld || leftWork.count !== count) this.hold(next === ILLEGAL ? state : next);
      return next;
    } catch (error) {
      return this.fail(error);
    }
  }

  /** The call left work behind, which may yet change this state. */
  private hold(state: unknown): void {
    // An adapter that waits for its engine has promises and timers of its own.
    if (this.game.hints) return;
    this.game.waiting.hold(unseeded(state), this.player, this.move(), (line) => {
      const checked = new CheckedRules(this.game, { line: () => line });
      const outcome = checked.outcome(state);
      const key = checked.print(checked.key(state));
      return String([key, String(outcome), outcome === undefined && checked.list(state).labels]);
    });
  }

  /** The state that a label leads to, or FAILED. It runs no check, so it is for moves that were checked before. */
  follow(state: unknown, name: string, listed?: Listing, applier: Applier = this.rules): unknown {
    if (state === FAILED) return FAILED;
    const all = listed ?? this.list(state);
    const label = this.labels.idOf(name);
    const { labels, actions } = including(all, label, this.labels);
    for (let at = labels.indexOf(label); labels[at] === label; at++) {
      const next = this.apply(state, actions[at], label, applier);
      if (next !== ILLEGAL) return next;
    }
    return FAILED;
  }

  /** A new state at the end of a line that was checked before. It shares nothing with those in use. */
  rebuild(line: Line, applier?: Applier): unknown {
    const { player } = this;
    const played = lineFrom(line);
    this.player = { line: () => played, onCall: player.onCall };
    let state = this.start(line);
    for (const label of line.labels) {
      state = this.follow(state, label, undefined, applier);
      played.labels.push(label);
    }
    this.player = player;
    return state;
  }

  /** Plays and checks every action of a state that has no outcome, and leaves in `moves` those that lead somewhere. */
  expand(state: unknown, maxBranch: number): Moves {
    const { moves, rules } = this;
    const faultsBefore = this.faults;
    this.game.hints?.lookAt(state);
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
  expandLabel(state: unknown, listing: Listing, label: number, applier: Applier = this.rules): Moves {
    const { labels, actions } = including(listing, label, this.labels);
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
    const { vet } = this.player;
    const { alphabetSize } = this.game;
    moves.isCut = isAll && (moves.choices?.some(({ isLarge }) => isLarge) ?? false);
    if (moves.excused.length > 0) moves.excused = [];
    let count = 0;
    let previous = NO_LABEL;
    for (let index = 0; index < listed; index++) {
      const label = labels[index];
      const action = actions[index];
      const vetted = vet?.(this.labels.names[label]);
      if (vetted?.fault !== undefined) {
        const hasResult = vetted.next !== FAILED && vetted.fault.check !== "nondeterminism";
        if (this.report(vetted.fault) && hasResult) moves.excused.push({ label, action, state: vetted.next });
        continue;
      }
      const next = this.apply(state, action, label, applier);
      if (typeof next === "symbol" && (next === ILLEGAL || next === FAILED)) {
        const fault = next === ILLEGAL && refusalFault(this.game, state, this.labels.names[label]);

        if (fault) this.report(fault);
        continue;
      }
      if (label === previous) {
        // Keeping either would make the result depend on the order of the list.
        if (count > 0 && labels[count - 1] === label) count--;
        this.misbehaved("duplicate-label", `two actions of one state have the label ${this.labels.names[label]}`);
        continue;
      }
      previous = label;
      if (count >= maxBranch) {
        moves.isCut = true;
        this.uncounted(
          () =>
            this.checkMove(state, action, next, label) ||
            this.checkResults(state, { count: 1, states: [next], labels: [label] }),
        );
        break;
      }
      const isStranger =
        label >= alphabetSize &&
        !this.isInAlphabet(action, label) &&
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

  /** The name of a choice stands there for all its values. */
  isInAlphabet(action: unknown, label: number): boolean {
    const name = choiceName(action);
    return Math.min(label, name === undefined ? label : this.labels.idOf(name)) < this.game.alphabetSize;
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
        isKnown = this.report({ kind: "everyStep", check, message: `"${check}" failed` }) || isKnown;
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
        if (rules.reward !== undefined && !(reward === undefined && this.game.hints?.omitsTerms))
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
    return this.report(misbehaviour(check, message));
  }

  /** Says what is about to be called, in case it does not come back. */
  enter(name: string, label = NO_LABEL): void {
    const { game } = this;
    this.calling = name;
    this.playing = label;
    if (game.latestCall !== this) game.latestCall = this;
    if (!this.isWatched) return;
    this.player.onCall?.(name);
    game.hooks.onCall?.(this);
  }

  /** Passes a fault to the collector, and says whether it is known. Without a label, it is of the move in hand. */
  report(fault: Fault, error?: unknown): boolean {
    // Play goes on past these two as if nothing were wrong.
    if (fault.kind !== "forbid" && fault.check !== "refusal-changes" && this.isCounted) this.faults++;
    const labelled = { ...fault, label: fault.label ?? this.move() };
    const entry = this.game.faults.take(labelled, this.player, error);
    if (this.isCounted) this.player.onFault?.(labelled, entry);
    return entry >= 0;
  }

  private fail(error: unknown): Failed {
    attemptedExit.error = undefined;
    if (error instanceof Halt) throw error;
    if (error instanceof RulegateError) throw this.refusal(error);
    const fault =
      error instanceof Misbehaviour
        ? misbehaviour(error.check, error.message)
        : misbehaviour("throws", `\`${this.calling}\` threw ${describeError(error)}`);
    this.report(
      this.player.recast?.(fault) ?? fault,
      fault.check === "throws" || fault.check === "exit" ? error : undefined,
    );
    return FAILED;
  }

  private refusal(error: RulegateError): RulegateError {
    const line = lineOfCall(this).labels;
    const place = line.length === 0 ? "at the start" : `after ${clipped(line.join(" "), 200)}`;
    if (!(error instanceof Unhashable)) return new RulegateError(`${error.message} (Met ${place}.)`);
    if (this.calling === "seenBy")
      return new RulegateError(
        `What \`seenBy\` gives ${place} holds ${describeUnhashable(error)}. Let it return plain data.`,
      );
    const part = this.calling === "key" ? "key" : this.rules.view ? "view" : "state";
    return new RulegateError(
      `The ${part} ${place} cannot be compared: it holds ${describeUnhashable(error)}. ` +
        "Give the rules a `view` that returns plain data, with just what matters for play.",
    );
  }
}
