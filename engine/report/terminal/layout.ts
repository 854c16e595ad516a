import type { Colors } from "picocolors/types.js";
import type { Verdict } from "../../measure/finding.js";
import { padding, widest } from "../../util/width.js";
import type { Invocation } from "../model/shell.js";

/** What the terminal's reports need to know about where they go. Each returns its lines. */
export interface Terminal extends Invocation {
  colors: Colors;
}

export function indented(lines: readonly string[], by = 2): string[] {
  return lines.map((line) => (line === "" ? line : " ".repeat(by) + line));
}

/** Blocks with an empty line between them. */
export function spaced(blocks: readonly (readonly string[])[]): string[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, at) => (at === 0 ? block : ["", ...block]));
}

export function verdictText({ colors }: Terminal, verdict: Verdict, width = 0): string {
  const paint = {
    violation: colors.red,
    collapse: colors.red,
    weakened: colors.magenta,
    drift: colors.yellow,
    new: colors.cyan,
    same: colors.green,
  };
  return paint[verdict](verdict.padEnd(width));
}

/** Right-aligned columns under a dim heading. */
export function table(
  { colors }: Terminal,
  heading: readonly string[],
  rows: readonly (readonly string[])[],
): string[] {
  const widths = heading.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
  const line = (cells: readonly string[]): string =>
    cells
      .map((cell, column) => cell.padStart(widths[column]))
      .join("   ")
      .trimEnd();
  return [colors.dim(line(heading)), ...rows.map(line)];
}

/** Names in a column, each beside its lines. */
export function labelled(
  { colors }: Terminal,
  entries: readonly (readonly [name: string, ...lines: string[]])[],
): string[] {
  const width = Math.min(28, widest(entries.map(([name]) => name)));
  return entries.flatMap(([name, ...lines]) =>
    lines.map((line, at) => `${at === 0 ? colors.dim(name + padding(name, width)) : " ".repeat(width)}  ${line}`),
  );
}
