import { addHash, digest, hex, latestHash, mix, stir } from "../hash/digest.js";
import { hash, hashing, hashPart } from "../hash/hash.js";
import { ParentView } from "../hash/incremental.js";
import { holdsOtherParts } from "../hash/other-parts.js";
import { noteShape } from "../hash/shape.js";
import type { Vetted } from "../play/checked-calls.js";
import { CheckedRules, type Moves } from "../play/checked-rules.js";
import { Covers } from "../play/covers.js";
import { hashExcused } from "../play/excused.js";
import type { Game } from "../play/game.js";
import { NaNCheck } from "../play/nan.js";
import { FAILED } from "../play/results.js";
import { noteSights } from "../play/sights.js";
import { boundsOf, type ChoiceValues, largeBounds } from "../rules/choice-values.js";
import type { Hints } from "../rules/hints.js";
import { randomness } from "../rules/randomness.js";
import { Seeded } from "../rules/seeded.js";
import type { Ints } from "./column.js";
import { type Details, NONE } from "./details.js";
import { FieldPrints } from "./field-prints.js";
import { addLink, type PendingLinks } from "./links.js";
import { ABSENT, type SeenTable } from "./table.js";
import { countDrafts, emptyTally, hit, type Tally } from "./tally.js";
import { lineTo, Rebuilder, type Tree } from "./tree.js";

/** A run of states at one depth, and what to do with them. */
export interface Task {
  depth: number;
  from: number;
  to: number;
  /** "probe" plays the moves of states that were examined already, and stops at the first unseen state. */
  mode: "expand" | "examine" | "probe";
  keepsOutcomes: boolean;
  keepsEdges: boolean;
  /** Also keeps views and players. */
  keepsAll: boolean;
  maxBranch: number;
  /** Hashes quickly, and stops at a view that needs more care. */
  isQuick: boolean;
}

/** Where the states that a task finds are put. */
export interface Destination {
  table: SeenTable;
  parents: Ints;
  labels: Ints;
  details: Details;
  /** Only a helper has these. */
  pendingLinks?: PendingLinks;
}

/** Finds a known fault of a move that would spoil the search, before the move is played. */
export type Vet = (state: number, label: string) => Vetted;

/** Stands in `suspects` for a state whose own parts, not one of its moves, asked for randomness. */
export const THE_STATE = "\0";

/** Examines states and plays their moves: the inner loop of the search, the same in every thread. */
export class Expander {
  readonly fields = new FieldPrints();
  /** The states that the latest task found, in order. */
  found: unknown[] = [];
  /** The state being played. */
  current = 0;
  readonly checked: CheckedRules;
  private held: unknown[] = [];
  private firstHeld = 0;
  private firstFound = 0;
  private tally = emptyTally();
  private depth = 0;
  private readonly rebuilder: Rebuilder;
  private readonly hints: Hints | undefined;
  private readonly nans: NaNCheck;
  private readonly covers: Covers;
  private readonly parent = new ParentView();
  private readonly sometimes: [string, (state: unknown) => boolean][];
  private readonly goals: typeof this.sometimes;
  private readonly hasNever: boolean;
  private readonly labelStamps: number[] = [];
  private stamp = 0;
  private readonly latest: { view: unknown; key: unknown } = { view: undefined, key: undefined };
  /** The view hash of the current state, then its identity, then the identity of each child. */
  private words = new Int32Array(256);
  /** A print of what is sent at the start, and after each move of the current state. */
  private sentAtStart = 0;
  private readonly sent: number[] = [];

  constructor(
    game: Game,
    tree: Tree,
    /** The identity that each state had when it was found. */
    private readonly identities: { data: Int32Array },
    private readonly hooks: { onTick?(current: number): void; vet?: Vet; skipsImpossible?: boolean } = {},
  ) {
    const { rules } = game;
    const { vet } = hooks;
    this.checked = new CheckedRules(game, {
      line: () => ({ labels: lineTo(tree, this.current) }),
      depth: () => this.depth,
      onFault: ({ kind, check }, entry) =>
        entry < 0
          ? hit(this.tally.checks.faults, `${kind} ${check}`, this.current)
          : hit(this.tally.checks.known, entry, this.current),
      onLuck: (label) => this.onLuck(label),
      vet: vet && ((label) => vet(this.current, label)),
    });
    this.rebuilder = new Rebuilder(game, tree);
    this.hints = game.hints;
    this.nans = new NaNCheck(this.checked);
    this.covers = new Covers(this.checked);
    this.sometimes = Object.entries(rules.sometimes ?? {});
    this.goals = Object.entries(rules.alwaysReachable ?? {});

    this.hasNever = Object.keys(rules.never ?? {}).length > 0;
  }

