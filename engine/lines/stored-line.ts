import { hashText } from "../hash/hash.js";
import type { Moves } from "../play/checked-rules.js";
import { type Line, lineFrom } from "../play/line.js";
import { noSights } from "../play/sights.js";
import { choiceName } from "../rules/choice-values.js";
import { groupBy, namesIn, own, sortedRecord, sum } from "../util/data.js";
import { following } from "./choosers.js";
import { GoalLog, type Goals } from "./goals.js";
import { countsOf, noteSightsAt, type SightCounts } from "./sights.js";
import type { Chooser, Step, Walker } from "./walker.js";

// Pins, rows of the corpus and samples are all lines with a fingerprint for each step. They are played by
// `walkPrinting`, and two versions of one are held against each other by `firstChange`.

export interface LinePlan extends Line {
  /** The depths at which every move is tried. Default: all, where that is cheap. */
  tries?: number[];
  /** Moves that are tried at its end, since they show a `known` violation. No fingerprint holds them. */
  known?: string[];
}

export interface StoredLine extends LinePlan, Goals {
  /**
   * For the start, each step, and what the end offers. A step's is that of the choices before it and then that of the
   * state after it, unless it was cut short for a row of the corpus.
   */
  prints: string[];
  /** Of all of those in full. It decides whether there is a change, and they place it. */
  print: string;
  /** For each outcome, the depth of each tried move that ends the game so. No fingerprint holds those. */
  endings?: Record<string, number[]>;
  /** The names of the choices that it plays values of. */
  choices?: string[];
  /** For rules with `seenBy`. */
  sights?: SightCounts;
}

/** The length of one fingerprint, and of what a row keeps of a step's two. */
export const [PRINT_LENGTH, SHORT_PRINT_LENGTH] = [16, 3];

/** A step with its fingerprints. The start has no step, and no `choices`. */
export interface PrintedStep {
  step: Step | undefined;
  /** Of what the state before it offered, with the reward of the move that was made. */
  choices: string;
  /** Of the view and the outcome after it. */
  state: string;
}

export function triesAll({ game, depth }: Walker, { tries }: LinePlan): boolean {
  return tries?.includes(depth) ?? game.triesCheaply;
}

/** Walks a line from the plan's start, and fingerprints all that was played on it. */
export function* walkPrinting(
  walker: Walker,
  plan: LinePlan,
  choose: Chooser,
  onTried: (moves: Moves, made?: string) => void = () => {},
): Generator<PrintedStep, void> {
  let offered = "";
  const printing: Chooser = () => {
    const label = choose(walker);
    if (label === undefined || walker.refused.size > 0) return label;
    if (triesAll(walker, plan)) onTried(walker.tryAll(), label);
    offered = walker.choicesPrint();
    return label;
  };
  for (const step of walker.walk(printing, lineFrom(plan))) {
    yield { step, choices: step ? hashText([offered, step.label, step.reward]) : "", state: walker.print };
  }
}

/** Plays a line, as far as the rules allow it. */
export function playLine(
  walker: Walker,
  plan: LinePlan,
  choose = following(plan.labels),
  onStep?: (step: Step | undefined) => void,
): StoredLine {
  const log = new GoalLog(walker);
  const tried: [outcome: string, depth: number, label: string][] = [];
  const noteEndings = ({ count, labels, states }: Moves, made?: string): void => {
    for (const [at, label] of labels.slice(0, count).entries()) {
      const outcome = walker.nameOf(label) === made ? undefined : walker.checked.outcome(states[at], label);
      if (typeof outcome === "string") tried.push([outcome, walker.depth, walker.nameOf(label)]);
    }
  };
  const [chosen, sights] = [new Set<string>(), noSights()];
  const prints = Array.from(walkPrinting(walker, plan, choose, noteEndings), ({ step, choices, state }) => {
    log.note(step);
    const name = choiceName(step?.action);
    if (name !== undefined) chosen.add(name);
    noteSightsAt(walker, sights);
    onStep?.(step);
    return choices + state;
  });
  for (const label of plan.known ?? []) walker.tryOne(label);
  if (triesAll(walker, plan)) noteEndings(walker.tryAll());
  prints.push(triesAll(walker, plan) ? walker.choicesPrint() : walker.listedPrint());
  // Asking finds a dead end.
  walker.choices();
  // A repair may have made another move than the one that it began with.
  const unmade = tried.filter(([, depth, label]) => walker.line.labels[depth] !== label);
  const endings = [...groupBy(unmade, ([outcome]) => outcome)].map(
    ([outcome, all]) => [outcome, all.map(([, depth]) => depth)] as const,
  );
  const tries = plan.tries && { tries: plan.tries.filter((depth) => depth <= walker.depth) };
  return {
    ...walker.line,
    ...tries,
    ...(plan.known && { known: plan.known }),
    ...log.goals,
    ...(endings.length > 0 && { endings: sortedRecord(endings) }),
    ...(chosen.size > 0 && { choices: [...chosen].sort() }),
    ...(sights.moves > 0 && { sights: countsOf(sights) }),
    prints,
    print: hashText(prints),
  };
}

