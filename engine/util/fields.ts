import { className, isObject, isPlain, onlyIn, without } from "./data.js";
import { canonicalText, contentOf, numbersOf, otherPartsOf } from "./values.js";

/** A view as text, by the path of each part: `energy`, `hero.hp`, `board[2]`. It can be sent and compared. */
export type Fields = Record<string, string>;

/** The same, for where there are many. */
export type FieldMap = ReadonlyMap<string, string>;

/** What a view that is not an object calls its one field. */
export const WHOLE_VIEW = "(view)";

/** Among fine fields, the one that names the class of an instance. */
export const CLASS = "(class)";

const SHORT_VALUE = 60;
/** A part that lies deeper is one field. */
const DEEPEST = 6;

export function fieldsOf(view: unknown): Fields {
  return Object.fromEntries(new FieldReader(partsOf).read(view));
}

/** For comparing many states: a list or an instance is split the same way whatever its size, and a board never is. */
export function fineFieldReader(): FieldReader {
  return new FieldReader(finePartsOf);
}

/** By name, or by index in a list. A value with none is one field. */
type Parts = [key: string | number, part: unknown][];

interface Path {
  text: string;
  parts?: Map<string | number, Path>;
}

export class FieldReader {
  /** The views of a game have much the same paths, and writing one out costs more than reading its value. */
  private readonly root: Path = { text: "" };

  constructor(private readonly split: (value: object, isRoot: boolean) => Parts) {}

  read(view: unknown): Map<string, string> {
    const fields = new Map<string, string>();
    this.add(fields, this.root, view, 0);
    return fields;
  }

  private add(fields: Map<string, string>, path: Path, value: unknown, depth: number): void {
    const parts = depth < DEEPEST && isObject(value) ? this.split(contentOf(value) ?? value, depth === 0) : undefined;
    if (!parts?.length) fields.set(path.text || WHOLE_VIEW, shownText(value));
    else for (const [key, part] of parts) this.add(fields, pathInto(path, key), part, depth + 1);
  }
}

function pathInto(path: Path, key: string | number): Path {
  path.parts ??= new Map();
  const known = path.parts.get(key);
  if (known) return known;
  const inner = { text: path.text + (typeof key === "number" ? `[${key}]` : pathStep(path.text, key)) };
  path.parts.set(key, inner);
  return inner;
}

function shownText(value: unknown): string {
  // A drawn board reads best as it was drawn.
  return typeof value === "string" && value.includes("\n") ? value : canonicalText(value);
}

function partsOf(value: object, isRoot: boolean): Parts {
  if (Array.isArray(value)) {
    if (otherPartsOf(value).length > 0) return [];
    return value.some(isObject) && canonicalText(value).length > SHORT_VALUE ? [...value.entries()] : [];
  }
  if (numbersOf(value) || (!isRoot && !isPlain(value))) return [];
  return [...Object.entries(value), ...otherPartsOf(value)];
}

function finePartsOf(value: object): Parts {
  if (Array.isArray(value) && !(value.some(isObject) && value.flat().some(isObject))) return [];
  if (numbersOf(value) || otherPartsOf(value).length > 0) return [];
  if (Array.isArray(value)) return [...value.entries()];
  if (value instanceof Map) return [...value.keys()].every((key) => typeof key === "string") ? [...value] : [];
  const entries = Object.entries(value);
  return isPlain(value) || entries.length === 0 ? entries : [[CLASS, className(value)], ...entries];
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
