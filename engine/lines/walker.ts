// Every line is played here, whoever chooses its moves, so all get the checks that the search has: those of the rules on
// each state and each move that is tried, NaN, a move that changes the state it was given, and a loop that the line
// comes round. Faults go to the game's collector. `walk` is a generator, so that a caller can pause between steps.

import { type Hash, hex, latestHash } from "../hash/digest.js";
import { hashText } from "../hash/hash.js";
import type { Player } from "../play/checked-calls.js";
import { type Applier, CheckedRules, copyOfMoves, type Moves } from "../play/checked-rules.js";
import { type Covered, Covers } from "../play/covers.js";
import { hashExcused, readExcused } from "../play/excused.js";
import type { Game } from "../play/game.js";
import { Inspector, tryApart, vetting } from "../play/inspector.js";
import type { Line } from "../play/line.js";
import { type Listing, lists } from "../play/listing.js";
import { NaNCheck } from "../play/nan.js";
import { FAILED } from "../play/results.js";
import { snapshot } from "../play/snapshot.js";
import { misbehaviour } from "../play/violation.js";
import { type ChoiceValues, findChosen, largeBounds } from "../rules/choice-values.js";
import { inPlaceOf } from "../rules/in-place.js";
import { randomness } from "../rules/randomness.js";
import { type Fields, fieldsOf } from "../util/fields.js";
import { InPlacePlayer } from "./in-place-player.js";
import { RefusingTwin, twinsOf } from "./promises.js";
import { Revisits } from "./revisits.js";
import { NO_MOVES, printOf, sentPrint } from "./shown.js";
import type { Stop, Twin } from "./twin.js";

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
  /** Compares all that can be seen of a state before and after its moves, and not just its view. */
  isThorough?: boolean;
  /** Checks what the rules promise. It tries so many unlisted moves at each state, and perhaps any that is picked. */
  promises?: { unlisted?: number; triesPicked?: boolean };
  /** Told of each view that is fingerprinted. */
  onView?(walker: Walker, view: unknown): void;
  /** Told of each move that asks for randomness or the time, with no seed to fix it. */
  onLuck?(label: string): void;
}

