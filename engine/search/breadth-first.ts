import { digest, hex } from "../hash/digest.js";
import { CheckedRules } from "../play/checked-rules.js";
import type { Game } from "../play/game.js";
import { FAILED } from "../play/results.js";
import { Seeded } from "../rules/seeded.js";
import { RulegateError } from "../util/errors.js";
import { Details } from "./details.js";
import { Expander, type Task, type Vet } from "./expander.js";
import type { Depths, Reached, SearchLimits, StateGraph, Stopped, Truncation } from "./graph.js";
import { type Pausing, Scheduler, type Threads } from "./parallel/scheduler.js";
import { addChecks, addMoves, addStates, emptyTally, type Tally } from "./tally.js";

export interface SearchProgress {
  depth: number;
  states: number;
  /** The number of the state being played. */
  current: number;
}

export interface SearchHooks {
  threads?: Threads;
  vet?: Vet;
  /** Leaves out the moves that chance never makes. Only for a search without threads. */
  skipsImpossible?: boolean;
  onProgress?(progress: SearchProgress): void;
  /** The search is about to look past its last depth, only to learn whether anything lies there. */
  onProbe?(): void;
  /** It has looked, and something does: what the rules did since `onProbe` counts for nothing. */
  onBeyond?(): void;
}

/** Numbers the states in (parent, label) order, a depth at a time. */
export class BreadthFirstSearch {
  readonly total: Tally = emptyTally();
  private readonly depths: Depths = {
    statePrints: [],
    movePrints: [],
    linkPrints: [],
    excusedPrints: [],
    draws: [],
    labelDepths: new Map(),
    truncated: [],
  };
  private readonly expander: Expander;
  private readonly details = new Details();
  private readonly scheduler: Scheduler;

  constructor(
    private readonly game: Game,
    private readonly reached: Reached,
    private readonly limits: SearchLimits,
    private readonly hooks: SearchHooks = {},
  ) {
    const { table, tree } = reached;
    const onTick = (current: number): void =>
      hooks.onProgress?.({ depth: this.depth + 1, states: table.size, current });
    this.expander = new Expander(game, tree, table.hashes, { ...hooks, onTick });
    const destination = { table, parents: tree.parents, labels: tree.labels, details: this.details };
    this.scheduler = new Scheduler(this.expander, destination, hooks.threads);
  }

  /** The number of the state being played. */
  get current(): number {
    return this.expander.current;
  }

  private get size(): number {
    return this.reached.starts[this.depth + 1];
  }

  private get depth(): number {
    return this.reached.starts.length - 2;
  }

  *run(): Pausing<StateGraph | Stopped> {
    const { reached, depths, total } = this;
    if (!this.addStart()) return { isStopped: true };
    while (this.size < reached.table.size && depths.truncated.length === 0 && !this.isSpoilt(total))
      yield* this.deepen();
    yield* this.scheduler.gatherFields();
    this.expander.releaseAll();
    if (this.isSpoilt(total)) return { isStopped: true, changed: total.changed, needsCare: total.needsCare };
    if (depths.firstCutDepth !== undefined) depths.truncated.push("branch");
    const sizes = { size: this.size, depth: this.depth, expanded: reached.starts[depths.movePrints.length] };
    return {
      ...reached,
      ...depths,
      ...sizes,
      total,
      details: this.details.arrays(),
      fields: this.expander.fields.prints(),
    };
  }

  private addStart(): boolean {
    const { table, tree } = this.reached;
    const checked = new CheckedRules(this.game, {
      line: () => ({ labels: [] }),
      onFault: (_fault, entry) => {
        if (entry >= 0)
          throw new RulegateError(
            "The rules fail before the first move, so no `known` entry can let the search go on.",
          );
      },
    });
    const start = checked.start();
    if (start === FAILED || !checked.hash(checked.view(start)) || !checked.hash(checked.key(start))) return false;
    table.add(digest[0], digest[1]);
    tree.parents.push(0);
    tree.labels.push(0);
    this.expander.hold(0, [start]);
    if (start instanceof Seeded) this.depths.draws[0] = start.draws;
    return true;
  }

  private *deepen(): Pausing<void> {
    const { maxDepth, maxBranch, edgeDepth, isQuick } = this.limits;
    const depth = this.depth + 1;
    const keepsEdges = depth < edgeDepth || this.hasRoomForEdges();
    const task: Task = {
      depth,
      from: this.size,
      to: this.reached.table.size,
      mode: depth < maxDepth ? "expand" : "examine",
      keepsOutcomes: keepsEdges || depth === edgeDepth,
      keepsEdges,
      keepsAll: edgeDepth === Infinity,
      maxBranch,
      isQuick,
    };
    const tally = yield* this.scheduler.run(task);
    if (this.isSpoilt(tally)) return;
    this.reached.starts.push(task.to);
    this.depths.statePrints.push(hex(tally.states.fingerprint));
    addStates(this.total, tally);
    addChecks(this.total, tally);
    if (task.mode === "examine") yield* this.probe(task);
    else if (tally.isOverfull) yield* this.dropDepth(task);
    else this.recordMoves(tally);
    if (depth >= edgeDepth && this.details.targets.length > this.limits.mostEdges) this.details.cutEdges(task.from);
  }

  /** Whether all edges were kept so far, and those of the next depth are likely to fit. */
  private hasRoomForEdges(): boolean {
    const { edgeEnds, targets } = this.details;
    const expected = (targets.length / Math.max(1, this.size)) * this.reached.table.size;
    return edgeEnds.length === this.size && expected < this.limits.mostEdges;
  }

  private *probe(task: Task): Pausing<void> {
    this.hooks.onProbe?.();
    const tally = yield* this.scheduler.run({ ...task, mode: "probe" });
    if (this.isSpoilt(tally)) return;
    if (tally.isOverfull) {
      this.hooks.onBeyond?.();
      this.cut("depth", task);
    } else {
      addChecks(this.total, tally);
      this.recordMoves(tally);
    }
  }

  private *dropDepth(task: Task): Pausing<void> {
    yield* this.scheduler.checkFound();
    this.cut("states", task);
  }

  private cut(cause: Truncation, task: Task): void {
    this.depths.truncated.push(cause);
    this.details.cutEdges(task.from);
  }

  private recordMoves(tally: Tally): void {
    const { depths, depth } = this;
    addMoves(this.total, tally);
    depths.draws[depth] = (depths.draws[depth] ?? 0) + tally.moves.draws;
    depths.movePrints.push(hex(tally.moves.fingerprint));
    depths.linkPrints.push(hex(tally.moves.links));
    depths.excusedPrints.push(hex(tally.moves.excused));
    for (const label of tally.moves.labels) if (!depths.labelDepths.has(label)) depths.labelDepths.set(label, depth);
    if (tally.moves.isCut) depths.firstCutDepth ??= depth;
  }

  private isSpoilt({ changed, needsCare }: Tally): boolean {
    Object.assign(this.total, { changed, needsCare });
    return changed !== undefined || needsCare;
  }
}
