import { isObject, isPlain, own } from "../util/data.js";
import { canonicalText } from "../util/values.js";
import type { AnyRules } from "./rules.js";

/** The fields of a view, with each value as text. The items of a list count as one. */
export type Outline = string | { [field: string]: Outline };

/** What to do with a view's fields: drop one (null), rename it, or go into it. */
export interface Reshape {
  [field: string]: Reshape | string | null;
}

function isRecord(value: unknown, isTop: boolean): value is Record<string, unknown> {
  return isObject(value) && (isTop ? !(Symbol.iterator in value) : isPlain(value));
}

export function outlineOf(view: unknown, level = 0): Outline {
  if (level > 6) return "";
  if (Array.isArray(view)) {
    const items = view.map((item) => outlineOf(item, level + 1)).filter(isObject);
    return items.length > 0 ? Object.assign({}, ...items) : canonicalText(view);
  }
  if (!isRecord(view, level === 0)) return canonicalText(view);
  return Object.fromEntries(Object.entries(view).map(([field, value]) => [field, outlineOf(value, level + 1)]));
}

function reshapedView(view: unknown, reshape: Reshape, isTop = false): unknown {
  if (Array.isArray(view)) return view.map((item) => reshapedView(item, reshape));
  if (!isRecord(view, isTop)) return view;
  const entries = Object.entries(view).flatMap(([field, value]) => {
    const edit = own(reshape, field);
    if (edit === null) return [];
    return [typeof edit === "string" ? [edit, value] : [field, edit ? reshapedView(value, edit) : value]];
  });
  return Object.fromEntries(entries);
}

/** The same game and states, with a view that can be held against that of another version. */
export function reshaped(rules: AnyRules, reshape: Reshape): AnyRules {
  const view = (state: unknown): unknown => (rules.view ? rules.view(state) : state);
  return Object.create(rules, {
    key: { value: rules.key?.bind(rules) ?? view },
    view: { value: (state: unknown) => reshapedView(view(state), reshape, true) },
  });
}
