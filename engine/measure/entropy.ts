import { bits } from "../util/text.js";

const FRACTION_BITS = 20n;

/** log2 n with 20 fraction bits, found by squaring. Integers alone give the same digits on every machine. */
function log2(n: bigint): bigint {
  const whole = BigInt(n.toString(2).length - 1);
  let y = (n << FRACTION_BITS) >> whole;
  let result = whole;
  for (let bit = 0n; bit < FRACTION_BITS; bit++) {
    y = (y * y) >> FRACTION_BITS;
    const carry = y >> (FRACTION_BITS + 1n);
    result = (result << 1n) | carry;
    y >>= carry;
  }
  return result;
}

/** Shannon entropy in thousandths of a bit: ⌊1000 (N·L(N) − Σ n·L(n)) / (N·2^20)⌋, where N = Σ n and L is `log2`. */
export function entropyOf(histogram: Iterable<bigint | number | string>): number {
  let total = 0n;
  let weighted = 0n;
  const logs = new Map<bigint, bigint>();
  for (const entry of histogram) {
    const count = BigInt(entry);
    if (count === 0n) continue;
    total += count;
    if (!logs.has(count)) logs.set(count, log2(count));
    weighted += count * (logs.get(count) as bigint);
  }
  return total === 0n ? 0 : Number((1000n * (total * log2(total) - weighted)) / (total << FRACTION_BITS));
}

/** The entropy of so many equal choices. */
export function uniformEntropy(choices: number): number {
  return choices === 0 ? 0 : Number((1000n * log2(BigInt(choices))) >> FRACTION_BITS);
}

export function entropyChange(before: number, after: number): string {
  return `${after < before ? "narrower" : "wider"} (${bits(before)} → ${bits(after)} bits)`;
}
