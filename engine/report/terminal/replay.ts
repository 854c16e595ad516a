import type { AuditedReplay } from "../../lines/replay.js";
import { withGrids } from "../../util/grid.js";
import { labelText, printable, wrappedList } from "../../util/text.js";
import { drawnText, shownChanges, usesText } from "../model/fields.js";
import { quote } from "../model/shell.js";
import { changeLines } from "./fields.js";
import { indented, labelled, spaced, type Terminal } from "./layout.js";

/** A line of play, state by state: the start in full, then what each step changed. */
export function replayLines(
  terminal: Terminal,
  scenario: string,
  { steps, refused, legal, violations }: AuditedReplay,
): string[] {
  const { colors } = terminal;
  const blocks = steps.map((step, at) => {
    if (at === 0) {
      const fields = Object.entries(withGrids(step.fields)).map(
        ([path, text]) => [printable(path), ...drawnText(text).split("\n").map(printable)] as const,
      );
      return [`${colors.bold(printable(scenario))}, at the start`, ...indented(labelled(terminal, fields), 4)];
    }
    const changes = changeLines(terminal, shownChanges(steps[at - 1], step), Infinity);
    return [
      `${step.depth}. ${colors.bold(labelText(step.label ?? ""))}${printable(usesText(step))}`,
      ...indented(changes.length > 0 ? changes : ["(no field changed)"], 4),
    ];
  });
  const last = steps.at(-1);
  const options = legal.length > 0 ? legal.map((label) => quote(printable(label))) : ["none"];
  const ending =
    last?.outcome === undefined
      ? wrappedList("Legal now:", options, 100)
      : [`The game is over: ${printable(last.outcome)}`];
  const isIllegal = refused !== undefined && !violations.some(({ trace }) => trace?.length === steps.length);
  return spaced([
    blocks.flat(),
    ...violations.map(({ message, trace = [], where }) => [
      `${colors.red("violation")} at step ${trace.length}: ${printable(message)}${where ? ` (${printable(where)})` : ""}`,
    ]),
    isIllegal
      ? [colors.red(`Step ${steps.length}, ${printable(JSON.stringify(refused))}, is not legal here.`), ...ending]
      : last
        ? ending
        : [],
  ]);
}
