import { addHash, type Hash } from "../hash/digest.js";
import { ints } from "./column.js";

// Two states that share a view can trade futures without changing any (view, label, next view). So for rules with a
// `key`, moves are also fingerprinted by the numbers of their states. Those follow from the labels alone, which leaves
// the key free to be refactored.

/** Adds a move to the fingerprint: the hash of its source and label, times an odd number for its target. */
export function addLink(total: Hash, high: number, low: number, target: number): void {
  addHash(total, Math.imul(high, target * 2 + 1), Math.imul(low, target * 2 + 1));
}

/** A helper does not know its targets' numbers yet. The sum is linear, so it adds up the moves into each for later. */
export class PendingLinks {
  /** Two words for each target. */
  readonly sums = ints();

  add(high: number, low: number, target: number): void {
    const { sums } = this;
    while (sums.length < target * 2 + 2) sums.push(0);
    sums.data[target * 2] += high;
    sums.data[target * 2 + 1] += low;
  }
}
