import { type Baseline, FORMAT_VERSION, makeBaseline } from "../baseline/baseline.js";
import { linesIn, type Pins } from "../baseline/pins.js";
import type { Stored } from "../baseline/stored.js";
import { formatOf, olderWayOf, type Today } from "../baseline/upgrade.js";
import { inRowOrder, listedIn, lostGoals, lostWords } from "../fuzz/corpus.js";
import { hashText } from "../hash/hash.js";
import type { Shape } from "../hash/shape.js";
import { goalsOf, wordGoal } from "../lines/goals.js";
import { planOf, type StoredLine } from "../lines/stored-line.js";
import { isStopped, isWholeGame } from "../measure/depths.js";
import { recordedFaults, withFaultsMet } from "../measure/figures/known.js";
import { stoppedMeasures } from "../measure/measurement.js";
import { unlessInterrupted } from "../play/deadline.js";
import type { Selection } from "../project/selection.js";
import type { MeasureJob, MeasureResult } from "../runner/jobs/measure.js";
import {
  allOf,
  auditLines,
  pathsIn,
  regrowRows,
  replayPins,
  replayRows,
  suspectsAmong,
} from "../runner/parent/lines.js";
import type { Runner } from "../runner/parent/runner.js";
import { mapRecord, without } from "../util/data.js";
import type { Project } from "./project.js";

export interface MeasureOptions extends Selection {
  thorough?: boolean;
}

export interface Measured extends MeasureResult, Pick<Today, "older"> {
  /** What would be recorded. */
  baseline: Baseline;
  /** Of the views at the ends of the corpus's rows. */
  shapes?: Shape[];
}

export interface ScenarioJob extends MeasureJob {
  pins?: Pins;
  corpus?: StoredLine[];
  /** If `requireCoverage` wants the corpus to meet the rest: the goals that other scenarios meet. */
  usedElsewhere?: string[];
}

const LEAST_REGROWTH = 1500;

async function search(runner: Runner, name: string, job: MeasureJob): Promise<MeasureResult> {
  const result = await runner.run("measure", name, job).catch(unlessInterrupted);
  if (!result) return { measures: stoppedMeasures(runner.info(name).settings) };
  const { truncated, perDepth } = result.measures.states;
  // V8 cannot tell what ran at the recorded depths from what ran at the one that `maxStates` dropped.
  if (runner.usage?.watch === "lines" && truncated.includes("states"))
    await runner.run("measure", name, { maxDepth: perDepth.length - 1 });
  return result;
}

/** The stored lines as today's rules play them, with rows for what they no longer meet. Those that changed are audited. */
async function storedLines(
  { runner, budget }: Project,
  name: string,
  job: ScenarioJob,
  searched: Promise<MeasureResult>,
  base?: Stored,
): Promise<Pick<Baseline, "pins" | "corpus" | "corpusPaths"> & Pick<Measured, "shapes">> {
  const { pins: oldPins = {}, corpus: stored = [], usedElsewhere } = job;
  const movesBefore = budget.playedIn(name);
  const [pins, { rows, shapes }, { measures }] = await allOf([
    replayPins(runner, name, oldPins),
    replayRows(runner, name, stored),
    searched,
  ]);
  // A second measurement may leave the stored lines out, and runs beside the old rules, whose moves count here too.
  if (!job.isAudited) budget.noteGreen(name, movesBefore);
  const isSound = !runner.faultsOf(name).hasFailed;
  const replayed = [...Object.values(pins), ...rows];
  const unused = goalsOf([{ uses: mapRecord(measures.covers, ({ unused }) => unused) }]);
  const played = [...Object.keys(measures.labels), ...replayed.flatMap(({ labels }) => labels)];
  const lost = [
    ...lostGoals(stored, rows, listedIn(measures)),
    ...lostWords(
      stored.map((old, at) => [old, rows[at]]),
      played,
    ).map(wordGoal),
    ...(usedElsewhere ? without(unused, [...usedElsewhere, ...goalsOf(replayed)]) : []),
  ];
  const wanted = new Set(isSound && rows.length > 0 ? lost : []);
  const grown = await regrowRows(runner, name, { stored, rows, wanted, moves: budget.greenIn(name) + LEAST_REGROWTH });

  const olds = [...Object.values(mapRecord(oldPins, (pin) => pin)), ...stored];
  const lines = [...replayed, ...grown];

  const inBase = new Map(linesIn(base).map((line) => [hashText(planOf(line)), line]));
  // A line that is as it was on disk may still be new against the base.
  const oldOf = (line: StoredLine, at: number): StoredLine | undefined =>
    base && olds[at]?.print === line.print ? inBase.get(hashText(planOf(line))) : olds[at];
  const suspects = suspectsAmong(lines, oldOf);
  const others = job.thorough
    ? without(
        lines,
        suspects.map(({ line }) => line),
      ).map((line) => ({ line }))
    : [];
  if (!job.isAudited)
    await auditLines(runner, name, [...suspects, ...others], base ? [...inBase.values()] : olds, lines);
  // After a violation the rows say nothing, and are left as they were.
  if (runner.faultsOf(name).hasFailed) return { pins, corpus: stored };
  const corpus = inRowOrder([...rows, ...grown]);
  const all = [...shapes, ...(await replayRows(runner, name, grown)).shapes];
  // Two rows that were repaired into one must count once.
  const isEachOnce = corpus.length === rows.length + grown.length;
  const ofCorpus = isEachOnce ? all : (await replayRows(runner, name, corpus)).shapes;
  return { pins, corpus, corpusPaths: pathsIn(ofCorpus), shapes: ofCorpus };
}

/** Lets a baseline's record of its faults judge all further play of its scenario. */
export function recall(runner: Runner, name: string, stored: Stored | undefined, learns = false): void {
  const { baseline } = stored ?? {};
  // An older file has no such record, and the two sides of a conflict have two.
  runner.faultsOf(name).recorded =
    baseline && formatOf(stored) === FORMAT_VERSION && !stored?.theirs ? recordedFaults(baseline, learns) : {};
}

/** Searches a scenario and replays its stored lines, side by side. `stored` and `base` are what it will be held against. */
export async function measureScenario(
  project: Project,
  name: string,
  { pins, corpus, usedElsewhere, ...job }: ScenarioJob,
  stored?: Stored,
  base?: Stored,
): Promise<Measured> {
  const { runner } = project;
  const { policy } = runner.info(name);
  if (stored) recall(runner, name, stored);
  const searched = search(runner, name, job);
  const lines = await storedLines(project, name, { ...job, pins, corpus, usedElsewhere }, searched, base).catch(
    unlessInterrupted,
  );
  const result = await searched;
  const figures = makeBaseline(
    result.measures,
    policy,
    lines?.pins ?? pins,
    lines?.corpus ?? corpus,
    lines?.corpusPaths ?? stored?.corpusPaths,
  );
  const baseline = withFaultsMet(figures, runner.faultsOf(name), isWholeGame(figures));
  const [way] = isStopped(baseline) ? [] : [stored, base].flatMap((old) => olderWayOf(old, baseline) ?? []).sort();
  const older = way && (await runner.run("older", name, { way, pins: pins ?? {} }).catch(unlessInterrupted));
  return { ...result, baseline, older, shapes: lines?.shapes };
}

export async function measureScenarios<Result>(
  names: readonly string[],
  measure: (name: string) => Promise<Result>,
): Promise<Map<string, Result>> {
  return new Map(await Promise.all(names.map(async (name) => [name, await measure(name)] as const)));
}
