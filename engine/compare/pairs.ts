import { digest, mix } from "../hash/digest.js";
import { ints } from "../search/column.js";
import { SeenTable } from "../search/table.js";
import { lineTo } from "../search/tree.js";

const MOST_PAIRS = 50_000_000;

/**
 * A breadth-first queue of pairs of states, one of each version, that one line leads to. It starts with the two starts.
 * A version that does not allow the line has NONE.
 */
export class Pairs {
  /** The depth at which it ran out of room. */
  fullAt: number | undefined;
  private depth = 0;
  private readonly table = new SeenTable(MOST_PAIRS);
  private readonly olds = ints();
  private readonly news = ints();
  private readonly parents = ints();
  private readonly labels = ints();

  /** Labels are given as ids among these names. */
  constructor(readonly names: string[]) {
    this.add(0, 0, 0, 0);
  }

  add(old: number, now: number, parent: number, label: number): void {
    mix(old, now);
    const { size } = this.table;
    const pair = this.table.add(digest[0], digest[1]);
    if (pair < 0) this.fullAt ??= this.depth;
    if (pair !== size) return;
    this.olds.push(old);
    this.news.push(now);
    this.parents.push(parent);
    this.labels.push(label);
  }

  /** The pair before it, and the label from there. */
  stepInto(pair: number): [parent: number, label: string] {
    return [this.parents.data[pair], this.names[this.labels.data[pair]]];
  }

  lineTo(pair: number): string[] {
    return lineTo({ parents: this.parents, labels: this.labels, names: this.names }, pair);
  }

  *[Symbol.iterator](): Generator<[pair: number, old: number, now: number, depth: number]> {
    for (let pair = 0, depthEnd = 1; pair < this.table.size; pair++) {
      if (pair === depthEnd) [this.depth, depthEnd] = [this.depth + 1, this.table.size];
      yield [pair, this.olds.data[pair], this.news.data[pair], this.depth];
    }
  }
}
