import { hashText } from "../hash/hash.js";
import { compareText, sortedRecord } from "../util/data.js";
import { addCovered, type Covered } from "./covers.js";
import { type Line, lineFrom, type Origin } from "./line.js";
import type { Chooser, Step, Walker } from "./walker.js";

/** A step with its fingerprints. The start has no step, and no `choices`. */
export interface PrintedStep {
  step: Step | undefined;
  /** Of what the state before it offered, with the reward of the move that was made. */
  choices: string;
  /** Of the view and the outcome after it. */
  state: string;
}

/** Walks a line and fingerprints all that was played on it. `triesAll` says at which depths every move is. */
export function* walkPrinting(
  walker: Walker,
  choose: Chooser,
  origin: Origin,
  triesAll: (depth: number) => boolean,
): Generator<PrintedStep, void> {
  let offered = "";
  const printing: Chooser = () => {
    const label = choose(walker);
    if (label === undefined || walker.refused.size > 0) return label;
    if (triesAll(walker.depth)) walker.tryAll();
    offered = walker.choicesPrint();
    return label;
  };
  for (const step of walker.walk(printing, lineFrom(origin))) {
    yield { step, choices: step ? hashText([offered, step.label, step.reward]) : "", state: walker.fingerprint() };
  }
}

/** Of what the last state of a line offers. */
export function endPrint(walker: Walker, triesAll: boolean): string {
  if (triesAll) walker.tryAll();
  const print = walker.choicesPrint();
  // Asking finds a dead end.
  walker.choices();
  return print;
}

/** A line with a fingerprint of its start, of each step (its `choices`, then its `state`), and of what its end offers. */
export interface PrintedLine {
  line: Line;
  prints: string[];
}

/** What a line met, by name. */
export interface Met {
  outcome?: string;
  classes?: string[];
  /** Its items of `covers`, by list. */
  uses?: Record<string, string[]>;
}

/** Gathers what a line meets, a step at a time. */
export class Meeting {
  private readonly classes = new Set<string>();
  private readonly used: Covered = new Map();

  constructor(private readonly walker: Walker) {}

  note(step: Step | undefined): void {
    for (const name of this.walker.classes) this.classes.add(name);
    for (const [list, items] of step?.used ?? []) addCovered(this.used, list, items);
  }

  get met(): Met {
    const { classes, used, walker } = this;
    const uses = sortedRecord([...used].map(([list, items]) => [list, [...items].sort(compareText)]));
    return {
      ...(walker.outcome !== undefined && { outcome: walker.outcome }),
      ...(classes.size > 0 && { classes: [...classes].sort(compareText) }),
      ...(used.size > 0 && { uses }),
    };
  }
}

export function printLine(
  walker: Walker,
  choose: Chooser,
  origin: Origin,
  triesAll: (depth: number) => boolean,
): PrintedLine & { met: Met } {
  const meeting = new Meeting(walker);
  const prints = Array.from(walkPrinting(walker, choose, origin, triesAll), ({ step, choices, state }) => {
    meeting.note(step);
    return choices + state;
  });
  return { line: walker.line, prints: [...prints, endPrint(walker, triesAll(walker.depth))], met: meeting.met };
}
