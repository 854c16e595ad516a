// The search trusts three things: that a move leaves its state alone, that it has one result, and that states with one
// key have one future. The audit rebuilds a sample of the states, and plays their moves again slowly to test each. It
// takes the moves that asked for randomness first, then the nearest states, then states from all over. After a fault it
// goes back over every nearer state, to give the shortest line. If it finds none, every-merge.ts takes the merges that it left out.

import { hex } from "../hash/digest.js";
import type { Game } from "../play/game.js";
import { Inspector, nondeterminism, type Work } from "../play/inspector.js";
import { AUDITED_CHECKS } from "../play/known.js";
import { type Line, lineWith } from "../play/line.js";
import type { Listing } from "../play/listing.js";
import { FAILED } from "../play/results.js";
import { type Fault, misbehaviour, violationOn } from "../play/violation.js";
import { THE_STATE, type Vet } from "../search/expander.js";
import type { Reached, SearchLimits, StateGraph, Stopped } from "../search/graph.js";
import type { Tally } from "../search/tally.js";
import { labelInto, lineTo, Rebuilder } from "../search/tree.js";
import { GOLDEN_RATIO, isObject } from "../util/data.js";
import { budgetFor, NO_LIMIT, shareSpent } from "./budget.js";
import { EveryMerge } from "./every-merge.js";
import { MergeCheck, type Merged } from "./merged.js";

const LONGEST_LOOKAHEAD = 384;
/** Playing every line again from its start would take the square of a deep game's length. */
const LONGEST_REPLAY = 64;
/** So many suspects are looked at whatever it costs to reach them. */
const SURE_SUSPECTS = 3;
/** Neighbours share most of their line, so a few cost little more to rebuild than one. */
const NEIGHBOURS = 4;
const SHARE_FOR_NEAREST = 0.25;

interface Audited {
  auditedStates: number;
  auditedMerges?: number;
}

/** Looks for what would make the search's result worthless: mutation, nondeterminism and a key that is too coarse. */
export class Audit {
  private readonly inspector: Inspector;
  private readonly merges: MergeCheck;
  private readonly states: Rebuilder;
  private readonly twins: Rebuilder;

  private current = 0;
  private siblings = { parent: -1, children: new Map<string, { label: string; state: unknown }>() };
  private budget = NO_LIMIT;
  private inspected = 0;

  constructor(
    private readonly game: Game,
    private readonly reached: Reached,
    private readonly limits: SearchLimits,
  ) {
    this.inspector = new Inspector(game, () => this.lineTo(this.current));
    this.merges = new MergeCheck(this.inspector, () => this.stepsLeft > 0);
    this.states = new Rebuilder(game, reached.tree);
    this.twins = new Rebuilder(game, reached.tree);
  }

  /** Audits a search that has ended. */
  run(result: StateGraph | Stopped, { checks, moves }: Tally, isThorough: boolean): Audited {
    const { merges } = this;
    this.inspector.hasSeenLuck ||= checks.suspects.size > 0;
    if ("isStopped" in result) {
      if (result.changed !== undefined) this.explain(result.changed);
      return { auditedStates: 0 };
    }
    const played = Math.max(1, result.truncated.includes("states") ? result.size : result.expanded);
    if (isThorough) {
      merges.lookahead = Math.min(LONGEST_LOOKAHEAD, Math.max(merges.lookahead, 50_000 / (moves.count + 1)));
      this.inspectAll(new Array(played).keys());
    } else this.inspectSample(result, played);
    const auditedStates = Math.min(this.inspected, played);
    const mayHide = this.canHideSomething(this.states.at(0));
    const share = mayHide ? new EveryMerge(this.inspector, merges, result, this.limits.maxBranch).run() : undefined;
    return { auditedStates, ...(share !== undefined && !isThorough && { auditedMerges: share }) };
  }

  private lineTo(id: number): Line {
    return { labels: lineTo(this.reached.tree, id) };
  }

