import { type Ints, ints } from "./column.js";

export const ABSENT = -1;

/** Gives each distinct 64-bit hash the next number, by open addressing. Hashes must be well mixed. */
export class SeenTable {
  size = 0;
  /** Two words for each number. */
  readonly hashes: Ints;
  // A slot holds its number plus one in the bits of the mask, and more of the hash above them, so that most misses
  // are told without reading `hashes`.
  private slots = new Int32Array(64);
  private mask = 63;
  /** Never read: keeping it stops V8 from dropping the reads of `touch`. */
  touched = 0;

  constructor(readonly capacity = Infinity) {
    this.hashes = ints(capacity * 2);
  }

  find(high: number, low: number): number {
    return (this.slots[this.slotOf(high, low)] & this.mask) - 1;
  }

  /** The hash's number, which is `size - 1` if it was new, or ABSENT if it is new and the table is full. */
  add(high: number, low: number): number {
    const slot = this.slotOf(high, low);
    const entry = this.slots[slot];
    if (entry !== 0) return (entry & this.mask) - 1;
    if (this.size >= this.capacity) return ABSENT;
    this.hashes.push(high);
    this.hashes.push(low);
    this.slots[slot] = ++this.size | (high & ~this.mask);
    if (this.size > this.mask * 0.7) this.rehash();
    return this.size - 1;
  }

  clear(): void {
    this.size = 0;
    this.hashes.length = 0;
    this.slots.fill(0);
  }

  /** Reads the first slot of each of these hashes, two words each, so that their cache misses overlap. */
  touch(words: Int32Array, from: number, count: number): void {
    const { slots, mask } = this;
    let touched = 0;
    for (let at = from; at < from + count; at++) touched ^= slots[words[at * 2 + 1] & mask];
    this.touched = touched;
  }

  private slotOf(high: number, low: number): number {
    const { slots, mask } = this;
    const hashes = this.hashes.data;
    for (let slot = low & mask; ; slot = (slot + 1) & mask) {
      const entry = slots[slot];
      if (entry === 0) return slot;
      if (((entry ^ high) & ~mask) === 0) {
        const at = ((entry & mask) - 1) * 2;
        if (hashes[at] === high && hashes[at + 1] === low) return slot;
      }
    }
  }

  private rehash(): void {
    const slots = new Int32Array(this.slots.length * 2);
    const mask = slots.length - 1;
    const hashes = this.hashes.data;
    for (let number = 0; number < this.size; number++) {
      let slot = hashes[number * 2 + 1] & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = (number + 1) | (hashes[number * 2] & ~mask);
    }
    this.slots = slots;
    this.mask = mask;
  }
}
