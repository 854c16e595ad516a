import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

export interface CodeBlock {
  /** The text of the nearest heading above it. */
  heading: string;
  /** As in "ts". Empty if the fence names none. */
  language: string;
  code: string;
}

/** The fenced blocks of a Markdown page, in order. The path is relative to the repository, as in "docs/reference/engines.md". */
export function codeBlocks(docPath: string): CodeBlock[] {
  const text = readFileSync(resolve(REPOSITORY, docPath), "utf8").replaceAll("\r\n", "\n");
  const blocks: CodeBlock[] = [];
  let heading = "";
  for (const [, title, , language, code] of text.matchAll(/^#+ ([^\n]*)$|^(`{3,})(\w*)[^\n]*\n(.*?)^\2$/gms)) {
    if (title === undefined) blocks.push({ heading, language, code });
    else heading = title;
  }
  return blocks;
}

/** The first block of a language under a heading. Fails if there is none, so that a test cannot pass on nothing. */
export function codeBlock(docPath: string, heading: string, language = "ts"): string {
  const block = codeBlocks(docPath).find((other) => other.heading === heading && other.language === language);
  if (!block) throw new Error(`${docPath} has no ${language} block under "${heading}".`);
  return block.code;
}
