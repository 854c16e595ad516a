import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type EncodedSourceMap, TraceMap, traceSegment } from "@jridgewell/trace-mapping";
import { type Options, type Program, parse, type Token } from "acorn";
import { own } from "../util/data.js";
import { messageOf, RulegateError } from "../util/errors.js";
import type { Place } from "./branches.js";
import type { Script } from "./usage.js";

export function parseScript({ path, code }: Script, keepsTokens = true): { ast: Program; tokens: Token[] } {
  let failure: unknown;
  for (const sourceType of ["module", "commonjs"] satisfies Options["sourceType"][]) {
    const tokens: Token[] = [];
    try {
      return {
        ast: parse(code, {
          ecmaVersion: "latest",
          sourceType,
          locations: true,
          onToken: keepsTokens ? tokens : undefined,
        }),
        tokens,
      };
    } catch (error) {
      failure ??= error;
    }
  }
  throw new RulegateError(`The lines that ran in ${path} cannot be told: ${messageOf(failure)}`);
}

/** With file URLs for sources. A map that is missing, or whose sources are, leaves the script to stand for itself. */
export function sourceMapOf({ path, mapUrl }: Script): EncodedSourceMap | undefined {
  if (mapUrl === undefined) return undefined;
  try {
    const inline = /^data:[^,]*;base64,(.*)$/.exec(mapUrl)?.[1];
    const url = new URL(inline === undefined ? mapUrl : "", pathToFileURL(path));
    const map: EncodedSourceMap = JSON.parse(
      String(inline === undefined ? readFileSync(url) : Buffer.from(inline, "base64")),
    );
    const root = map.sourceRoot?.replace(/[^/]$/, "$&/") ?? "";
    // tsx names the one source by its path, which may hold characters that mean something else in a URL.
    const sources = map.sources.map((source) => (source === path ? pathToFileURL(path) : new URL(root + source, url)));
    if (!sources.every((source) => existsSync(source))) return undefined;
    return { ...map, sourceRoot: undefined, sources: sources.map(({ href }) => href) };
  } catch {
    return undefined;
  }
}

/** Says whether a stretch of a script holds any of these lines of its sources. Undefined if none can. */
export function holdsChange(
  script: Script,
  changed: Record<string, number[]>,
): ((first: Place, last: Place) => boolean) | undefined {
  const encoded = sourceMapOf(script);
  const paths = encoded ? encoded.sources.map((source) => fileURLToPath(source as string)) : [script.path];
  if (!paths.some((path) => own(changed, path))) return undefined;
  const map = encoded && new TraceMap(encoded);
  const inSource = (place: Place): [string, number] | undefined => {
    const segment = map && traceSegment(map, place.line - 1, place.column);
    return !map
      ? [script.path, place.line]
      : segment && segment.length > 1
        ? [paths[segment[1] as number], (segment[2] as number) + 1]
        : undefined;
  };
  return (first, last) => {
    const [from, to] = [inSource(first), inSource({ ...last, column: last.column - 1 })];
    return !!from && !!to && !!own(changed, from[0])?.some((line) => line >= from[1] && line <= to[1]);
  };
}
