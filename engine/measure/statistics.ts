import * as z from "zod";
import { exactly } from "../util/schema.js";

/** A figure from samples, with its 95% interval. */
export const intervalSchema = exactly({ value: z.number(), low: z.number(), high: z.number() });
export type Interval = z.infer<typeof intervalSchema>;

/** Four significant digits, as in "4.470e7", since it can pass what a number holds. The error is the 95% margin. */
export const estimateSchema = exactly({ value: z.string(), error: z.string() });
export type Estimate = z.infer<typeof estimateSchema>;

const Z_95 = 1.96;

function interval(value: number, centre: number, margin: number): Interval {
  return { value: rounded(value), low: rounded(centre - margin), high: rounded(centre + margin) };
}

/** Wilson's interval, which stays sound for rates near 0 and 1. */
export function rateInterval(hits: number, count: number): Interval {
  const rate = hits / count;
  const pull = (Z_95 * Z_95) / count;
  const margin = Math.sqrt(pull * rate * (1 - rate) + (pull * pull) / 4) / (1 + pull);
  return interval(rate, (rate + pull / 2) / (1 + pull), margin);
}

/** A running mean and variance, by Welford's method. */
export class Mean {
  private count = 0;
  private mean = 0;
  private squares = 0;

  add(value: number): void {
    const offset = value - this.mean;
    this.mean += offset / ++this.count;
    this.squares += offset * (value - this.mean);
  }

  interval(): Interval {
    const margin = this.count > 1 ? Z_95 * Math.sqrt(this.squares / (this.count - 1) / this.count) : 0;
    return interval(this.mean, this.mean, margin);
  }
}

/** The mean of numbers too large for a float. */
export class HugeMean {
  private count = 0n;
  private sum = 0n;
  private squares = 0n;

  add(value: bigint): void {
    this.count++;
    this.sum += value;
    this.squares += value * value;
  }

  /** `unit` is what 1 was added as. */
  estimate(unit: bigint): Estimate {
    const { count, sum, squares } = this;
    if (count === 0n) return { value: "0", error: "0" };
    const varianceOfMean = count > 1n ? (squares * count - sum * sum) / (count * count * (count - 1n)) : sum * sum;
    const error = (squareRoot(varianceOfMean) * BigInt(Z_95 * 100)) / 100n;
    return { value: scientific(sum, count * unit), error: scientific(error, unit) };
  }
}

function squareRoot(n: bigint): bigint {
  const halfShift = BigInt(Math.max(0, n.toString(16).length - 24) * 2);
  return BigInt(Math.round(Math.sqrt(Number(n >> (halfShift * 2n))))) << halfShift;
}

function scientific(numerator: bigint, denominator: bigint): string {
  const EXTRA_DIGITS = 12;
  const digits = String((numerator * 10n ** BigInt(EXTRA_DIGITS)) / denominator);
  if (digits === "0") return "0";
  const [mantissa, exponent] = Number(`0.${digits.slice(0, 15)}`)
    .toExponential(3)
    .split("e");
  return `${mantissa}e${Number(exponent) + digits.length - EXTRA_DIGITS}`;
}

export function rounded(value: number): number {
  return Number(value.toFixed(6)) + 0;
}
