import { type Limit, sharedTime } from "../../fuzz/limit.js";
import { Pool } from "../../fuzz/pool.js";
import { type FuzzResult, type FuzzTask, type Given, LONGEST_LINE } from "../../fuzz/task.js";
import { inParts, type StoredLine } from "../../lines/stored-line.js";
import { unlessInterrupted } from "../../play/deadline.js";
import type { Source } from "../../play/fault-list.js";
import type { Line } from "../../play/line.js";
import type { ScenarioInfo } from "../../project/config.js";
import { seedAt } from "../../rules/generator.js";
import { counted } from "../../util/text.js";
import type { FuzzJob, FuzzJobResult } from "../jobs/fuzz.js";
import type { Runner } from "./runner.js";

export interface Import extends Given {
  onRefused(line: number, steps: number): void;
}

export interface FuzzingOptions {
  seed: number;
  limit: Limit;
  /** The corpus that there is, to go on from. */
  stored: readonly Line[];
  /** Further lines to play first, in batches. */
  imports?: AsyncIterable<Import>;
  onImported?(): void;
  /** Set for a short hunt, which has no room for whole games or bots. */
  isHunt?: boolean;
  changed?: FuzzJob["changed"];
  source: Source;
  /** Told of every line with its fingerprints. True ends the fuzzing. */
  onLines?(lines: StoredLine[]): Promise<boolean>;
}

export interface Fuzzed {
  pool: Pool;
  triesCheaply: boolean;
  /** What it took of a limit in time. */
  seconds?: number;
}

const MOST_HANG_SECONDS = 30;
export const STEPS_PER_SURVEY = 2000;
/** Under a limit in steps, so many tasks are planned before the first is heard from, however many cores there are. */
const TASKS_AHEAD = 6;
const [FIRST_TASK_STEPS, LONGEST_TASK_STEPS] = [100, 20_000];
const [FIRST_TASK_SECONDS, LONGEST_TASK_SECONDS] = [0.1, 1];

/** V8 may leave optimized functions out of its counts, and it optimizes at no fixed moment. */
export function nodeFlagsFor(limit: Limit): string[] {
  return "steps" in limit ? ["--no-opt", "--no-maglev"] : [];
}

export function hangSecondsOf({ timeoutSeconds }: ScenarioInfo): number {
  return Math.min(timeoutSeconds, MOST_HANG_SECONDS);
}

/** Hands a limit out to tasks. They start small, since all that is new to one is new to those beside it too. */
class Schedule {
  private readonly started = sharedTime();
  /** Steps that were played, and that running tasks may still play. */
  private steps = 0;
  private planned = 0;

  constructor(private readonly limit: Limit) {}

  get seconds(): number {
    return (sharedTime() - this.started) / 1000;
  }

  get share(): number {
    return Math.min(1, "steps" in this.limit ? this.planned / this.limit.steps : this.seconds / this.limit.seconds);
  }

  next(): Pick<FuzzTask, "limit" | "end"> | undefined {
    const { limit, seconds } = this;
    if ("seconds" in limit) {
      const own = { seconds: Math.min(LONGEST_TASK_SECONDS, FIRST_TASK_SECONDS + seconds / 10) };
      return seconds < limit.seconds ? { limit: own, end: { time: this.started + limit.seconds * 1000 } } : undefined;
    }
    const left = limit.steps - this.steps;
    const steps = Math.min(LONGEST_TASK_STEPS, FIRST_TASK_STEPS + Math.floor(this.planned / 12), left);
    const end = Math.max(steps, Math.min(steps + LONGEST_LINE, Math.floor(left / 2)));
    this.steps += end;
    this.planned += steps;
    return steps > 0 ? { limit: { steps }, end: { steps: end } } : undefined;
  }

  finish({ limit, end }: FuzzTask, { steps }: FuzzResult): void {
    if (!("steps" in end && "steps" in limit)) return;
    this.steps += steps - end.steps;
    this.planned += steps - limit.steps;
  }
}

