// The search plays on from only the first state that has a given key. This pass plays the search again, and holds each
// other state with that key against the first: what it shows, and where each of its moves leads. What is hidden may take
// some moves to show, so from the first merge of each label at each depth the pass also follows one line further.
//
// A repeat is a state that equals one met before in every field. Most merges are repeats, and only a WeakMap or the
// identity of an object can set one apart, so just the nearest few get a look, at the end.

import { hashText } from "../hash/hash.js";
import { CheckedRules } from "../play/checked-rules.js";
import type { Inspector } from "../play/inspector.js";
import { AUDITED_CHECKS } from "../play/known.js";
import { type Line, prefixOf } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { snapshot } from "../play/snapshot.js";
import { violationOn } from "../play/violation.js";
import { randomAt } from "../rules/generator.js";
import type { StateGraph } from "../search/graph.js";
import { SeenTable } from "../search/table.js";
import { labelInto, lineTo, Rebuilder } from "../search/tree.js";
import type { MergeCheck } from "./merged.js";

/** A search of ordinary size. A larger one has this many of its nearest moves checked. */
const MOST_MOVES = 200_000;
/** Longer than the delay of most effects in games, such as a poison or a fuse. */
const FURTHER_STEPS = 12;
/** Going further may double the work of the pass, and a tiny game gets this many moves on top. */
const SPARE_MOVES = 500;
/** A game that hides something in a WeakMap mostly does so from its first moves on. */
const [MOST_REPEATS, MOVES_FOR_REPEATS] = [200, 1000];
/** The moves of so many states are played, and then their merges checked, so that an external engine is asked for many at once. */
const STATES_PER_BATCH = 500;

/** A state, and how it was reached: by the search's own line to `from`, and then by `labels`. */
interface Arrival {
  state: unknown;
  from: number;
  labels: string[];
}

/** An arrival at the key of the search's state with this number. */
interface Match {
  arrival: Arrival;
  id: number;
}

interface Future {
  /** Of the state's outcome and classes, and of where each move leads. */
  print: string;
  moves: Arrival[];
}

export class EveryMerge {
  private readonly checked: CheckedRules;
  private readonly rebuilder: Rebuilder;
  /** The search's own states of the depths in hand, by number. Most merges are with one of them. */
  private readonly held = new Map<number, unknown>();
  /** The moves of held states that were played early, for a comparison. */
  private readonly earlyMoves = new Map<number, Arrival[]>();
  private readonly prints = new Map<number, string>();
  private readonly wholeStates = new SeenTable();
  /** The first of each label at each depth. */
  private readonly repeats = new Map<string, { arrival: Arrival; depth: number }>();
  private readonly followed = new Set<string>();
  private current: Arrival = { state: FAILED, from: 0, labels: [] };
  private spareMoves = SPARE_MOVES;
  /** The first state could not be seen whole, as a class instance or an external engine's cannot, so snapshots of the others would be wasted. */
  private isOpaque: boolean | undefined;
  /** The next state to play from, and the next that the search found. */
  private next = 0;
  private child = 1;
  private played = 0;
  private unchecked: number;

  constructor(
    private readonly inspector: Inspector,
    private readonly merges: MergeCheck,
    private readonly graph: StateGraph,
    private readonly maxBranch: number,
  ) {
    this.checked = new CheckedRules(inspector.game, { line: () => lineOf(graph, this.current) });
    this.rebuilder = new Rebuilder(inspector.game, graph.tree);
    this.unchecked = mergesIn(graph);
  }

  /** Returns the share of the merges that it checked, if it stopped short of all. */
  run(): number | undefined {
    const { graph } = this;
    for (let depth = 0; this.goesOn; ) {
      if (this.next === graph.starts[depth + 1]) this.releaseBefore(graph.starts[depth++]);
      this.checkAll(this.mergesUpTo(Math.min(this.next + STATES_PER_BATCH, graph.starts[depth + 1]), depth), depth);
    }
    this.checkRepeats();
    this.releaseBefore(Infinity);
    const total = mergesIn(graph);
    return this.played >= MOST_MOVES && this.unchecked > 0 ? (total - this.unchecked) / total : undefined;
  }

  private get goesOn(): boolean {
    const isLeft = this.next < this.graph.expanded && this.unchecked > 0;
    return isLeft && this.played < MOST_MOVES && this.inspector.game.faults.met === 0;
  }

