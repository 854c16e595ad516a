import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { findConfig } from "../project/locate.js";
import { clearAbandoned } from "../project/scratch.js";
import type { MeasureResult } from "../runner/jobs/measure.js";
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
  /** By name, the searches of the scenarios that were found changed, which the patch notes need again. */
  searches: Map<string, MeasureResult>;
  /** Given by one who keeps old versions loaded. */
  versionAt?(commit: string): Promise<Project>;
  /** Where an old version that stays loaded keeps what was measured of it. */
  measured?: Map<string, Promise<unknown>>;
}

/** Of a runner that is open. */
export function projectOf(runner: Runner, budget: Budget): Project {
  const names = runner.scenarios.map(({ name }) => name);
  return { root: dirname(runner.configPath), runner, budget, names, searches: new Map() };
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
    return await use(projectOf(runner, budget));
  } finally {
    await runner.close();
  }
}
