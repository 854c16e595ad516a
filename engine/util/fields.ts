import { className, isObject, isPlain, onlyIn, without } from "./data.js";
import { canonicalText, contentOf, numbersOf, otherPartsOf } from "./values.js";

/** A view as text, by the path of each part: `energy`, `hero.hp`, `board[2]`. It can be sent and compared. */
export type Fields = Record<string, string>;

/** What a view that is not an object calls its one field. */
export const WHOLE_VIEW = "(view)";

/** Among fine fields, the one that names the class of an instance. */
export const CLASS = "(class)";

const SHORT_VALUE = 60;

export function fieldsOf(view: unknown): Fields {
  return flattened(view, partsOf);
}

/** For comparing many states: a list or an instance is split the same way whatever its size, and a board never is. */
export function fineFieldsOf(view: unknown): Fields {
  return flattened(view, finePartsOf);
}

type Parts = [path: string, part: unknown][];

function flattened(view: unknown, split: (path: string, value: unknown) => Parts): Fields {
  const entries: [string, string][] = [];
  const add = (path: string, value: unknown, depth: number): void => {
    const parts = depth < 6 && isObject(value) ? split(path, contentOf(value) ?? value) : [];
    if (parts.length === 0) entries.push([path || WHOLE_VIEW, shownText(value)]);
    for (const [partPath, part] of parts) add(partPath, part, depth + 1);
  };
  add("", view, 0);
  return Object.fromEntries(entries);
}

function shownText(value: unknown): string {
  // A drawn board reads best as it was drawn.
  return typeof value === "string" && value.includes("\n") ? value : canonicalText(value);
}

const itemsOf = (path: string, list: unknown[]): Parts => Array.from(list, (part, at) => [`${path}[${at}]`, part]);
const named = (path: string, entries: Parts): Parts => entries.map(([key, part]) => [path + pathStep(path, key), part]);

function partsOf(path: string, value: unknown): Parts {
  if (Array.isArray(value)) {
    if (otherPartsOf(value).length > 0) return [];
    return value.some(isObject) && canonicalText(value).length > SHORT_VALUE ? itemsOf(path, value) : [];
  }
  if (!isObject(value) || numbersOf(value) || (path !== "" && !isPlain(value))) return [];
  return named(path, [...Object.entries(value), ...otherPartsOf(value)]);
}

function finePartsOf(path: string, value: unknown): Parts {
  if (!isObject(value) || numbersOf(value) || otherPartsOf(value).length > 0) return [];
  if (Array.isArray(value)) return value.some(isObject) && value.flat().some(isObject) ? itemsOf(path, value) : [];
  if (value instanceof Map)
    return [...value.keys()].every((key) => typeof key === "string") ? named(path, [...value]) : [];
  const entries = Object.entries(value);
  const isInstance = !isPlain(value) && entries.length > 0;
  return named(path, isInstance ? [[CLASS, className(value)], ...entries] : entries);
}

/** What a field's name adds to a path. */
export function pathStep(path: string, key: string): string {
  return /^[^.[\]"]+$/.test(key) ? `${path && "."}${key}` : `[${JSON.stringify(key)}]`;
}

/** Where one side has a plain value and the other has parts, both get one field for it. */
export function alignedFields(one: Fields, other: Fields): [Fields, Fields] {
  const joined = (mine: Fields, theirs: Fields): Fields => {
    let entries = Object.entries(mine);
    for (const path of onlyIn(theirs, mine)) {
      const parts = entries.filter(([inner]) => inner.startsWith(`${path}.`) || inner.startsWith(`${path}[`));
      const isList = parts.every(([inner]) => /^\[\d+\]$/.test(inner.slice(path.length)));
      const texts = parts.map(([inner, text]) =>
        isList ? text : `${inner.slice(path.length).replace(/^\./, "")}: ${text}`,
      );
      if (parts.length > 0)
        entries = [...without(entries, parts), [path, isList ? `[${texts.join(",")}]` : `{ ${texts.join(", ")} }`]];
    }
    return Object.fromEntries(entries);
  };
  return [joined(one, other), joined(other, one)];
}

/** The same field of another item of a list is the same field. */
export function withoutIndexes(path: string): string {
  return path.replace(/\[\d+\]/g, "[]");
}

/** A field's name in a sentence. */
export function fieldText(field: string): string {
  return field === WHOLE_VIEW ? "the state" : field.replace(/^\((.*)\)$/, "$1");
}
