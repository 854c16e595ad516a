import type { Baseline } from "../../baseline/baseline.js";
import { type Group, groupChanges } from "../../compare/groups.js";
import type { Judgements } from "../../compare/judgement.js";
import type { Noted } from "../../compare/notes/rows.js";
import { counted, grouped, printable } from "../../util/text.js";
import { padding, widest } from "../../util/width.js";
import { changeParagraphs } from "../model/changes.js";
import { byFamily, extentOf } from "../model/extent.js";
import { noteBlocks } from "../model/notes.js";
import { blockLines } from "./blocks.js";
import { indented, spaced, type Terminal, verdictText } from "./layout.js";

const MOST_NEW = 30;

export function groupLines(terminal: Terminal, group: Group, mark: string): string[] {
  const { colors } = terminal;
  const { name, judgement } = group;
  const { verdict, after } = judgement;
  const extent = after ? `  ${colors.dim(extentOf([after]))}` : "";
  const body = spaced(changeParagraphs(terminal, group).map((blocks) => blockLines(terminal, blocks)));
  return [`${mark} ${colors.bold(printable(name))}  ${verdictText(terminal, verdict)}${extent}`, ...indented(body)];
}

/** Scenarios that only lack a baseline, a family to a line. */
function newLines(terminal: Terminal, judgements: Judgements, { name, others }: Group, mark: string): string[] {
  const { colors } = terminal;
  const rows = [...byFamily([name, ...others])].map(([family, names]) => ({
    title: printable(names.length === 1 ? names[0] : `${family} (${names.length})`),
    extent: extentOf(names.map((member) => judgements[member].after as Baseline)),
  }));
  const shown = rows.slice(0, MOST_NEW);
  const width = widest(shown.map(({ title }) => title));
  return [
    `${counted(others.length + 1, "scenario")} with no baseline yet:`,
    ...shown.map(
      ({ title, extent }) =>
        `${mark} ${colors.bold(title + padding(title, width))}  ${verdictText(terminal, "new")}  ${colors.dim(extent)}`,
    ),
    ...(rows.length > MOST_NEW ? [`  and ${grouped(rows.length - MOST_NEW)} more`] : []),
  ];
}

/** Every scenario that changed, with each change said once. */
export function changedLines(terminal: Terminal, judgements: Judgements, mark = terminal.colors.red("✗")): string[] {
  const isPlainlyNew = ({ judgement, ownFindings }: Group): boolean =>
    ownFindings.length === 0 &&
    judgement.findings.every(({ verdict, subject }) => verdict === "new" && subject === "new");
  return spaced(
    groupChanges(judgements).map((group) =>
      isPlainlyNew(group) ? newLines(terminal, judgements, group, mark) : groupLines(terminal, group, mark),
    ),
  );
}

export function noteLines(terminal: Terminal, judgements: Noted): string[] {
  const lines = blockLines(terminal, noteBlocks(terminal, judgements));
  return lines.length > 0 ? [terminal.colors.bold("Patch notes"), ...indented(lines)] : [];
}

export function exampleLines(terminal: Terminal, examples: Noted, isCut: boolean): string[] {
  const rest = "Only the opening and the stored lines were played. `rulegate fuzz` finds later moves.";
  return spaced([
    blockLines(terminal, noteBlocks(terminal, examples, Infinity)),
    isCut ? [terminal.colors.dim(rest)] : [],
  ]);
}
