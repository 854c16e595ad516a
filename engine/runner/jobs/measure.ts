import type { PinnedLine, Pins } from "../../baseline/pins.js";
import { MEASURING_V1 } from "../../baseline/v1/upgrade.js";
import { type PlayGraph, playGraphOf } from "../../compare/difference.js";
import { recorder } from "../../coverage/recorder.js";
import { Exploration } from "../../measure/exploration.js";
import { isCutByKnown } from "../../measure/figures/known.js";
import { addWarnings } from "../../measure/loops/warnings.js";
import type { Measurement } from "../../measure/measurement.js";
import type { Line } from "../../play/line.js";
import type { Replay } from "../../play/replay.js";
import { addViolations, misbehaviour, type Violation, violationOf } from "../../play/violation.js";
import type { Scenario } from "../../project/config.js";
import { seededLuck } from "../../rules/randomness.js";
import { inTask } from "../../rules/settling.js";
import type { StateGraph } from "../../search/graph.js";
import { mapRecord } from "../../util/data.js";
import { grouped } from "../../util/text.js";
import { canonicalText } from "../../util/values.js";
import { WorkerThreads } from "../child/worker-threads.js";
import type { JobContext } from "./context.js";
import { pinJob } from "./lines.js";
import { replayViolations } from "./replay.js";

export interface MeasureJob {
  thorough?: boolean;
  keepsGraph?: boolean;
  isAudited?: boolean;
  /** Measures as format 1 did. */
  asFormat1?: boolean;
  /** The pinned lines to replay. */
  pins?: Pins;
  /** Replaces the scenario's own. */
  maxDepth?: number;
  /** With a journal: the search's first state that is worth its cost. */
  journalFrom?: number;
}

export interface MeasureResult {
  measurement: Measurement;
  /** The pinned lines, as far as today's rules allow them. */
  pins: Pins;
  /** The end of each violation's trace, where it can be shown, in the order of the violations. */
  replays: (Replay | undefined)[];
  /** The `known` entries that fired on stored lines, by name. */
  firedOnLines?: string[];
  graph?: PlayGraph;
  /** The random numbers that loading the rules drew, under `random`. */
  importDraws?: number;
}

export async function measureJob(job: MeasureJob, context: JobContext): Promise<MeasureResult> {
  const { scenario, loader, name, report, journal } = context;
  const threads = new WorkerThreads(
    () => ({
      ...loader.options,
      scenario: name,
      asFormat1: job.asFormat1,
      secondsLeft: exploration.deadline.secondsLeft,
    }),
    () => (journal ? 1 : context.threads()),
  );
  const options = job.maxDepth === undefined ? scenario : { ...scenario, maxDepth: job.maxDepth };
  const exploration: Exploration = new Exploration(scenario.rules, options, {
    ...job,
    threads,
    older: job.asFormat1 ? MEASURING_V1 : undefined,
    onProgress: ({ depth, states, current }) =>
      report(() => ({ text: `depth ${grouped(depth)}, ${grouped(states)} states`, current })),
    onCall: journal && ((call) => exploration.current >= (job.journalFrom ?? 0) && journal.note(call)),
    // Code that runs only past the recorded depths can change and leave the baseline as it is, so it does not count.
    onProbe: () => recorder.settle(),
    onBeyond: () => recorder.disown(),
    onAudit: (isWhole) => recorder.count(isWhole),
    onSample: (done) => (done === 0 ? recorder.count(true) : report(() => ({ text: `${grouped(done)} samples` }))),
  });
  const measurement = await finish(exploration, threads);
  if (measurement.states.truncated.includes("stopped")) return { measurement, pins: job.pins ?? {}, replays: [] };

  const { violations } = measurement;
  await exploration.checkAfterPause(violations);
  const firedOnLines = new Set<string>();
  const replayPin = (line: Line, name: string): PinnedLine => {
    recorder.count(true);
    const { pin, found, fired, warned = [] } = pinJob({ line, asFormat1: job.asFormat1 }, context);
    addViolations(violations, found, `on the pinned line "${name}"`);
    addWarnings(measurement, warned);
    for (const entry of fired) firedOnLines.add(entry);
    return pin;
  };
  const pins = await inTask(() => mapRecord(job.pins, replayPin));
  if (job.asFormat1) return { measurement, pins, replays: [] };
  if (measurement.states.truncated.includes("states")) recorder.forget();
  const replays = await inTask(() => replayViolations(violations, context));
  if (violations.length === 0 && !scenario.random) violations.push(...(await checkImport(context)));
  const isOneOfMany = !!scenario.starts || !!measurement.moves.drawsPerDepth?.some((draws) => draws > 0);
  return {
    measurement,
    pins,
    replays,
    firedOnLines: [...firedOnLines],
    ...(scenario.random && { importDraws: loader.importDraws }),
    ...(job.keepsGraph && {
      graph: playGraphOf(exploration.graph as StateGraph, options.maxBranch, {
        isCutByKnown: isCutByKnown(measurement),
        isOneOfMany,
      }),
    }),
  };
}

async function finish(exploration: Exploration, threads: WorkerThreads): Promise<Measurement> {
  try {
    let measurement = exploration.resume();
    while (!measurement) {
      const replies = await threads.replies();
      measurement = Array.isArray(replies)
        ? await inTask(() => exploration.resume(replies))
        : exploration.stop(replies);
    }
    return measurement;
  } finally {
    threads.close();
  }
}

/** Imports always have fixed luck, which would hide rules that shuffle once, at the top of a module. */
async function checkImport({ loader, name, scenario }: JobContext): Promise<Violation[]> {
  if (!loader.importUsedLuck) return [];
  recorder.count(false);
  const other = await loader.importAgain(name, { ...seededLuck(1), now: Date.UTC(2031, 6, 15, 17, 43, 29) });
  if (!other || !loader.importUsedLuck || (await inTask(() => openingOf(other) === openingOf(scenario)))) return [];
  const message = "the rules are not deterministic: they depend on randomness or the time when they are imported";
  return [violationOf(misbehaviour("nondeterminism", message), [])];
}

function openingOf(scenario: Scenario): string {
  const options = { ...scenario, maxStates: 300, sequenceDepth: 0, samples: undefined, odds: false };
  return canonicalText(new Exploration(scenario.rules, options).resume()?.fingerprints);
}
