import { type Hash, hex, latestHash } from "../hash/digest.js";
import { describeUnhashable, hash, Unhashable } from "../hash/hash.js";
import type { ParentView } from "../hash/incremental.js";
import { type Drafting, draftingOf } from "../rules/drafting.js";
import { attemptedExit, Halt, Misbehaviour } from "../rules/misbehaviour.js";
import type { AnyRules } from "../rules/rules.js";
import { isPlain } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { clipped } from "../util/text.js";
import type { Place } from "./faults.js";
import { type Call, type Game, lineOfCall } from "./game.js";
import type { Labels } from "./labels.js";
import type { Line } from "./line.js";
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

export const NO_LABEL = -1;

/** Calls one part of the user's rules at a time. It checks what that returns, and passes each fault to the game's collector. */
export class CheckedCalls implements Call {
  readonly rules: AnyRules;
  readonly labels: Labels;
  calling = "initial";
  protected playing = NO_LABEL;
  /** How many it has met, known ones too. */
  faults = 0;
  /** Unset while it checks what the figures of a baseline leave out. */
  private isCounted = true;
  protected readonly drafting: Drafting<unknown> | undefined;
  private readonly never: [string, (state: unknown) => boolean][];
  private readonly knownNever: typeof this.never;
  private readonly everyStep: [string, (before: unknown, action: unknown, after: unknown) => boolean][];
  protected readonly checksMoves: boolean;
  private readonly isWatched: boolean;

  constructor(
    readonly game: Game,
    protected player: Player,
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

  /** It throws, so it goes inside `call`. */
  weightOf(state: unknown, action: unknown, label: number): number | undefined {
    this.enter("chance", label);
    const weight = this.rules.chance?.(state, action) ?? undefined;
    if (weight !== undefined) demand(Number.isFinite(weight) && weight >= 0, "chance", weight, "a weight of 0 or more");
    return weight;
  }

  protected misbehaved(check: Misbehaviour["check"], message: string): boolean {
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

  protected fail(error: unknown): Failed {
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
