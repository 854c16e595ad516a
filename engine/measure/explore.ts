import { explainSharing } from "../audit/sharing.js";
import { isShrinkable, shrink } from "../lines/shrink.js";
import { playUntil, TIMED_OUT } from "../play/deadline.js";
import { type FoundFault, type Source, withSource } from "../play/fault-list.js";
import { Game } from "../play/game.js";
import { faultKey } from "../play/violation.js";
import type { Rules } from "../rules/rules.js";
import { Exploration } from "./exploration.js";
import { type Measurement, type Measures, measurementOf } from "./measurement.js";
import { type Options, validateExploration } from "./options.js";

export interface ExploreOptions<State = unknown, Action = unknown> extends Options<State, Action> {
  /** Looks for mutation, nondeterminism and a coarse key at every state, not at a sample. */
  thorough?: boolean;
}

/** Explores every way that the game can be played, within the limits, in the caller's process. */
export function explore<State, Action>(
  rules: Rules<State, Action>,
  options: ExploreOptions<NoInfer<State>, NoInfer<Action>> = {},
): Measurement {
  validateExploration(rules, options);
  const game = new Game(rules, options);
  const { faults } = game;
  const exploration = new Exploration(game, options as Options, { thorough: options.thorough });
  const measures = exploration.resume() as Measures;
  if (faults.met > 0) playUntil(game, exploration.deadline, () => explainSharing(game));
  const shorten = (found: FoundFault): FoundFault => {
    const short = playUntil(game, exploration.deadline, () =>
      faults.from(found.source as Source, () => shrink(game, found)),
    );
    return short === TIMED_OUT ? found : { ...found, violation: short };
  };
  const shortened = new Map(
    faults
      .violations()
      .filter(isShrinkable)
      .map((found) => [faultKey(found.violation), shorten(found)]),
  );
  // Shortening may have met others.
  const violations = faults.violations().map((found) => shortened.get(faultKey(found.violation)) ?? found);
  return measurementOf(measures, violations.map(withSource), faults.warnings);
}
