import { type Baseline, makeBaseline } from "../baseline/baseline.js";
import type { ScenarioInfo } from "../project/config.js";
import { type Selection, select } from "../project/selection.js";
import type { MeasureJob, MeasureResult } from "../runner/jobs/measure.js";
import { runMeasureJob } from "../runner/parent/crash.js";
import type { Project } from "./project.js";

export interface MeasureOptions extends Selection {
  thorough?: boolean;
}

export interface Measured extends MeasureResult {
  /** What would be recorded. */
  baseline: Baseline;
}

export async function measureScenario({ runner }: Project, name: string, job: MeasureJob): Promise<Measured> {
  const result = await runMeasureJob(runner, name, job);
  return {
    ...result,
    baseline: makeBaseline(result.measurement, (runner.info(name) as ScenarioInfo).policy, result.pins),
  };
}

export async function measureScenarios(
  project: Project,
  names: readonly string[],
  jobFor: (name: string) => MeasureJob,
): Promise<Map<string, Measured>> {
  return new Map(
    await Promise.all(names.map(async (name) => [name, await measureScenario(project, name, jobFor(name))] as const)),
  );
}

export function measureSelected(project: Project, options: MeasureOptions): Promise<Map<string, Measured>> {
  return measureScenarios(project, project.names.filter(select(options, project.names)), () => ({
    thorough: options.thorough,
  }));
}
