import type { FoundFault, Source } from "../play/fault-list.js";
import type { Game } from "../play/game.js";
import type { Line, Origin } from "../play/line.js";
import { lineFrom } from "../play/line.js";
import type { Violation } from "../play/violation.js";
import { faultKey, isStopping } from "../play/violation.js";
import { followingLoosely } from "./choosers.js";
import { Walker } from "./walker.js";

// Counted in steps, not seconds, so that the same rules give the same line on any machine.
const STEPS_PER_LABEL = 1000;
const MOST_STEPS = 1_000_000;

export const SHRINKING: Source = { text: "while another line was shortened" };

/** Every line that leaves out one run of steps: long runs first, and for each length the last run first. */
export function* shorterLines(labels: readonly string[]): Generator<string[]> {
  const lengths = new Set<number>();
  for (let length = labels.length; length > 4; length = Math.ceil(length / 2)) lengths.add(length);
  for (let length = Math.min(4, labels.length); length > 0; length--) lengths.add(length);
  for (const length of lengths) {
    for (let start = labels.length - length; start >= 0; start -= length > 4 ? length : 1) {
      yield labels.toSpliced(start, length);
    }
  }
}

/** All the labels that it takes to show a violation. */
export function labelsToShow({ trace = [], toLoop = [], loop = [] }: Violation): string[] {
  return [...trace, ...toLoop, ...loop];
}

/** The same bug as `violation`, on what is legal of a line, if it shows there. */
export function reproduce(walker: Walker, violation: Violation, line: Line, keyOf = faultKey): Violation | undefined {
  const isIt = (found: FoundFault): boolean => keyOf(found.violation) === keyOf(violation);
  const next = followingLoosely(line.labels);
  const heard = walker.game.faults.during((found) => {
    walker.finish(() => (found.some(isIt) ? undefined : next(walker)), lineFrom(line));
    // Some faults show only when all of a state's moves are tried.
    if (!found.some(isIt) && violation.kind === "misbehaviour") walker.tryAll();
  });
  return heard.find(isIt)?.violation;
}

/** A walker on which each kind of violation that lines have can show again. */
export function walkerToShow(game: Game, { check }: Violation): Walker {
  return new Walker(game, { inPlace: check !== "mutation", isThorough: check === "mutation" });
}

/** The same violation on a short line: one from which no step can be left out, as far as the budget reaches. */
export function shrink(game: Game, { violation, startSeed }: Pick<FoundFault, "violation" | "startSeed">): Violation {
  if (!violation.trace) return violation;
  const budget = Math.min(MOST_STEPS, (violation.trace.length + 1) * STEPS_PER_LABEL);
  let stepsLeft = budget;
  const replay = (origin: Origin, labels: readonly string[]): Violation | undefined => {
    if (stepsLeft <= 0) return undefined;
    // A new walker has its whole budget for proofs.
    const walker = walkerToShow(game, violation);
    const found = reproduce(walker, violation, lineFrom(origin, [...labels]));
    stepsLeft -= walker.depth + 1;
    // One that adds a step would not be shorter.
    return found?.trace && labelsToShow(found).length <= labels.length ? found : undefined;
  };
  const withFewerSteps = (longer: Violation): Violation => {
    for (const labels of shorterLines(labelsToShow(longer))) {
      const found = replay(longer, labels);
      if (found) return withFewerSteps(found);
      if (stepsLeft <= 0) break;
    }
    return longer;
  };

  let short = withFewerSteps(violation);
  if (violation.start === undefined || !game.starts) return short;
  const labels = labelsToShow(short);
  stepsLeft = budget;
  game.starts.shrink(violation.start, startSeed, (start) => {
    const found = replay({ ...violation, start }, labels);
    short = found ?? short;
    return found !== undefined;
  });
  return withFewerSteps(short);
}

/** Only a line that was chosen at random has steps to spare, and only some faults show on one line by itself. */
export function isShrinkable({ source, violation }: FoundFault): boolean {
  return (
    source !== undefined &&
    !isStopping(violation) &&
    !["waits", "shared-state", "nondeterminism", "lossy-clone"].includes(violation.check)
  );
}
