import { walkerFor } from "../../audit/vet.js";
import { recorder } from "../../coverage/recorder.js";
import { type Feature, featureOf, KIND } from "../../fuzz/features.js";
import { Fuzzer, type FuzzResult, type FuzzTask } from "../../fuzz/task.js";
import { Deadline, inSlices, TIMED_OUT } from "../../play/deadline.js";
import { Game } from "../../play/game.js";
import { shrink } from "../../play/shrink.js";
import type { Violation } from "../../play/violation.js";
import { inTask } from "../../rules/settling.js";
import type { JobContext } from "./context.js";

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

export async function fuzzJob(
  { task, hangSeconds, changed }: FuzzJob,
  { scenario, journal, report }: JobContext,
): Promise<FuzzJobResult> {
  // Fuzzing cannot be run into the same crash twice, so it always keeps a journal, of its states only.
  const game = new Game(scenario.rules, scenario, (call) => call.calling === "actions" && journal?.note(call));
  const fuzzer = new Fuzzer(game, task, () => recorder.takeBranches(), scenario.samples?.prefer);
  const done = await inSlices(game, fuzzer.run(), hangSeconds, () => report(() => ({ text: "" })));
  const result = "hang" in done ? { ...fuzzer.result, violations: [done.hang] } : done.result;
  const shortened = (violation: Violation): Violation => {
    const short = game.run(() =>
      new Deadline(hangSeconds).guard(() => shrink(walkerFor(game, { inPlace: true }), violation)),
    );
    report(() => ({ text: "" }));
    return short === TIMED_OUT ? violation : short;
  };
  const violations = "hang" in done ? result.violations : await inTask(() => result.violations.map(shortened));
  const aims = changed ? recorder.branchesNear(changed).map((id) => featureOf(KIND.branch, id)) : [];
  return { ...result, violations, triesCheaply: game.triesCheaply, aims };
}
