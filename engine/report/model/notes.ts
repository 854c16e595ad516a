import type { Diffs } from "../../compare/difference.js";
import type { Judgement } from "../../compare/judgement.js";
import { type Effect, isShort } from "../../compare/notes/effects.js";
import { type Noted, type NoteRow, noteRows } from "../../compare/notes/rows.js";
import type { GateResult } from "../../compare/result.js";
import { mapRecord } from "../../util/data.js";
import { counted, listed, placeOf } from "../../util/text.js";
import { warningSentences } from "./advice.js";
import { aside, type Block, type NoteBlock, says, scenarioWords } from "./blocks.js";
import { noteWords } from "./note-words.js";
import { isCutByFault } from "./scenarios.js";
import { type Invocation, replayCommand } from "./shell.js";

const MOST_ROWS = 25;
const MOST_BALANCE = 8;

type Reviewed = Record<string, Judgement & { isNotAgainstBase?: boolean }>;

function rowBlock(invocation: Invocation, row: NoteRow): NoteBlock {
  const { scenarios, trace, effects } = row;
  const [subject, news] = noteWords(row);
  const isExample = row.kind === "example" || row.kind === "allowed";
  const long = effects.filter(
    (effect) =>
      !effect.isElsewhere && row.kind !== "view" && (!isShort(effect) || (effect.isReordered && effect.before)),
  );
  return {
    kind: "note",
    subject,
    news,
    isInferred: row.isInferred,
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
  "Powers, logarithms and the like differ in their last digits between versions of Node or Python. Use one version everywhere, or round such numbers in `view`.";

function differsInLastDigits({ before, after }: Effect): boolean {
  const [was, is] = [before, after].map((text) => Number(text?.replace("−", "-").replaceAll(",", "")));
  return before !== after && !Number.isInteger(was + is) && Math.abs(was - is) <= 1e-12 * Math.abs(was);
}

/** What the rows may leave unsaid, each sentence once. */
export function noteCaveats(judgements: Noted): string[] {
  const warnings = Object.entries(judgements).flatMap(([scenario, { difference }]) => {
    const { notes = [], isCut, consequences = [], importDraws } = difference?.patch ?? {};
    const messages = [
      importDraws &&
        `Loading the rules now takes ${counted(importDraws[1], "random draw")}, not ${importDraws[0]}, which shifts every later one.`,
      notes.some(({ isInferred }) => isInferred) &&
        "An inferred row compares a move in states that already differ, so it may follow from another row.",
      consequences.length > 0 &&
        `Where the states already differ, so do these, which seems to follow: ${listed(consequences)}.`,
      notes.some(({ effects }) => effects.some(differsInLastDigits)) &&
        `Some numbers differ only in their last digits. ${LAST_DIGITS}`,
      isCut &&
        "So many steps changed that not all were looked at. A rare change may have no row: `rulegate diff` looks at more.",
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
  const isCut = moved.some(({ scenario }) =>
    isCutByFault((judgements[scenario].findings ?? []).map(({ violation }) => violation)),
  );
  return [
    ...moved.slice(0, MOST_BALANCE).map(({ scenario, message }) => says("Balance in ", { scenario }, `: ${message}`)),
    ...(moved.length > MOST_BALANCE
      ? [aside(`and ${counted(moved.length - MOST_BALANCE, "more figure")}: name a scenario to see its own`)]
      : []),
    ...(isCut ? [aside("Play that meets a violation is left out of these figures.")] : []),
  ];
}

function baseCaveats(judgements: Noted, rows: readonly NoteRow[]): Block[] {
  const hasNotes = (name: string): boolean =>
    rows.some(({ scenarios }) => scenarios.includes(name)) ||
    !!judgements[name].findings?.some(({ balance }) => balance);
  const names = Object.keys(judgements).filter((name) => "isNotAgainstBase" in judgements[name] && hasNotes(name));
  return names.length > 0
    ? [aside(`For ${listed(names)}, this is against the committed baseline, which is out of date.`)]
    : [];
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
    ...baseCaveats(judgements, rows),
    ...noteCaveats(judgements).map((sentence) => aside(sentence)),
  ];
}

/** Given a base, a scenario's changes since then. Otherwise those since its baseline. */
export function reviewedIn({ scenarios, base }: GateResult): Reviewed {
  return base
    ? { ...mapRecord(scenarios, (one) => ({ ...one, isNotAgainstBase: true })), ...base.scenarios }
    : scenarios;
}

export function notedIn(diffs: Diffs): Noted {
  return mapRecord(diffs, (difference) => ("state" in difference ? { difference } : {}));
}
