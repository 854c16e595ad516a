import { createRequire } from "node:module";
import type * as FastCheck from "fast-check";
import { followingLoosely } from "./choosers.js";
import { type Line, lineFrom } from "./line.js";
import { lineArbitrary } from "./line-arbitrary.js";
import { faultKey, type Violation } from "./violation.js";
import type { Walker } from "./walker.js";

// Counted in steps, not seconds, so that the same rules give the same line on any machine.
const STEPS_PER_LABEL = 1000;
const MOST_STEPS = 1_000_000;

/**
 * The same violation on a short line: one from which no step can be left out, as far as the budget reaches. It needs a
 * walker of its own.
 */
export function shrink(walker: Walker, violation: Violation): Violation {
  const { trace } = violation;
  if (!trace || trace.length === 0) return violation;
  const fc: typeof FastCheck = createRequire(import.meta.url)("fast-check");
  const key = faultKey(violation);
  let stepsLeft = Math.min(MOST_STEPS, trace.length * STEPS_PER_LABEL);

  const replay = (labels: readonly string[]): Line & { violation?: Violation } => {
    if (stepsLeft <= 0) return { labels: [] };
    const next = followingLoosely(labels);
    walker.violations.clear();
    walker.finish(() => {
      const label = walker.violations.has(key) ? undefined : next(walker);
      if (label !== undefined) stepsLeft--;
      return label;
    }, lineFrom(violation));
    // Some faults show only when all of a state's moves are tried. One that adds a step would not be shorter.
    if (!walker.violations.has(key) && violation.kind === "misbehaviour") walker.tryAll();
    const found = walker.violations.get(key);
    return found?.trace && found.trace.length <= labels.length
      ? { labels: found.trace, violation: found }
      : { labels: [] };
  };

  const lines = lineArbitrary<ReturnType<typeof replay>>(fc, () => ({ labels: trace, violation }), replay);
  const { counterexample } = fc.check(
    fc.property(lines, (line) => line.violation === undefined),
    { numRuns: 1, seed: 0 },
  );
  return counterexample?.[0].violation ?? violation;
}
