import { type Baseline, makeBaseline } from "../baseline/baseline.js";
import type { Stored } from "../baseline/stored.js";
import { derivedFormat1, FORMAT_1, holdsFormat1 } from "../baseline/v1/upgrade.js";
import { type CorpusRow, goalsOf, listedIn } from "../fuzz/corpus.js";
import { isStopped } from "../measure/depths.js";
import { addWarnings } from "../measure/loops/warnings.js";
import { addViolations } from "../play/violation.js";
import type { ScenarioInfo } from "../project/config.js";
import { type Selection, select } from "../project/selection.js";
import type { MeasureJob, MeasureResult } from "../runner/jobs/measure.js";
import { regrowCorpus, replayCorpus } from "../runner/parent/corpus.js";
import { replayOf, runMeasureJob } from "../runner/parent/crash.js";
import type { Runner } from "../runner/parent/runner.js";
import { mapRecord, without } from "../util/data.js";
import type { Project } from "./project.js";

export interface MeasureOptions extends Selection {
  thorough?: boolean;
}

export interface Measured extends MeasureResult {
  /** What would be recorded. */
  baseline: Baseline;
  asFormat1?: Baseline;
}

export interface ScenarioJob extends MeasureJob {
  corpus?: CorpusRow[];
  /** If `requireCoverage` wants the corpus to meet the rest: the goals that other scenarios meet. */
  usedElsewhere?: string[];
}

/** The measurement, with its graph, that a changed baseline of today's rules came from. */
export const searches = new WeakMap<Baseline, Measured>();

/** Measures a scenario and replays its corpus, side by side. */
async function measureWithCorpus(
  runner: Runner,
  name: string,
  { corpus, usedElsewhere, ...job }: ScenarioJob,
): Promise<MeasureResult & { corpus?: CorpusRow[] }> {
  const [result, replayed] = await Promise.all([
    runMeasureJob(runner, name, job),
    corpus && replayCorpus(runner, name, corpus),
  ]);
  const { measurement, pins, replays, firedOnLines = [] } = result;
  if (!corpus || !replayed || measurement.states.truncated.includes("stopped")) return { ...result, corpus };
  const unused = goalsOf([{ uses: mapRecord(measurement.covers, ({ unused }) => unused) }]);
  const required = usedElsewhere ? without(unused, [...usedElsewhere, ...goalsOf(Object.values(pins))]) : [];
  const { rows, found, fired } = await regrowCorpus(runner, name, corpus, replayed, listedIn(measurement), required);
  const { violations } = measurement;
  const known = violations.length;
  addViolations(violations, found, "on a line of the corpus");
  addWarnings(measurement, replayed.warned ?? []);
  for (let at = known; at < violations.length; at++) replays[at] = await replayOf(runner, name, violations[at]);
  return { ...result, corpus: rows, firedOnLines: [...firedOnLines, ...fired] };
}

/** `against` is what it will be held against, which may call for a second measurement. */
export async function measureScenario(
  { runner }: Project,
  name: string,
  job: ScenarioJob,
  against: readonly (Stored | undefined)[] = [],
): Promise<Measured> {
  const { policy } = runner.info(name) as ScenarioInfo;
  const result = await measureWithCorpus(runner, name, job);
  const baseline = makeBaseline(result.measurement, policy, result.pins, result.corpus);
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
