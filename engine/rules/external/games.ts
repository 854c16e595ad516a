import { isSame } from "../../util/values.js";
import { CHOICE, type Chosen } from "../choice.js";
import { choicesAmong, findChosen } from "../choice-values.js";
import { opaqueStates } from "../in-place.js";
import { Misbehaviour } from "../misbehaviour.js";
import type { Connection } from "./connection.js";
import type { MoveReply, StateReply } from "./replies.js";

/** A request that takes a game from one state to another. */
export type Change =
  { op: "play"; label: string; choice?: Chosen; seed: number } | { op: "reload" | "undo"; seed: number };

/** How a state was reached: the request that made it, without its id, after those that made the one before. */
interface Path {
  request: { op: "start"; seed: number; start: unknown } | Change;
  previous?: Path;
}

/** All that an engine said of a state. The engine itself holds the state only for a while, as the game with an id. */
export class EngineState {
  holder: Games | undefined;
  id = 0;
  /** The results of its moves, if they were asked for ahead of time. Each is used once, so that the audit plays anew. */
  ahead: Map<string, Moved> | undefined;

  constructor(
    readonly reply: StateReply,
    readonly path: Path,
  ) {
    opaqueStates.add(this);
  }

  /** Its labels and its choices. */
  get actions(): unknown[] {
    const { actions, choices } = this.reply;
    return choices ? [...actions, ...choices.map((choice) => ({ ...choice, [CHOICE]: choice.kind ?? null }))] : actions;
  }

  lists(request: Path["request"]): boolean {
    if (request.op !== "play") return false;
    return this.reply.actions.includes(request.label) || !!findChosen(choicesAmong(this.actions), request.label);
  }
}

export type Moved = EngineState | Exclude<MoveReply, StateReply>;

/** What an engine can do beyond `start` and `play`. */
export interface Abilities {
  copy: boolean;
  expand: boolean;
  drop: boolean;
}

/** States that the search has not claimed are held until so many newer ones are. Any can be rebuilt by replay. */
const [RECENT_STATES, RECENT_WITHOUT_COPY] = [1200, 4];
const DROP_AT = 200;

/** The games that one process of an engine holds. */
export class Games {
  private readonly recent = new Set<EngineState>();
  private readonly freeIds: number[] = [];
  private readonly undropped: number[] = [];
  private nextId = 0;

  constructor(
    readonly connection: Connection,
    private readonly can: Abilities,
  ) {}

  start(seed: number, start: unknown): Moved {
    return this.make({ request: { op: "start", seed, start } }, this.newId(), []);
  }

  /** In place, the engine's game moves on, and the state before it is no longer held. */
  play(state: EngineState, request: Change, isInPlace: boolean): Moved {
    const path: Path = { request, previous: state.path };
    if (state.holder !== this) this.rebuild(state);
    if (isInPlace || !this.can.copy) {
      this.recent.delete(state);
      state.holder = undefined;
      return this.make(path, state.id, [], state);
    }
    if (this.recent.delete(state)) this.recent.add(state);
    const id = this.newId();
    return this.make(path, id, [{ op: "copy", id: state.id, to: id }]);
  }

  /** The label that a bot picks, or its value of a choice. */
  askBot(
    state: EngineState,
    request: { name: string; labels: readonly string[]; values?: Chosen[]; seed: number },
  ): unknown {
    const { connection } = this;
    if (state.holder !== this) this.rebuild(state);
    const { label, choice, error } = this.exchange([{ op: "bot", id: state.id, ...request }], () => connection.reply());
    if (error !== undefined) throw new Error(String(error));
    return choice ?? label;
  }

  /** Asks for the results of all moves of these states, without waiting for them. */
  askAhead(states: readonly [state: EngineState, seed: number][]): void {
    const requests: object[] = [];
    const plans = states.map(([state, seed]) => this.plan(state, seed, requests));
    const readAll = (): void => {
      for (const read of plans) read();
    };
    this.connection.post(...this.withDrops(requests, readAll));
  }

  keep(state: EngineState): void {
    if (this.can.copy) this.recent.delete(state);
  }

  release(state: EngineState): void {
    for (const unused of state.ahead?.values() ?? []) if (unused instanceof EngineState) this.release(unused);
    state.ahead = undefined;
    if (state.holder !== this) return;
    state.holder = undefined;
    this.recent.delete(state);
    this.free(state.id);
  }

