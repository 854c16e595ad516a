import { hashText } from "../hash/hash.js";
import type { RecordedFigures } from "../measure/measurement.js";
import { following } from "../play/choosers.js";
import { type Line, lineFrom } from "../play/line.js";
import { type Met, printLine } from "../play/prints.js";
import type { Walker } from "../play/walker.js";
import { compareText, mapRecord, sum, without } from "../util/data.js";

/** A line of the corpus, as it is stored. */
export interface CorpusRow extends Line, Met {
  /** The depths at which every move is tried. */
  tries: number[];
  /** Three characters for the start, for each step, and for the end. They place a change. */
  steps: string;
  /** Of all of those in full. It decides whether there is one. */
  print: string;
}

export const STEP_PRINT_LENGTH = 3;

export function rowId(line: Line): string {
  return hashText(lineFrom(line, line.labels));
}

/** Each once, in an order that no other row has a part in. */
export function inRowOrder(rows: readonly CorpusRow[]): CorpusRow[] {
  const byId = new Map(rows.map((row) => [rowId(row), row]));
  return [...byId].sort(([a], [b]) => compareText(a, b)).map(([, row]) => row);
}

export function stepsIn(lines: readonly Line[]): number {
  return sum(lines.map(({ labels }) => labels.length));
}

export function rowOf(walker: Walker, planned: Line, tries: readonly number[]): CorpusRow {
  const { line, prints, met } = printLine(walker, following(planned.labels), planned, (depth) => tries.includes(depth));
  const short = (print: string): string =>
    Buffer.from(hashText(print), "hex").toString("base64url").slice(0, STEP_PRINT_LENGTH);
  const steps = prints.map(short).join("");
  return {
    ...line,
    tries: tries.filter((depth) => depth <= line.labels.length),
    ...met,
    steps,
    print: hashText(prints),
  };
}

/** The first step at which two rows of one line differ: 0 for the start, and one past the last for the end. */
export function firstChange(old: CorpusRow, now: CorpusRow): number {
  const at = [...old.steps].findIndex((character, at) => character !== now.steps[at]);
  return at < 0 ? old.labels.length + 1 : Math.floor(at / STEP_PRINT_LENGTH);
}

export const outcomeGoal = (name: string): string => `the outcome "${name}"`;
export const classGoal = (name: string): string => `the class "${name}"`;
export const itemGoal = (list: string, item: string): string => `"${item}" of ${list}`;

/** All that lines met, each in words. */
export function goalsOf(lines: readonly Met[]): Set<string> {
  return new Set(
    lines.flatMap(({ outcome, classes = [], uses = {} }) => [
      ...(outcome === undefined ? [] : [outcomeGoal(outcome)]),
      ...classes.map(classGoal),
      ...Object.entries(uses).flatMap(([list, items]) => items.map((item) => itemGoal(list, item))),
    ]),
  );
}

/** What the old rows met and the new do not, of the classes and items that are still listed. Rules do not list their outcomes. */
export function lostGoals(old: readonly Met[], now: readonly Met[], listed: Met): string[] {
  const existing = goalsOf([listed, ...old.map(({ outcome }) => ({ outcome }))]);
  return without(goalsOf(old), goalsOf(now)).filter((goal) => existing.has(goal));
}

/** The classes and items that a scenario's figures list. */
export function listedIn({ sometimes, covers }: Pick<RecordedFigures, "sometimes" | "covers">): Met {
  return { classes: Object.keys(sometimes), uses: mapRecord(covers, ({ used, unused = [] }) => [...used, ...unused]) };
}
