import { join } from "node:path";
import { stoppedMeasurement } from "../../measure/measurement.js";
import { misbehaviour, type Violation, violationOf } from "../../play/violation.js";
import type { ScenarioInfo } from "../../project/config.js";
import { withScratch } from "../../project/scratch.js";
import type { JobInput, JobKind, JobResult } from "../jobs/all.js";
import type { MeasureJob, MeasureResult } from "../jobs/measure.js";
import { type JournalEntry, readJournal } from "../journal.js";
import { Crash, type JobOptions, type Runner } from "./runner.js";

/** Measures a scenario. If its process dies, the result is a violation that names the line being played. */
export async function runMeasureJob(runner: Runner, name: string, job: MeasureJob): Promise<MeasureResult> {
  try {
    const result = await runner.run("measure", name, job);
    const { truncated, perDepth } = result.measurement.states;
    if (runner.usage?.watch === "lines" && truncated.includes("states")) {
      // V8 cannot tell what ran at the recorded depths from what ran at the one that `maxStates` dropped.
      await runner.run("measure", name, { pins: job.pins, maxDepth: perDepth.length - 1 });
    }
    return result;
  } catch (error) {
    if (!(error instanceof Crash)) throw error;
    // The process may have been worn by other scenarios, so the rules get a new one before they are blamed. Only that
    // run keeps a journal, which would slow every search.
    const again = error.death.isTimeout
      ? { crash: crashViolation(error) }
      : await runJournaled(runner, "measure", name, { ...job, journalFrom: error.current }, { isFresh: true });
    if ("result" in again) return again.result;
    const { settings } = runner.info(name) as ScenarioInfo;
    return { measurement: stoppedMeasurement(settings, [again.crash]), pins: job.pins ?? {}, replays: [] };
  }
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
  return violationOf(misbehaviour(death.isTimeout ? "timeout" : "crash", message), entry?.line);
}