/** Shares one scenario's fuzzing out in tasks, and joins their results. The runner must watch branches. */
export async function runFuzzing(runner: Runner, name: string, options: FuzzingOptions): Promise<Fuzzed> {
  const { seed, limit, stored, imports = [], isHunt, changed, source, onLines } = options;
  const fuzzed: Fuzzed = { pool: new Pool(), triesCheaply: false };
  const { pool } = fuzzed;
  const hangSeconds = hangSecondsOf(runner.info(name));
  const ahead = "steps" in limit ? TASKS_AHEAD : runner.options.jobs + 1;
  const running = new Map<FuzzTask, Promise<[FuzzTask, FuzzJobResult | undefined]>>();
  const onRefused = new Map<FuzzTask, Import["onRefused"]>();
  let schedule: Schedule | undefined;
  let isOver = false;

  const start = (task: FuzzTask, isFirst = false): void => {
    const job = { task, hangSeconds, changed: isFirst ? changed : undefined };
    const done = runner
      .run("fuzz", name, job, { seconds: 2 * hangSeconds, keepsModules: true, isUnrepeatable: true, source })
      .catch(unlessInterrupted)
      .then((result): [FuzzTask, FuzzJobResult | undefined] => [task, result]);
    // It is awaited in its turn, which may come after it has failed.
    done.catch(() => {});
    running.set(task, done);
  };
  const finishOne = async (): Promise<void> => {
    // Only a limit in steps needs one order. Otherwise a long line would keep the other cores waiting.
    const [task, done] = await Promise.race([...running.values()].slice(0, "steps" in limit ? 1 : Infinity));
    running.delete(task);
    // Play goes on past a violation, to find the others too. A hang would cost its time limit in every task.
    isOver ||= !done;
    if (isOver || !done) return;
    fuzzed.triesCheaply = done.triesCheaply;
    if (done.aims.length > 0) pool.aims = new Set(done.aims);
    for (const [line, steps] of done.refused) onRefused.get(task)?.(line, steps);
    onRefused.delete(task);
    pool.add(task, done);
    schedule?.finish(task, done);
    isOver = (await onLines?.(done.printed)) || isOver;
    const counts = `${counted(pool.lines, "line")}, ${counted(pool.steps, "step")}, ${counted(pool.branches, "branch", "branches")}`;
    runner.options.onProgress?.(
      name,
      schedule ? `${Math.floor(100 * schedule.share)}%, ${counts}` : "playing the lines that there are",
    );
  };
  const finishAll = async (): Promise<void> => {
    while (running.size > 0) await finishOne();
  };
  const give = async (given: Given, refusals?: Import["onRefused"]): Promise<void> => {
    const task = { ...pool.task(seed, { steps: 0 }, { steps: 0 }), forks: [], given };
    if (refusals) onRefused.set(task, refusals);
    start(task);
    if (running.size >= ahead) await finishOne();
  };

  // Even with no lines, these make the processes load the rules, which the limit does not count.
  const parts = inParts(stored, STEPS_PER_SURVEY);
  for (let at = 0; at < Math.max(parts.length, "seconds" in limit ? runner.options.jobs : 0); at++)
    await give({ kind: "stored", lines: parts[at] ?? [] });
  await finishAll();
  for await (const { onRefused, ...given } of imports) if (!isOver) await give(given, onRefused);
  await finishAll();
  options.onImported?.();

  schedule = new Schedule(limit);
  for (let turn = 0; !isOver; ) {
    const next = running.size < ahead ? schedule.next() : undefined;
    if (next) {
      const task = pool.task(seedAt(seed ^ stored.length, turn), next.limit, next.end, turn === 0 && !isHunt);
      start(
        { ...task, ...(isHunt && { shares: { games: 0, bots: 0 } }), printsLines: onLines !== undefined },
        turn++ === 0,
      );
    } else if (running.size > 0) await finishOne();
    else break;
  }
  await finishAll();
  return { ...fuzzed, ...("seconds" in limit && { seconds: schedule.seconds }) };
}
