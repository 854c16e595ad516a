import { hashText } from "../hash/hash.js";
import { lineFrom, type Origin } from "./line.js";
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
