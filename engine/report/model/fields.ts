import { diffArrays } from "diff";
import type { Divergence } from "../../compare/difference.js";
import type { ShownState } from "../../play/replay.js";
import { own } from "../../util/data.js";
import { alignedFields } from "../../util/fields.js";

/** A stretch of a value's text, and whether the other side lacks it. */
export interface Piece {
  text: string;
  isChanged: boolean;
}

export interface FieldChange {
  path: string;
  /** Undefined on the side that lacks the field. */
  before: string | undefined;
  after: string | undefined;
}

const OUTCOME = "(outcome)";

/** The fields that differ between two states, and their outcome if that does. */
export function fieldChanges(before: ShownState, after: ShownState): FieldChange[] {
  const [old, now] = alignedFields(before.fields, after.fields);
  const changes = Object.keys({ ...now, ...old }).map((path) => ({
    path,
    before: own(old, path),
    after: own(now, path),
  }));
  const outcome = { path: OUTCOME, before: before.outcome ?? "ongoing", after: after.outcome ?? "ongoing" };
  return [...changes, outcome].filter((change) => change.before !== change.after);
}

/** How the old and the new state differ at the end of a trace. */
export function divergenceChanges({ before, after }: Divergence): FieldChange[] {
  const [old, now] = [before?.steps.at(-1), after?.steps.at(-1)];
  return old && now ? fieldChanges(old, now) : [];
}

/** Both texts in pieces, with what differs marked. */
export function piecesOf(before: string, after: string): [Piece[], Piece[]] {
  const [old, now] = [before, after].map((text) => text.match(/[\p{L}\p{N}_]+|./gsu) ?? []);
  // A board keeps its shape, so a piece that moved is two changed cells and not a shifted row.
  if (old.length === now.length) {
    const marked = (tokens: string[]): Piece[] => tokens.map((text, at) => ({ text, isChanged: old[at] !== now[at] }));
    return [marked(old), marked(now)];
  }
  const parts = diffArrays(old, now, { maxEditLength: 500 });
  if (!parts) return [[{ text: before, isChanged: true }], [{ text: after, isChanged: true }]];
  const side = (other: "added" | "removed"): Piece[] =>
    parts
      .filter((part) => !part[other])
      .map(({ value, added, removed }) => ({ text: value.join(""), isChanged: added || removed }));
  return [side("added"), side("removed")];
}
