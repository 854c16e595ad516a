import type { FoundFault, Source } from "../play/fault-list.js";
import type { Game } from "../play/game.js";
import { type Line, lineFrom, type Origin } from "../play/line.js";
import { faultKey, isStopping, type Violation } from "../play/violation.js";
import { isLabelOf } from "../rules/choice.js";
import { chosenLabel } from "../rules/choice-values.js";
import { isPromiseCheck } from "../rules/misbehaviour.js";
import { isSame } from "../util/values.js";
import { following, followingLoosely } from "./choosers.js";
import { Walker } from "./walker.js";

// Counted in moves, not seconds, so that the same rules give the same line on any machine.
const MOVES_PER_LABEL = 1000;
const MOST_MOVES = 1_000_000;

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

/** The lines that have a simpler value of a choice at this step. */
function* simplerLines(game: Game, line: Line, step: number): Generator<string[]> {
  const walker = new Walker(game, { inPlace: true });
  walker.finish(following(line.labels.slice(0, step)), lineFrom(line));
  for (const values of walker.lists(line.labels[step]) ? (walker.listedChoices ?? []) : []) {
    for (const action of values.simplerThan(line.labels[step]))
      yield line.labels.with(step, chosenLabel(action) as string);
  }
}

/** Hands out shorter lines to try, until no step can be left out. The caller plays them, here or in other processes. */
export class Shrinker {
  private candidates: Generator<string[]>;

  constructor(labels: readonly string[]) {
    this.candidates = shorterLines(labels);
  }

  next(): string[] | undefined {
    return this.candidates.next().value;
  }

  /** Goes on from a shorter line that shows the same. */
  keep(labels: readonly string[]): void {
    this.candidates = shorterLines(labels);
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
    // A finished game asks for no move.
    if (!found.some(isIt) && walker.outcome !== undefined) walker.tryUnlisted(line.labels.at(-1) ?? "");
    // Some faults show only when all of a state's moves are tried.
    if (!found.some(isIt) && violation.kind === "misbehaviour") walker.tryAll();
  });
  return heard.find(isIt)?.violation;
}

/** A walker on which each kind of violation that lines have can show again. */
export function walkerToShow(game: Game, { check }: Violation): Walker {
  const promises = isPromiseCheck(check) ? { triesPicked: true } : undefined;
  return new Walker(game, { inPlace: check !== "mutation", isThorough: check === "mutation", promises });
}

/** The same violation on a short line: one from which no step can be left out, as far as the budget reaches. */
export function shrink(
  game: Game,
  { violation, startSeed }: Pick<FoundFault, "violation" | "startSeed">,
  mostMoves = MOST_MOVES,
): Violation {
  if (!violation.trace) return violation;
  const hasStart = violation.start !== undefined && game.starts !== undefined;
  const budget = Math.min(hasStart ? mostMoves / 2 : mostMoves, (violation.trace.length + 1) * MOVES_PER_LABEL);
  let movesLeft = budget;
  const replay = (origin: Origin, labels: readonly string[]): Violation | undefined => {
    if (movesLeft <= 0) return undefined;
    const { moves } = game;
    // A new walker has its whole budget for proofs.
    const found = reproduce(walkerToShow(game, violation), violation, lineFrom(origin, [...labels]));
    movesLeft -= Math.max(1, game.moves - moves);
    // One that adds a step would not be shorter.
    return found?.trace && labelsToShow(found).length <= labels.length ? found : undefined;
  };
  let short = violation;
  const leaveStepsOut = (): void => {
    const shrinker = new Shrinker(labelsToShow(short));
    for (let labels = shrinker.next(); labels && movesLeft > 0; labels = shrinker.next()) {
      const found = replay(short, labels);
      if (found) shrinker.keep(labelsToShow(found));
      short = found ?? short;
    }
  };

  const simplifyValues = (): void => {
    for (let at = 0; at < labelsToShow(short).length && movesLeft > 0; at++) {
      if (![...game.choiceNames].some((name) => isLabelOf(name, labelsToShow(short)[at]))) continue;
      for (const labels of simplerLines(game, lineFrom(short, labelsToShow(short)), at)) {
        const found = replay(short, labels);
        // If the value was refused, the line only looks simpler.
        if (!found || !isSame(labelsToShow(found), labels.slice(0, labelsToShow(found).length))) continue;
        short = found;
        at--;
        break;
      }
    }
  };

  leaveStepsOut();
  const unsimplified = short;
  simplifyValues();
  if (short !== unsimplified) leaveStepsOut();
  if (!hasStart) return short;
  const labels = labelsToShow(short);
  movesLeft += budget;
  game.starts?.shrink(violation.start, startSeed, (start) => {
    const found = replay({ ...violation, start }, labels);
    short = found ?? short;
    return found !== undefined;
  });
  leaveStepsOut();
  return short;
}

/** Only a line that was chosen at random has steps to spare, and only some faults show on one line by itself. */
export function isShrinkable({ source, violation }: FoundFault): boolean {
  return (
    source !== undefined &&
    !isStopping(violation) &&
    !["waits", "shared-state", "nondeterminism", "lossy-clone"].includes(violation.check)
  );
}
