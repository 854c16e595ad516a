import { type Effect, fieldOf, isShort, numberIn, tidied } from "../../compare/notes/effects.js";
import { commonName } from "../../compare/notes/labels.js";
import type { News } from "../../compare/notes/note.js";
import { boundText } from "../../rules/choice-values.js";
import { CLASS, fieldText } from "../../util/fields.js";
import { clipped, counted, grouped, labelText, listed } from "../../util/text.js";

const MOST_EFFECTS = 6;

function signed(change: number): string {
  return change === 0 ? "±0" : `${change > 0 ? "+" : "−"}${grouped(Math.abs(change))}`;
}

/** Numbers read as what the move does to them, and all else as what it leaves. With `only`, as one version plays it. */
function effectText(effect: Effect, only?: "before" | "after"): string {
  const { field, before = "(absent)", after = "(absent)" } = effect;
  const [from, old, now] = [effect.from, before, after].map(numberIn);
  const name = fieldText(field);
  if (effect.isReordered) return `${name} is only reordered`;
  if (!isShort(effect)) return `${name} ${only ? "changes" : "differs"}`;
  if (only && field === "(reward)") return `reward ${after}`;
  if (from === undefined || old === undefined || now === undefined)
    return only === "before" ? `${name} ${after} → ${before}` : `${name} ${before} → ${after}`;
  const [was, is] = [old, now].map((value) => signed(tidied(value - from)));
  if (only) return `${name} ${only === "before" ? was : is}`;
  return was === is ? `${name} ${before} → ${after}` : `${name} ${was} → ${is}`;
}

/** What shows on the note's own line, and then what shows on others. */
function hereAndElsewhere(effects: readonly Effect[], textOf: (effect: Effect) => string): string {
  const [here, elsewhere] = [false, true].map((isElsewhere) =>
    listed(effects.filter((effect) => !!effect.isElsewhere === isElsewhere).map(textOf), MOST_EFFECTS),
  );
  return (here || "changes nothing") + (elsewhere && `; on other lines ${elsewhere}`);
}

function effectsText({ effects }: News, only?: "before" | "after"): string {
  const isTold = (effect: Effect): boolean =>
    effects.some((other) => other !== effect && fieldOf(other) === fieldOf(effect));
  const shown = effects.filter((effect) => !effect.isElsewhere || isShort(effect) || !isTold(effect));
  return hereAndElsewhere(shown, (effect) => effectText(effect, only));
}

function viewText({ effects }: News): string {
  const [{ field, before, after }] = effects;
  const fields = listed(
    effects.map(({ field }) => field),
    MOST_EFFECTS,
  );
  if (after === undefined) return `loses ${fields}`;
  if (before === undefined)
    return `gains ${fields}${effects.length === 1 ? `, which starts as ${clipped(after, 60)}` : ""}`;
  const lead = field === CLASS ? "the class " : "";
  return listed(
    effects.map(({ before, after }) => `${lead}${before} is now called ${after}`),
    MOST_EFFECTS,
  );
}

function sentText({ player, field, before, after }: Effect): string {
  if (before === undefined) return `${player} now sees ${field}`;
  if (after === undefined) return `${player} no longer sees ${field}`;
  return `${player} is sent ${field} ${clipped(before, 40)} → ${clipped(after, 40)}`;
}

function subjectOf({ kind, move, moves = [move] }: News): string {
  const subjects: Partial<Record<News["kind"], string>> = {
    view: "the view",
    start: "the start",
    starts: "the starts",
    luck: "luck",
  };
  if (kind === "sent" && move === "") return "the start";
  if (kind === "effect" && move === "" && moves.length > 1) return "every move";
  const common = moves.length > 1 ? commonName(moves) : undefined;
  if (common !== undefined) return `${labelText(common)} (${counted(moves.length, "move")})`;
  return subjects[kind] ?? listed(moves.map(labelText));
}

function newsOf(note: News): string {
  const { kind, where, delay, effects } = note;
  const [first] = effects;
  switch (kind) {
    case "view":
      return viewText(note);
    case "sent":
      return hereAndElsewhere(effects, sentText);
    case "bounds":
      return hereAndElsewhere(effects, (effect) => boundText({ ...effect, bound: effect.field }));
    case "starts":
      return "the samples draw other starts than they did, and the old ones play as before";
    case "luck":
      return `this line draws ${counted(first.after as string, "random number")}, not ${first.before}, which shifts every later one`;
    case "renamed":
      return `is now called ${labelText(first.after as string)}`;
    case "refused":
      return `no longer legal where ${where ?? "it was"}`;
    case "allowed":
      return `now legal where ${where ?? "it was not"}${first ? `: ${effectsText(note, "after")}` : ""}`;
    case "example":
      return effectsText(note, "after");
    default:
      if (delay === undefined) return effectsText(note) + (where === undefined ? "" : `, where ${where}`);
      return `the same effect now comes ${counted(Math.abs(delay), "step")} ${delay > 0 ? "later" : "sooner"}: ${effectsText(note, delay > 0 ? "before" : "after")}`;
  }
}

/** What a row is about, and what it says of that. */
export function noteWords(note: News): [subject: string, news: string] {
  return [subjectOf(note) + (note.isNew ? " (new)" : ""), newsOf(note) + (note.isInferred ? " (inferred)" : "")];
}
