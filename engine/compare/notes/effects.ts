import { hashText } from "../../hash/hash.js";
import { isObject, own } from "../../util/data.js";
import { alignedFields, type Fields } from "../../util/fields.js";
import { gridOf, withGrids } from "../../util/grid.js";
import { excerpts } from "../../util/text.js";

/** A field after a move, under the old rules and the new, as text. A side that lacks the field has none. */
export interface Effect {
  field: string;
  /** Its value before the move. */
  from?: string;
  before?: string;
  after?: string;
  /** Seen on another line than the note's own. */
  isElsewhere?: boolean;
}

const MOST_PARTS = 3;
const LONGEST_VALUE = 2000;
const SHORT_VALUE = 40;

export function numberIn(text: string | undefined): number | undefined {
  return text !== undefined &&
    /^-?\d+(\.\d+)?(e[+-]?\d+)?$/.test(text) &&
    Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER
    ? Number(text)
    : undefined;
}

/** Without the noise of binary fractions, unless that is all there is. */
export function tidied(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(12));
}

/** By how much a number differs. */
export function gapOf({ before, after }: Effect): number | undefined {
  const [old, now] = [numberIn(before), numberIn(after)];
  return old === undefined || now === undefined ? undefined : tidied(now - old);
}

/** The same field of another item of a list is the same field. */
export function fieldOf({ field }: Effect): string {
  return field.replace(/\[\d+\]/g, "[]");
}

export function isShort({ before = "", after = "" }: Effect): boolean {
  return [before, after].every((text) => text.length <= SHORT_VALUE && !text.includes("\n") && !gridOf(text));
}

/** The field, and the difference or else the words that came and went. */
export function variantOf(effect: Effect): string {
  const words = new Map<string, number>();
  for (const [side, text = ""] of gapOf(effect) === undefined ? [effect.before, effect.after].entries() : [])
    for (const word of text.match(/[\p{L}\p{N}_.-]+/gu) ?? []) words.set(word, (words.get(word) ?? 0) + (side || -1));
  const moved = [...words].filter(([, count]) => count !== 0).sort();
  return `${fieldOf(effect)}\n${gapOf(effect) ?? hashText(moved)}`;
}

function parsed(text: string | undefined): unknown {
  try {
    return text !== undefined && /^[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function partsOf(field: string, from: unknown, before: unknown, after: unknown): Effect[] {
  const [was, is] = [before, after].map((value) => JSON.stringify(value));
  if (was === is) return [];
  if (!isObject(before) || !isObject(after) || Object.keys(before).join() !== Object.keys(after).join())
    return [{ field, from: JSON.stringify(from), before: was, after: is }];
  return Object.keys(before).flatMap((key) =>
    partsOf(
      Array.isArray(before) ? `${field}[${key}]` : `${field}.${key}`,
      isObject(from) ? own(from, key) : undefined,
      before[key],
      after[key],
    ),
  );
}

/** A list in which few numbers differ reads best by those: `hp[1] −6 → −5`. */
function refined(effect: Effect): Effect[] {
  const [from, before, after] = [effect.from, effect.before, effect.after].map(parsed);
  const parts = before && after ? partsOf(effect.field, from, before, after) : [];
  if (parts.length > 0 && parts.length <= MOST_PARTS && parts.every((part) => gapOf(part) !== undefined)) return parts;
  const [was, is] = excerpts(effect.before ?? "", effect.after ?? "", LONGEST_VALUE);
  const start = numberIn(effect.from) === undefined ? undefined : effect.from;
  return [{ field: effect.field, from: start, before: effect.before && was, after: effect.after && is }];
}

/** What differs between two results of a move from the state `from`. */
export function effectsOf(from: Fields, old: Fields, now: Fields): Effect[] {
  const [before, after] = alignedFields(withGrids(old), withGrids(now));
  const start = withGrids(from);
  return Object.keys({ ...after, ...before })
    .filter((field) => own(before, field) !== own(after, field))
    .flatMap((field) =>
      refined({ field, from: own(start, field), before: own(before, field), after: own(after, field) }),
    );
}
