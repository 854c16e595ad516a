import { digest, hex } from "../../hash/digest.js";
import { hash } from "../../hash/hash.js";
import { following, isChance } from "../../lines/choosers.js";
import type { Walker } from "../../lines/walker.js";
import type { Moves } from "../../play/checked-rules.js";
import type { Stepped } from "../../play/deadline.js";

/** A state on a line. Lines that start alike share their states. */
export interface LineState {
  readonly state: unknown;
  /** Which of the previous stop's moves led here. */
  readonly choice: number;
  /** As in the book. Only where a player chooses. */
  actionValues?: Float32Array;
  /** Whether the book was asked about it, and what it said. */
  isInBook?: boolean;
  maxValue: number;
}

/** A line from the start. There is one more stop than there are labels. */
export interface ScoredLine {
  states: LineState[];
  labels: string[];
  /** The metric of its last state. */
  value: number;
  /** False if the budget ran out in the middle of it. */
  isComplete: boolean;
}

export function lineStateAt({ state }: Walker, choice: number): LineState {
  return { state, choice, actionValues: undefined, isInBook: undefined, maxValue: -Infinity };
}

/** The checked moves of the current state, which is this stop's. */
export function movesAt(walker: Walker, stop: LineState): Moves {
  const moves = walker.tryAll();
  if (!isChance(moves)) stop.actionValues ??= new Float32Array(moves.count).fill(Number.NaN);
  return moves;
}

/**
 * Plays labels from the start, and checks and fingerprints every move on the way, the ones not taken too.
 * Undefined if the line is not legal, or shows a violation.
 */
export function* retrace(
  walker: Walker,
  labels: readonly string[],
  metric: string,
): Stepped<(Omit<ScoredLine, "isComplete"> & { fingerprint: string }) | undefined> {
  const { checked } = walker;
  const states: LineState[] = [];
  const print = { high: 0, low: 0 };
  const absorb = (...terms: unknown[]): void => {
    hash([print.high, print.low, digest[0], digest[1], terms]);
    [print.high, print.low] = digest;
  };
  let names: string[] = [];
  for (const step of walker.walk(following(labels))) {
    states.push(lineStateAt(walker, step ? names.indexOf(step.label) : 0));
    const moves = movesAt(walker, states[walker.depth]);
    names = walker.namesOf(moves);
    for (const [index, name] of names.entries()) {
      checked.hash(checked.key(moves.states[index], moves.labels[index]));
      absorb(name, moves.weights[index], moves.rewards[index]);
    }
    // Books hold this fingerprint, in which an ending is absorbed on top of its own hash.
    if (names.length === 0) checked.hash([checked.view(walker.state), walker.outcome]);
    absorb(walker.print);
    if (walker.game.faults.met > 0) return undefined;
    yield;
  }
  const value = states.length > labels.length ? walker.metric(metric) : undefined;
  return value === undefined ? undefined : { states, labels: [...labels], value, fingerprint: hex(print) };
}
