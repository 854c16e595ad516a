import { readFileSync, writeFileSync } from "node:fs";
import { Worker } from "node:worker_threads";
import type { Config, Scenario } from "rulegate";
import { makeBaseline } from "../../engine/baseline/baseline.js";
import { parseStore } from "../../engine/baseline/files.js";
import { hashText } from "../../engine/hash/hash.js";
import { randomly, upTo } from "../../engine/lines/choosers.js";
import type { StoredLine } from "../../engine/lines/stored-line.js";
import { playLine } from "../../engine/lines/stored-line.js";
import { Walker } from "../../engine/lines/walker.js";
import { Exploration } from "../../engine/measure/exploration.js";
import type { Measures } from "../../engine/measure/measurement.js";
import { policyOf } from "../../engine/measure/policy.js";
import { Game } from "../../engine/play/game.js";
import { lineFrom } from "../../engine/play/line.js";
import { readBaselineFiles } from "../../engine/project/store.js";
import { seedAt, seededRandom } from "../../engine/rules/generator.js";

// Runs in a process of its own for each mutant. It uses the gate's own functions, and stops at the first difference.

export interface Reference {
  search: string;
  samples: string;
  /** Long random runs of the engine as it is. */
  runs: StoredLine[];
}

export interface JudgeRequest {
  /** Where the reference lies, or with `isReference` is written. */
  file: string;
  isReference?: boolean;
  asks: "oracle" | "search" | "samples" | "corpus";
  runSteps: number;
  longestRun: number;
  samples: { count: number; depth: number; seed: number };
  /** For one entry of a table among thousands: starts that hold it. */
  starts?: unknown[];
}

const calls = new Int32Array(new SharedArrayBuffer(4));
const onCall = (): number => calls[0]++;
const WATCHDOG = `
  const { workerData: calls } = require("node:worker_threads");
  let [seen, since] = [0, 0];
  setInterval(() => {
    const seconds = process.cpuUsage().user / 1e6;
    if (Atomics.load(calls, 0) !== seen || seen === 0) [seen, since] = [Atomics.load(calls, 0), seconds];
    else if (seconds > since + 4) process.kill(process.pid, "SIGKILL");
  }, 200);`;

function randomRuns(game: Game, { runSteps, longestRun, starts }: JudgeRequest): StoredLine[] {
  const walker = new Walker(game, { inPlace: true });
  const runs: StoredLine[] = [];
  for (let steps = 0; steps < runSteps; steps += walker.depth + 1) {
    // Other seeds than any that `fuzz` or the samples use.
    const seed = seedAt(0xbe7c4, runs.length);
    const origin = { ...game.originFor(seed), ...(starts && { start: starts[runs.length % starts.length] }) };
    runs.push(playLine(walker, { ...lineFrom(origin), tries: [] }, upTo(longestRun, randomly(seededRandom(seed)))));
  }
  return runs;
}

function measured(scenario: Scenario, samples?: JudgeRequest["samples"]): string {
  const options = samples ? { ...scenario, maxDepth: 0, samples } : scenario;
  const game = new Game(scenario.rules, options, { onCall });
  const measures = new Exploration(game, options).resume() as Measures;
  return hashText([makeBaseline(measures, policyOf()), game.faults.hasFailed]);
}

/** Whether the engine that is installed here differs from the reference, as far as the request looks. */
export function differs({ scenarios: { game: scenario } }: Config, request: JudgeRequest): boolean {
  // Many mutants hang in one call, which need not take the whole time limit to tell.
  if (!request.isReference) new Worker(WATCHDOG, { eval: true, workerData: calls }).unref();
  const game = new Game(scenario.rules, scenario, { onCall });
  if (request.isReference) {
    const runs = game.run(() => randomRuns(game, request));
    const figures = request.starts ? {} : { search: measured(scenario), samples: measured(scenario, request.samples) };
    writeFileSync(request.file, JSON.stringify({ ...figures, runs }));
    return false;
  }
  const reference: Reference = JSON.parse(readFileSync(request.file, "utf8"));
  if (request.asks === "search") return measured(scenario) !== reference.search;
  if (request.asks === "samples") return measured(scenario, request.samples) !== reference.samples;
  const walker = new Walker(game, { inPlace: true });
  const rows = parseStore(readBaselineFiles(".")).get("game")?.corpus ?? [];
  return game.run(() =>
    request.asks === "corpus"
      ? rows.some((row) => playLine(walker, row).print !== row.print || game.faults.hasFailed)
      : reference.runs.some((run) => playLine(walker, run).print !== run.print),
  );
}
