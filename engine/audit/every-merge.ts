// The search plays on from only the first state that has a given key. This pass plays the search again, and holds each
// other state with that key against the first: what it shows, and where each of its moves leads. A state that equals one
// met before in every field needs no look. What is hidden may take some moves to show, so from the first merge of each
// label at each depth the pass also follows one line further.

import { hashText } from "../hash/hash.js";
import { CheckedRules } from "../play/checked-rules.js";
import type { Inspector } from "../play/inspector.js";
import { AUDITED_CHECKS } from "../play/known.js";
import type { Line } from "../play/line.js";
import { prefixOf } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { snapshot } from "../play/snapshot.js";
import { violationOn } from "../play/violation.js";
import { randomAt } from "../rules/generator.js";
import type { StateGraph } from "../search/graph.js";
import { labelInto, lineTo, Rebuilder } from "../search/tree.js";
import type { MergeCheck } from "./merged.js";

/** A search of ordinary size. A larger one has this many of its nearest moves checked. */
const MOST_MOVES = 200_000;
/** Longer than the delay of most effects in games, such as a poison or a fuse. */
const FURTHER_STEPS = 12;
/** Going further may double the work of the pass, and a tiny game gets this many moves on top. */
const SPARE_MOVES = 500;

/** A state, and how it was reached: by the search's own line to `from`, and then by `labels`. */
interface Arrival {
  state: unknown;
  from: number;
  labels: string[];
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
  private readonly prints = new Map<number, string>();
  private readonly wholeStates = new Set<number>();
  private readonly followed = new Set<string>();
  private current: Arrival = { state: FAILED, from: 0, labels: [] };
  private spareMoves = SPARE_MOVES;

  constructor(
    private readonly inspector: Inspector,
    private readonly merges: MergeCheck,
    private readonly graph: StateGraph,
    private readonly maxBranch: number,
  ) {
    this.checked = new CheckedRules(inspector.game, { line: () => lineOf(graph, this.current) });
    this.rebuilder = new Rebuilder(inspector.game, graph.tree);
  }

  /** Returns the share of the merges that it checked, if it stopped short of all. */
  run(): number | undefined {
    const { graph } = this;
    const { faults, hints } = this.inspector.game;
    const { parents } = graph.tree;
    const total = graph.total.moves.count - (graph.size - 1);
    let [played, checked, child, depth] = [0, 0, 1, 0];
    for (let id = 0; id < graph.expanded && checked < total && played < MOST_MOVES && faults.met === 0; id++) {
      if (id === graph.starts[depth + 1]) this.releaseBefore(graph.starts[depth++]);
      const arrivals = this.movesOf(this.own(id));
      const children = new Map<string | undefined, number>();
      for (; child < graph.size && parents.data[child] === id; child++)
        children.set(labelInto(graph.tree, child), child);
      for (const arrival of arrivals) {
        const number = children.get(arrival.labels[0]);
        const isNew = this.isNew(arrival.state);
        if (number !== undefined) {
          this.held.set(number, arrival.state);
          hints?.keep(arrival.state);
        } else {
          checked++;
          if (isNew) this.checkMerge(arrival, depth);
        }
      }
      played += arrivals.length;
    }
    this.releaseBefore(Infinity);
    return played >= MOST_MOVES && checked < total ? checked / total : undefined;
  }

  private own(id: number): Arrival {
    return { state: this.held.get(id) ?? this.rebuilder.at(id), from: id, labels: [] };
  }

  private releaseBefore(end: number): void {
    for (const [id, state] of this.held) {
      if (id >= end) break;
      this.inspector.game.hints?.release(state);
      this.held.delete(id);
    }
  }

  /** False if the state is surely one that was met before. */
  private isNew(state: unknown): boolean {
    const { hash, isWhole } = snapshot(this.inspector.game.hints?.contentOf(state) ?? state);
    return !isWhole || this.wholeStates.size < this.wholeStates.add(hash).size;
  }

  private checkMerge(merge: Arrival, depth: number): void {
    let moves = this.compare(merge);
    const kind = `${depth} ${merge.labels[0]}`;
    if (this.spareMoves <= 0 || this.followed.has(kind)) return;
    this.followed.add(kind);
    const { spareMoves } = this;
    for (let step = 0; step < FURTHER_STEPS && moves.length > 0 && this.inspector.game.faults.met === 0; step++)
      moves = this.compare(moves[Math.floor(randomAt(this.followed.size, step) * moves.length)]);
    // Every move earns a spare one, but these are paid for instead.
    this.spareMoves = 2 * spareMoves - this.spareMoves;
  }

  /** Holds a state against the search's own with that key, and returns its moves. */
  private compare(other: Arrival): Arrival[] {
    const { graph, prints } = this;
    this.standOn(other);
    const identity = this.inspector.identity(other.state);
    const id = identity ? graph.table.find(identity.high, identity.low) : -1;
    if (id < 0 || id >= graph.size) return [];
    this.checked.checkNever(other.state);
    if (!prints.has(id)) prints.set(id, this.futureOf(this.own(id), id).print);
    const { print, moves } = this.futureOf(other, id);
    if (print !== prints.get(id)) this.report(lineOf(graph, other), { labels: lineTo(graph.tree, id) });
    return moves;
  }

  /** The search did not play on from its last depth, so there only the state itself counts. */
  private futureOf(arrival: Arrival, id: number): Future {
    const { checked, inspector } = this;
    const { state } = arrival;
    const parts: unknown[] = [];
    const moves = id < this.graph.expanded ? this.movesOf(arrival, parts) : [];
    this.standOn(arrival);
    const outcome = checked.outcome(state);
    parts.push(String(outcome), outcome === undefined && checked.playerAt(state), inspector.classesOf(state));
    for (const { state: next, labels } of moves) parts.push(labels.at(-1), inspector.name(next, labels.at(-1)));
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
    const fault = this.merges.compare(one, other);
    if (fault) this.inspector.game.faults.add(violationOn({ ...fault, label: line.labels.at(-1) }, prefixOf(line, -1)));
  }
}

function lineOf({ tree }: StateGraph, { from, labels }: Arrival): Line {
  return { labels: [...lineTo(tree, from), ...labels] };
}
