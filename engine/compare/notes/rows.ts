import { originOf } from "../../play/line.js";
import { compareText, groupBy } from "../../util/data.js";
import type { Judgement } from "../judgement.js";
import { isShort } from "./effects.js";
import { absorb, NOTE_KINDS, overlap, type PatchNote, valuesOf } from "./note.js";

/** Of a board or a long list, a row says only that it differs. More rows than this that say so of one field are one row. */
const MOST_THAT_ONLY_DIFFER = 10;

/** One edit, over all the moves and scenarios that show it. Its line is that of the first of each. */
export interface NoteRow extends PatchNote {
  moves: string[];
  scenarios: string[];
}

/** No field that both touch may differ in a way that the other never shows. */
function isOneEdit(row: PatchNote, note: PatchNote): boolean {
  if (!overlap(row, note)) return false;
  if (row.kind === "allowed" || row.kind === "luck" || row.kind === "view") return true;
  const fieldIn = (variant: string): string => variant.slice(0, variant.lastIndexOf("\n"));
  const agreed = new Set(row.variants.filter((variant) => note.variants.includes(variant)).map(fieldIn));
  const touched = new Set(row.variants.map(fieldIn));
  return note.variants.map(fieldIn).every((field) => agreed.has(field) || !touched.has(field));
}

/** Puts rows into the first of them. What was seen directly anywhere is not inferred, and `where` must hold in all. */
function merge(row: NoteRow, others: readonly NoteRow[]): NoteRow {
  for (const other of others) {
    absorb(row, other);
    row.moves = [...new Set([...row.moves, ...other.moves])];
    row.scenarios = [...new Set([...row.scenarios, ...other.scenarios])];
    if (!other.isInferred) row.isInferred = undefined;
    if (other.where !== row.where) row.where = undefined;
    if (other.delay !== row.delay) row.delay = undefined;
  }
  return row;
}

/** The patch notes of these scenarios, each edit once, with its shortest line in the smallest scenario. */
export function noteRows(judgements: Noted): NoteRow[] {
  const sizeOf = (name: string): number => judgements[name].after?.states.total ?? 0;
  const all = Object.entries(judgements).flatMap(([name, { difference, examples = [] }]) =>
    [...(difference?.patch?.notes ?? []), ...examples].map(
      (note): NoteRow => ({ ...note, effects: [...note.effects], moves: note.moves ?? [note.move], scenarios: [name] }),
    ),
  );
  const hasOrigin = (note: PatchNote): number => Object.keys(originOf(note)).length;
  all.sort(
    (a, b) =>
      a.trace.length - b.trace.length || hasOrigin(a) - hasOrigin(b) || sizeOf(a.scenarios[0]) - sizeOf(b.scenarios[0]),
  );
  const byMove = new Map<string, NoteRow[]>();
  for (const note of all) {
    const rows = byMove.get(note.move) ?? [];
    const row = rows.find((other) => isOneEdit(other, note));
    if (row) merge(row, [note]);
    else byMove.set(note.move, [...rows, note]);
  }
  const isOfMove = ({ kind, move }: NoteRow): boolean =>
    ["effect", "refused", "allowed", "sent"].includes(kind) && move !== "";
  const alike = groupBy([...byMove.values()].flat(), (row) => (isOfMove(row) ? valuesOf(row) : row));
  const rows = [...alike.values()].map(([first, ...others]) => merge(first, others));
  const vague = groupBy(rows, (row) => (isOfMove(row) && !row.effects.every(isShort) ? valuesOf(row, true) : row));
  return [...vague.values()]
    .flatMap(([first, ...others]) =>
      others.length < MOST_THAT_ONLY_DIFFER ? [first, ...others] : merge(first, others),
    )
    .sort(
      (a, b) =>
        Number(!a.isNew) - Number(!b.isNew) ||
        NOTE_KINDS.indexOf(a.kind) - NOTE_KINDS.indexOf(b.kind) ||
        compareText(a.move, b.move),
    );
}

/** As much of some judgements as patch notes need. */
export type Noted = Record<
  string,
  Pick<Judgement, "difference" | "examples" | "after"> & Partial<Pick<Judgement, "findings">>
>;