  /** Gives the objects of consecutive states. Any other state is rebuilt by replay. */
  hold(first: number, states: unknown[]): void {
    this.firstHeld = first;
    this.held = states;
  }

  /** The audit builds states of its own, and should not have to share memory with the last depth's. */
  releaseAll(): void {
    this.held = [];
    this.found = [];
  }

  run(task: Task, destination: Destination): Tally {
    const tally = emptyTally();
    this.tally = tally;
    this.depth = task.depth;
    this.found = [];
    this.firstFound = destination.table.size;
    this.stamp++;
    const { isQuick } = hashing;
    hashing.isQuick ||= task.isQuick;
    for (let id = task.from; id < task.to && tally.changed === undefined; id++) {
      this.current = id;
      if ((id & 31) === 0) this.hooks.onTick?.(id);
      const index = id - this.firstHeld;
      const state = index >= 0 && index < this.held.length ? this.held[index] : this.rebuilder.at(id);
      if (task.mode === "expand") this.hints?.lookAhead(this.held, index, task.to - this.firstHeld);
      if (state === FAILED || !this.visit(state, task, destination)) tally.changed = id;
      else if (task.mode === "expand") this.hints?.release(state);
      if (tally.needsCare || (tally.isOverfull && task.mode === "probe")) break;
    }
    hashing.isQuick = isQuick;
    return tally;
  }

  /** For a depth that is dropped: judges the states that the latest task found. */
  checkFound({ parents, labels }: Destination): void {
    for (let index = 0; this.hasNever && index < this.found.length; index++) {
      this.current = parents.data[this.firstFound + index];
      this.checked.checkTried(this.found[index], labels.data[this.firstFound + index]);
    }
  }

  /** False if the state is not what it was. */
  private visit(state: unknown, task: Task, destination: Destination): boolean {
    const { checked } = this;
    const { calls } = randomness;
    const outcome = checked.outcome(state);
    if (task.mode !== "probe") this.classify(state, outcome);
    const player = outcome === undefined ? checked.playerAt(state) : undefined;
    const { faults } = checked;
    const { draws } = this.tally.moves;
    const moves = task.mode !== "examine" && outcome === undefined ? checked.expand(state, task.maxBranch) : undefined;
    // Hashing the state after its moves were played shows whether any of them changed it.
    if (!this.recognise(state, task)) return false;
    if (task.mode !== "probe") this.record(outcome === FAILED ? undefined : outcome, player, task, destination.details);
    if (this.current === 0 && task.mode !== "probe") this.recordStart(state);
    if (task.mode !== "probe" && this.goals.length > 0) this.recordGoals(state, destination.details);

    if (moves !== undefined) {
      const count = this.fingerprint(state, moves, task);
      this.connect(moves, count, task, destination);
    }
    if (task.mode !== "examine" && task.keepsEdges) {
      const { edgeEnds, targets, open } = destination.details;
      edgeEnds.push(targets.length);
      // Other luck may lead elsewhere, and a player can take back a draft that is stuck.
      const isOpen = moves ? moves.isCut || (moves.count === 0 && moves.drafts !== undefined) : outcome === FAILED;
      if (isOpen || checked.faults !== faults || this.tally.moves.draws !== draws) open.push(this.current);
    }
    if (randomness.calls !== calls) this.onLuck(THE_STATE);
    return true;
  }

  private classify(state: unknown, outcome: unknown): void {
    const { checked, sometimes, current } = this;
    const { states } = this.tally;
    if (typeof outcome === "string") hit(states.outcomes, outcome, current);
    if (this.hasNever) checked.checkNever(state);
    for (let index = 0; index < sometimes.length; index++) {
      const [name, holds] = sometimes[index];
      if (checked.isIn(name, holds, state)) hit(states.sometimes, name, current);
    }
  }

  private recognise(state: unknown, task: Task): boolean {
    const { checked, words } = this;
    const view = checked.view(state);
    if (!checked.hash(view, this.parent)) return false;
    words[0] = digest[0];
    words[1] = digest[1];
    this.nans.standOn(view, this.current === 0 && task.mode !== "probe" ? "none" : "itself");
    digest[0] = words[0];
    digest[1] = words[1];
    const key = checked.rules.key && checked.key(state);
    if (checked.rules.key !== undefined && !checked.hash(key)) return false;
    if (task.isQuick)
      this.tally.needsCare ||= holdsOtherParts(view, this.latest.view) || holdsOtherParts(key, this.latest.key);
    this.latest.view = view;
    this.latest.key = key;
    words[2] = digest[0];
    words[3] = digest[1];
    const identities = this.identities.data;
    return digest[0] === identities[this.current * 2] && digest[1] === identities[this.current * 2 + 1];
  }

