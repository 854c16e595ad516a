import { join } from "node:path";
import { stoppedMeasurement } from "../../measure/measurement.js";
import { lineFrom, originOf } from "../../play/line.js";
import type { Replay } from "../../play/replay.js";
import { misbehaviour, type Violation, violationOf } from "../../play/violation.js";
import type { ScenarioInfo } from "../../project/config.js";
import { withScratch } from "../../project/scratch.js";
import type { JobInput, JobKind, JobResult } from "../jobs/all.js";
import type { MeasureJob, MeasureResult } from "../jobs/measure.js";
import { SHOWN_STEPS } from "../jobs/replay.js";
import { type JournalEntry, readJournal } from "../journal.js";
import { Crash, type JobOptions, type Runner } from "./runner.js";

/** Measures a scenario. If its process dies, the result is a violation that names the line being played. */
export async function runMeasureJob(runner: Runner, name: string, job: MeasureJob): Promise<MeasureResult> {
  const done = await runTwiceIfNeeded(runner, "measure", name, (journalFrom) => ({ ...job, journalFrom }));
  if ("crash" in done) {
    const { settings } = runner.info(name) as ScenarioInfo;
    return { measurement: stoppedMeasurement(settings, [done.crash]), pins: job.pins ?? {}, replays: [] };
  }
  const { truncated, perDepth } = done.result.measurement.states;
  if (runner.usage?.watch === "lines" && truncated.includes("states")) {
    // V8 cannot tell what ran at the recorded depths from what ran at the one that `maxStates` dropped.
    await runner.run("measure", name, { pins: job.pins, maxDepth: perDepth.length - 1 });
  }
  return done.result;
}

/**
 * A process may have been worn by other scenarios, so the rules get a new one before they are blamed for a crash. Only that
 * run keeps a journal, which would slow every job. `inputFrom` is told the last state that a search was known to play.
 */
export async function runTwiceIfNeeded<Kind extends JobKind>(
  runner: Runner,
  kind: Kind,
  name: string,
  inputFrom: (state: number) => JobInput<Kind>,
  options: JobOptions = {},
): Promise<{ result: JobResult<Kind> } | { crash: Violation }> {
  try {
    return { result: await runner.run(kind, name, inputFrom(0), options) };
  } catch (error) {
    if (!(error instanceof Crash)) throw error;
    if (error.death.isTimeout) return { crash: crashViolation(error) };
    return runJournaled(runner, kind, name, inputFrom(error.current), { isFresh: true });
  }
}

/** The end of a violation's trace, where it can be shown. */
export async function replayOf(
  runner: Runner,
  name: string,
  { check, trace, ...origin }: Violation,
): Promise<Replay | undefined> {
  if (!trace || check === "timeout" || check === "crash") return undefined;
  return runner.run("replay", name, { line: lineFrom(origin, trace), lastSteps: SHOWN_STEPS }).catch(() => undefined);
}

/** Runs a job with a journal. If its process dies, the result is a violation that names the line being played. */
export function runJournaled<Kind extends JobKind>(
  runner: Runner,
  kind: Kind,
  name: string,
  input: JobInput<Kind>,
  options: JobOptions,
): Promise<{ result: JobResult<Kind> } | { crash: Violation }> {
  return withScratch(async (folder) => {
    const journal = join(folder, "journal");
    try {
      return { result: await runner.run(kind, name, input, { ...options, journal }) };
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      return { crash: crashViolation(error, readJournal(journal)) };
    }
  });
}

function crashViolation({ death }: Crash, entry?: JournalEntry): Violation {
  const call = entry ? `, in or after a call to \`${entry.calling}\`` : "";
  const message = `the process that runs the rules ${death.how}${call}`;
  return {
    ...violationOf(misbehaviour(death.isTimeout ? "timeout" : "crash", message), entry?.line),
    ...originOf(entry ?? {}),
  };
}
