import { type Line, lineFrom, lineWith } from "../play/line.js";
import { following } from "./choosers.js";
import type { Chooser, Walker } from "./walker.js";

/** A point on an earlier line to play on from. */
export interface Fork {
  line: Line;
  /** The state there, if it was kept. Otherwise the line is played again. */
  state?: unknown;
}

/**
 * How many steps of a line to keep, if at least `least` must go. Going back 1 to 10 steps is as likely as 10 to 100,
 * since nothing says on what scale a game goes wrong.
 */
export function goingBack(length: number, roll: () => number, least = 0): number {
  return Math.max(0, length + 1 - least - Math.floor((length + 1) ** roll()));
}

/** Plays these labels, and then lets `choose` go on. */
export function after(labels: readonly string[], choose: Chooser): Chooser {
  const known = following(labels);
  return (walker) => (walker.depth < labels.length ? known : choose)(walker);
}

/** Goes to a fork, and lets `choose` play on from it. */
export function playOn(walker: Walker, { line, state }: Fork, choose: Chooser): ReturnType<Walker["walk"]> {
  return walker.walk(after(line.labels, choose), state === undefined ? lineFrom(line) : lineWith(line), state);
}
