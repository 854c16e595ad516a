import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { recorder } from "../../coverage/recorder.js";
import type { Usage } from "../../coverage/usage.js";
import type { FaultReport, RecordedFaults } from "../../play/fault-list.js";
import type { Reply, Request } from "../../search/parallel/helper.js";
import type { Threads } from "../../search/parallel/scheduler.js";
import { RulegateError } from "../../util/errors.js";
import type { ChildOptions } from "../protocol.js";

export interface ThreadData extends ChildOptions {
  scenario: string;
  secondsLeft: number;
  recorded: RecordedFaults;
}

type ThreadAnswer = { reply: Reply; usage?: Usage } | { stopped: FaultReport } | { refusal: string };
export type ThreadMessage = { ready: true } | ThreadAnswer;

// A thread takes about half a second to load the rules, and a share takes about a millisecond to hand over.
const WORTH_STARTING_MS = 1200;
const WORTH_SHARING_MS = 6;

/** Threads that help with one scenario. None is started until the search proves long. */
export class WorkerThreads implements Threads {
  private readonly workers: { worker: Worker; isReady: boolean; onAnswer?(answer: ThreadAnswer): void }[] = [];
  private readonly asked: Promise<ThreadAnswer>[] = [];

  constructor(
    private readonly data: () => ThreadData,
    /** How many threads this scenario may use now, its own included. */
    private readonly allowance: () => number,
  ) {}

  helpersFor(depthTime: number, searchTime: number): number {
    const allowed = this.allowance() - 1;
    while (searchTime > WORTH_STARTING_MS && this.workers.length < allowed) this.startWorker();
    const firstStarting = this.workers.findIndex(({ isReady }) => !isReady);
    const usable = firstStarting < 0 || depthTime > WORTH_STARTING_MS ? this.workers.length : firstStarting;
    return Math.min(usable, allowed, Math.floor(depthTime / WORTH_SHARING_MS));
  }

  ask(helper: number, request: Request): void {
    const thread = this.workers[helper];
    // Posted at once, since this thread is about to be busy with its own share.
    thread.worker.postMessage(request);
    this.asked.push(new Promise((resolve) => (thread.onAnswer = resolve)));
  }

  /** The replies to what was asked, or the faults of a helper that was stopped. */
  async replies(): Promise<Reply[] | FaultReport> {
    const asked = this.asked.splice(0);
    // Lets messages in, even when nothing was asked.
    await setImmediate();
    const replies: Reply[] = [];
    for (const pending of asked) {
      const message = await pending;
      if ("refusal" in message) throw new RulegateError(message.refusal);
      if ("stopped" in message) return message.stopped;
      replies.push(message.reply);
      if (message.usage) recorder.absorb(message.usage);
    }
    return replies;
  }

  close(): void {
    for (const { worker } of this.workers) void worker.terminate();
  }

  private startWorker(): void {
    const worker = new Worker(new URL("thread.js", import.meta.url), { workerData: this.data() });
    const thread: WorkerThreads["workers"][number] = { worker, isReady: false };
    worker.on("message", (message: ThreadMessage) => {
      if ("ready" in message) thread.isReady = true;
      else thread.onAnswer?.(message);
    });
    // A thread that runs out of memory takes the process with it, and the crash is looked into like any other.
    worker.on("error", (error) => {
      throw error;
    });
    this.workers.push(thread);
  }
}
