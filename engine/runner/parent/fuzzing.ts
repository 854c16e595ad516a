import type { Limit } from "../../fuzz/limit.js";
import { Pool } from "../../fuzz/pool.js";
import type { FuzzTask } from "../../fuzz/task.js";
import type { StoredLine } from "../../lines/stored-line.js";
import { unlessInterrupted } from "../../play/deadline.js";
import type { Source } from "../../play/fault-list.js";
import type { Line } from "../../play/line.js";
import type { ScenarioInfo } from "../../project/config.js";
import { seedAt } from "../../rules/generator.js";
import { realTime } from "../../rules/randomness.js";
import { counted } from "../../util/text.js";
import type { FuzzJob, FuzzJobResult } from "../jobs/fuzz.js";
import type { Runner } from "./runner.js";

export interface FuzzingOptions {
  seed: number;
  limit: Limit;
  /** The corpus that there is, to go on from. */
  stored: readonly Line[];
  changed?: FuzzJob["changed"];
  source: Source;
  /** Told of every line with its fingerprints. True ends the fuzzing. */
  onLines?(lines: StoredLine[]): Promise<boolean>;
}

export interface Fuzzed {
  pool: Pool;
  triesCheaply: boolean;
}

const MOST_HANG_SECONDS = 30;
const LINES_PER_SURVEY = 50;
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

/** Shares one scenario's fuzzing out in tasks, and joins their results in order. The runner must watch branches. */
export async function runFuzzing(runner: Runner, name: string, options: FuzzingOptions): Promise<Fuzzed> {
  const { seed, limit, stored, changed, source, onLines } = options;
  const fuzzed: Fuzzed = { pool: new Pool(), triesCheaply: false };
  const { pool } = fuzzed;
  const hangSeconds = hangSecondsOf(runner.info(name) as ScenarioInfo);
  const started = realTime();
  const secondsUsed = (): number => (realTime() - started) / 1000;
  const running: [FuzzTask, Promise<FuzzJobResult | undefined>][] = [];
  let isOver = false;
  let planned = 0;

  const start = (task: FuzzTask, isFirst: boolean): void => {
    const job = { task, hangSeconds, changed: isFirst ? changed : undefined };
    const done = runner
      .run("fuzz", name, job, { seconds: 2 * hangSeconds, keepsModules: true, isUnrepeatable: true, source })
      .catch(unlessInterrupted);
    // It is awaited in its turn, which may come after it has failed.
    done.catch(() => {});
    running.push([task, done]);
  };
  const finishOne = async (): Promise<void> => {
    const [task, pending] = running.shift() as (typeof running)[number];
    const done = await pending;
    // Play goes on past a violation, to find the others too. A hang would cost its time limit in every task.
    isOver ||= !done;
    if (isOver || !done) return;
    const { triesCheaply, aims, printed } = done;
    fuzzed.triesCheaply = triesCheaply;
    if (aims.length > 0) pool.aims = new Set(aims);
    pool.add(task, done);
    isOver = (await onLines?.(printed)) || isOver;
    const share = "steps" in limit ? pool.steps / limit.steps : secondsUsed() / limit.seconds;
    const counts = `${counted(pool.lines, "line")}, ${counted(pool.steps, "step")}, ${counted(pool.branches, "branch", "branches")}`;
    runner.options.onProgress?.(name, `${Math.min(100, Math.floor(100 * share))}%, ${counts}`);
  };
  /** Tasks start small, since all that is new to one is new to those beside it too. */
  const nextLimit = (turn: number): Limit | undefined => {
    if ("seconds" in limit) {
      const seconds = Math.min(
        LONGEST_TASK_SECONDS,
        FIRST_TASK_SECONDS + secondsUsed() / 10,
        limit.seconds - secondsUsed(),
      );
      return seconds > 0 || turn === 0 ? { seconds: Math.max(seconds, FIRST_TASK_SECONDS) } : undefined;
    }
    const steps = Math.min(LONGEST_TASK_STEPS, FIRST_TASK_STEPS + Math.floor(planned / 12), limit.steps - planned);
    planned += steps;
    return steps > 0 ? { steps } : undefined;
  };

  for (let at = 0; at < stored.length; at += LINES_PER_SURVEY)
    start({ ...pool.task(seed, { steps: 0 }), survey: stored.slice(at, at + LINES_PER_SURVEY) }, false);
  while (running.length > 0) await finishOne();
  const ahead = "steps" in limit ? TASKS_AHEAD : runner.options.jobs + 1;
  for (let turn = 0, next = nextLimit(0); next && !isOver; next = nextLimit(++turn)) {
    start({ ...pool.task(seedAt(seed ^ stored.length, turn), next), printsLines: onLines !== undefined }, turn === 0);
    if (running.length >= ahead) await finishOne();
  }
  while (running.length > 0) await finishOne();
  return fuzzed;
}
