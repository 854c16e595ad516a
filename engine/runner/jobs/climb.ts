import { hashInstanceV1, OLD_HASH_NAME } from "../../baseline/v1/hash.js";
import { recorder } from "../../coverage/recorder.js";
import { sourcesFingerprint } from "../../coverage/source-fingerprint.js";
import type { ClimbOptions } from "../../fuzz/climb/climb.js";
import type { ClimbOutcome, ClimbResult } from "../../fuzz/climb/result.js";
import { hashText } from "../../hash/hash.js";
import { inTask } from "../../rules/settling.js";
import { messageOf, RulegateError } from "../../util/errors.js";
import { counted, grouped } from "../../util/text.js";
import type { JobContext } from "./context.js";
import { replayViolations } from "./replay.js";

export type ClimbJob = Omit<ClimbOptions, "scenario" | "rules" | "bookHash" | "onCall" | "onProgress">;

export async function climbJob(
  job: ClimbJob,
  { name, scenario, loader, journal, report }: JobContext,
): Promise<ClimbOutcome & Pick<ClimbResult, "replays">> {
  const sources = sourcesFingerprint(loader.options.configPath, recorder.loadedFiles(), recorder.engineFiles());
  const { climb } = await import("../../fuzz/climb/climb.js").catch((error) => {
    throw new RulegateError(`The search needs the package libsql, which could not be loaded: ${messageOf(error)}`);
  });
  const outcome = await climb(scenario, {
    ...job,
    scenario: name,
    bookHash: hashInstanceV1,
    rules: `${OLD_HASH_NAME}:${hashText([sources, scenario.random?.seed])}`,
    // A climb cannot be run into the same crash twice, so it always keeps a journal, of its states only.
    onCall: (call) => call.calling === "actions" && journal?.note(call),
    onProgress: ({ steps, shareUsed, value }) =>
      report(() => {
        const best = value === undefined ? "" : `, best ${job.metric} ${grouped(value)}`;
        return { text: `${Math.min(100, Math.floor(shareUsed * 100))}%, ${counted(steps, "step")}${best}` };
      }),
  });
  const replays = await inTask(() =>
    replayViolations(outcome.violations, { scenario: { ...scenario, timeoutSeconds: job.hangSeconds } }),
  );
  return { ...outcome, replays };
}