const CHANGED = misbehaviour("mutation", "`actions`, a check or a move changed the state that it was given");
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
  /** How often each `known` entry fired, over all lines played. */
  readonly knownCounts = new Map<number, number>();

  private readonly covers: Covers;
  private readonly sometimes: [string, (state: unknown) => boolean][];
  private readonly inPlace: InPlacePlayer | undefined;
  private readonly applier: Applier | undefined;
  private isOver = true;
  private listing: Listing | undefined;
  private tried: Moves | undefined;
  private readonly nans: NaNCheck;
  private readonly revisits: Revisits;
  /** Of the current view and outcome. Empty if the view failed. */
  print = "";
  /** Taken before the current state's moves, in a thorough walk. */
  private snapshot: number | undefined;
  /** What each player is sent at the current state. */
  sent: ReturnType<CheckedRules["sent"]>;
  readonly twins: Twin[];
  private readonly refusing: RefusingTwin | undefined;
  /** The latest state that the twins were held against. */
  private stop: Stop | undefined;

  constructor(
    readonly game: Game,
    private readonly options: WalkerOptions = {},
  ) {
    const { knownCounts } = this;
    const onFault: Player["onFault"] = (_fault, entry) =>
      entry >= 0 && knownCounts.set(entry, (knownCounts.get(entry) ?? 0) + 1);
    this.twins = options.promises ? twinsOf(game, onFault) : [];
    this.refusing = this.twins.find((twin) => twin instanceof RefusingTwin);
    if (this.refusing) this.refusing.tries = options.promises?.unlisted ?? this.refusing.tries;
    this.checked = new CheckedRules(game, {
      line: () => this.line,
      depth: () => this.depth,
      onFault,
      onLuck: (label) => randomness.luck === undefined && options.onLuck?.(label),
      vet: vetting(game, () => this.line),
    });
    this.nans = new NaNCheck(this.checked);
    this.revisits = new Revisits(game);
    this.covers = new Covers(this.checked);
    this.sometimes = Object.entries(game.rules.sometimes ?? {});
    const applier = options.inPlace ? inPlaceOf(game.rules) : undefined;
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
    this.revisits.forget();
    this.stop = undefined;
    this.arrive(state === undefined ? this.checked.start(line) : state, state === undefined ? "none" : "itself");
    if (this.state !== FAILED) yield undefined;
    while (!this.isOver) {
      const label = choose(this);
      if (label === undefined) break;
      const step = this.play(label);
      if (step) yield step;
      else this.refused.add(label);
      if (!step) this.tryUnlisted(label);
    }
    if (this.state !== FAILED) this.revisits.judge(this.line, this.isOver ? FAILED : this.state);
  }

  /** Where the rules promise to refuse a move that the current state does not list, sees that they do. */
  tryUnlisted(label: string): void {
    if (this.options.promises?.triesPicked && this.stop && !lists(this.stop.shown.listing, label, this.game.labels))
      this.refusing?.tryLabel(label);
  }

  /** Walks to the line's end. False if the rules fail at the start. */
  finish(choose: Chooser, line?: Line): boolean {
    for (const _ of this.walk(choose, line));
    return this.state !== FAILED;
  }

  /** Plays and checks every move of the current state, and gives the legal ones. */
  tryAll(): Moves {
    if (!this.isOver && !this.tried) {
      this.takeSnapshot();
      const moves = this.checked.expand(this.state, Infinity);
      for (let at = 0; at < moves.count; at++) this.checked.checkTried(moves.states[at], moves.labels[at]);
      this.tried = moves;
      this.listing = undefined;
      this.checkUnchanged(() => this.namesOf(moves));
    }
    return (!this.isOver && this.tried) || { ...this.checked.moves, count: 0, excused: [] };
  }

  /** Plays and checks the moves with one label, and stays where it is. Call it before `tryAll`, not after. */
  tryOne(name: string): Moves {
    const { checked } = this;
    const label = this.game.labels.idOf(name);
    if (this.isOver) return this.tryAll();
    this.takeSnapshot();
    const moves = checked.expandLabel(this.state, this.list(), label);
    if (moves.count > 0) checked.checkTried(moves.states[0], label);
    if (moves.count > 0) this.hashResult(checked.view(moves.states[0], label), label);
    this.checkUnchanged(() => [name]);
    return moves;
  }

  /** Hashes the view after a move from here, and looks for a NaN in it. */
  hashResult(view: unknown, label: number): Hash | undefined {
    const { checked } = this;
    const hashed = checked.hash(view) ? latestHash() : undefined;
    if (hashed) checked.uncounted(() => this.nans.checkMove(view, label));
    return hashed;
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

  /** Whether the current state lists this label, or a choice that has it in range. */
  lists(label: string): boolean {
    return !this.isOver && lists(this.list(), label, this.game.labels);
  }

  /** The current state's choices, once its moves were listed or tried. */
  get listedChoices(): ChoiceValues[] | undefined {
    return (this.tried ?? this.listing)?.choices;
  }

  /** Of what the current state offers: the player, the labels, their weights and bounds, what trying them showed, and what is sent. */
  choicesPrint(): string {
    const { checked, state, tried, game } = this;
    const sent = sentPrint(this.sent);
    if (this.isOver) return hashText(sent ?? null);
    const { labels, actions } = this.list();
    const weigh = (): unknown => actions.map((action, at) => checked.weightOf(state, action, labels[at]));
    const all = game.rules.chance && (tried ? tried.weights.slice(0, tried.count) : checked.call("chance", weigh));
    const weights = game.hints?.omitsTerms && Array.isArray(all) && all[0] === undefined ? undefined : all;
    const results =
      tried &&
      labels.map((label, at) => {
        const hashed = this.hashResult(checked.view(tried.states[at], label), label);
        const result = [hashed?.high ?? false, hashed?.low ?? false, game.rules.reward && tried.rewards[at]];
        return sent ? [result, checked.sent(tried.states[at], label)?.print] : result;
      });
    const excused = tried?.excused.map((move) => [this.nameOf(move.label), hex(hashExcused(game, state, move))]);
    const offered = [checked.playerAt(state), this.listed(), weights === FAILED || weights, results, excused];
    const bounds = largeBounds(this.listedChoices);
    return hashText(bounds || sent ? [offered, bounds, sent] : offered);
  }

  /** The same, as if no move had been tried. A chooser that runs out of moves tries them all, and a replay does not. */
  listedPrint(): string {
    const { tried, listing } = this;
    if (!tried) return this.choicesPrint();
    [this.tried, this.listing] = [undefined, undefined];
    const print = this.choicesPrint();
    [this.tried, this.listing] = [tried, listing];
    return print;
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
      ? {
          labels: tried.labels.slice(0, tried.count),
          actions: tried.actions.slice(0, tried.count),
          choices: tried.choices,
        }
      : checked.list(this.state);
    // A label may be listed twice, as long as only one of its actions is legal.
    for (const label of new Set(listing.labels.filter((label, at, all) => label === all[at - 1]))) {
      if (checked.expandLabel(this.state, listing, label).count === 0) this.refused.add(this.nameOf(label));
    }
    this.listing = listing;
    return listing;
  }

  private play(name: string): Step | undefined {
    const { checked, state, inPlace } = this;
    const label = this.game.labels.idOf(name);
    const tried = this.triedWith(name);
    if (!tried) this.list();
    if (this.refused.has(name) || (tried && !tried.labels.slice(0, tried.count).includes(label))) return undefined;
    if (!tried) this.takeSnapshot();
    const moves =
      inPlace?.play(state, this.line, this.list(), label) ??
      tried ??
      checked.expandLabel(state, this.list(), label, this.applier);
    if (!tried && !inPlace) this.checkUnchanged(() => [name]);
    const at = moves.labels.indexOf(label);
    if (at < 0 || at >= moves.count || this.isOver) {
      if (!inPlace) return undefined;
      const isChanged =
        readExcused(() => hashText([this.game.rules.view?.(state) ?? state, this.outcome])) !== this.print;
      this.standOn(inPlace.restored(state, this.line));
      // Only a copy can be held against the game as it was.
      if (isChanged && !tried && !this.isOver)
        checked.uncounted(() => checked.expandLabel(this.state, this.list(), label));
      return undefined;
    }
    const next = moves.states[at];
    const step = this.stepOf(moves, at, inPlace);
    this.line.labels.push(name);
    this.arrive(next, "last", step);
    return step;
  }

  /** One of the moves that were played from the current state, with the items that it uses. */
  stepOf(moves: Moves, at: number, inPlace?: InPlacePlayer): Step {
    const [label, action, next] = [moves.labels[at], moves.actions[at], moves.states[at]];
    const used = this.covers.isEmpty ? undefined : new Map();
    if (used && inPlace) inPlace.noteUsed(used, this.line, this.state, action, next, label);
    else if (used) this.covers.note(used, this.state, action, next, label);
    return { label: this.nameOf(label), action, weight: moves.weights[at], reward: moves.rewards[at], used };
  }

  /** The moves that were tried, unless this label is a value of a choice that they leave out. */
  private triedWith(name: string): Moves | undefined {
    const { tried } = this;
    const label = this.game.labels.idOf(name);
    if (!tried?.choices || this.list().labels.includes(label) || !findChosen(tried.choices, name)) return tried;
    // Playing it writes over their arrays.
    this.tried = copyOfMoves(tried);
    return undefined;
  }

  /** Whether the current state still has the view that it had on arrival. What lies in another process cannot change here. */
  isAsItWas(): boolean {
    return (
      this.game.hints !== undefined || this.print === "" || this.printOf(this.checked.view(this.state)) === this.print
    );
  }

  /** After the moves were listed, since that may tidy the inside of a state, as chess.js does, and change nothing in play. */
  private takeSnapshot(): void {
    if (!this.options.isThorough || this.inPlace || this.snapshot !== undefined) return;
    if (!this.listing) this.checked.uncounted(() => this.checked.list(this.state));
    this.snapshot = snapshot(this.state).hash;
  }

  /** Ends the line if one of these moves changed the state that it was played from. */
  private checkUnchanged(played: () => string[]): void {
    const { checked, game, line, state } = this;
    // What lies in another process cannot change here.
    if (game.hints || this.isOver || this.print === "") return;
    const isSame = this.isAsItWas();
    if (isSame && (this.snapshot === undefined || snapshot(state).hash === this.snapshot)) return;
    const faults = played().flatMap((label) => tryApart(game, line, label).fault ?? []);
    if (isSame && faults.length === 0) return;
    const unsteady = new Inspector(game, () => line).checkRepeatable("one state has different views", () =>
      this.printOf(checked.view(state)),
    );

    for (const fault of faults.length > 0 ? faults : [unsteady ?? CHANGED]) checked.report(fault);
    this.isOver = true;
  }

  private printOf(view: unknown): string {
    return printOf(this.checked, view, this.outcome);
  }

  private standOn(state: unknown): void {
    this.state = state;
    this.isOver ||= state === FAILED;
    this.listing = undefined;
    this.tried = undefined;
    this.snapshot = undefined;
  }

  private arrive(state: unknown, nansAgainst: Parameters<NaNCheck["standOn"]>[1], step?: Step): void {
    const { checked } = this;
    const outcome = state === FAILED ? FAILED : checked.outcome(state);
    this.outcome = outcome === FAILED ? undefined : outcome;
    this.isOver = outcome !== undefined;
    this.standOn(state);
    if (this.refused.size > 0) this.refused.clear();
    this.print = "";
    this.sent = undefined;
    if (state === FAILED) return;
    checked.checkNever(state);
    const view = checked.view(state);
    this.print = this.printOf(view);
    if (this.print !== "") this.nans.standOn(view, nansAgainst);
    if (this.print !== "") this.options.onView?.(this, view);
    this.revisits.note(this.print, this.depth, step?.reward, step?.weight);
    this.classes = this.sometimes.filter(([name, holds]) => checked.isIn(name, holds, state)).map(([name]) => name);
    this.sent = checked.sent(state);
    if (this.twins.length > 0) this.leadTwins();
  }

  private leadTwins(): void {
    const { state, print, outcome, isOver, stop: before } = this;
    const [player, listing] = isOver ? [undefined, NO_MOVES] : [this.checked.playerAt(state), this.list()];
    this.stop =
      print === "" ? undefined : { state, shown: { print, outcome, player, listing, sent: sentPrint(this.sent) } };
    for (const twin of this.twins) if (this.stop) twin.follow(this.line, this.stop, before);
  }
}
