import { walkerFor } from "../../audit/vet.js";
import { DEFAULT_TIMEOUT_SECONDS } from "../../measure/options.js";
import { Deadline, TIMED_OUT, timeoutViolation } from "../../play/deadline.js";
import { Game } from "../../play/game.js";
import { type Replay, replay } from "../../play/replay.js";
import type { Violation } from "../../play/violation.js";
import type { JobContext } from "./context.js";

export const SHOWN_STEPS = 100;

export interface ReplayJob {
  labels: string[];
  lastSteps?: number;
  /** Lets a known violation be played and shown like any other. */
  ignoresKnown?: boolean;
}

export function replayJob(
  { labels, lastSteps, ignoresKnown }: ReplayJob,
  { scenario, journal }: Pick<JobContext, "scenario" | "journal">,
): Replay {
  const game = new Game(
    scenario.rules,
    ignoresKnown ? { random: scenario.random } : scenario,
    journal?.note.bind(journal),
  );
  const deadline = new Deadline(scenario.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
  const result = game.run(() => deadline.guard(() => replay(walkerFor(game), { labels }, lastSteps)));
  if (result !== TIMED_OUT) return result;
  return { steps: [], fingerprints: [], legal: [], violations: [timeoutViolation(game, deadline.seconds)] };
}

/** The end of each violation's trace, where it can be shown. */
export function replayViolations(
  violations: readonly Violation[],
  context: Pick<JobContext, "scenario">,
): (Replay | undefined)[] {
  return violations.map(({ trace, check }) =>
    trace && check !== "timeout" ? replayJob({ labels: trace, lastSteps: SHOWN_STEPS }, context) : undefined,
  );
}
