import { originOf } from "../../play/line.js";
import { compareText } from "../../util/data.js";
import type { Judgement } from "../judgement.js";
import { type Effect, fieldOf, gapOf, numberIn, tidied, variantOf } from "./effects.js";
import { absorb, NOTE_KINDS, overlap, type PatchNote } from "./note.js";

/** One edit, over all the moves and scenarios that show it. Its line is that of the first of each. */
export interface NoteRow extends PatchNote {
  moves: string[];
  scenarios: string[];
  /** Whether the other moves and scenarios have other values, and were taken in for being too many. */
  isMixed?: boolean;
}

/** More rows than this on the same fields are taken for one edit to something that they share, such as a board. */
const MOST_ALIKE = 8;

export function notesOf({ difference, examples = [] }: Pick<Judgement, "difference" | "examples">): PatchNote[] {
  return [...(difference?.patch?.notes ?? []), ...examples];
}

const ownEffects = ({ effects }: PatchNote): Effect[] => effects.filter(({ isElsewhere }) => !isElsewhere);

/** No field that both touch may differ in a way that the other never shows. */
function isOneEdit(row: PatchNote, note: PatchNote): boolean {
  if (!overlap(row, note)) return false;
  if (row.kind === "allowed" || row.kind === "luck") return true;
  const fieldIn = (variant: string): string => variant.slice(0, variant.lastIndexOf("\n"));
  const agreed = new Set(row.variants.filter((variant) => note.variants.includes(variant)).map(fieldIn));
  const touched = new Set(row.variants.map(fieldIn));
  return note.variants.map(fieldIn).every((field) => agreed.has(field) || !touched.has(field));
}

/** What a row says, without its move and its line. */
function valuesOf(row: PatchNote): string {
  const values = ownEffects(row).map((effect) => {
    const [from, before] = [numberIn(effect.from), numberIn(effect.before)];
    return [variantOf(effect), gapOf(effect) !== undefined && tidied((before as number) - (from ?? 0))];
  });
  return JSON.stringify([row.kind, values]);
}

function join(rows: readonly NoteRow[], keyOf: (row: NoteRow) => string | undefined, least: number): NoteRow[] {
  const groups = new Map<unknown, NoteRow[]>();
  for (const row of rows) groups.set(keyOf(row) ?? row, [...(groups.get(keyOf(row) ?? row) ?? []), row]);
  return [...groups.values()].flatMap((group) => {
    if (group.length < least) return group;
    const [moves, scenarios] = (["moves", "scenarios"] as const).map((part) => [
      ...new Set(group.flatMap((row) => row[part])),
    ]);
    const isMixed = new Set(group.map(valuesOf)).size > 1;
    for (const other of isMixed ? [] : group.slice(1)) absorb(group[0], other);
    return [{ ...group[0], moves, scenarios, ...(isMixed && { isMixed }) }];
  });
}

/** The patch notes of these scenarios, each edit once, with its shortest line in the smallest scenario. */
export function noteRows(judgements: Noted): NoteRow[] {
  const sizeOf = (name: string): number => judgements[name].after?.states.total ?? 0;
  const all = Object.entries(judgements).flatMap(([name, judgement]) =>
    notesOf(judgement).map(
      (note): NoteRow => ({ ...note, effects: [...note.effects], moves: [note.move], scenarios: [name] }),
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
    if (row) absorb(row, note);
    if (row) row.scenarios = [...new Set([...row.scenarios, ...note.scenarios])];
    else byMove.set(note.move, [...rows, note]);
  }
  const alike = join([...byMove.values()].flat(), (row) => (row.kind === "effect" ? valuesOf(row) : undefined), 2);
  // Two games may each have a field called `board`.
  const gameOf = ({ scenarios }: NoteRow): string[] => Object.keys(judgements[scenarios[0]].after?.fields ?? {});
  const fieldsOf = (row: NoteRow): string | undefined =>
    row.kind === "view" ||
    row.kind === "example" ||
    (row.kind !== "allowed" &&
      ownEffects(row).some((effect) => gapOf(effect) !== undefined && !effect.field.endsWith("]")))
      ? undefined
      : JSON.stringify([gameOf(row), row.kind, row.kind === "allowed" || [...new Set(ownEffects(row).map(fieldOf))]]);
  return join(alike, fieldsOf, MOST_ALIKE + 1).sort(
    (a, b) => NOTE_KINDS.indexOf(a.kind) - NOTE_KINDS.indexOf(b.kind) || compareText(a.move, b.move),
  );
}

/** As much of some judgements as patch notes need. */
export type Noted = Record<
  string,
  Pick<Judgement, "difference" | "examples" | "after"> & Partial<Pick<Judgement, "findings">>
>;
