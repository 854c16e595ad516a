import { recorder } from "../../coverage/recorder.js";
import { sourcesFingerprint } from "../../coverage/source-fingerprint.js";
import type { ClimbOptions } from "../../fuzz/climb/climb.js";
import type { ClimbOutcome } from "../../fuzz/climb/result.js";
import { HASH_NAME } from "../../hash/digest.js";
import { hashText } from "../../hash/hash.js";
import { messageOf, RulegateError } from "../../util/errors.js";
import { counted, grouped } from "../../util/text.js";
import type { JobContext } from "./context.js";

export type ClimbJob = Omit<ClimbOptions, "scenario" | "rules" | "prefer" | "onProgress">;

export async function climbJob(job: ClimbJob, context: JobContext): Promise<ClimbOutcome> {
  const { name, scenario, game, loader, report } = context;
  // It always keeps a journal, so only its states are worth a word there.
  context.isJournaled = ({ calling }) => calling === "actions";
  const sources = sourcesFingerprint(loader.options.configPath, recorder.loadedFiles, recorder.engineFiles());
  const { climb } = await import("../../fuzz/climb/climb.js").catch((error) => {
    throw new RulegateError(`The search needs the package libsql, which could not be loaded: ${messageOf(error)}`);
  });
  return climb(game, {
    ...job,
    scenario: name,
    prefer: scenario.samples?.prefer,
    rules: `${HASH_NAME}:${hashText([sources, scenario.random?.seed])}`,
    onProgress: ({ steps, shareUsed, value }) =>
      report(() => {
        const best = value === undefined ? "" : `, best ${job.metric} ${grouped(value)}`;
        return { text: `${Math.min(100, Math.floor(shareUsed * 100))}%, ${counted(steps, "step")}${best}` };
      }),
  });
}
