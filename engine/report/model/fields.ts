import { diffArrays } from "diff";
import type { Divergence } from "../../compare/difference.js";
import type { ShownState } from "../../lines/replay.js";
import { OUTCOME } from "../../lines/transcript.js";
import { own } from "../../util/data.js";
import { alignedFields } from "../../util/fields.js";
import { gridOf, withGrids } from "../../util/grid.js";
import { listed } from "../../util/text.js";
import { padding, widest } from "../../util/width.js";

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

/** The same for reading: a grid is one field. */
export function shownChanges(before: ShownState, after: ShownState): FieldChange[] {
  return fieldChanges({ ...before, fields: withGrids(before.fields) }, { ...after, fields: withGrids(after.fields) });
}

/** How the old and the new state differ at the end of a trace. */
export function divergenceChanges({ before, after }: Divergence, compare = fieldChanges): FieldChange[] {
  const [old, now] = [before?.steps.at(-1), after?.steps.at(-1)];
  return old && now ? compare(old, now) : [];
}

/** The cells of a grid, marked where another's differ. Undefined if the text is no grid. */
export function cellsOf(text: string | undefined, other: string | undefined = text): Piece[][] | undefined {
  const others = gridOf(other);
  return gridOf(text)?.map((row, y) => row.map((cell, x) => ({ text: cell, isChanged: cell !== others?.[y]?.[x] })));
}

/** A grid as lines of text, in pieces. Brackets mark a changed cell where there is no colour. */
export function drawnGrid(text: string, other = text): Piece[] | undefined {
  const width = widest([text, other].flatMap((side) => gridOf(side)?.flat() ?? []));
  return cellsOf(text, other)?.flatMap((row, y) => [
    ...(y > 0 ? [{ text: "\n", isChanged: false }] : []),
    ...row.map(({ text, isChanged }) => ({
      text: padding(text, width) + (isChanged ? `[${text}]` : ` ${text} `),
      isChanged,
    })),
  ]);
}

export function drawnText(text: string, other = text): string {
  return (
    drawnGrid(text, other)
      ?.map((piece) => piece.text)
      .join("") ?? text
  );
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

/** What a move used, where its label does not say so: " (guard)". */
export function usesText({ label, uses = [] }: Pick<ShownState, "label" | "uses">): string {
  const items = uses.filter((item) => !label?.includes(item));
  return items.length > 0 ? ` (${listed(items, 3)})` : "";
}
