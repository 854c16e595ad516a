import type { z } from "zod";
import { clipped } from "../../util/text.js";
import { canonicalText } from "../../util/values.js";
import { Halt } from "../misbehaviour.js";
import { type Command, EngineProcess } from "./process.js";
import { coverageSchema, type EngineCoverage, faultOf, type MoveReply, parseReply } from "./replies.js";

/** Programs may be slow to start, and then answer at once. */
const FIRST_REPLY_SECONDS = 30;

let latest: Connection | undefined;

/** The engine's process that this thread is waiting for, if any. */
export function runningEngine(): EngineProcess | undefined {
  return latest?.process.isAwaited ? latest.process : undefined;
}

/** Requests and replies, with one process. A thread has one at a time, so opening another ends this. */
export class Connection {
  readonly process: EngineProcess;
  /** Given each reply about coverage. If it is set, the engine is asked a last time before it is closed. */
  onCoverage: ((coverage: EngineCoverage) => void) | undefined;
  private isClosed = false;
  private hasAnswered = false;
  /** Readers of the replies that were asked for ahead of time, in order. */
  private readonly readers: (() => void)[] = [];
  private isReading = false;

  constructor(
    command: Command,
    private readonly timeoutSeconds: number,
  ) {
    latest?.close();
    latest = this;
    this.process = new EngineProcess(command);
  }

  /** False too if a time-out came in the middle of an exchange. */
  get isOpen(): boolean {
    return !this.isClosed && !this.isReading;
  }

  get waiting(): number {
    return this.readers.length;
  }

  close(): void {
    try {
      if (this.isOpen && this.onCoverage) this.takeCoverage();
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
    }
    if (!this.isClosed) this.process.close();
    this.isClosed = true;
  }

  /** Sends requests, whose replies `read` takes when `readNext` comes to it. */
  post(requests: readonly object[], read: () => void): void {
    this.process.send(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
    this.readers.push(read);
  }

  readNext(): void {
    this.isReading = true;
    this.readers.shift()?.();
    this.isReading = false;
  }

  exchange<Result>(requests: readonly object[], read: () => Result): Result {
    let result: Result | undefined;
    this.post(requests, () => {
      result = read();
    });
    while (this.readers.length > 0) this.readNext();
    return result as Result;
  }

  /** The reply to a request that an engine need not know. */
  ask<Result>(request: { op: string }, schema: z.ZodType<Result>): Result | undefined {
    return this.exchange([request], () => {
      const reply = this.reply();
      if (reply.unsupported) return undefined;
      if (reply.error !== undefined)
        throw this.process.refusal(
          `the engine's reply to "${request.op}" is an error: ${clipped(String(reply.error), 500)}`,
        );
      const { data, error } = schema.safeParse(reply);
      if (!error) return data;
      const [{ path, message }] = error.issues;
      throw this.process.refusal(
        `the engine's reply to "${request.op}" has the wrong shape: ${path.join(".")}: ${message}`,
      );
    });
  }

  takeCoverage(): void {
    const coverage = this.ask({ op: "coverage" }, coverageSchema);
    if (coverage) this.onCoverage?.(coverage);
    else this.onCoverage = undefined;
  }

  line(): string {
    const { timeoutSeconds: all, hasAnswered } = this;
    // A hang in a batch is met a second time, to learn its line, and both must fit into the scenario's time.
    const seconds = Math.max(all / 20, Math.min(FIRST_REPLY_SECONDS, hasAnswered ? all / 3 : all));
    const line = this.process.receive(seconds);
    this.hasAnswered = true;
    return line;
  }

  reply(): Record<string, unknown> {
    const line = this.line();
    try {
      return parseReply(line);
    } catch {
      throw this.process.refusal(`the engine's reply is not JSON: ${clipped(line, 200)}`);
    }
  }

  moveReply(reply: unknown = this.reply()): MoveReply {
    const fault = faultOf(reply);
    if (fault === undefined) return reply as MoveReply;
    throw this.process.refusal(
      `the engine's reply has the wrong shape: ${fault}. It was ${clipped(canonicalText(reply), 200)}`,
    );
  }
}
