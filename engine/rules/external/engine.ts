import { resolve } from "node:path";
import { clipped } from "../../util/text.js";
import type { Chosen } from "../choice.js";
import { chosenLabel } from "../choice-values.js";
import { type Hints, hintsOf } from "../hints.js";
import { Halt, Misbehaviour, refusal } from "../misbehaviour.js";
import { randomness } from "../randomness.js";
import { ILLEGAL, type Illegal } from "../rules.js";
import { Seeded, unseeded } from "../seeded.js";
import { build } from "./build.js";
import { Connection, runningEngine } from "./connection.js";
import { type Abilities, EngineState, Games, type Moved } from "./games.js";
import type { Command } from "./process.js";
import { type Description, descriptionSchema, type EngineCoverage } from "./replies.js";

/** A batch is large enough to pay for the round trip, and two of them fit among the states that are held anyway. */
const MOVES_PER_BATCH = 300;

/** What was learnt of each command in this thread. The config is imported again for each scenario. */
const learnt = new Map<string, { description: Description | undefined; can: Abilities }>();

/** An engine in another process. The process is started when it is needed, and again if it was lost. */
export class Engine implements Hints {
  description: Description | undefined;
  can: Abilities = { copy: false, expand: false, drop: false };
  private command: Command;
  private timeoutSeconds = 0;
  private games: Games | undefined;
  private onCoverage: Connection["onCoverage"];
  /** Off once a batch has failed, so that the same failure is met again at its own move. */
  private usesBatches = true;
  /** The run of states that is being asked for ahead of time, and where each batch that is on its way begins. */
  private ahead = { states: [] as readonly unknown[], next: 0, batches: [] as number[] };

  constructor(
    words: readonly string[],
    private readonly buildWords?: readonly string[],
  ) {
    this.command = { words, cwd: process.cwd(), seed: 1 };
  }

  /** The first word of its command. */
  get program(): string {
    return this.command.words[0];
  }

  /** The files that its commands name. */
  get namedFiles(): string[] {
    return [...this.command.words, ...(this.buildWords ?? [])].map((word) => resolve(this.command.cwd, word));
  }

  /** Builds the engine, and learns what it has and what it can do. */
  open(timeoutSeconds: number, seed = this.command.seed): void {
    this.timeoutSeconds = timeoutSeconds;
    if (seed !== this.command.seed) this.games?.connection.close();
    this.command = { ...this.command, seed };
    if (this.buildWords) build({ ...this.command, words: this.buildWords });
    const key = JSON.stringify([this.command.words, this.command.cwd]);
    const known = learnt.get(key) ?? this.learn();
    learnt.set(key, known);
    Object.assign(this, known);
  }

  start(start: unknown = null): EngineState {
    const { luck, lineSeed } = randomness;
    const state = this.stateOf(this.running().start(lineSeed ?? luck?.seed ?? 1, start));
    if (state === ILLEGAL) throw new Misbehaviour("bad-result", "the engine calls `start` illegal");
    // It was given a seed, and does not say what it does with it.
    if (luck?.seed !== undefined && !this.description?.has.includes("drew")) randomness.position++;
    else if (this.description?.drewOnLoad && !state.reply.drew) noteDraw("drew random numbers as it was loaded");
    return state;
  }

  play(state: EngineState, action: string | Chosen, isInPlace = false): EngineState | Illegal {
    const label = chosenLabel(action) ?? (action as string);
    const ready = state.ahead?.get(label);
    if (ready) state.ahead?.delete(label);
    const request = { op: "play", label, ...(label !== action && { choice: action as Chosen }) } as const;
    return this.stateOf(
      ready ?? this.running().play(state, { ...request, seed: seedAtPosition(randomness.position) }, isInPlace),
    );
  }

  /** Has the engine reload its game or undo a move. What it draws for that is no part of play. */
  restore(state: EngineState, op: "reload" | "undo"): EngineState | Illegal {
    const moved = this.running().play(state, { op, seed: 1 }, true);
    return moved instanceof EngineState ? moved : this.stateOf(moved);
  }

  askBot(state: EngineState, name: string, actions: readonly (string | Chosen)[]): unknown {
    const labels = actions.filter((action) => typeof action === "string");
    const values = actions.filter((action) => typeof action !== "string");
    const seed = Math.floor(Math.random() * 2 ** 31);
    return this.running().askBot(state, { name, labels, ...(values.length > 0 && { values }), seed });
  }

