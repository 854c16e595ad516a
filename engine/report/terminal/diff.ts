import { type Difference, type Diffs, isUnchanged, type RecordedChanges } from "../../compare/difference.js";
import { counted, listed, printable } from "../../util/text.js";
import { warningText } from "../model/advice.js";
import { differenceBlocks } from "../model/changes.js";
import { differenceExtent } from "../model/extent.js";
import { noteWords } from "../model/note-words.js";
import { notedIn } from "../model/notes.js";
import { blockLines, violationLines } from "./blocks.js";
import { noteLines } from "./changes.js";
import { skippedLines } from "./fuzz.js";
import { warningLines } from "./gate.js";
import { indented, spaced, type Terminal } from "./layout.js";

function beyondSearch({ lines, huntedSteps }: Difference, lead = ", then"): string {
  const parts = [
    lines && counted(lines, "sampled or stored line"),
    huntedSteps && `${counted(huntedSteps, "step")} of further play`,
  ].filter(Boolean);
  return parts.length > 0 ? `${lead} ${parts.join(" and ")}` : "";
}

function searchedSentence(difference: Difference): string {
  const { pairs, play, isOnLine } = difference;
  const extent =
    play && !isOnLine ? `up to depth ${play.trace.length}, where the play parts` : differenceExtent(difference);
  return `Compared ${counted(pairs, "pair")} of states ${extent}${beyondSearch(difference)}.`;
}

function recordedLines(recorded: RecordedChanges): string[] {
  const { games, groups } = recorded;
  const counts = ({ changed, broken }: { changed: number; broken: number }): string =>
    [
      changed > 0 && counted(changed, "plays otherwise", "play otherwise"),
      broken > 0 && counted(broken, "breaks", "break"),
    ]
      .filter(Boolean)
      .join(" and ");
  const rows = groups.map((group) => {
    const { note, place } = group;
    const words = note ? noteWords(note).join(": ") : "With no note";
    return printable(`${counts(group)}, as ${place} does. ${words}`);
  });
  const all = counted(games, "recorded game");
  return [
    groups.length > 0 ? `Of ${all}, ${counts(recorded)}.` : `No difference in ${all}.`,
    ...indented(rows),
    ...skippedLines(recorded),
  ];
}

export function diffLines(terminal: Terminal, diffs: Diffs): string[] {
  const { colors } = terminal;
  // Scenarios with the same thing to say share one block.
  const blocks = new Map<string, { names: string[]; mark: string; lines: string[] }>();
  for (const [name, found] of Object.entries(diffs)) {
    const isSame = "state" in found && isUnchanged(found);
    const describe = (scenario: string): string[] => {
      if ("onlyIn" in found) return [`Only the ${found.onlyIn} config has it, so there is nothing to compare.`];
      const shown = found.recorded
        ? recordedLines(found.recorded)
        : isSame
          ? [`No difference ${differenceExtent(found)}${beyondSearch(found, ", nor on")}.`]
          : blockLines(terminal, differenceBlocks(terminal, scenario, found));
      const violations = violationLines(terminal, scenario, found.violations ?? [], []);
      const warnings = (found.warnings ?? []).map((warning) => ({ message: warningText(terminal, warning) }));
      return [
        ...shown,
        ...(violations.length > 0 ? ["The new rules have a violation:", ...violations] : []),
        ...warningLines(terminal, warnings),
      ];
    };
    const key = describe("").join("\n");
    const searched = "pairs" in found && found.state && !found.recorded ? [colors.dim(searchedSentence(found))] : [];
    const block = blocks.get(key) ?? {
      names: [],
      mark: isSame ? colors.green("✓") : colors.red("✗"),
      lines: [...describe(name), ...searched],
    };
    block.names.push(name);
    blocks.set(key, block);
  }
  return spaced([
    noteLines(terminal, notedIn(diffs)),
    ...[...blocks.values()].map(({ names, mark, lines }) => [
      `${mark} ${colors.bold(printable(listed(names)))}`,
      ...indented(lines),
    ]),
  ]);
}
