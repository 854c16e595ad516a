import { type Baseline, makeBaseline } from "../../baseline/baseline.js";
import type { Pins } from "../../baseline/pins.js";
import type { olderWayOf } from "../../baseline/upgrade.js";
import { measureAsFormat1 } from "../../baseline/v1/measure.js";
import { playLine } from "../../lines/stored-line.js";
import { Walker } from "../../lines/walker.js";
import { Exploration } from "../../measure/exploration.js";
import type { Measures } from "../../measure/measurement.js";
import { policyOf } from "../../measure/policy.js";
import { playUntil, TIMED_OUT } from "../../play/deadline.js";
import { Game } from "../../play/game.js";
import { mapRecord } from "../../util/data.js";
import type { JobContext } from "./context.js";

/** Measures the rules as stored files were made, for baseline/upgrade.ts. Undefined if the run was stopped. */
export function olderJob(
  { way, pins }: { way: ReturnType<typeof olderWayOf>; pins: Pins },
  { game: today, scenario }: JobContext,
): Baseline | undefined {
  if (way === "format 1") return measureAsFormat1(today, scenario, pins);
  const game = new Game(scenario.rules, scenario, { ...today.hooks, ignoresClone: true });
  const exploration = new Exploration(game, scenario, { isAudited: true });
  const measures = exploration.resume() as Measures;
  const walker = new Walker(game, { inPlace: true });
  const played = playUntil(game, exploration.deadline, () => mapRecord(pins, (pin) => playLine(walker, pin)));
  today.faults.join(game.faults.report);
  return played === TIMED_OUT || !exploration.graph
    ? undefined
    : makeBaseline(measures, policyOf(scenario.policy), played);
}
