import { grouped } from "../../util/text.js";

/** A whole number, which as a decimal string may be more than a float holds. */
export type Count = number | string;

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** -Infinity for 0. */
export function log10Of(count: Count): number {
  const digits = String(count);
  return Math.log10(Number(digits.slice(0, 17))) + Math.max(0, digits.length - 17);
}

export function shareOf(part: Count, whole: Count): number {
  return String(whole) === "0" ? 0 : 10 ** (log10Of(part) - log10Of(whole));
}

export function powerOfTen(exponent: number): string {
  return `10${String(exponent).replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)])}`;
}

/** Every digit up to `mostDigits`, and then "1.23 × 10⁴⁰⁰". It also takes a count written as "1.234e400". */
export function countText(count: Count, mostDigits = 15): string {
  const [digits, exponent] = String(count).replace(".", "").split(/e\+?/);
  const size = exponent === undefined ? digits.length - 1 : Number(exponent);
  if (size < mostDigits) return grouped(exponent === undefined ? digits : Math.round(Number(count)));
  const [lead, carry] = Number(`${digits[0]}.${digits.slice(1, 6)}`)
    .toExponential(2)
    .split("e");
  return `${lead} × ${powerOfTen(size + Number(carry))}`;
}

export function totalOf(counts: readonly Count[]): string {
  return String(counts.reduce<bigint>((total, count) => total + BigInt(count), 0n));
}
