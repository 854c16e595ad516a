import { followingLoosely } from "./choosers.js";
import { type Line, lineFrom, type Origin } from "./line.js";
import { lineArbitrary } from "./line-arbitrary.js";
import { loadFastCheck } from "./starts.js";
import { faultKey, type Violation } from "./violation.js";
import type { Chooser, Walker } from "./walker.js";

// Counted in steps, not seconds, so that the same rules give the same line on any machine.
const STEPS_PER_LABEL = 1000;
const MOST_STEPS = 1_000_000;

/**
 * The same violation on a short line: one from which no step can be left out, as far as the budget reaches. It needs a
 * walker of its own.
 */
export function shrink(walker: Walker, violation: Violation): Violation {
  if (!violation.trace) return violation;
  const key = faultKey(violation);
  const budget = Math.min(MOST_STEPS, (violation.trace.length + 1) * STEPS_PER_LABEL);
  let stepsLeft = budget;

  /** The violation on what is legal of these labels, if it shows there. */
  const replay = (origin: Origin, labels: readonly string[]): Violation | undefined => {
    if (stepsLeft-- <= 0) return undefined;
    const next = followingLoosely(labels);
    const choose: Chooser = () => {
      const label = walker.violations.has(key) ? undefined : next(walker);
      if (label !== undefined) stepsLeft--;
      return label;
    };
    walker.violations.clear();
    walker.finish(choose, lineFrom(origin));
    // Some faults show only when all of a state's moves are tried. One that adds a step would not be shorter.
    if (!walker.violations.has(key) && violation.kind === "misbehaviour") walker.tryAll();
    const found = walker.violations.get(key);
    return found?.trace && found.trace.length <= labels.length ? found : undefined;
  };

  const withFewerSteps = (longer: Violation): Violation => {
    const fc = loadFastCheck();
    const lineOf = (found: Violation | undefined): Line & { found?: Violation } => ({
      labels: found?.trace ?? [],
      found,
    });
    const lines = lineArbitrary(
      fc,
      () => lineOf(longer),
      (labels) => lineOf(replay(longer, labels)),
    );
    const { counterexample } = fc.check(
      fc.property(lines, ({ found }) => !found),
      { numRuns: 1, seed: 0 },
    );
    return counterexample?.[0].found ?? longer;
  };

  let short = violation.trace.length > 0 ? withFewerSteps(violation) : violation;
  if (violation.start === undefined || !walker.game.starts) return short;
  const { trace = [] } = short;
  stepsLeft = budget;
  walker.game.starts.shrink(violation.start, (start) => {
    const found = replay({ ...violation, start }, trace);
    short = found ?? short;
    return found !== undefined;
  });
  return withFewerSteps(short);
}