/** With its fingerprints cut short, as the corpus keeps them. */
export function asRow(line: StoredLine): StoredLine {
  const short = (print: string): string =>
    Buffer.from(hashText(print), "hex").toString("base64url").slice(0, SHORT_PRINT_LENGTH);
  return { ...line, prints: line.prints.map(short) };
}

/** A line that was just played, with fingerprints as long as those of a stored one. */
export function inFormOf({ prints }: { prints?: string[] }, played: StoredLine): StoredLine {
  return prints?.[0].length === SHORT_PRINT_LENGTH ? asRow(played) : played;
}

/** How a line is no longer what it was. */
export interface LineChange {
  /** The first step that differs: 0 for the start, and one past the last for what the end offers. */
  step: number;
  /** How many labels the two share. */
  shared: number;
}

function firstOtherEnding({ endings: old = {} }: StoredLine, { endings: now = {} }: StoredLine): number | undefined {
  const depths = namesIn(old, now).flatMap((outcome) => {
    const [was = [], is = []] = [own(old, outcome), own(now, outcome)];
    const at = (was.length > is.length ? was : is).findIndex((_, at) => was[at] !== is[at]);
    return at < 0 ? [] : [Math.min(was[at] ?? Infinity, is[at] ?? Infinity)];
  });
  return depths.length > 0 ? Math.min(...depths) : undefined;
}

export function firstChange(old: StoredLine, now: StoredLine): LineChange | undefined {
  const parts = old.labels.findIndex((label, at) => label !== now.labels[at]);
  const shared = parts < 0 ? old.labels.length : parts;
  if (old.print === now.print && parts < 0) {
    const depth = firstOtherEnding(old, now);
    return depth === undefined ? undefined : { step: depth + 1, shared };
  }
  const step = old.prints.findIndex((print, at) => print !== now.prints[at]);
  return { step: Math.min(step < 0 ? Infinity : step, shared + 1), shared };
}

/** Whether two lines with whole fingerprints are in the same state after so many steps. */
export function isSameState(one: StoredLine, other: StoredLine, depth: number): boolean {
  const isPlayed = depth <= Math.min(one.labels.length, other.labels.length);
  return isPlayed && one.prints[depth]?.slice(-PRINT_LENGTH) === other.prints[depth]?.slice(-PRINT_LENGTH);
}

export function stepsIn(lines: readonly Line[]): number {
  return sum(lines.map(({ labels }) => labels.length));
}

/** In order, in parts of about so many steps. */
export function inParts<Of extends Line>(lines: readonly Of[], steps: number): Of[][] {
  const parts: Of[][] = [];
  let stepsLeft = 0;
  for (const line of lines) {
    if (stepsLeft <= 0) {
      parts.push([]);
      stepsLeft = steps;
    }
    parts[parts.length - 1].push(line);
    stepsLeft -= line.labels.length;
  }
  return parts;
}

export function planOf(line: LinePlan): LinePlan {
  return {
    ...lineFrom(line, line.labels),
    ...(line.tries && { tries: line.tries }),
    ...(line.known && { known: line.known }),
  };
}
