import type { ClimbResult, Found } from "../../fuzz/climb/result.js";
import { andMore, clipped, counted, grouped, printable } from "../../util/text.js";
import { replayCommand } from "../model/shell.js";
import { blockLines, violationLines } from "./blocks.js";
import { indented, labelled, spaced, type Terminal } from "./layout.js";

const LONGEST_SHOWN_LINE = 200;
const MOST_FIELDS = 24;

export function climbLines(terminal: Terminal, result: ClimbResult): string[] {
  const { colors } = terminal;
  const { scenario, seed, steps, tries = 0, best, violations, replays } = result;
  const hasPassed = violations.length === 0;
  const extent = steps === undefined ? "" : `${counted(steps, "step")} in ${counted(tries, "try", "tries")}, `;
  const mark = hasPassed ? colors.green("✓") : colors.red("✗");
  return [
    `${mark} ${colors.bold(printable(scenario))}  ${colors.dim(`${extent}seed ${seed}`)}`,
    ...indented(
      spaced([
        violationLines(terminal, scenario, violations, replays),
        best && hasPassed ? bestLines(terminal, result, best) : [],
        [...(hasPassed ? ["No check failed on the lines that were tried."] : []), ...bookLines(result)],
      ]),
    ),
  ];
}

function bestLines(terminal: Terminal, { scenario, metric }: ClimbResult, best: Found): string[] {
  const { value, trace, end, outcome, metrics, fields } = best;
  const ending = {
    over: outcome === null ? "no move is left" : `the game is over: ${printable(outcome)}`,
    depth: "play goes on, but --depth ends the line",
    budget: "play goes on: the budget ran out before any line had ended",
  }[end];
  const others = Object.entries(metrics).filter(([name]) => name !== metric);
  const rows = [...others.map(([name, figure]) => [name, grouped(figure)]), ...Object.entries(fields)];
  const shown = rows
    .slice(0, MOST_FIELDS)
    .map(([name, text]) => [printable(name), ...clipped(text, 2000).split("\n").map(printable)] as const);
  return [
    `best ${printable(metric)}: ${terminal.colors.bold(grouped(value))}, after ${counted(trace.length, "step")} (${ending})`,
    ...indented(labelled(terminal, shown)),
    ...indented(andMore(rows.length - MOST_FIELDS, "field")),
    trace.length <= LONGEST_SHOWN_LINE
      ? blockLines(terminal, [{ kind: "command", command: replayCommand(terminal, scenario, trace) }])[0]
      : terminal.colors.dim("The line is too long to show: --json prints it, and --pin saves it."),
  ];
}

function bookLines({ book, bookPath }: ClimbResult): string[] {
  if (!book) return [];
  const news = {
    new: "",
    continued: ` This run went on from its best, ${grouped(book.startValue ?? 0)}.`,
    "rules-changed":
      " Its older values come from other rules or another rulegate, so this run took only their best line.",
  }[book.status];
  return [`The book ${printable(bookPath)} holds ${counted(book.states, "state")} for this search.${news}`];
}
