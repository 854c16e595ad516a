import { isObject } from "./data.js";
import { pathStep, WHOLE_VIEW } from "./fields.js";
import { canonicalText, contentOf, numbersOf, otherPartsOf } from "./values.js";

type Path = (string | number)[];

/** Visits each plain value in a view that can be hashed. The path is reused, so read it at once. */
export function eachLeaf(value: unknown, visit: (leaf: unknown, path: Path) => void, path: Path = []): void {
  const inside = isObject(value) && (contentOf(value) ?? value);
  if (!inside || inside instanceof Date || inside instanceof RegExp) {
    visit(value, path);
    return;
  }
  for (const [step, part] of partsOf(inside)) {
    path.push(step);
    eachLeaf(part, visit, path);
    path.pop();
  }
}

function partsOf(value: object): [string | number, unknown][] {
  if (value instanceof Map)
    return [...value].map(([key, part]) => [typeof key === "string" ? key : canonicalText(key), part]);
  const items = value instanceof Set || Array.isArray(value) ? value : numbersOf(value);
  const parts: [string | number, unknown][] = items ? [...Array.from<unknown>(items).entries()] : Object.entries(value);
  return parts.concat(otherPartsOf(value));
}

export function pathOf(path: Path): string {
  const join = (text: string, step: string | number): string =>
    text + (typeof step === "number" ? `[${step}]` : pathStep(text, step));
  return path.reduce<string>(join, "") || WHOLE_VIEW;
}
