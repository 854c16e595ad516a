import { auditEnd } from "../../audit/lines.js";
import { auditSharing } from "../../audit/sharing.js";
import { auditWaiting } from "../../audit/waiting.js";
import { recorder } from "../../coverage/recorder.js";
import { type AuditedReplay, type Replay, replay } from "../../lines/replay.js";
import { isShrinkable, labelsToShow, reproduce, shrink, walkerToShow } from "../../lines/shrink.js";
import type { Walker } from "../../lines/walker.js";
import { Exploration } from "../../measure/exploration.js";
import { secondsFor } from "../../measure/options.js";
import { unlessInterrupted } from "../../play/deadline.js";
import type { FoundFault } from "../../play/fault-list.js";
import { violationsAmong } from "../../play/faults.js";
import { Game } from "../../play/game.js";
import { type Line, lineFrom, originOf, prefixOf } from "../../play/line.js";
import { causeOf, type Violation } from "../../play/violation.js";
import type { Scenario } from "../../project/config.js";
import { inTask } from "../../rules/settling.js";
import { without } from "../../util/data.js";
import { isSame } from "../../util/values.js";
import { type JobContext, playEach } from "./context.js";

const SHOWN_STEPS = 100;
const LONGEST_SEARCH_SECONDS = 3;

/** A game in which a known violation is played and shown like any other. */
function ignoringKnown(context: JobContext): JobContext {
  const { scenario, game } = context;
  return { ...context, game: new Game(scenario.rules, { ...scenario, known: [] }, game.hooks) };
}

/** The end of a line that was judged before, and whose last move `known` may excuse. */
export async function replayJob(line: Line, context: JobContext): Promise<Replay> {
  return (await playEach(ignoringKnown(context), [line], (walker) => replay(walker, line, SHOWN_STEPS)))[0];
}

/** A violation on a short line, with the end of that line. */
export async function showJob(
  { found, mostMoves }: { found: FoundFault; mostMoves?: number },
  context: JobContext,
): Promise<{ violation: Violation; replay: Replay }> {
  recorder.count(false);
  const show = (walker: Walker): Awaited<ReturnType<typeof showJob>> => {
    const violation = isShrinkable(found) ? shrink(context.game, found, mostMoves) : found.violation;
    return { violation, replay: replay(walker, lineFrom(violation, violation.trace), SHOWN_STEPS) };
  };
  return (await playEach(context, [found], show))[0];
}

/** Whether these rules show each of another version's violations, on the same line. */
export async function showsJob(violations: Violation[], context: JobContext): Promise<boolean[]> {
  // An entry of theirs may excuse it, which is no reason to blame the change for it.
  const unexcused = ignoringKnown(context);
  const shown = await playEach(unexcused, violations, ({ game }, violation) => {
    const labels = labelsToShow(violation);
    // The place in the source moves with any edit above it.
    const found = reproduce(walkerToShow(game, violation), violation, lineFrom(violation, labels), causeOf);
    return !!found?.trace?.every((label, at) => label === labels[at]);
  });
  await auditWaiting(unexcused.game, secondsFor(context.scenario));
  const waits = unexcused.game.faults.violations().some(({ violation }) => violation.check === "waits");
  return violations.map(({ check }, at) => (check === "waits" ? waits : shown[at]));
}

/** A whole replay, which also shows what only the audit finds. */
export async function auditedReplayJob(line: Line, judged: JobContext): Promise<AuditedReplay> {
  const context = ignoringKnown(judged);
  const { game, scenario } = context;
  const { faults } = game;
  const result: AuditedReplay = { steps: [], legal: [], violations: [] };
  let offered: Violation[] = [];
  const play = (walker: Walker): void => {
    Object.assign(result, replay(walker, line));
    if (walker.outcome !== undefined && result.refused !== undefined) walker.tryUnlisted(result.refused);
    const { met } = faults;
    // A step may be refused for the very fault that the audit finds.
    auditEnd(game, prefixOf(line, result.steps.length));
    offered = violationsAmong(faults.during(() => (result.legal = walker.namesOf(walker.tryAll()))));
    // A move that the line does not make is judged as usual, and only from a state that is sound.
    const isNews = (violation: Violation): boolean =>
      violation.trace?.length === walker.depth ||
      (met === 0 && judged.game.faults.entryFor(violation, violation.trace?.at(-1)) < 0);
    offered = offered.filter((violation) => !isNews(violation));
  };
  await playEach(context, [line], play, { promises: { triesPicked: true } }).catch(unlessInterrupted);
  await auditWaiting(game, secondsFor(scenario));
  await auditSharing(game, secondsFor(scenario));
  const violations = faults.violations().map(({ violation }) => violation);
  result.violations = without(violations, offered);
  if (result.violations.length === 0) result.violations = await inTask(() => searchedViolations(line, scenario));
  return result;
}

/** Some violations take a short search to show, as a coarse key does. Those of other lines are left to `check`, which searches more. */
function searchedViolations(line: Line, scenario: Scenario): Violation[] {
  const { length } = line.labels;
  const { maxDepth = Infinity } = scenario;
  if (!isSame(originOf(line), {}) || length > maxDepth) return [];
  const limits = { maxDepth: Math.min(length + 1, maxDepth), sequenceDepth: 0, timeoutSeconds: LONGEST_SEARCH_SECONDS };
  const game = new Game(scenario.rules, scenario);
  new Exploration(game, { ...scenario, ...limits, samples: undefined, odds: false }).resume();
  return violationsAmong(game.faults.violations()).filter(
    ({ check, trace, otherTrace }) =>
      check !== "timeout" && [trace, otherTrace].some((one) => isSame(one, line.labels)),
  );
}
