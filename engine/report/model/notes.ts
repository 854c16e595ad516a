import type { Diffs } from "../../compare/difference.js";
import type { Judgements } from "../../compare/judgement.js";
import { type Effect, fieldOf, gapOf, isShort, numberIn, tidied } from "../../compare/notes/effects.js";
import type { PatchNote } from "../../compare/notes/note.js";
import { type Noted, type NoteRow, noteRows } from "../../compare/notes/rows.js";
import type { GateResult } from "../../compare/result.js";
import { mapRecord } from "../../util/data.js";
import { WHOLE_VIEW } from "../../util/fields.js";
import { clipped, counted, grouped, labelText, listed } from "../../util/text.js";
import { warningSentences } from "./advice.js";
import { aside, type Block, type NoteBlock, placeOf, says, scenarioWords } from "./blocks.js";
import { type Invocation, replayCommand } from "./shell.js";

const MOST_ROWS = 25;
const MOST_EFFECTS = 6;
const MOST_BALANCE = 8;

function signed(change: number): string {
  return change === 0 ? "±0" : `${change > 0 ? "+" : "−"}${grouped(Math.abs(change))}`;
}

/** Numbers read as what the move does to them, and all else as what it leaves. */
function effectText(effect: Effect, isExample: boolean): string {
  const { field, before = "(absent)", after = "(absent)" } = effect;
  const [from, old, now] = [effect.from, before, after].map(numberIn);
  const name = field === WHOLE_VIEW ? "the state" : field.replace(/^\((.*)\)$/, "$1");
  if (!isShort(effect)) return `${name} ${isExample ? "changes" : "differs"}`;
  if (isExample && field === "(reward)") return `reward ${after}`;
  if (from === undefined || old === undefined || now === undefined) return `${name} ${before} → ${after}`;
  const [was, is] = [old, now].map((value) => signed(tidied(value - from)));
  if (isExample) return `${name} ${is}`;
  return was === is ? `${name} ${before} → ${after}` : `${name} ${was} → ${is}`;
}

function effectsText({ kind, effects }: PatchNote): string {
  const [own, others] = [false, true].map((isElsewhere) =>
    effects
      .filter(
        (effect) =>
          !!effect.isElsewhere === isElsewhere &&
          (!isElsewhere ||
            isShort(effect) ||
            effects.every((other) => other === effect || fieldOf(other) !== fieldOf(effect))),
      )
      .sort((a, b) => Number(gapOf(a) === undefined) - Number(gapOf(b) === undefined))
      .map((effect) => effectText(effect, kind === "example" || kind === "allowed")),
  );
  return (
    (listed(own, MOST_EFFECTS) || "changes nothing") +
    (others.length > 0 ? `; on other lines ${listed(others, MOST_EFFECTS)}` : "")
  );
}

/** What a row is about, and what it says of that. */
export function noteWords(row: PatchNote & Partial<NoteRow>): [subject: string, news: string] {
  const {
    kind,
    move,
    moves = [move],
    effects: [first],
    isMixed,
  } = row;
  const subject = listed(moves.map(labelText));
  const lead = isMixed ? `each in its own way; ${kind === "start" ? "the first" : `for ${labelText(move)}`}, ` : "";
  switch (kind) {
    case "view":
      if (move !== "") return ["the view", `${move} is now called ${first.field}`];
      return [
        "the view",
        first.after === undefined
          ? `loses ${first.field}`
          : `gains ${first.field}, which starts as ${clipped(first.after, 60)}`,
      ];
    case "start":
      return ["the start", lead + effectsText(row)];
    case "luck":
      return [
        "luck",
        `this line draws ${counted(first.after as string, "random number")}, not ${first.before}, which shifts every later one`,
      ];
    case "renamed":
      return [subject, `${lead}is now called ${labelText(first.after as string)}`];
    case "refused":
      return [subject, "no longer legal where it was"];
    case "allowed":
      return [subject, `now legal where it was not: ${isMixed ? `for ${labelText(move)}, ` : ""}${effectsText(row)}`];
    case "example":
      return [row.isNew ? `${subject} (new)` : subject, effectsText(row)];
    default:
      return [subject, lead + effectsText(row)];
  }
}