  private inspectSample(graph: StateGraph, played: number): void {
    const { merges } = this;
    this.budget = budgetFor(graph, played, this.spent);
    let found = this.inspectSuspects(graph.total) ?? this.inspectAll(this.sample(played));
    // What a small game leaves of the budget goes into looking further ahead.
    while (found === undefined && this.stepsLeft > 0 && merges.wasCutShort && merges.lookahead < LONGEST_LOOKAHEAD) {
      merges.lookahead *= 8;
      merges.wasCutShort = false;
      found = this.inspectAll(this.sample(played));
    }
    // The gate has failed by now, so the shortest line is worth its cost.
    this.budget = NO_LIMIT;
    if (found !== undefined) this.inspectAll(new Array(found).keys());
  }

  private get spent(): Work {
    const { lists, moves, views } = this.inspector.work;
    const rebuilt = this.states.steps + this.twins.steps;
    return { lists: lists + rebuilt, moves: moves + rebuilt, views };
  }

  /** How many more steps the budget would let it replay. */
  private get stepsLeft(): number {
    const { budget, spent } = this;
    return spent.views >= budget.views ? 0 : Math.min(budget.lists - spent.lists, budget.moves - spent.moves);
  }

  /** The nearest states, which are cheap to reach. Then those take turns with a few neighbours from anywhere. */
  private *sample(playedStates: number): Generator<number> {
    const seen = new Set<number>();
    for (let turn = 0; turn < playedStates; turn++) {
      const spread = Math.floor((((turn + 1) * GOLDEN_RATIO) % 1) * playedStates);
      const goesFar = shareSpent(this.spent, this.budget) > SHARE_FOR_NEAREST && this.canAfford(spread);
      const count = goesFar ? Math.min(NEIGHBOURS, playedStates - spread) : 0;
      for (const id of [turn, ...Array.from({ length: count }, (_, offset) => spread + offset)]) {
        if (seen.has(id)) continue;
        seen.add(id);
        yield id;
      }
    }
  }

  private canAfford(id: number): boolean {
    return id < (this.reached.starts[Math.max(0, Math.floor(this.stepsLeft / 2))] ?? Infinity);
  }

  /** Reports the first fault, and returns its state. */
  private inspectAll(ids: Iterable<number>): number | undefined {
    for (const id of ids) {
      if (this.stepsLeft <= 0) break;
      this.inspected++;
      if (this.report(this.inspect(id), id)) return id;
    }
    return undefined;
  }

  /** The search noted the first move of each label that asked for randomness or the time. */
  private inspectSuspects({ checks }: Tally): number | undefined {
    const suspects = [...checks.suspects].sort(([, a], [, b]) => a.state - b.state);
    for (const [index, [label, { state }]] of suspects.entries()) {
      if (index >= SURE_SUSPECTS && !this.canAfford(state)) break;
      if (this.report(this.inspect(state, label === THE_STATE ? undefined : label), state)) return state;
    }
    return undefined;
  }

  /** Finds out why a state did not stay what it was. The cause may lie anywhere on its line. */
  private explain(changed: number): void {
    const { parents } = this.reached.tree;
    const ids = [changed];
    for (let id = changed; id > 0; id = parents.data[id]) ids.push(parents.data[id]);
    this.merges.lookahead = 0;
    if (this.inspectAll(ids.reverse()) !== undefined) return;
    const message = "a state changed after it was reached: it shares something with a state that was changed";
    this.report(misbehaviour("mutation", message), changed);
  }

  private report(fault: Fault | undefined, state: number): boolean {
    if (fault) this.game.faults.add(violationOn(fault, this.lineTo(state)));
    return fault !== undefined;
  }

  /** Checks a state and its moves, or only the one move, which no budget then stops. */
  private inspect(id: number, only?: string): Fault | undefined {
    const { inspector, reached } = this;
    this.current = id;
    const state = this.states.at(id);
    const name = inspector.name(state);
    const { data } = reached.table.hashes;
    const isSame = name === `${data[id * 2]} ${data[id * 2 + 1]}`;
    const { fault, listed } = state === FAILED ? {} : inspector.checkReaders(state, name);
    if (fault) return fault;
    const mayHideLuck = inspector.hasSeenLuck && id < (reached.starts[LONGEST_REPLAY] ?? Infinity);
    const unsteady = id === 0 || !isSame || mayHideLuck ? this.checkLine(id, isSame) : undefined;
    if (unsteady && id === 0) return unsteady;
    return (listed && this.inspectMoves(id, state, name, listed, only)) ?? unsteady;
  }