  /** Adds the requests for one state's moves, and returns the function that reads their replies. */
  private plan(state: EngineState, seed: number, requests: object[]): () => void {
    const { connection, can } = this;
    const labels = state.reply.actions;
    const isCopied = can.copy && state.holder === this;
    const ids = labels.map(() => this.newId());
    const pathBy = (label: string): Path => ({ request: { op: "play", label, seed }, previous: state.path });
    const take = (next: (at: number) => MoveReply): void => {
      state.ahead = new Map();
      for (const [at, label] of labels.entries()) {
        const moved = this.adopt(next(at), pathBy(label), ids[at]);
        if (moved instanceof EngineState && (!can.copy || state.ahead.has(label))) this.release(moved);
        state.ahead.set(label, moved);
      }
    };
    if (isCopied && can.expand) {
      requests.push({ op: "expand", id: state.id, to: ids, seed });
      return () => {
        const { moves } = connection.reply();
        if (!Array.isArray(moves) || moves.length !== labels.length)
          throw connection.process.refusal('the reply to "expand" must hold `moves`, with one reply for each action');
        take((at) => connection.moveReply(moves[at] ?? null));
      };
    }
    const before = isCopied ? [] : requestsOf(state.path);
    for (const [at, id] of ids.entries()) {
      if (isCopied) requests.push({ op: "copy", id: state.id, to: id });
      for (const request of [...before, pathBy(labels[at]).request]) requests.push({ ...request, id });
    }
    return () =>
      take(() => {
        for (let skipped = isCopied ? 1 : before.length; skipped > 0; skipped--) connection.line();
        return connection.moveReply();
      });
  }

  private rebuild(state: EngineState): void {
    const { connection } = this;
    const id = this.newId();
    const requests = requestsOf(state.path).map((request) => ({ ...request, id }));
    const reply = this.exchange(requests, () => {
      for (const _ of requests.slice(1)) connection.line();
      return connection.moveReply();
    });
    if (!isState(reply) || !isSame(reply.view, state.reply.view))
      throw new Misbehaviour(
        "nondeterminism",
        "the engine is not deterministic: this line, played again, ends elsewhere",
      );
    this.hold(state, id);
  }

  private make(path: Path, id: number, first: object[], inPlaceOf?: EngineState): Moved {
    const { connection } = this;
    const reply = this.exchange([...first, { op: path.request.op, id, ...(path.request as object) }], () => {
      const copied = first.length > 0 ? connection.reply() : {};
      const played = connection.moveReply();
      return typeof copied.error === "string" ? { error: copied.error } : played;
    });
    // A listed move may be refused half way. For all else, the protocol says that a refusal changes nothing.
    const isAsItWas = inPlaceOf && "illegal" in reply && !reply.changed && !inPlaceOf.lists(path.request);
    if (!isAsItWas) return this.adopt(reply, path, id);
    this.hold(inPlaceOf, id);
    return reply;
  }

  private adopt(reply: MoveReply, path: Path, id: number): Moved {
    if (isState(reply)) return this.hold(new EngineState(reply, path), id);
    this.free(id);
    return reply;
  }

  private hold(state: EngineState, id: number): EngineState {
    state.holder = this;
    state.id = id;
    this.recent.add(state);
    return state;
  }

  private exchange<Result>(requests: object[], read: () => Result): Result {
    return this.connection.exchange(...this.withDrops(requests, read));
  }

  /** Old states are dropped after these requests, which may still name them. */
  private withDrops<Result>(requests: object[], read: () => Result): [object[], () => Result] {
    const most = this.can.copy ? RECENT_STATES : RECENT_WITHOUT_COPY;
    for (const state of this.recent.size > 2 * most ? [...this.recent].slice(0, -most) : []) this.release(state);
    if (this.undropped.length < DROP_AT) return [requests, read];
    const ids = this.undropped.splice(0);
    for (const id of ids) this.freeIds.push(id);
    const readBoth = (): Result => {
      const result = read();
      this.connection.line();
      return result;
    };
    return [[...requests, { op: "drop", ids }], readBoth];
  }

  /** An engine that cannot drop a game loses it when its id is used again. */
  private free(id: number): void {
    (this.can.drop ? this.undropped : this.freeIds).push(id);
  }

  private newId(): number {
    return this.freeIds.pop() ?? this.nextId++;
  }
}

function isState(reply: MoveReply): reply is StateReply {
  return (reply as { illegal?: unknown }).illegal !== true && typeof (reply as { error?: unknown }).error !== "string";
}

function requestsOf(path: Path): Path["request"][] {
  const requests: Path["request"][] = [];
  for (let at: Path | undefined = path; at; at = at.previous) requests.push(at.request);
  return requests.reverse();
}
