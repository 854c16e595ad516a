import type { Origin } from "../../play/line.js";
import { isSame } from "../../util/values.js";
import { type Effect, fieldOf, gapOf, isShort, numberIn, tidied, variantOf, wordsMoved } from "./effects.js";

/**
 * `effect`: a move does something else. `allowed` and `refused`: it is legal where it was not, or the reverse. `renamed`:
 * only its label changed. `luck`: it meets other luck, after a change in the number of draws. `starts`: the samples draw
 * other starts, and the old ones play as before. `sent`: a player is sent something else after it. `bounds`: a choice has
 * other bounds. `example`: what it does.
 */
export const NOTE_KINDS = [
  "sent",
  "view",
  "start",
  "starts",
  "luck",
  "effect",
  "bounds",
  "renamed",
  "refused",
  "allowed",
  "example",
] as const;

/** What a note says, wherever it was seen. */
export interface News {
  kind: (typeof NOTE_KINDS)[number];
  /** The items of `covers` that the move uses, or else its label. Empty for the start, the view and every move alike. */
  move: string;
  /** All that it is about, if there are several. */
  moves?: string[];
  /** What is particular to it comes first. */
  effects: Effect[];
  /** Every field and difference that was seen, as keys, so that one edit is recognised in another scenario. */
  variants: string[];
  /** What sets apart the states in which it happens, as in "wood is 0". */
  where?: string;
  /** The versions meet again: the same effect comes so many steps later, or if negative sooner. */
  delay?: number;
  /** It was not seen from one state in both versions, so it may follow from another note. */
  isInferred?: boolean;
  /** For an example: that no baseline had the move. */
  isNew?: boolean;
}

/** One thing that changed in a scenario, with the shortest line that was found to it. */
export interface PatchNote extends News, Origin {
  /** The new rules allow it, so it stops before a move that they refuse. */
  trace: string[];
}

export interface ScenarioNotes {
  notes: PatchNote[];
  /** Whether the budget left changed steps unseen. */
  isCut?: boolean;
  /** What has no note, and differs where the versions have parted, as in "what guard does". */
  consequences?: string[];
  /** If loading the rules draws another number of random numbers. */
  importDraws?: [before: number, after: number];
}

const MOST_VARIANTS = 64;

export function noteOf<Rest>(kind: News["kind"], move: string, effects: Effect[], rest: Rest): News & Rest {
  return { kind, move, effects, variants: effects.map(variantOf), ...rest };
}

/** Whether two notes on one move touch a field in common, and so are taken for one edit. */
export function overlap(one: News, other: News): boolean {
  if (one.kind !== other.kind || one.move !== other.move) return false;
  if (one.kind === "view" || one.kind === "renamed") return isSame(one.effects, other.effects);
  const fields = new Set(one.effects.map(fieldOf));
  return one.kind !== "effect" || other.effects.some((effect) => fields.has(fieldOf(effect)));
}

/** What a note says, without its move and its line. Notes may share a row only if this is equal. */
export function valuesOf(note: News, skipsLong = note.kind === "allowed"): string {
  const { kind, move, where, delay } = note;
  const values = note.effects.map((effect) => {
    if (kind === "sent")
      return [effect.player, fieldOf(effect), effect.before === undefined, effect.after === undefined];
    const [from, before] = [numberIn(effect.from), numberIn(effect.before)];
    // The item that a label points to is the same field, whichever it is.
    const field = effect.field.replace(/\[(\d+)\]/g, (index, at) => (move.match(/\d+/g)?.includes(at) ? "[]" : index));
    if (gapOf(effect) !== undefined) return [field, gapOf(effect), tidied((before as number) - (from ?? 0))];
    // Of a new move's long values, a row says only that they change.
    if (!isShort(effect)) return [field, skipsLong ? "" : wordsMoved(effect.before, effect.after, move)];
    return [field, ...[effect.before, effect.after].map((text) => text?.replaceAll(JSON.stringify(move), '""'))];
  });
  return JSON.stringify([kind, values, where, delay]);
}

/** Adds what a note on another line shows besides: other fields, and of each field the values that differ most. */
export function absorb(note: News, other: News): void {
  note.variants = [...new Set([...note.variants, ...other.variants])].slice(0, MOST_VARIANTS);
  for (const effect of ["effect", "start", "bounds", "sent"].includes(note.kind) ? other.effects : []) {
    const alike = note.effects.filter((known) => fieldOf(known) === fieldOf(effect) && known.player === effect.player);
    const [first] = alike;
    const elsewhere = { ...effect, isElsewhere: true };
    const second = alike.slice(1).find(({ isElsewhere }) => isElsewhere);
    const distance = (one: Effect): number => Math.abs((gapOf(one) ?? 0) - (gapOf(first) ?? 0));
    if (alike.some((known) => variantOf(known) === variantOf(effect))) continue;
    if (!first || (!second && isShort(effect))) note.effects.push(elsewhere);
    else if (second && distance(effect) > distance(second)) note.effects[note.effects.indexOf(second)] = elsewhere;
  }
}