  /** Plays the search's next states, and gives the merges that need a look. */
  private mergesUpTo(end: number, depth: number): Match[] {
    const { tree, size } = this.graph;
    const { hints } = this.inspector.game;
    const ids = Array.from({ length: end - this.next }, (_, at) => this.next + at);
    const unplayed = this.askingAhead(ids.filter((id) => !this.earlyMoves.has(id)).map((id) => this.ownMatch(id)));
    const merges: Match[] = [];
    for (; this.next < end && this.goesOn; this.next++) {
      const arrivals = this.earlyMoves.get(this.next) ?? this.movesOf(unplayed.next().value.arrival);
      this.earlyMoves.delete(this.next);
      const children = new Map<string | undefined, number>();
      for (; this.child < size && tree.parents.data[this.child] === this.next; this.child++)
        children.set(labelInto(tree, this.child), this.child);
      for (const arrival of arrivals) {
        const number = children.get(arrival.labels[0]);
        const isRepeat = this.isRepeat(arrival.state);
        const merge = number === undefined && !isRepeat ? this.matchOf(arrival) : undefined;
        if (number === undefined && isRepeat) this.noteRepeat(arrival, depth);
        if (number === undefined) this.unchecked--;
        else this.held.set(number, arrival.state);
        if (merge) merges.push(merge);
        if (merge || number !== undefined) hints?.keep(arrival.state);
        else hints?.release(arrival.state);
      }
      this.played += arrivals.length;
    }
    return merges;
  }

  private checkAll(merges: Match[], depth: number): void {
    const { faults, hints } = this.inspector.game;
    const unprinted = [...new Set(merges.map(({ id }) => id))].filter((id) => !this.prints.has(id));
    for (const own of this.askingAhead(unprinted.map((id) => this.ownMatch(id)))) this.notePrint(own);
    for (const merge of this.askingAhead(merges)) {
      const moves = faults.met === 0 ? this.compare(merge) : [];
      this.followFurther(moves, `${depth} ${merge.arrival.labels[0]}`);
      for (const { state } of [merge.arrival, ...moves]) hints?.release(state);
    }
  }

  private noteRepeat(arrival: Arrival, depth: number): void {
    if (this.repeats.size >= MOST_REPEATS) return;
    const kind = `${depth} ${arrival.labels[0]}`;
    if (!this.repeats.has(kind)) this.repeats.set(kind, { arrival, depth });
  }

  private checkRepeats(): void {
    this.followed.clear();
    this.spareMoves = MOVES_FOR_REPEATS;
    for (const { arrival, depth } of this.repeats.values()) {
      if (this.spareMoves <= 0 || this.inspector.game.faults.met > 0) return;
      const merge = this.matchOf(arrival);
      if (merge) this.checkAll([merge], depth);
    }
  }

  /** Gives each in turn, while an external engine works on the moves of those that follow. */
  private *askingAhead(matches: Match[]): Generator<Match> {
    const { hints } = this.inspector.game;
    const isPlayed = ({ arrival, id }: Match): boolean => id < this.graph.expanded && arrival.state !== FAILED;
    const states = matches.filter(isPlayed).map(({ arrival }) => arrival.state);
    let at = 0;
    for (const match of matches) {
      if (isPlayed(match)) hints?.lookAhead(states, at++, states.length);
      yield match;
    }
  }

  private ownMatch(id: number): Match {
    return { arrival: { state: this.held.get(id) ?? this.rebuilder.at(id), from: id, labels: [] }, id };
  }

  /** Undefined if the search has no state with its key. */
  private matchOf(arrival: Arrival): Match | undefined {
    this.standOn(arrival);
    const identity = this.inspector.identity(arrival.state);
    const id = identity ? this.graph.table.find(identity.high, identity.low) : -1;
    return id < 0 || id >= this.graph.size ? undefined : { arrival, id };
  }

  private releaseBefore(end: number): void {
    for (const [id, state] of this.held) {
      if (id >= end) break;
      this.inspector.game.hints?.release(state);
      this.held.delete(id);
    }
  }

  private isRepeat(state: unknown): boolean {
    if (this.isOpaque) return false;
    const { exactHash, isWhole } = snapshot(state);
    this.isOpaque ??= !isWhole;
    const { size } = this.wholeStates;
    return isWhole && this.wholeStates.add(Math.floor(exactHash / 2 ** 32), exactHash | 0) < size;
  }

