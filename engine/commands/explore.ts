import { type Baseline, makeBaseline } from "../baseline/baseline.js";
import type { Stored } from "../baseline/stored.js";
import { derivedFormat1, FORMAT_1, holdsFormat1 } from "../baseline/v1/upgrade.js";
import { isStopped } from "../measure/depths.js";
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
  asFormat1?: Baseline;
}

/** `against` is what it will be held against, which may call for a second measurement. */
export async function measureScenario(
  { runner }: Project,
  name: string,
  job: MeasureJob,
  against: readonly (Stored | undefined)[] = [],
): Promise<Measured> {
  const { policy } = runner.info(name) as ScenarioInfo;
  const result = await runMeasureJob(runner, name, job);
  const baseline = makeBaseline(result.measurement, policy, result.pins);
  const olds = against.filter((stored): stored is Stored => holdsFormat1(stored));
  if (olds.length === 0 || isStopped(baseline)) return { ...result, baseline };
  const derived = derivedFormat1(baseline, olds);
  if (derived) return { ...result, baseline, asFormat1: derived };
  const old = await runMeasureJob(runner, name, { pins: job.pins, asFormat1: true });
  const asFormat1 = { ...makeBaseline(old.measurement, policy, old.pins), ...FORMAT_1 };
  if (isStopped(asFormat1)) return { ...old, baseline: makeBaseline(old.measurement, policy, old.pins) };
  return { ...result, baseline, asFormat1 };
}

export async function measureScenarios(
  names: readonly string[],
  measure: (name: string) => Promise<Measured>,
): Promise<Map<string, Measured>> {
  return new Map(await Promise.all(names.map(async (name) => [name, await measure(name)] as const)));
}

export function measureSelected(project: Project, options: MeasureOptions): Promise<Map<string, Measured>> {
  const names = project.names.filter(select(options, project.names));
  return measureScenarios(names, (name) => measureScenario(project, name, { thorough: options.thorough }));
}
