import { following } from "../play/choosers.js";
import type { Game } from "../play/game.js";
import { type Line, lineFrom } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { type Violation, violationOn } from "../play/violation.js";
import { inPlaceOf } from "../rules/in-place.js";
import { checkClones } from "./clones.js";
import { Inspector } from "./inspector.js";

/** A fault of a line's last state or last move that only playing it again shows. */
export function auditLine(game: Game, line: Line): Violation | undefined {
  const { labels } = line;
  const inspector = new Inspector(game, () => labels);
  const stateAfter = (steps: number): unknown => inspector.checked.rebuild(lineFrom(line, labels.slice(0, steps)));
  const [before, state] = [labels.length > 0 ? stateAfter(labels.length - 1) : FAILED, stateAfter(labels.length)];
  const label = labels[labels.length - 1];
  const { fault: ofMove, next } =
    before === FAILED ? { fault: undefined, next: FAILED } : inspector.checkMove(before, label);
  const ofStep = ofMove ?? (next === FAILED ? undefined : inspector.checkViewsApart(before, next, label));
  if (ofStep) return violationOn(ofStep, lineFrom(line, labels.slice(0, -1)));
  const fault =
    (state === FAILED ? undefined : inspector.checkReaders(state, inspector.name(state)).fault) ??
    inspector.checkLine(line);
  if (fault) return violationOn(fault, line);
  return inPlaceOf(game.rules)?.clone ? checkClones(game, following(labels), line).violation : undefined;
}
