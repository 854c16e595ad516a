// The two ways to fill a transcript: along a line, and over a tree of states near the start.

import type { Stepped } from "../play/deadline.js";
import { FAILED } from "../play/results.js";
import { groupBy } from "../util/data.js";
import { inFormOf, type LinePlan, playLine, triesAll } from "./stored-line.js";
import { type Position, Transcriber, type Transcript } from "./transcript.js";
import type { Chooser, Walker } from "./walker.js";

export interface LineToCompare extends LinePlan {
  /** Before this depth the versions are known to agree, so no other move is tried there. */
  changedFrom?: number;
  /** What the line must give, step by step, if these are the rules that it was stored with. */
  prints?: string[];
}

export interface TranscribedLine extends Transcript {
  /** What was played of a line. */
  labels?: string[];
  /** Whether it differs from its `prints`. */
  isUnfaithful?: boolean;
  /** Whether the budget ended it early. */
  isCut?: boolean;
}

/** Plays a line until the game has made `mostMoves`, but at least to its first change. */
export function transcribeLine(
  walker: Walker,
  line: LineToCompare,
  choose: Chooser,
  mostMoves: number,
): TranscribedLine {
  const { game } = walker;
  const { changedFrom = 0 } = line;
  const transcriber = new Transcriber(walker, line);
  const plan: LinePlan = { ...line, tries: [] };
  /** The steps whose fingerprints are not those of the stored line, since less was tried before them. */
  const unlike = new Set<number>();
  let here: Position | undefined;
  let [met, isCut] = [0, false];
  const chooseAndWrite: Chooser = () => {
    const { depth, refused } = walker;
    if (refused.size > 0) {
      transcriber.refused(here as Position, [...refused], game.faults.met > met);
      return choose(walker);
    }
    isCut = depth > changedFrom && game.moves >= mostMoves;
    const [listed, metBefore] = [walker.listed(), game.faults.met];
    const label = isCut ? undefined : choose(walker);
    // A chooser may try all moves, and those that fail a check are then no longer listed.
    if (game.faults.met > metBefore && walker.listed().length < listed.length) transcriber.noteFault(here as Position);
    // Going on counts for more than trying the other moves.
    const isAffordable = depth === changedFrom || game.moves + line.labels.length - depth < mostMoves;
    const tries = triesAll(walker, line) && depth >= changedFrom && isAffordable && !isCut;
    if (isCut || tries !== triesAll(walker, line)) unlike.add(depth + 1);
    plan.tries = tries ? [depth] : [];
    transcriber.offers(here as Position, tries ? "all" : [], label);
    met = game.faults.met;
    return label;
  };
  const played = playLine(walker, plan, chooseAndWrite, (step) => {
    here = transcriber.arrived(here, step);
  });
  const { prints } = inFormOf(line, played);
  const isUnfaithful = line.prints && prints.some((print, step) => !unlike.has(step) && print !== line.prints?.[step]);
  return { ...transcriber.transcript, labels: played.labels, isUnfaithful, isCut };
}

/** A state of a tree. The start comes first. */
export interface Stop {
  /** The place of the state before it, and the label from there. */
  from: number;
  label: string;
  /** The moves to play from it, with those that lead to other stops. */
  tries: "all" | Set<string>;
}

/** Goes depth first, so that few states are held, and plays each move once. */
export function* transcribeTree(walker: Walker, stops: readonly Stop[], mostMoves: number): Stepped<TranscribedLine> {
  const transcriber = new Transcriber(walker, {});
  const children = groupBy([...stops.keys()].slice(1), (at) => stops[at].from);
  const labels: string[] = [];
  const stack: [stop: number, position?: Position][] = [[0]];
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (walker.game.moves >= mostMoves) return { ...transcriber.transcript, isCut: true };
    const [stop, position] = top;
    if (position) labels.splice(position.depth - 1, Infinity, stops[stop].label);
    if (walker.walk(() => undefined, { labels: [...labels] }, position?.state).next().done) continue;
    const { tries } = stops[stop];
    const here = position ?? transcriber.arrived(undefined, undefined);
    const results = transcriber.offers(here, tries === "all" ? tries : [...tries]);
    for (const at of children.get(stop)?.toReversed() ?? []) {
      const result = results.get(stops[at].label);
      if (result && result.state !== FAILED) stack.push([at, result]);
    }
    yield;
  }
  return transcriber.transcript;
}
