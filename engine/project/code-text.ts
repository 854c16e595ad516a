import { extname } from "node:path";

const QUOTED = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/.source;

/** Each finds a string, which is kept as it is, or else a comment. */
const WITH_SLASHES = new RegExp(
  `(${QUOTED}|\`(?:\\\\.|[^\`\\\\])*\`|\\\\.)|//[^\\n]*|/\\*.*?\\*/|\\s+|[,;](?=\\s*[\\])}])|;(?=\\s*$|[ \\t]*\\n)`,
  "gs",
);
const WITH_HASHES = new RegExp(
  `(""".*?"""|${"'".repeat(3)}.*?${"'".repeat(3)}|${QUOTED}|^[ \\t]+(?=[^\\s#])|(?<=[^\\s])\\n)|^[ \\t]*(?:#[^\\n]*)?\\n|[ \\t]*#[^\\n]*|[ \\t]+`,
  "gms",
);

const SLASH_LANGUAGES = /^\.([cm]?[jt]sx?|jsonc?|json5|vue|svelte|c|cc|cpp|h|hpp|cs|java|kt|go|rs|swift|dart)$/;
const HASH_LANGUAGES = /^\.(py|pyi|pyx|gd)$/;

/** A file's text without its comments and layout. In a language that it does not know, all of it counts. */
export function codeIn(path: string, text: string): string {
  const extension = extname(path);
  if (SLASH_LANGUAGES.test(extension)) return text.replace(WITH_SLASHES, "$1");
  // Indentation is code there.
  return HASH_LANGUAGES.test(extension) ? text.replace(WITH_HASHES, "$1") : text;
}
