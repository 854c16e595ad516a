import { isObject } from "../util/data.js";
import { otherKeysOf } from "../util/values.js";

// What a value may hold beside its items or its named fields. Asking costs more than hashing the value does.

/** Whether a list, or an object that looks like a record, is more than that. An iterator looks like an empty record. */
export function hasOtherParts(value: object): boolean {
  if (Object.getOwnPropertySymbols(value).length > 0) return otherKeysOf(value).length > 0;
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return Object.getPrototypeOf(value) !== Object.prototype;
  const list = value as unknown[];
  // A hole would make up for a field in the count.
  return (Object.values(list).length > list.length || list.includes(undefined)) && otherKeysOf(list).length > 0;
}

/** Whether a value that was hashed quickly holds any such thing. Parts that are `===` those of `seen` do not. */
export function holdsOtherParts(value: unknown, seen?: unknown): boolean {
  if (typeof value !== "object" || value === null || value === seen) return false;
  const kind = value.constructor;
  if (kind !== Object && kind !== Array) return kind === Uint8Array && hasOtherParts(value);
  if (hasOtherParts(value)) return true;
  const parts = value as Record<string | number, unknown>;
  const others = isObject(seen) ? (seen as typeof parts) : undefined;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++)
      if (typeof value[index] === "object" && holdsOtherParts(value[index], others?.[index])) return true;
  } else {
    for (const key in parts)
      if (typeof parts[key] === "object" && holdsOtherParts(parts[key], others?.[key])) return true;
  }
  return false;
}
