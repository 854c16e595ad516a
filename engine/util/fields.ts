import { isObject, isPlain, onlyIn, without } from "./data.js";
import { canonicalText, contentOf, numbersOf, otherPartsOf } from "./values.js";

/** A view as text, by the path of each part: `energy`, `hero.hp`, `board[2]`. It can be sent and compared. */
export type Fields = Record<string, string>;

/** What a view that is not an object calls its one field. */
export const WHOLE_VIEW = "(view)";

const SHORT_VALUE = 60;

export function fieldsOf(view: unknown): Fields {
  const entries: [string, string][] = [];
  const add = (path: string, value: unknown, depth: number): void => {
    const parts = depth < 6 ? partsOf(path, value) : [];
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

function partsOf(path: string, value: unknown): [string, unknown][] {
  const content = isObject(value) && contentOf(value);
  if (content) return partsOf(path, content);
  if (Array.isArray(value)) {
    if (otherPartsOf(value).length > 0) return [];
    const isLong = value.some(isObject) && canonicalText(value).length > SHORT_VALUE;
    return isLong ? value.map((part, index) => [`${path}[${index}]`, part]) : [];
  }
  if (!isObject(value) || numbersOf(value) || (path !== "" && !isPlain(value))) return [];
  return [...Object.entries(value), ...otherPartsOf(value)].map(([key, part]) => [path + pathStep(path, key), part]);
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
