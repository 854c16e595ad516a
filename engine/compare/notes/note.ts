import type { Origin } from "../../play/line.js";
import { without } from "../../util/data.js";
import { isSame } from "../../util/values.js";
import { type Effect, fieldOf, gapOf, isShort, variantOf } from "./effects.js";

/**
 * `effect`: a move does something else. `allowed` and `refused`: it is legal where it was not, or the reverse. `renamed`:
 * only its label changed. `luck`: it meets other luck, after a change in the number of draws. `example`: what it does.
 */
export const NOTE_KINDS = ["view", "start", "luck", "effect", "renamed", "refused", "allowed", "example"] as const;

/** One thing that changed in a scenario, with the shortest line that was found to it. */
export interface PatchNote extends Origin {
  kind: (typeof NOTE_KINDS)[number];
  /** The items of `covers` that the move uses, or else its label. Empty for the start and the view. */
  move: string;
  effects: Effect[];
  /** Every field and difference that was seen, as keys, so that one edit is recognised in another scenario. */
  variants: string[];
  /** The new rules allow it, so it stops before a move that they refuse. */
  trace: string[];
  /** For an example: that no baseline had the move. */
  isNew?: boolean;
}

export interface ScenarioNotes {
  notes: PatchNote[];
  /** Changed steps that were not looked at. */
  skipped?: number;
  /** No later step could be compared, since no state after it is as it was. */
  hiddenAfter?: number;
  /** If loading the rules draws another number of random numbers. */
  importDraws?: [before: number, after: number];
}

const MOST_VARIANTS = 64;

export function noteOf(
  kind: PatchNote["kind"],
  move: string,
  effects: Effect[],
  line: Pick<PatchNote, "trace"> & Origin,
): PatchNote {
  return { kind, move, effects, variants: effects.map(variantOf), ...line };
}

/** Whether two notes on one move touch a field in common, and so are taken for one edit. */
export function overlap(one: PatchNote, other: PatchNote): boolean {
  if (one.kind !== other.kind || one.move !== other.move) return false;
  if (one.kind !== "effect" && one.kind !== "start") return one.kind !== "view" || isSame(one.effects, other.effects);
  const fields = new Set(one.effects.map(fieldOf));
  return other.effects.some((effect) => fields.has(fieldOf(effect)));
}

/** Adds what a note on another line shows besides: other fields, and of each field the values that differ most. */
export function absorb(note: PatchNote, other: PatchNote): void {
  note.variants = [...new Set([...note.variants, ...other.variants])].slice(0, MOST_VARIANTS);
  for (const effect of note.kind === "effect" || note.kind === "start" ? other.effects : []) {
    const alike = note.effects.filter((known) => fieldOf(known) === fieldOf(effect));
    const [first] = alike;
    const elsewhere = { ...effect, isElsewhere: true };
    const second = alike.slice(1).find(({ isElsewhere }) => isElsewhere);
    const distance = (one: Effect): number => Math.abs((gapOf(one) ?? 0) - (gapOf(first) ?? 0));
    if (alike.some((known) => variantOf(known) === variantOf(effect))) continue;
    if (!first || (!second && isShort(effect))) note.effects.push(elsewhere);
    else if (second && distance(effect) > distance(second)) note.effects[note.effects.indexOf(second)] = elsewhere;
  }
}

/** One note for each edit, with its shortest line. */
export function gathered(all: readonly PatchNote[]): PatchNote[] {
  const byMove = new Map<string, PatchNote[]>();
  for (const note of all.toSorted((a, b) => a.trace.length - b.trace.length)) {
    const notes = byMove.get(note.move) ?? [];
    const [home, ...joined] = notes.filter((known) => overlap(known, note));
    for (const other of home ? [note, ...joined] : []) absorb(home, other);
    byMove.set(note.move, home ? without(notes, joined) : [...notes, { ...note, effects: [...note.effects] }]);
  }
  return [...byMove.values()].flat();
}
