/** Names the hash in baselines. Any change to what a value hashes to needs a new name. */
export const HASH_NAME = "rg64-2";

/** The latest 64-bit result, as two int32s: returning a pair would allocate. */
export const digest = new Int32Array(2);

/** One bijective round that spreads each half into the other. */
export function stir(high: number, low: number): void {
  const a = Math.imul(high ^ (high >>> 16), 0x21f0aaad);
  const sum = (low + a) | 0;
  const b = Math.imul(sum ^ (sum >>> 15), 0x735a2d97);
  digest[0] = a + b;
  digest[1] = b;
}

/** A bijection with full avalanche, after which digests may be added up. */
export function mix(high: number, low: number): void {
  let a = Math.imul(high ^ (high >>> 16), 0x21f0aaad);
  let b = (low + a) | 0;
  b = Math.imul(b ^ (b >>> 15), 0x735a2d97);
  a = (a + b) | 0;
  a = Math.imul(a ^ (a >>> 15), 0x2c1b3c6d);
  b = ((b ^ (b >>> 16)) + a) | 0;
  b = Math.imul(b ^ (b >>> 15), 0x297a2d39);
  b ^= b >>> 16;
  digest[0] = (a ^ (a >>> 16)) + b;
  digest[1] = b;
}

/** A 64-bit value as plain data. */
export interface Hash {
  high: number;
  low: number;
}

export function latestHash(): Hash {
  return { high: digest[0], low: digest[1] };
}

/** Sums do not depend on order, so threads can fingerprint their shares apart. */
export function addHash(total: Hash, high: number, low: number): void {
  total.high = (total.high + high) | 0;
  total.low = (total.low + low) | 0;
}

export function hex({ high, low }: Hash): string {
  return hexOf(high) + hexOf(low);
}

// Every step of a line is printed, and `toString(16)` is slow on numbers past 2^31.
const BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

function hexOf(word: number): string {
  return BYTES[word >>> 24] + BYTES[(word >>> 16) & 255] + BYTES[(word >>> 8) & 255] + BYTES[word & 255];
}

/** The chance that any two of so many states share a hash. */
export function collisionChance(states: number): number {
  return -Math.expm1((-states * Math.max(0, states - 1)) / 2 ** 65);
}