  private checkLine(id: number, isSame: boolean): Fault | undefined {
    const fault = this.inspector.checkLine(this.lineTo(id));
    return fault ?? (isSame ? undefined : nondeterminism("this line, played again, ends elsewhere"));
  }

  private inspectMoves(id: number, first: unknown, name: string, moves: Listing, only?: string): Fault | undefined {
    const { checked } = this.inspector;
    let [state, listed, legal] = [first, moves, 0];
    for (const label of only === undefined ? new Set(moves.labels.map((at) => checked.labels.names[at])) : [only]) {
      if (only === undefined && (this.stepsLeft <= 0 || legal >= this.limits.maxBranch)) break;
      const { fault, next } = this.inspectMove(id, state, label, listed, name);
      if (!fault && next !== FAILED) {
        legal++;
        // A view that is written over ends the search at the start, or is met as a state that changed.
        const overwritten = id === 0 ? this.inspector.checkViewsApart(state, next, label) : undefined;
        if (overwritten) return overwritten;
      }
      if (!fault) continue;
      if (this.game.faults.entryFor(fault, fault.label) < 0) return fault;
      state = this.states.at(id);
      listed = checked.list(state);
    }
    return undefined;
  }

  private inspectMove(
    id: number,
    state: unknown,
    label: string,
    listed: Listing,
    name?: string,
  ): { fault?: Fault; next: unknown } {
    const { inspector } = this;
    const { fault, next } = inspector.checkMove(state, label, listed, name);
    if (fault?.check === "mutation") this.states.forget();
    if (fault || !this.canHideSomething(next) || this.merges.lookahead === 0) return { fault, next };
    if (inspector.leadsNowhere(state, label, listed, next)) return { next: FAILED };
    const twin = this.twinOf(id, label, next);
    const line = (): Line => lineWith(this.lineTo(id), label);
    const { met } = this.game.faults;
    const divergence = twin && this.merges.compare({ state: next, line }, twin);
    if (this.game.faults.met !== met) {
      // What was played on from the two may have changed them.
      this.states.forget();
      this.twins.forget();
    }
    return { fault: divergence && { ...divergence, label }, next };
  }

  /** A number or a string is its own identity, unless a view or a key stands for it. */
  private canHideSomething(state: unknown): boolean {
    const { view, key } = this.game.rules;
    return isObject(state) || (state !== FAILED && (view ?? key) !== undefined);
  }

  /** The state that the search takes `next` for, if it reached that by another line. */
  private twinOf(id: number, label: string, next: unknown): Merged | undefined {
    const { tree, table } = this.reached;
    const identity = this.inspector.identity(next, label);
    if (!identity) return undefined;
    const target = table.find(identity.high, identity.low);
    if (target >= 0) {
      const isItself = target > 0 && tree.parents.data[target] === id && labelInto(tree, target) === label;
      if (isItself || !this.canAfford(target)) return undefined;
      return { state: this.twins.at(target), line: () => this.lineTo(target) };
    }
    // While a state is being vetted, its children are not in the table yet.
    if (this.siblings.parent !== id) this.siblings = { parent: id, children: new Map() };
    const sibling = this.siblings.children.get(hex(identity));
    if (!sibling) this.siblings.children.set(hex(identity), { label, state: next });
    return sibling && { state: sibling.state, line: () => lineWith(this.lineTo(id), sibling.label) };
  }

  /** For the search to ask before it plays a move. */
  readonly vet: Vet = (id, label) => {
    if (!this.game.faults.knows(AUDITED_CHECKS, label)) return undefined;
    this.current = id;
    const state = this.states.at(id);
    return state === FAILED ? undefined : this.inspectMove(id, state, label, this.inspector.checked.list(state));
  };
}
