import { type DetailArrays, firstEdge, NONE } from "../search/details.js";
import type { StateGraph } from "../search/graph.js";

// A count is held as digits in this base, one Float64Array a digit. Counting is linear, so each digit is carried
// through the graph on its own, and a sum of 2^31 of them is still exact.
const DIGIT_BITS = 22;
const BASE = 2 ** DIGIT_BITS;

export type Histogram = Map<number, bigint>;

export interface SequenceCounts extends Record<"fanOut" | "actions" | "outcomes" | "finished", Histogram> {
  perDepth: bigint[];
  statesAtExactDepth: number[];
  /** How deep they could be counted. */
  lastDepth: number;
}

/** Counts the legal sequences of each length over the graph, without listing them. */
export function countSequences(graph: StateGraph, sequenceDepth: number): SequenceCounts {
  const { details, starts, tree } = graph;
  const isComplete = graph.expanded === graph.size;
  const lastDepth = isComplete ? sequenceDepth : Math.min(sequenceDepth, graph.depth);
  const statesWithin = (depth: number): number => starts[Math.min(depth + 1, starts.length - 1)];
  const perDepth: bigint[] = [];
  const statesAtExactDepth: number[] = [];
  const fanOut: Histogram = new Map();
  const actions: Histogram = new Map();
  const finished: Histogram = new Map();
  let outcomes: Histogram = new Map();

  let digits: Float64Array[] = [Float64Array.of(1)];
  for (let depth = 0; digits.length > 0; depth++) {
    outcomes = histogramOf(digits, (state) => details.outcomes[state]);
    perDepth.push([...outcomes.values()].reduce((total, count) => total + count));
    statesAtExactDepth.push(countReached(digits));
    for (const [outcome, count] of outcomes) if (outcome !== NONE) add(finished, outcome, count);
    if (depth === lastDepth) break;
    const choices = histogramOf(digits, (state) => details.edgeEnds[state] - firstEdge(details, state));
    for (const [choice, count] of choices) add(fanOut, choice, count);
    digits = carry(
      digits.map((digit, place) => {
        const byLabel = new Float64Array(tree.names.length);
        const next = advance(details, digit, statesWithin(depth + 1), byLabel);
        for (const [label, count] of byLabel.entries()) if (count > 0) add(actions, label, atPlace(count, place));
        return next;
      }),
    );
  }

  return { perDepth, statesAtExactDepth, fanOut, actions, outcomes, finished, lastDepth };
}

function atPlace(count: number, place: number): bigint {
  return BigInt(count) << BigInt(place * DIGIT_BITS);
}

function add(histogram: Histogram, key: number, count: bigint): void {
  histogram.set(key, (histogram.get(key) ?? 0n) + count);
}

function histogramOf(digits: readonly Float64Array[], keyOf: (state: number) => number): Histogram {
  const histogram: Histogram = new Map();
  for (const [place, digit] of digits.entries()) {
    const sums = new Map<number, { count: number }>();
    for (let state = 0; state < digit.length; state++) {
      if (digit[state] === 0) continue;
      const key = keyOf(state);
      const sum = sums.get(key);
      if (sum) sum.count += digit[state];
      else sums.set(key, { count: digit[state] });
    }
    for (const [key, { count }] of sums) add(histogram, key, atPlace(count, place));
  }
  return histogram;
}

function countReached(digits: readonly Float64Array[]): number {
  let reached = 0;
  for (let state = 0; state < digits[0].length; state++) {
    let place = 0;
    while (place < digits.length && digits[place][state] === 0) place++;
    if (place < digits.length) reached++;
  }
  return reached;
}

function advance(details: DetailArrays, digit: Float64Array, states: number, byLabel: Float64Array): Float64Array {
  const { edgeEnds, targets, labels } = details;
  const next = new Float64Array(states);
  for (let state = 0; state < digit.length; state++) {
    const count = digit[state];
    if (count === 0) continue;
    for (let edge = firstEdge(details, state); edge < edgeEnds[state]; edge++) {
      next[targets[edge]] += count;
      byLabel[labels[edge]] += count;
    }
  }
  return next;
}

/** Brings every digit below the base, and drops leading zeros. No digits are left when every count is 0. */
function carry(digits: Float64Array[]): Float64Array[] {
  for (let place = 0; place < digits.length; place++) {
    const digit = digits[place];
    for (let state = 0; state < digit.length; state++) {
      if (digit[state] < BASE) continue;
      const over = Math.floor(digit[state] / BASE);
      digits[place + 1] ??= new Float64Array(digit.length);
      digits[place + 1][state] += over;
      digit[state] -= over * BASE;
    }
  }
  while (digits.at(-1)?.every((count) => count === 0)) digits.pop();
  return digits;
}