  private record(outcome: string | undefined, player: string | undefined, task: Task, details: Details): void {
    const { words } = this;
    const { labels } = this.checked;
    const outcomeId = outcome === undefined ? NONE : labels.idOf(outcome);
    const playerId = player === undefined ? NONE : labels.idOf(player);
    this.fields.count(this.parent);
    if (isSampled(this.current)) noteShape(this.tally.states.shape, this.latest.view);
    digest[0] = words[0];
    digest[1] = words[1];
    if (outcomeId !== NONE) mix(words[0] ^ labels.hashes[outcomeId * 2], words[1] ^ labels.hashes[outcomeId * 2 + 1]);
    if (playerId !== NONE) mix(~words[0] ^ labels.hashes[playerId * 2], words[1] ^ labels.hashes[playerId * 2 + 1]);
    addHash(this.tally.states.fingerprint, digest[0], digest[1]);
    if (task.keepsOutcomes) details.outcomes.push(outcomeId);
    if (task.keepsAll) {
      details.players.push(playerId);
      details.views.push(words[0]);
      details.views.push(words[1]);
    }
  }

  private recordStart(state: unknown): void {
    const sent = this.checked.sent(state);
    if (!sent) return;
    noteSights(this.tally.states.sights, "", { high: this.words[0], low: this.words[1] }, sent.messages, sent.print);
    this.sentAtStart = sent.print.low;
  }

  private recordGoals(state: unknown, { classes }: Details): void {
    for (let index = 0; index < this.goals.length; index++) {
      const [name, holds] = this.goals[index];
      if (index % 32 === 0) classes.push(0);
      if (this.checked.isIn(name, holds, state)) classes.data[classes.length - 1] |= 1 << index;
    }
  }

  /** Hashes and counts the moves, drops those whose state has no view, and returns how many are left. */
  private fingerprint(state: unknown, moves: Moves, task: Task): number {
    if (this.words.length < moves.count * 2 + 4) {
      const longer = new Int32Array(moves.count * 4 + 4);
      longer.set(this.words);
      this.words = longer;
    }
    const { checked, words, labelStamps, stamp } = this;
    const { rules } = checked;
    const labelHashes = checked.labels.hashes;
    const tally = this.tally.moves;

    const isWeighed = rules.chance !== undefined || rules.reward !== undefined;
    const isLoose = isWeighed && this.hints?.omitsTerms;
    let high = 0;
    let low = 0;
    let count = 0;
    for (let index = 0; index < moves.count; index++) {
      const next = moves.states[index];
      const label = moves.labels[index];
      if (isWeighed && moves.weights[index] === 0) {
        tally.hasImpossible = true;
        if (this.hooks.skipsImpossible) continue;
      }
      const view = checked.view(next, label);
      if (!checked.hash(view, this.parent, true)) continue;
      const viewHigh = digest[0];
      const viewLow = digest[1];
      const key = rules.key && checked.key(next, label);
      if (rules.key !== undefined && !checked.hash(key)) continue;
      if (task.isQuick)
        this.tally.needsCare ||= holdsOtherParts(view, this.latest.view) || holdsOtherParts(key, this.latest.key);
      words[count * 2 + 4] = digest[0];
      words[count * 2 + 5] = digest[1];
      if (digest[0] === words[2] && digest[1] === words[3]) tally.idle++;
      stir(words[0] ^ labelHashes[label * 2], words[1] ^ labelHashes[label * 2 + 1]);
      mix(digest[0] ^ viewHigh, digest[1] ^ viewLow);
      if (isWeighed) {
        if (!isLoose || (moves.weights[index] ?? moves.rewards[index]) !== undefined) {
          absorb(moves.weights[index]);
          absorb(moves.rewards[index]);
        }
        moves.weights[count] = moves.weights[index];
        moves.rewards[count] = moves.rewards[index];
      }
      high = (high + digest[0]) | 0;
      low = (low + digest[1]) | 0;
      if (rules.seenBy !== undefined) this.sent[count] = this.noteSent(next, label);
      this.nans.checkMove(view, label);
      if (labelStamps[label] !== stamp) this.meetLabel(label);
      if (!this.covers.isEmpty) this.covers.note(tally.covered, state, moves.actions[index], next, label);
      if (state instanceof Seeded) tally.draws += (next as Seeded<unknown>).draws - state.draws;
      moves.states[count] = next;
      moves.labels[count++] = label;
    }
    addHash(tally.fingerprint, high, low);
    tally.count += count;
    tally.isCut ||= moves.isCut;
    if (moves.choices !== undefined) this.fingerprintBounds(moves.choices, task);
    if (moves.excused.length > 0) this.fingerprintExcused(state, moves, task);
    if (moves.drafts !== undefined) countDrafts(tally.drafts, moves.drafts, this.current, task.depth);
    return count;
  }

