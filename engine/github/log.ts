import { error, info, notice, warning } from "@actions/core";
import { clipped, printable } from "../util/text.js";

const LONGEST_ANNOTATION = 4000;

/** The runner obeys `::` at the start of a line, after any spaces, and `##[` anywhere in it. */
function inert(line: string): string {
  return printable(line)
    .replaceAll("##[", "##\\u005b")
    .replace(/^(\s*)::/, "$1\\u003a:");
}

/** The one way by which text from a pull request reaches the log. */
export function log(text: string): void {
  for (const line of text.split("\n")) info(inert(line));
}

export interface Annotation {
  level: "error" | "warning" | "notice";
  message: string;
  title?: string;
  /** From the top of the repository. */
  file?: string;
  line?: number;
  endLine?: number;
}

export function annotate({ level, message, title = "rulegate", file, line, endLine }: Annotation): void {
  const issue = { error, warning, notice }[level];
  issue(clipped(message.split("\n").map(inert).join("\n"), LONGEST_ANNOTATION), {
    title: clipped(inert(title), 250),
    file: file && inert(file),
    startLine: line,
    endLine,
  });
}
