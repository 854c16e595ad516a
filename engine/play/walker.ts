import { digest, hex, latestHash } from "../hash/digest.js";
import { hashing, hashText } from "../hash/hash.js";
import { isUndescribed } from "../rules/external/handle.js";
import { inPlaceOf } from "../rules/in-place.js";
import { type Fields, fieldsOf } from "../util/fields.js";
import { nanPaths } from "../util/leaves.js";
import type { Applier } from "./checked-rules.js";
import { CheckedRules, type Listing, type Moves, type Vetted } from "./checked-rules.js";
import { type Covered, Covers } from "./covers.js";
import { hashExcused } from "./excused.js";
import type { Game } from "./game.js";
import { InPlacePlayer } from "./in-place-player.js";
import type { Line } from "./line.js";
import { FAILED } from "./results.js";
import { faultKey, type Violation, violationOn } from "./violation.js";

/** Picks the next label, or ends the line. It is asked again at the same state if its label leads nowhere. */
export type Chooser = (walker: Walker) => string | undefined;

/** The moves that a chooser may pick from, in label order. Read only `count` of them. */
export type Choices = Pick<Moves, "count" | "labels" | "actions" | "weights">;

/** A move that was made. The walker stands on the state after it. */
export interface Step {
  label: string;
  action: unknown;
  weight: number | undefined;
  reward: number | undefined;
  /** Its items of `covers`, by list. */
  used: Covered | undefined;
}

export interface WalkerOptions {
  /** Plays a `mutable` game on itself, so that no state of the line outlives its step. */
  inPlace?: boolean;
  /** Finds a known fault of a move that would spoil the line, before the move is played. */
  vet?(line: Line, label: string): Vetted;
  /** Told of each view that is fingerprinted. */
  onView?(walker: Walker, view: unknown): void;
}

const NO_CHOICES: Choices = { count: 0, labels: [], actions: [], weights: [] };

/** Plays one line at a time, with every check on every step. */
export class Walker {
  readonly checked: CheckedRules;
  state: unknown = FAILED;
  outcome: string | undefined;
  /** The `sometimes` classes of the current state. */
  classes: string[] = [];
  line: Line = { labels: [] };
  /** The labels that were picked at the current state, and led nowhere. */
  readonly refused = new Set<string>();
  /** Over all lines played: the first violation of each check, and how often each `known` entry fired. */
  readonly violations = new Map<string, Violation>();
  /** Those that the policy does not forbid. */
  readonly warnings = new Map<string, Violation>();
  readonly knownCounts = new Map<number, number>();
  private readonly covers: Covers;
  private readonly sometimes: [string, (state: unknown) => boolean][];
  private readonly inPlace: InPlacePlayer | undefined;
  private readonly applier: Applier | undefined;
  private isOver = true;
  private listing: Listing | undefined;
  private tried: Moves | undefined;
  private readonly onView: WalkerOptions["onView"];
  /** Where the latest view held a NaN. Undefined if play goes on from a state that was checked before. */
  private nans: readonly string[] | undefined;
  /** The fingerprint that looking for a NaN gave, until it is asked for. */
  private print: string | undefined;

  constructor(
    readonly game: Game,
    { inPlace, vet, onView }: WalkerOptions = {},
  ) {
    const { knownCounts } = this;
    this.onView = onView;
    this.checked = new CheckedRules(game, {
      line: () => this.line.labels,
      origin: () => this.line,
      onFault: (fault, describe) => {
        const found = game.allows(fault) ? this.warnings : this.violations;
        if (!found.has(faultKey(fault))) found.set(faultKey(fault), violationOn(describe(), this.line));
      },
      onKnown: (entry) => knownCounts.set(entry, (knownCounts.get(entry) ?? 0) + 1),
      vet: vet && ((label) => vet(this.line, label)),
    });
    this.covers = new Covers(this.checked);
    this.sometimes = Object.entries(game.rules.sometimes ?? {});
    const applier = inPlace ? inPlaceOf(game.rules) : undefined;
    if (applier?.keepsState) this.applier = applier;
    else if (applier) this.inPlace = new InPlacePlayer(this.checked, applier, this.covers);
  }

  get depth(): number {
    return this.line.labels.length;
  }

  /**
   * Plays from the start, or from a state that `line` reached before. It yields there, with no step, and after each
   * step. Rules that fail at the start yield nothing.
   */
  *walk(choose: Chooser, line: Line = { labels: [] }, state?: unknown): Generator<Step | undefined, void> {
    this.line = line;
    this.inPlace?.forget();
    this.nans = state === undefined ? [] : undefined;
    this.arrive(state === undefined ? this.checked.start(line) : state);
    if (this.state !== FAILED) yield undefined;
    while (!this.isOver) {
      const label = choose(this);
      if (label === undefined) return;
      const step = this.play(label);
      if (step) yield step;
      else this.refused.add(label);
    }
  }

  /** Walks to the line's end. False if the rules fail at the start. */
  finish(choose: Chooser, line?: Line): boolean {
    for (const _ of this.walk(choose, line));
    return this.state !== FAILED;
  }

  /** Plays and checks every move of the current state, and gives the legal ones. */
  tryAll(): Moves {
    if (!this.isOver && !this.tried) {
      this.tried = this.checked.expand(this.state, Infinity);
      this.listing = undefined;
    }
    return this.tried ?? { ...this.checked.moves, count: 0, excused: [] };
  }

