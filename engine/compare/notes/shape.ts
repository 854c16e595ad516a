import type { Outline, Reshape } from "../../rules/reshape.js";
import { onlyIn } from "../../util/data.js";
import { isSame } from "../../util/values.js";
import { noteOf, type PatchNote } from "./note.js";

/** The fields that only one version's view has, and how to make the two views alike. */
export function shapeChanges(
  old: Outline,
  now: Outline,
  path = "",
): { notes: PatchNote[]; reshapes: [Reshape, Reshape] } {
  const notes: PatchNote[] = [];
  const edits: [string, Reshape[string]][][] = [[], []];
  if (typeof old !== "string" && typeof now !== "string") {
    const note = (field: string, before?: Outline, after?: Outline, from?: string): number => {
      const [was, is] = [before, after].map((value) =>
        typeof value === "object" ? `{ ${Object.keys(value).join(", ")} }` : value,
      );
      return notes.push(noteOf("view", from ?? "", [{ field: path + field, before: was, after: is }], { trace: [] }));
    };
    const added = onlyIn(now, old);
    for (const field of onlyIn(old, now)) {
      const at = added.findIndex((other) => isSame(old[field], now[other]));
      const [heir] = at < 0 ? [] : added.splice(at, 1);
      edits[0].push([field, heir ?? null]);
      if (heir === undefined) note(field, old[field]);
      else note(heir, old[field], now[heir], path + field);
    }
    for (const field of added) {
      // The old rules may set it later, and must then lose it too.
      for (const side of edits) side.push([field, null]);
      note(field, undefined, now[field]);
    }
    for (const field of Object.keys(old).filter((field) => Object.hasOwn(now, field))) {
      const inner = shapeChanges(old[field], now[field], `${path}${field}.`);
      notes.push(...inner.notes);
      for (const [side, reshape] of inner.notes.length > 0 ? inner.reshapes.entries() : [])
        edits[side].push([field, reshape]);
    }
  }
  return { notes, reshapes: [Object.fromEntries(edits[0]), Object.fromEntries(edits[1])] };
}