function rowBlock(invocation: Invocation, row: NoteRow): NoteBlock {
  const { scenarios, trace, effects } = row;
  const [subject, news] = noteWords(row);
  const isExample = row.kind === "example" || row.kind === "allowed";
  const long = effects.filter((effect) => !effect.isElsewhere && !isShort(effect) && row.kind !== "view");
  return {
    kind: "note",
    subject,
    news,
    place: ["in ", ...scenarioWords(scenarios, 3), `, ${placeOf(trace)}`],
    changes: (isExample && long.length < effects.length ? [] : long.slice(0, 2)).map(({ field, before, after }) => ({
      path: field,
      before,
      after,
    })),
    command: replayCommand(invocation, scenarios[0], trace, row),
  };
}

export const LAST_DIGITS =
  "Powers, logarithms and the like differ in their last digits between versions of Node. Use one version everywhere, or round such numbers in `view`.";

function differsInLastDigits({ before, after }: Effect): boolean {
  const [was, is] = [before, after].map((text) => Number(text?.replace("−", "-").replaceAll(",", "")));
  return before !== after && !Number.isInteger(was + is) && Math.abs(was - is) <= 1e-12 * Math.abs(was);
}

/** What the rows may leave unsaid, each sentence once. */
export function noteCaveats(judgements: Noted): string[] {
  const warnings = Object.entries(judgements).flatMap(([scenario, { difference }]) => {
    const { notes = [], skipped, hiddenAfter, importDraws } = difference?.patch ?? {};
    const messages = [
      importDraws &&
        `Loading the rules now takes ${counted(importDraws[1], "random draw")}, not ${importDraws[0]}, which shifts every later one.`,
      hiddenAfter === 0 &&
        "Another start may hide later changes: only steps from a state that is as it was are compared.",
      !!hiddenAfter && `After ${counted(hiddenAfter, "step")} no state is as it was, which may hide later changes.`,
      notes.some(({ effects }) => effects.some(differsInLastDigits)) &&
        `Some numbers differ only in their last digits. ${LAST_DIGITS}`,
      skipped && "So many steps changed that not all were looked at. A rare change may have no row.",
    ];
    return messages.flatMap((message) => (message && notes.length > 0 ? [{ message, scenario }] : []));
  });
  return warningSentences(warnings);
}

/** Sampled rates and means and exact odds, old beside new. What moved beyond luck comes first. */
function balanceBlocks(judgements: Noted): Block[] {
  const moved = Object.entries(judgements)
    .flatMap(([scenario, { findings = [] }]) =>
      findings.flatMap(({ balance, message }) => (balance ? [{ scenario, balance, message }] : [])),
    )
    .sort((a, b) => Number(a.balance === "luck") - Number(b.balance === "luck"));
  return [
    ...moved.slice(0, MOST_BALANCE).map(({ scenario, message }) => says("Balance in ", { scenario }, `: ${message}`)),
    ...(moved.length > MOST_BALANCE
      ? [aside(`and ${counted(moved.length - MOST_BALANCE, "more figure")}: name a scenario to see its own`)]
      : []),
  ];
}

/** The patch notes, which lead every report. Empty if there is nothing to say. */
export function noteBlocks(invocation: Invocation, judgements: Noted, mostRows = MOST_ROWS): Block[] {
  const rows = noteRows(judgements);
  const rest = rows.slice(mostRows).map((row) => noteWords(row)[0]);
  return [
    ...rows.slice(0, mostRows).map((row) => rowBlock(invocation, row)),
    ...(rest.length > 0
      ? [says(`And ${counted(rest.length, "more row")}, which --json and the HTML report have: ${listed(rest, 40)}`)]
      : []),
    ...balanceBlocks(judgements),
    ...noteCaveats(judgements).map((sentence) => aside(sentence)),
  ];
}

/** Given a base, a scenario's changes since then. Otherwise those since its baseline. */
export function reviewedIn({ scenarios, base }: GateResult): Judgements {
  return { ...scenarios, ...base?.scenarios };
}

export function notedIn(diffs: Diffs): Noted {
  return mapRecord(diffs, (difference) => ("state" in difference ? { difference } : {}));
}
