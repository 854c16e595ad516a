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
  eachPart(inside as Record<string, unknown>, (part, step) => {
    path.push(step);
    eachLeaf(part, visit, path);
    path.pop();
  });
}

function eachPart(value: Record<string, unknown>, visit: (part: unknown, step: string | number) => void): void {
  if (value instanceof Map) {
    for (const [key, part] of value) visit(part, typeof key === "string" ? key : canonicalText(key));
    return;
  }
  const items = value instanceof Set || Array.isArray(value) ? value : numbersOf(value);
  if (items) Array.from<unknown>(items).forEach(visit);
  else for (const key of Object.keys(value)) visit(value[key], key);
  for (const [name, part] of otherPartsOf(value)) visit(part, name);
}

export function pathOf(path: Path): string {
  const join = (text: string, step: string | number): string =>
    text + (typeof step === "number" ? `[${step}]` : pathStep(text, step));
  return path.reduce<string>(join, "") || WHOLE_VIEW;
}
