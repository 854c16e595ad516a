import { hash } from "node:crypto";
import { compareText, groupBy, isObject, isPlain, own, sum } from "../util/data.js";
import { clipped } from "../util/text.js";
import { canonicalText, parsedJson } from "../util/values.js";
import { CHOICE, type Choice } from "./choice.js";
import { type CountRange, type Counts, filled } from "./counts.js";
import { Misbehaviour } from "./misbehaviour.js";

/** How the values of one choice are written as counts. */
export interface Coding extends CountRange {
  decode(counts: Counts): unknown;
  /** Undefined if the value has another form. The counts may be out of range. */
  encode(value: unknown): Counts | undefined;
  /** Its bounds in words, as in `{ "at most": "200" }`. */
  bounds(): Record<string, string>;
  /** Values that are just out of range. */
  beyond(): unknown[];
}

const LONGEST_ITEMS = 200;

const isWhole = (value: unknown): value is number => Number.isSafeInteger(value);
const isCount = (value: unknown): value is number => isWhole(value) && value >= 0;

function demand(isValid: boolean, choice: Choice, what: string, value: unknown): asserts isValid {
  if (isValid) return;
  const [name, found] = [choice.name, value].map((part) => clipped(canonicalText(part), 80));
  throw new Misbehaviour("bad-result", `\`actions\` lists the choice ${name}, which needs ${what}, not ${found}`);
}

function amount(choice: Choice): Coding {
  const { min, max } = choice;
  demand(isWhole(min) && isWhole(max) && isCount(max - min), choice, "whole numbers with min ≤ max", { min, max });
  return {
    caps: [max - min],
    least: 0,
    most: max - min,
    decode: ([count]) => min + count,
    encode: (value) => (isWhole(value) ? [value - min] : undefined),
    bounds: () => ({ "at least": String(min), "at most": String(max) }),
    beyond: () => [min - 1, max + 1],
  };
}

function subset(choice: Choice): Coding {
  const { items } = choice;
  demand(Array.isArray(items), choice, "an array of items", items);
  const min = choice.min ?? 0;
  const max = (choice.max ?? Infinity) === Infinity ? Number.MAX_SAFE_INTEGER : choice.max;
  demand(isCount(min) && isCount(max) && min <= max, choice, "counts with min ≤ max", { min, max: choice.max });
  // Equal items are one item with copies, and their order in the list has no part in any value.
  const groups = [...groupBy<unknown, string>(items, canonicalText)].sort(([aText, [a]], [bText, [b]]) =>
    typeof a === "number" && typeof b === "number" ? a - b : compareText(aText, bText),
  );
  for (const [text, [item]] of groups)
    demand(typeof item === "string" || parsedJson(text) !== undefined, choice, "JSON data as items, such as ids", item);
  const caps = groups.map(([, copies]) => copies.length);
  const most = Math.min(max, items.length);
  const decode = (counts: Counts): unknown[] => groups.flatMap(([, copies], at) => copies.slice(0, counts[at]));
  return {
    caps,
    least: min,
    most,
    decode,
    encode: (value) => {
      if (!Array.isArray(value)) return undefined;
      const given = groupBy<unknown, string>(value, canonicalText);
      const counts = groups.map(([text]) => given.get(text)?.length ?? 0);
      return sum(counts) === value.length ? counts : undefined;
    },
    bounds: () => {
      const text = canonicalText(decode(caps));
      const shown = text.length > LONGEST_ITEMS ? `${items.length} items (${hash("sha256", text).slice(0, 16)})` : text;
      return { "at least": String(min), "at most": String(most), of: shown };
    },
    beyond: () => {
      const sizes = [min - 1, max + 1].filter((size) => size >= 0 && size <= items.length);
      const [[, copies = []] = []] = groups;
      const withOneMore = [copies[0], ...decode(filled(caps, Math.max(min - 1, copies.length)))];
      return [
        ...sizes.map((size) => decode(filled(caps, size))),
        ...(copies.length > 0 && withOneMore.length <= max ? [withOneMore] : []),
      ];
    },
  };
}

function split(choice: Choice): Coding {
  const { total, bounds } = choice;
  demand(isCount(total), choice, "a whole total of 0 or more", total);
  demand(isPlain(bounds) && Object.values(bounds).every(isCount), choice, "whole bounds of 0 or more", bounds);
  const keys = Object.keys(bounds).sort(compareText);
  // No part can be larger than the whole.
  const caps = keys.map((key) => Math.min(bounds[key] as number, total));
  const decode = (counts: Counts): unknown => Object.fromEntries(keys.map((key, at) => [key, counts[at]]));
  return {
    caps,
    least: total,
    most: Math.min(total, sum(caps)),
    decode,
    // A key that is left out counts as 0, so that a stored label outlives a new resource.
    encode: (value) =>
      isObject(value) &&
      !Array.isArray(value) &&
      Object.entries(value).every(([key, part]) => part === 0 || keys.includes(key))
        ? keys.map((key) => (own(value, key) ?? 0) as number)
        : undefined,
    bounds: () => ({
      "in all": String(total),
      ...Object.fromEntries(keys.map((key, at) => [`${key} at most`, String(caps[at])])),
    }),
    beyond: () => {
      // One part is given, and the others make up the total as far as they can.
      const having = (at: number, count: number): Counts =>
        filled(caps.with(at, 0), Math.max(0, total - count)).with(at, count);
      const tooLarge = caps.flatMap((cap, at) => (cap < total ? [having(at, cap + 1)] : []));
      const negative =
        caps.length > 1
          ? [
              filled(caps, 0)
                .with(0, -1)
                .with(1, total + 1),
              having(1, -1),
            ]
          : [];
      return [...(total > 0 ? [filled(caps, total - 1)] : []), ...negative, ...tooLarge].map(decode);
    },
  };
}

const KINDS: Record<string, (choice: Choice) => Coding> = { amount, subset, split };

/** Throws a Misbehaviour if its bounds make no sense. */
export function codingOf(choice: Choice): Coding {
  const kind = own(KINDS, String(choice[CHOICE]));
  demand(kind !== undefined, choice, "the kind amount, subset or split", choice[CHOICE]);
  demand(typeof choice.name === "string" && choice.name !== "", choice, "a name", choice.name);
  return kind(choice);
}
