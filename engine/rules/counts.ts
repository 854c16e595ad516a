// Every choice is a list of counts, each up to a cap, whose sum lies in a range. An amount has one count, a subset has
// one for each distinct item, and a split has one for each key. Nothing here lists more of them than it is asked for.

import { spread, sum } from "../util/data.js";
import { seededRandom } from "./generator.js";

export type Counts = readonly number[];

export interface CountRange {
  caps: Counts;
  /** The least and the most that the counts add up to. `most` is at most the sum of the caps. */
  least: number;
  most: number;
}

const [BETWEEN, FIRST_PLACES] = [3, 5];

export function isWithin({ caps, least, most }: CountRange, counts: Counts): boolean {
  const fits = counts.every((count, at) => Number.isInteger(count) && count >= 0 && count <= caps[at]);
  return fits && sum(counts) >= least && sum(counts) <= most;
}

/** Puts as much of a total as fits into each place in turn. */
export function filled(caps: Counts, total: number, order: Iterable<number> = caps.keys()): number[] {
  const counts = caps.map(() => 0);
  let left = total;
  for (const at of order) {
    counts[at] = Math.min(caps[at], left);
    left -= counts[at];
  }
  return counts;
}

/** All of them, or undefined if there are more than `limit`. */
export function allCounts({ caps, least, most }: CountRange, limit: number): Counts[] | undefined {
  if (least > most) return [];
  if (most === 0 || least === sum(caps)) return [filled(caps, least)];
  const places = [...caps.keys()].filter((at) => caps[at] > 0);
  // Otherwise there are at least as many as there are places.
  if (places.length > limit) return undefined;
  const all: Counts[] = [];
  const extend = (counts: Counts, next: number, room: number): void => {
    if (next === places.length) {
      all.push(counts);
      return;
    }
    const [at, used] = [places[next], sum(counts)];
    const [lowest, highest] = [Math.max(0, least - used - (room - caps[at])), Math.min(caps[at], most - used)];
    for (let count = lowest; count <= highest && all.length <= limit; count++)
      extend(counts.with(at, count), next + 1, room - caps[at]);
  };
  extend(filled(caps, 0), 0, sum(caps));
  return all.length <= limit ? all : undefined;
}

/** The edges of a large range, and a few between. Some may be equal. */
export function someCounts(range: CountRange): Counts[] {
  const { caps, least, most } = range;
  const places = [...caps.keys()];
  const firsts = spread(places, least === most ? FIRST_PLACES : 1);
  const orders = [...firsts.map((first) => [...places.slice(first), ...places.slice(0, first)]), places.toReversed()];
  const roll = seededRandom(0);
  const between = (_: unknown, at: number): Counts =>
    shared(caps, least + Math.floor(((most - least) * (at + 1)) / (BETWEEN + 1)), roll);
  return [
    ...[least, most].flatMap((total) => orders.map((order) => filled(caps, total, order))),
    ...(least < most ? [filled(caps, least + 1), filled(caps, most - 1)] : []),
    ...Array.from({ length: BETWEEN }, between),
  ];
}

/** Any of them. Half of the draws favour small sums, which an even draw from a wide range would never give. */
export function drawCounts({ caps, least, most }: CountRange, roll: () => number): Counts {
  const width = most - least + 1;
  const above = roll() < 0.5 ? roll() * width : width ** roll() - 1;
  return shared(caps, least + Math.floor(above), roll);
}

/** Deals a total out at random. */
function shared(caps: Counts, total: number, roll: () => number): Counts {
  const ranks = caps.map(() => roll());
  const counts = caps.map(() => 0);
  let [left, room] = [total, sum(caps)];
  for (const at of [...caps.keys()].sort((a, b) => ranks[a] - ranks[b])) {
    room -= caps[at];
    const [lowest, highest] = [Math.max(0, left - room), Math.min(caps[at], left)];
    counts[at] = lowest + Math.floor(roll() * (highest - lowest + 1));
    left -= counts[at];
  }
  return counts;
}

/** Those with a smaller sum, and then those with more in the first places. Large steps come first. */
export function* simplerCounts({ caps, least }: CountRange, counts: Counts): Generator<Counts> {
  for (const at of counts.keys()) {
    for (const step of halving(Math.min(counts[at], sum(counts) - least))) yield counts.with(at, counts[at] - step);
  }
  const first = counts.findIndex((count, at) => count < caps[at]);
  for (let at = counts.length - 1; first >= 0 && at > first; at--) {
    for (const step of halving(Math.min(counts[at], caps[first] - counts[first])))
      yield counts.with(at, counts[at] - step).with(first, counts[first] + step);
  }
}

function* halving(most: number): Generator<number> {
  for (let step = most; step > 0; step = Math.floor(step / 2)) yield step;
}
