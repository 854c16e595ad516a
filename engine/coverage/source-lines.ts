import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { TraceMap, traceSegment } from "@jridgewell/trace-mapping";
import type { Node, SourceLocation, Token } from "acorn";
import convert from "ast-v8-to-istanbul";
import { parseScript } from "./parse.js";
import { sourceMapOf } from "./source-map.js";
import { type JoinedUsage, type LineRun, ON_IMPORT, type Script, spansOf, UNRUN } from "./usage.js";

/** For each source file's path, whether each of its lines of code ran in full, and when. */
export type SourceLines = Map<string, Map<number, LineRun>>;

type IstanbulFile = Awaited<ReturnType<typeof convert>>[string];

/** A token of the compiled code, and where its author wrote it. Comments and types have none. */
interface Word {
  offset: number;
  path: string;
  lines: number[];
}

const NOTHING_TO_RUN = /^[{})\];,]?$/;
// esbuild ends CommonJS with this, to tell Node the names of the exports.
const EXPORTS_NOTE = /^0 ?&& ?\(module\.exports/;

export async function sourceLines({ scripts, engineLines }: JoinedUsage): Promise<SourceLines> {
  const files: SourceLines = new Map(engineLines);
  // One file is two scripts if it was both imported and required.
  for (const script of scripts.values()) {
    for (const [path, lines] of await linesOf(script, script.marks)) {
      const known = files.get(path) ?? new Map<number, LineRun>();
      for (const [line, run] of lines) known.set(line, Math.max(run, known.get(line) ?? UNRUN));
      files.set(path, known);
    }
  }
  return files;
}

async function linesOf(script: Script, marks: Uint8Array): Promise<SourceLines> {
  const sourceMap = sourceMapOf(script);
  const { ast, tokens } = parseScript(script);
  const words = wordsOf(tokens, script, sourceMap && new TraceMap(sourceMap));
  const isWritten = new Uint8Array(script.code.length);
  const files: SourceLines = new Map();
  for (const { offset, path, lines } of words) {
    isWritten[offset] = 1;
    for (const line of lines)
      files.set(
        path,
        (files.get(path) ?? new Map()).set(line, Math.max(marks[offset], files.get(path)?.get(line) ?? ON_IMPORT)),
      );
  }
  const ranges = spansOf(marks.map(Math.sign)).map(([startOffset, endOffset]) => ({
    startOffset,
    endOffset,
    count: 1,
  }));
  const converted = await convert<Node>({
    ast,
    // The map is passed by itself, and one that was set aside must not be found again.
    code: script.code.replaceAll("sourceMappingURL=", (text) => " ".repeat(text.length)),
    sourceMap,
    coverage: {
      url: pathToFileURL(script.path).href,
      functions: [{ functionName: "", isBlockCoverage: true, ranges }],
    },
    // The compiler's own helpers would be laid at the door of whichever line is near.
    ignoreNode: ({ start, end }) =>
      EXPORTS_NOTE.test(script.code.slice(start, end))
        ? "ignore-this-and-nested-nodes"
        : !isWritten.subarray(start, end).includes(1),
  });
  for (const [path, lines] of files) {
    for (const [first, last] of converted[path] ? unrunParts(converted[path]) : []) {
      for (let line = first; line <= last; line++) if (lines.has(line)) lines.set(line, UNRUN);
    }
  }
  return files;
}

/** The first and last line of each statement, function and arm of a branch that never ran. */
function unrunParts({ statementMap, s, fnMap, f, branchMap, b }: IstanbulFile): [number, number][] {
  const statements = Object.keys(s).flatMap((id) => (s[id] === 0 ? [statementMap[id]] : []));
  const functions = Object.keys(f).flatMap((id) =>
    f[id] === 0 ? [{ ...fnMap[id].loc, start: fnMap[id].decl.start }] : [],
  );
  // The arms of an `if` are statements, and an `else` that nobody wrote has no line.
  const arms = Object.keys(b).flatMap((id) =>
    branchMap[id].type === "if" ? [] : branchMap[id].locations.filter((_, arm) => b[id][arm] === 0),
  );
  return [...statements, ...functions, ...arms].map(({ start, end }) => [start.line, end.line]);
}

/** The tokens that stem from the source, and not from the compiler's own helpers. */
function wordsOf(tokens: readonly Token[], { path, code }: Script, map: TraceMap | undefined): Word[] {
  const paths = map?.sources.map((source) => fileURLToPath(source as string)) ?? [];
  const texts = new Map<string, string[]>();
  const textOf = (source: string): string[] => {
    if (!texts.has(source)) texts.set(source, readFileSync(source, "utf8").split("\n"));
    return texts.get(source) as string[];
  };
  return tokens.flatMap((token, at): Word[] => {
    const text = code.slice(token.start, token.end);
    if (NOTHING_TO_RUN.test(text)) return [];
    const { line, column } = (token.loc as SourceLocation).start;
    const origin = map ? sourcePlaceOf(map, line, column) : { source: -1, line, lead: 0 };
    if (!origin) return [];
    const source = paths[origin.source] ?? path;
    // A token without a mapping of its own falls under the one before it, which may be a closing bracket's.
    const isMapped = token.start - origin.lead >= (tokens[at - 1]?.end ?? 0);
    // A line break in compiled text may have been written as `\n`, so the source must bear it out.
    const isInSource = (part: string, below: number): boolean =>
      part.trim() !== "" && textOf(source)[origin.line + below - 1]?.startsWith(part.trimEnd());
    const lines = text
      .split("\n")
      .flatMap((part, below) => ((below === 0 ? isMapped : isInSource(part, below)) ? [origin.line + below] : []));
    return [{ offset: token.start, path: source, lines }];
  });
}

/** `lead` is how many characters earlier the mapping starts. */
function sourcePlaceOf(
  map: TraceMap,
  line: number,
  column: number,
): { source: number; line: number; lead: number } | undefined {
  const segment = traceSegment(map, line - 1, column);
  if (!segment || segment.length === 1) return undefined;
  const [start, source, sourceLine, sourceColumn] = segment;
  // What the compiler adds is mapped to the very start of the file.
  return sourceLine === 0 && sourceColumn === 0 ? undefined : { source, line: sourceLine + 1, lead: column - start };
}
