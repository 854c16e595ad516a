import type { FileCoverage } from "../../compare/result.js";
import { unrunText } from "../../compare/unseen.js";
import { sum } from "../../util/data.js";
import { andMore, counted, grouped, printable } from "../../util/text.js";
import { padding, widest } from "../../util/width.js";
import { indented, type Terminal } from "./layout.js";

const MOST_FILES = 15;
const MOST_STRETCHES = 6;

/** Rounded down, so that 100% means all. */
function share(ran: number, unrun: number): string {
  return `${unrun === 0 ? 100 : Math.floor((100 * ran) / (ran + unrun))}%`;
}

/** The total, and a row for each file with lines that never ran, those with the most first. */
export function coverageLines({ colors }: Terminal, coverage: readonly FileCoverage[] | undefined): string[] {
  if (!coverage) return [];
  const [ran, unrun] = [sum(coverage.map(({ ran }) => ran.length)), sum(coverage.map(({ unrun }) => unrun.length))];
  if (ran + unrun === 0)
    return [colors.bold("Coverage: no line of the rules was found. See that `source` names their files.")];
  const total = `Coverage: ${grouped(ran)} of ${counted(ran + unrun, "line")} ran (${share(ran, unrun)}), in ${counted(coverage.length, "file")}.`;
  const partial = coverage.filter(({ unrun }) => unrun.length > 0).sort((a, b) => b.unrun.length - a.unrun.length);
  if (partial.length === 0) return [colors.bold(total)];
  const rows = partial
    .slice(0, MOST_FILES)
    .map((file) => [printable(file.file), share(file.ran.length, file.unrun.length), unrunText(file, MOST_STRETCHES)]);
  const width = widest(["file", ...rows.map(([file]) => file)]);
  const line = ([file, ran, lines]: string[]): string => `${file}${padding(file, width)}  ${ran.padStart(4)}  ${lines}`;
  const more = andMore(partial.length - MOST_FILES, "file");
  return [
    colors.bold(total),
    ...indented([colors.dim(line(["file", "ran", "lines not run"])), ...rows.map(line), ...more]),
  ];
}
