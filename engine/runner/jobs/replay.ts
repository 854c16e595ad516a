import { auditLine } from "../../audit/line.js";
import { walkerFor } from "../../audit/vet.js";
import { Exploration } from "../../measure/exploration.js";
import type { Measurement } from "../../measure/measurement.js";
import { DEFAULT_TIMEOUT_SECONDS } from "../../measure/options.js";
import { Deadline, TIMED_OUT, timeoutViolation } from "../../play/deadline.js";
import { Game, type GameOptions } from "../../play/game.js";
import { type Line, lineFrom, originOf } from "../../play/line.js";
import { type Replay, replay } from "../../play/replay.js";
import type { Violation } from "../../play/violation.js";
import type { Scenario } from "../../project/config.js";
import { isSame } from "../../util/values.js";
import type { JobContext } from "./context.js";

export const SHOWN_STEPS = 100;

const LONGEST_SEARCH_SECONDS = 3;

export type PlayContext = Pick<JobContext, "scenario" | "journal">;

/** Plays within the scenario's time limit. Running out of it is a violation. */
export function playInTime<Result>(
  { scenario, journal }: PlayContext,
  options: GameOptions,
  play: (game: Game) => Result,
  onTimeout: (violation: Violation) => Result,
): Result {
  const game = new Game(scenario.rules, { ...scenario, ...options }, journal?.note.bind(journal));
  const deadline = new Deadline(scenario.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
  const result = game.run(() => deadline.guard(() => play(game)));
  return result === TIMED_OUT ? onTimeout(timeoutViolation(game, deadline.seconds)) : result;
}

export interface ReplayJob {
  line: Line;
  lastSteps?: number;
  /** Lets a known violation be played and shown like any other. */
  ignoresKnown?: boolean;
}

export function replayJob({ line, lastSteps, ignoresKnown }: ReplayJob, context: PlayContext): Replay {
  const play = (game: Game): Replay => replay(walkerFor(game, { inPlace: true }), line, lastSteps);
  return playInTime(context, ignoresKnown ? { known: [] } : {}, play, (violation) => ({
    steps: [],
    legal: [],
    violations: [violation],
  }));
}

/** A whole replay, which also shows what only the audit finds. */
export async function auditedReplayJob(line: Line, context: PlayContext): Promise<Replay> {
  const played = replayJob({ line, ignoresKnown: true }, context);
  if (played.violations.some(({ check }) => ["timeout", "crash", "protocol"].includes(check))) return played;
  // A step may be refused for the very fault that the audit finds.
  const upToRefusal = lineFrom(line, line.labels.slice(0, played.steps.length));
  const audited = playInTime(
    context,
    { known: [] },
    (game) => auditLine(game, upToRefusal),
    (violation) => violation,
  );
  const found = audited
    ? [audited]
    : played.violations.length === 0
      ? await searchedViolations(line, context.scenario)
      : [];
  const news = found.filter(({ check }) => !played.violations.some((other) => other.check === check));
  return { ...played, violations: [...played.violations, ...news] };
}

/** Some violations take a short search to show, as a coarse key does, which has two lines. */
async function searchedViolations(line: Line, scenario: Scenario): Promise<Violation[]> {
  const { length } = line.labels;
  const { maxDepth = Infinity } = scenario;
  if (!isSame(originOf(line), {}) || length > maxDepth) return [];
  const limits = { maxDepth: Math.min(length + 1, maxDepth), sequenceDepth: 0, timeoutSeconds: LONGEST_SEARCH_SECONDS };
  const exploration = new Exploration(scenario.rules, { ...scenario, ...limits, samples: undefined, odds: false });
  const { violations } = exploration.resume() as Measurement;
  await exploration.checkAfterPause(violations);
  return violations.filter(
    ({ check, trace, otherTrace }) =>
      check !== "timeout" && [trace, otherTrace].some((one) => isSame(one, line.labels)),
  );
}

/** The end of each violation's trace, where it can be shown. */
export function replayViolations(violations: readonly Violation[], context: PlayContext): (Replay | undefined)[] {
  return violations.map(({ trace, check, ...origin }) =>
    trace && check !== "timeout" && check !== "crash"
      ? replayJob({ line: lineFrom(origin, trace), lastSteps: SHOWN_STEPS }, context)
      : undefined,
  );
}
