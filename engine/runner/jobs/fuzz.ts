import { recorder } from "../../coverage/recorder.js";
import { branchFeature, type Feature } from "../../fuzz/features.js";
import { Fuzzer } from "../../fuzz/fuzzer.js";
import type { FuzzResult, FuzzTask } from "../../fuzz/task.js";
import { inTime, type JobContext } from "./context.js";

export interface FuzzJob {
  task: FuzzTask;
  hangSeconds: number;
  /** Changed lines by the path of their file, if the branches near them are wanted. */
  changed?: Record<string, number[]>;
}

export interface FuzzJobResult extends FuzzResult {
  triesCheaply: boolean;
  aims: Feature[];
}

export async function fuzzJob({ task, hangSeconds, changed }: FuzzJob, context: JobContext): Promise<FuzzJobResult> {
  const { game, scenario } = context;
  // It always keeps a journal, so only its states are worth a word there.
  context.isJournaled = ({ calling }) => calling === "actions";
  const fuzzer = new Fuzzer(game, task, () => recorder.takeBranches().map(branchFeature), scenario.samples?.prefer);
  const result = await inTime(context, fuzzer.run(), hangSeconds);
  const aims = changed ? recorder.branchesNear(changed).map(branchFeature) : [];
  return { ...result, triesCheaply: game.triesCheaply, aims };
}