  lookAhead(states: readonly unknown[], index: number, end: number): void {
    if (!this.usesBatches) return;
    const games = this.running();
    if (this.ahead.states !== states) this.ahead = { states, next: index, batches: [] };
    const { ahead } = this;
    const fill = (): void => {
      while (ahead.batches.length < 2 && ahead.next < end) {
        const batch: [EngineState, number][] = [];
        ahead.batches.push(ahead.next);
        for (let moves = 0; moves < MOVES_PER_BATCH && ahead.next < end; moves++) {
          const held = states[ahead.next++];
          const state = unseeded(held) as EngineState;
          if (typeof state.reply.outcome === "string") continue;
          batch.push([state, seedAtPosition(held instanceof Seeded ? held.draws : 0)]);
          moves += state.reply.actions.length;
        }
        games.askAhead(batch);
      }
    };
    this.inBatch(() => {
      fill();
      if (ahead.batches.length === 0 || ahead.batches[0] > index) return;
      // Another request may have had its replies read already.
      if (games.connection.waiting === ahead.batches.length) games.connection.readNext();
      ahead.batches.shift();
      fill();
    });
  }

  lookAt(held: unknown): void {
    const state = unseeded(held) as EngineState;
    // On a line with its own luck, each move has another seed.
    if (!this.usesBatches || !this.can.copy || state.ahead?.size || (held instanceof Seeded && held.luck)) return;
    const games = this.running();
    if (state.holder !== games) return;
    this.inBatch(() => {
      games.askAhead([[state, seedAtPosition(held instanceof Seeded ? held.draws : 0)]]);
      while (games.connection.waiting > 0) games.connection.readNext();
    });
  }

  private inBatch(ask: () => void): void {
    try {
      ask();
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      this.usesBatches = false;
    }
  }

  keep(state: unknown): void {
    this.games?.keep(unseeded(state) as EngineState);
  }

  release(state: unknown): void {
    this.games?.release(unseeded(state) as EngineState);
  }

  /** From now on the engine is asked to record what runs. */
  watch(onCoverage: (coverage: EngineCoverage) => void): void {
    const isNew = !this.onCoverage;
    this.onCoverage = onCoverage;
    if (isNew && this.games?.connection.isOpen) this.startWatching(this.games.connection);
  }

  takeCoverage(): void {
    const connection = this.games?.connection;
    if (connection?.isOpen && connection.onCoverage) connection.takeCoverage();
  }

  private startWatching(connection: Connection): void {
    connection.onCoverage = this.onCoverage;
    connection.takeCoverage();
  }

  running(): Games {
    if (this.games?.connection.isOpen) return this.games;
    const connection = new Connection(this.command, this.timeoutSeconds);
    this.games = new Games(connection, this.can);
    this.ahead.states = [];
    if (this.onCoverage) this.startWatching(connection);
    return this.games;
  }

  get omitsTerms(): boolean {
    return this.description === undefined;
  }

  silence(message: string): Halt | undefined {
    return runningEngine()?.silence(message);
  }

  private learn(): { description: Description | undefined; can: Abilities } {
    const { connection } = this.running();
    const description = connection.ask({ op: "describe" }, descriptionSchema);
    const { can } = this;
    const supports = (request: object): boolean => {
      const { unsupported, error } = connection.exchange([request], () => connection.reply());
      return !unsupported && error === undefined;
    };
    try {
      const state = this.games?.start(1, null);
      if (!(state instanceof EngineState)) return { description, can };
      const ids = state.reply.actions.map((_, at) => at + 2);
      can.drop = supports({ op: "drop", ids: [] });
      can.copy = supports({ op: "copy", id: state.id, to: 1 });
      can.expand = can.copy && supports({ op: "expand", id: state.id, to: ids, seed: 1 });
    } catch (error) {
      // Play will meet it again, and can then show it as a violation.
      if (!(error instanceof Halt)) throw error;
    }
    return { description, can };
  }

  private stateOf(moved: Moved): EngineState | Illegal {
    if (!(moved instanceof EngineState)) {
      if ("changed" in moved && Array.isArray(moved.changed)) refusal.changed = moved.changed.map(String);
      if (!("error" in moved) || typeof moved.error !== "string") return ILLEGAL;
      throw new Misbehaviour("throws", `the engine reported an error: ${clipped(moved.error, 500)}`);
    }
    if (moved.reply.drew) noteDraw("draws random numbers");
    return moved;
  }
}

function noteDraw(what: string): void {
  if (randomness.luck?.seed === undefined)
    throw new Misbehaviour("nondeterminism", `the rules are not deterministic: the engine ${what}`);
  randomness.position++;
}

export function engineOf(rules: object): Engine | undefined {
  return hintsOf(rules) as Engine | undefined;
}

/** The seed for one move. Under `random` it follows from the luck of the line so far. */
function seedAtPosition(position: number): number {
  const { luck } = randomness;
  return luck?.seed === undefined ? 1 : Math.floor(luck.draw(position) * 2 ** 31);
}