  /** The legal moves if all were tried, and otherwise the listed ones that were not refused. */
  choices(): Choices {
    const { checked, refused, state } = this;
    if (this.isOver) return NO_CHOICES;
    if (this.tried && refused.size === 0) return this.tried;
    const listed = this.list();
    const open = [...listed.labels.keys()].filter(
      (at) => listed.labels[at] !== listed.labels[at - 1] && !refused.has(this.nameOf(listed.labels[at])),
    );
    // Only trying them all tells a dead end from moves that failed.
    if (open.length === 0) return { ...this.tryAll(), count: 0 };
    const [labels, actions] = [open.map((at) => listed.labels[at]), open.map((at) => listed.actions[at])];
    const weigh = (): Choices["weights"] => actions.map((action, at) => checked.weightOf(state, action, labels[at]));
    const weights = this.game.rules.chance ? checked.call("chance", weigh) : [];
    return weights === FAILED ? NO_CHOICES : { count: open.length, labels, actions, weights };
  }

  nameOf(label: number): string {
    return this.game.labels.names[label];
  }

  namesOf({ count, labels }: Choices): string[] {
    return labels.slice(0, count).map((label) => this.nameOf(label));
  }

  /** Of the current view and outcome. */
  fingerprint(): string {
    const { checked, print } = this;
    this.print = undefined;
    if (print !== undefined) return print;
    const view = checked.view(this.state);
    const { nans } = hashing;
    if (view === FAILED || !checked.hash([view, this.outcome])) return "";
    const text = hex(latestHash());
    const paths = hashing.nans === nans ? [] : nanPaths(view);
    checked.checkNaN(this.nans ?? paths, paths);
    this.nans = paths;
    this.onView?.(this, view);
    return text;
  }

  fields(): Fields {
    const view = this.checked.view(this.state);
    return view === FAILED ? {} : fieldsOf(view);
  }

  get listedCount(): number {
    return this.list().labels.length;
  }

  /** The labels that the current state lists, or the legal ones if all were tried. */
  listed(): string[] {
    return this.isOver ? [] : [...new Set(this.list().labels)].map((label) => this.nameOf(label));
  }

  /** Of what the current state offers: the player, the labels and their weights, and all that trying them showed. */
  choicesPrint(): string {
    const { checked, state, tried, game } = this;
    if (this.isOver) return hashText(null);
    const { labels, actions } = this.list();
    const weigh = (): unknown => actions.map((action, at) => checked.weightOf(state, action, labels[at]));
    const all = game.rules.chance && (tried ? tried.weights.slice(0, tried.count) : checked.call("chance", weigh));
    const weights = isUndescribed(game.rules) && Array.isArray(all) && all[0] === undefined ? undefined : all;
    const results =
      tried &&
      labels.map((label, at) => {
        const isHashed = checked.hash(checked.view(tried.states[at], label));
        return [isHashed && digest[0], isHashed && digest[1], game.rules.reward && tried.rewards[at]];
      });
    const excused = tried?.excused.map((move) => [this.nameOf(move.label), hex(hashExcused(game, state, move))]);
    return hashText([checked.player(state), this.listed(), weights === FAILED || weights, results, excused]);
  }

  /** A metric of the current state, or undefined after a fault. */
  metric(name: string): number | undefined {
    const value = this.checked.metric(name, this.state);
    return value === FAILED ? undefined : value;
  }

  private list(): Listing {
    if (this.listing) return this.listing;
    const { checked, tried } = this;
    const listing = tried
      ? { labels: tried.labels.slice(0, tried.count), actions: tried.actions.slice(0, tried.count) }
      : checked.list(this.state);
    // A label may be listed twice, as long as only one of its actions is legal.
    for (const label of new Set(listing.labels.filter((label, at, all) => label === all[at - 1]))) {
      if (checked.expandLabel(this.state, listing, label).count === 0) this.refused.add(this.nameOf(label));
    }
    this.listing = listing;
    return listing;
  }

  private play(name: string): Step | undefined {
    const { checked, state, tried, inPlace } = this;
    const label = this.game.labels.idOf(name);
    if (!tried) this.list();
    if (this.refused.has(name) || (tried && !tried.labels.slice(0, tried.count).includes(label))) return undefined;
    const moves =
      inPlace?.play(state, this.line, this.list(), label) ??
      tried ??
      checked.expandLabel(state, this.list(), label, this.applier);
    const at = moves.labels.indexOf(label);
    if (at < 0 || at >= moves.count) {
      if (inPlace) this.standOn(inPlace.restored(state, this.line));
      return undefined;
    }
    const used = this.covers.isEmpty ? undefined : new Map();
    const step = { label: name, action: moves.actions[at], weight: moves.weights[at], reward: moves.rewards[at], used };
    const next = moves.states[at];
    if (used && inPlace) inPlace.noteUsed(used, this.line, state, step.action, next, label);
    else if (used) this.covers.note(used, state, step.action, next, label);
    this.line.labels.push(name);
    this.arrive(next);
    return step;
  }

  private standOn(state: unknown): void {
    this.state = state;
    this.isOver ||= state === FAILED;
    this.listing = undefined;
    this.tried = undefined;
    this.print = undefined;
  }

  private arrive(state: unknown): void {
    const { checked } = this;
    const outcome = state === FAILED ? FAILED : checked.outcome(state);
    this.outcome = outcome === FAILED ? undefined : outcome;
    this.isOver = outcome !== undefined;
    this.standOn(state);
    if (this.refused.size > 0) this.refused.clear();
    if (state === FAILED) return;
    checked.checkNever(state);
    if (this.game.forbid.includes("nan")) this.print = this.fingerprint();
    this.classes = this.sometimes.filter(([name, holds]) => checked.isIn(name, holds, state)).map(([name]) => name);
  }
}
