import { realTime } from "../../rules/randomness.js";
import { sum } from "../../util/data.js";
import type { Destination, Expander, Task } from "../expander.js";
import { addLink } from "../links.js";
import { addTally, type Tally } from "../tally.js";
import type { Reply, Request, TaskReply, TaskRequest } from "./helper.js";

/** The threads that a search may use beside its own. */
export interface Threads {
  /** How many helpers are worth using on a depth, given the milliseconds that it, and the whole search, may take. */
  helpersFor(depthTime: number, searchTime: number): number;
  ask(helper: number, request: Request): void;
}

/** Work that pauses for the replies to what it asked, which it gets in the order of asking. */
export type Pausing<Result> = Generator<void, Result, Reply[]>;

interface HelperState {
  /** What the helper's names are called in the search. */
  names: number[];
  namesTold: number;
  kept: TaskRequest["kept"];
}

const PAUSE_EVERY_MS = 40;
/** About as many reads as a core can have on their way. */
const TOUCHED_AT_ONCE = 32;

/**
 * Shares each depth out in consecutive runs, the first for this thread, and joins the results in that order. So they
 * are what one thread would have found.
 */
export class Scheduler {
  private readonly helperStates: HelperState[] = [];
  /** States per millisecond, for this thread and then each helper. */
  private speeds: number[] = [];
  private sharing = 0;
  private readonly started = realTime();
  private paused = this.started;
  private latest = { size: 1, timePerState: 0 };

  constructor(
    private readonly expander: Expander,
    private readonly destination: Destination,
    private readonly threads: Threads | undefined,
  ) {}

  *run(task: Task): Pausing<Tally> {
    const { expander, destination, threads } = this;
    const firstFound = destination.table.size;
    const ends = this.divide(task);
    this.sharing = ends.length - 1;
    for (let helper = 0; helper < this.sharing; helper++) {
      threads?.ask(helper, this.request(helper, { ...task, from: ends[helper], to: ends[helper + 1] }));
    }
    for (const state of this.helperStates) state.kept = undefined;
    const started = realTime();
    const tally = expander.run({ ...task, to: ends[0] }, destination);
    const times = [realTime() - started];
    if (task.mode === "expand") expander.hold(firstFound, expander.found);
    if (threads && (this.sharing > 0 || realTime() - this.paused > PAUSE_EVERY_MS)) {
      for (const [helper, reply] of ((yield* this.replies()) as TaskReply[]).entries()) {
        this.join(this.helperStates[helper], reply, tally);
        times.push(reply.milliseconds);
      }
      this.paused = realTime();
    }
    const size = task.to - task.from;
    this.latest = { size, timePerState: sum(times) / size };
    const speeds = times.map((time, at) => (ends[at] - (ends[at - 1] ?? task.from) + 1) / (time + 0.01));
    // Relative, and only half trusted: a thread that gets more must also rebuild more.
    this.speeds = speeds.map((speed, at) => ((speed * speeds.length) / sum(speeds) + (this.speeds[at] ?? 1)) / 2);
    return tally;
  }

  /** See `Expander.checkFound`. */
  *checkFound(): Pausing<void> {
    yield* this.askAll(this.sharing, "checkFound");
    this.expander.checkFound(this.destination);
  }

  *gatherFields(): Pausing<void> {
    for (const reply of yield* this.askAll(this.helperStates.length, "fields")) {
      if (reply.kind === "fields") this.expander.fields.absorb(reply.fields);
    }
  }

  private *askAll(helpers: number, kind: "checkFound" | "fields"): Pausing<Reply[]> {
    for (let helper = 0; helper < helpers; helper++) this.threads?.ask(helper, { kind });
    return helpers > 0 ? yield* this.replies() : [];
  }

  private *replies(): Pausing<Reply[]> {
    const replies = yield;
    const { checked } = this.expander;
    for (const { faults, waiting } of replies) {
      checked.game.faults.join(faults);
      // Played here, they leave their work where it is watched.
      for (const line of waiting) checked.rebuild(line);
    }
    return replies;
  }

  /** Where each thread's run ends. */
  private divide({ from, to, mode }: Task): number[] {
    if (!this.threads || mode === "probe") return [to];
    if (mode === "examine") {
      // Rebuilding a state would cost more than examining it, so each stays with the thread that found it.
      return [...this.helperStates.slice(0, this.sharing).map(({ kept }) => kept?.first ?? to), to];
    }
    const size = to - from;
    const depthTime = size * this.latest.timePerState;
    const searchTime = realTime() - this.started + depthTime * (1 + size / this.latest.size);
    const helpers = Math.min(this.threads.helpersFor(depthTime, searchTime), size - 1);
    const speeds = Array.from({ length: helpers + 1 }, (_, at) => this.speeds[at] ?? 1);
    return speeds.map((_, at) => from + Math.round((size * sum(speeds.slice(0, at + 1))) / sum(speeds)));
  }

  private request(helper: number, task: Task): TaskRequest {
    const { table, parents, labels } = this.destination;
    this.helperStates[helper] ??= { names: [], namesTold: 0, kept: undefined };
    const state = this.helperStates[helper];
    const newNames = this.expander.checked.labels.names.slice(state.namesTold);
    state.namesTold += newNames.length;
    const tree = { parents: parents.data, labels: labels.data, identities: table.hashes.data, newNames };
    return { kind: "task", task, maxStates: table.capacity, tree, kept: state.kept };
  }

  private join(state: HelperState, { tally, found, details, newNames }: TaskReply, total: Tally): void {
    const { table, parents, labels } = this.destination;
    for (const name of newNames) state.names.push(this.expander.checked.labels.idOf(name));
    const first = table.size;
    const ids = new Int32Array(found.parents.length);
    const indexes = new Int32Array(ids.length);
    for (let index = 0; index < ids.length; index++) {
      if (index % TOUCHED_AT_ONCE === 0)
        table.touch(found.hashes, index, Math.min(TOUCHED_AT_ONCE, ids.length - index));
      const size = table.size;
      ids[index] = table.add(found.hashes[index * 2], found.hashes[index * 2 + 1]);
      if (ids[index] < 0) total.isOverfull = true;
      if (found.links.length > 0)
        addLink(total.moves.links, found.links[index * 2], found.links[index * 2 + 1], ids[index]);
      if (ids[index] !== size) continue;
      indexes[size - first] = index;
      parents.push(found.parents[index]);
      labels.push(state.names[found.labels[index]]);
    }
    state.kept = { indexes: indexes.slice(0, table.size - first), first };
    this.destination.details.append(details, state.names, ids);
    addTally(total, tally);
  }
}