  /** Follows one line on from the first merge of each kind. */
  private followFurther(first: Arrival[], kind: string): void {
    let moves = first;
    if (this.spareMoves <= 0 || this.followed.has(kind)) return;
    this.followed.add(kind);
    const { spareMoves } = this;
    for (let step = 0; step < FURTHER_STEPS && moves.length > 0 && this.inspector.game.faults.met === 0; step++) {
      const match = this.matchOf(moves[Math.floor(randomAt(this.followed.size, step) * moves.length)]);
      moves = match ? this.compare(match) : [];
    }
    // Every move earns a spare one, but these are paid for instead.
    this.spareMoves = 2 * spareMoves - this.spareMoves;
  }

  /** Holds a state against the search's own with that key, and returns its moves. */
  private compare(other: Match): Arrival[] {
    const { graph, prints } = this;
    const { arrival, id } = other;
    this.standOn(arrival);
    this.checked.checkNever(arrival.state);
    if (!prints.has(id)) this.notePrint(this.ownMatch(id));
    const { print, moves } = this.futureOf(other);
    if (print !== prints.get(id)) this.report(lineOf(graph, arrival), { labels: lineTo(graph.tree, id) });
    return moves;
  }

  private notePrint(own: Match): void {
    const { print, moves } = this.futureOf(own);
    this.prints.set(own.id, print);
    const isDue = own.id >= this.next && this.held.has(own.id);
    for (const { state } of moves) this.inspector.game.hints?.[isDue ? "keep" : "release"](state);
    if (!isDue) return;
    this.earlyMoves.set(own.id, moves);
    this.spareMoves += moves.length;
  }

  /** The search did not play on from its last depth, so there only the state itself counts. */
  private futureOf({ arrival, id }: Match): Future {
    const { checked, inspector } = this;
    const { state } = arrival;
    const parts: unknown[] = [];
    const moves = id < this.graph.expanded ? this.movesOf(arrival, parts) : [];
    this.standOn(arrival);
    const outcome = checked.outcome(state);
    parts.push(String(outcome), outcome === undefined && checked.playerAt(state), inspector.classesOf(state));
    for (const { state: next, labels } of moves) {
      const identity = inspector.identity(next, labels.at(-1));
      parts.push(labels.at(-1), identity?.high, identity?.low);
    }
    return { print: hashText(parts), moves };
  }

  /** The moves that the search would follow. Their chances and rewards are added to `terms`. */
  private movesOf(arrival: Arrival, terms?: unknown[]): Arrival[] {
    const { checked } = this;
    const { faults, hints } = this.inspector.game;
    const { state, from, labels } = arrival;
    this.standOn(arrival);
    if (state === FAILED || checked.outcome(state) !== undefined) return [];
    hints?.lookAt(state);
    const listed = checked.list(state);
    const moves: Arrival[] = [];
    for (const labelId of new Set(listed.labels)) {
      const label = checked.labels.names[labelId];
      if (moves.length >= this.maxBranch) break;
      // Such a move may spoil the state. The search had it vetted, and its merges with it.
      if (faults.knows(AUDITED_CHECKS, label)) continue;
      const { count, states, weights, rewards } = checked.expandLabel(state, listed, labelId);
      if (count === 0) continue;
      terms?.push(weights[0], rewards[0]);
      moves.push({ state: states[0], from, labels: [...labels, label] });
    }
    this.spareMoves += moves.length;
    return moves;
  }

  private standOn(arrival: Arrival): void {
    this.current = arrival;
    this.inspector.line = () => lineOf(this.graph, arrival);
  }

  /** The careful comparison words the fault, and tells a coarse key from other misbehaviour. */
  private report(line: Line, own: Line): void {
    const [one, other] = [line, own].map((side) => ({ state: this.checked.rebuild(side), line: () => side }));
    this.merges.trustsSnapshots = false;
    const fault = this.merges.compare(one, other);
    if (fault) this.inspector.game.faults.add(violationOn({ ...fault, label: line.labels.at(-1) }, prefixOf(line, -1)));
  }
}

/** All moves but the one that first reached each state. */
function mergesIn({ total, size }: StateGraph): number {
  return total.moves.count - (size - 1);
}

function lineOf({ tree }: StateGraph, { from, labels }: Arrival): Line {
  return { labels: [...lineTo(tree, from), ...labels] };
}