  /** The move's own hash is in `digest`. */
  private noteSent(next: unknown, label: number): number {
    const move = latestHash();
    const sent = this.checked.sent(next, label);
    if (sent) noteSights(this.tally.moves.sights, this.checked.labels.names[label], move, sent.messages, sent.print);
    // No edge leads to the start, so those from it stand for it too.
    return ((sent?.print.low ?? 0) + (this.current === 0 ? this.sentAtStart : 0)) | 0;
  }

  private fingerprintBounds(choices: ChoiceValues[], task: Task): void {
    const tally = this.tally.moves;
    for (const { name } of choices) tally.choices.add(name);
    if (task.keepsAll) tally.bounds.push([this.current, boundsOf(choices)]);
    const large = largeBounds(choices);
    if (!large) return;
    for (const [name, bounds] of Object.entries(large))
      if (!tally.largeChoices.has(name)) tally.largeChoices.set(name, bounds);
    hash([this.words[0], this.words[1], large]);
    addHash(tally.fingerprint, digest[0], digest[1]);
  }

  private fingerprintExcused(state: unknown, { excused }: Moves, task: Task): void {
    const { game, labels } = this.checked;
    const tally = this.tally.moves;
    for (const move of excused) {
      const result = hex(hashExcused(game, state, move));
      const label = labels.names[move.label];
      hash([this.words[0], this.words[1], label, result]);
      addHash(tally.excused, digest[0], digest[1]);
      if (task.keepsAll) tally.excusedMoves.push({ state: this.current, label, result });
    }
  }

  private meetLabel(label: number): void {
    while (this.labelStamps.length <= label) this.labelStamps.push(0);
    this.labelStamps[label] = this.stamp;
    this.tally.moves.labels.add(this.checked.labels.names[label]);
  }

  private connect(moves: Moves, count: number, task: Task, destination: Destination): void {
    const { table, parents, labels, details } = destination;
    const { words, checked } = this;
    const isProbe = task.mode === "probe";
    table.touch(words, 2, count);
    for (let index = 0; index < count; index++) {
      const high = words[index * 2 + 4];
      const low = words[index * 2 + 5];
      const size = table.size;
      const target = isProbe ? table.find(high, low) : table.add(high, low);
      if (target === size) {
        parents.push(this.current);
        labels.push(moves.labels[index]);
        this.found.push(moves.states[index]);
        this.hints?.keep(moves.states[index]);
      } else {
        this.tally.isOverfull ||= target === ABSENT;
        if (target === ABSENT) checked.checkTried(moves.states[index], moves.labels[index]);
        this.hints?.release(moves.states[index]);
      }
      if (checked.rules.key !== undefined && target !== ABSENT) this.link(moves.labels[index], target, destination);
      if (!task.keepsEdges) continue;
      details.targets.push(target);
      details.labels.push(moves.labels[index]);
      if (checked.rules.chance !== undefined) details.weights.push(moves.weights[index] ?? Number.NaN);
      if (checked.rules.reward !== undefined) details.rewards.push(moves.rewards[index] ?? 0);
      if (checked.rules.seenBy !== undefined && task.keepsAll) details.sent.push(this.sent[index]);
    }
  }

  private link(label: number, target: number, { pendingLinks }: Destination): void {
    const { hashes } = this.checked.labels;
    mix(hashes[label * 2] ^ this.current, hashes[label * 2 + 1]);
    if (pendingLinks === undefined) addLink(this.tally.moves.links, digest[0], digest[1], target);
    else pendingLinks.add(digest[0], digest[1], target);
  }

  private onLuck(label: string): void {
    if (randomness.luck === undefined) hit(this.tally.checks.suspects, label, this.current);
  }
}

/** The first 64 states, and then 32 to each doubling. */
function isSampled(id: number): boolean {
  return id < 64 || id << (Math.clz32(id) + 6) === 0;
}

/** Folds a weight or a reward into `digest`. One that is absent changes nothing but its place. */
function absorb(value: number | undefined): void {
  const high = digest[0];
  const low = digest[1];
  hashPart(value, 0);
  mix(high ^ digest[0], low ^ digest[1]);
}
