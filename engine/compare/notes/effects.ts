import { hashText } from "../../hash/hash.js";
import { groupBy, isObject, own } from "../../util/data.js";
import { alignedFields, type Fields, WHOLE_VIEW, withoutIndexes } from "../../util/fields.js";
import { gridOf } from "../../util/grid.js";
import { excerpts } from "../../util/text.js";
import { canonicalText, parsedJson } from "../../util/values.js";

/** A field after a move, under the old rules and the new, as text. A side that lacks the field has none. */
export interface Effect {
  field: string;
  /** Whom it is sent to, if it is no field of the view. */
  player?: string;
  /** Its value before the move. */
  from?: string;
  before?: string;
  after?: string;
  /** Both sides are lists of the same items. */
  isReordered?: boolean;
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

export function fieldOf({ field }: Effect): string {
  return withoutIndexes(field);
}

export function isShort({ before = "", after = "" }: Effect): boolean {
  return [before, after].every((text) => text.length <= SHORT_VALUE && !text.includes("\n") && !gridOf(text));
}

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}_.-]+|\p{S}/gu) ?? [];

/** The words that came and went, but for those of `label`: a move that leaves its own name behind does as any other. */
export function wordsMoved(before = "", after = "", label = ""): string {
  const counts = new Map<string, number>();
  const ownWords = new Set(wordsIn(label));
  for (const [side, text] of [before, after].entries()) {
    for (const word of wordsIn(text).map((word) => (ownWords.has(word) ? "" : word)))
      counts.set(word, (counts.get(word) ?? 0) + (side || -1));
  }
  return hashText([...counts].filter(([, count]) => count !== 0).sort());
}

/** The field, and the difference or else the words that came and went. */
export function variantOf(effect: Effect): string {
  return `${fieldOf(effect)}\n${gapOf(effect) ?? wordsMoved(effect.before, effect.after)}`;
}

function parsed(text: string | undefined): unknown {
  return text !== undefined && /^[[{]/.test(text) ? parsedJson(text) : undefined;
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

const isShuffleOf = (one: string[], other: string[]): boolean =>
  one.toSorted().join("\n") === other.toSorted().join("\n");

/** A list in which few numbers differ reads best by those: `pits[3] −6 → −5`. A board is left whole, to be drawn. */
function refined(effect: Effect): Effect[] {
  const [from, before, after] = [effect.from, effect.before, effect.after].map(parsed);
  const isBoard = gridOf(effect.before) !== undefined && gridOf(effect.after) !== undefined;
  const areLists = Array.isArray(before) && Array.isArray(after) && !isBoard;
  const isReordered = areLists && isShuffleOf(before.map(canonicalText), after.map(canonicalText));
  const parts = before && after && !isBoard && !isReordered ? partsOf(effect.field, from, before, after) : [];
  if (parts.length > 0 && parts.length <= MOST_PARTS && parts.every((part) => gapOf(part) !== undefined)) return parts;
  const [was, is] = excerpts(effect.before ?? "", effect.after ?? "", LONGEST_VALUE);
  const start = numberIn(effect.from) === undefined ? undefined : effect.from;
  return [
    {
      field: effect.field,
      from: start,
      before: effect.before && was,
      after: effect.after && is,
      ...(isReordered && { isReordered }),
    },
  ];
}

/** The items of a list may be fields of their own. If they only changed places, that is one effect on the list. */
function withReorderings(effects: Effect[]): Effect[] {
  const lists = groupBy(effects, ({ field }) => /^(.*?)\[\d+\]/.exec(field)?.[1]);
  return [...lists].flatMap(([list, parts]) => {
    const [from, before, after] = (["from", "before", "after"] as const).map((side) =>
      parts.map((part) => `${fieldOf(part)} ${part[side]}`),
    );
    // Two numbers that swap are as likely a blow that hits the wrong player.
    const mayBeSwap = parts.length === 2 && gapOf(parts[0]) !== undefined && !isShuffleOf(from, before);
    return list === undefined || mayBeSwap || !isShuffleOf(before, after)
      ? parts
      : [{ field: list || WHOLE_VIEW, isReordered: true }];
  });
}

type Lookup = (field: string) => string | undefined;

/** What differs in these fields between two results of a move from the state `from`. */
export function effectsOf(fields: readonly string[], from: Lookup, old: Lookup, now: Lookup): Effect[] {
  const read = (lookup: Lookup): Fields =>
    Object.fromEntries(fields.map((field) => [field, lookup(field)]).filter(([, text]) => text !== undefined));
  const [before, after] = alignedFields(read(old), read(now));
  const effects = Object.keys({ ...after, ...before })
    .filter((field) => own(before, field) !== own(after, field))
    .map((field) => ({ field, from: from(field), before: own(before, field), after: own(after, field) }));
  return withReorderings(effects).flatMap((effect: Effect) => (effect.isReordered ? effect : refined(effect)));
}
