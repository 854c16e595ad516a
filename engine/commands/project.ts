import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { findConfig } from "../project/locate.js";
import { clearAbandoned } from "../project/scratch.js";
import { Runner, type RunnerOptions } from "../runner/parent/runner.js";
import { Budget } from "./budget.js";

export interface ProjectOptions extends Partial<RunnerOptions> {
  cwd: string;
  /** A path. Default: the nearest rulegate.config.ts. */
  config?: string;
}

/** A loaded config. */
export interface Project {
  /** The config's folder, which holds the baselines. */
  root: string;
  runner: Runner;
  /** The scenarios, in order. */
  names: string[];
  budget: Budget;
  /** Given by one who keeps old versions loaded. */
  versionAt?(commit: string): Promise<Project>;
  /** Where an old version that stays loaded keeps what was measured of it. */
  measured?: Map<string, Promise<unknown>>;
}

/** Lends a project, and leaves no process running afterwards. */
export async function withProject<Result>(
  options: ProjectOptions,
  use: (project: Project) => Promise<Result>,
): Promise<Result> {
  const { onProgress, onPrinted, copy, jobs = availableParallelism() } = options;
  const configPath = findConfig(options.cwd, options.config);
  const budget = new Budget();
  const runner = new Runner(configPath, { jobs, onProgress, onPrinted, onMoves: options.onMoves ?? budget.add, copy });
  try {
    const opening = runner.open();
    clearAbandoned();
    await opening;
    return await use({ root: dirname(configPath), runner, budget, names: runner.scenarios.map(({ name }) => name) });
  } finally {
    await runner.close();
  }
}
