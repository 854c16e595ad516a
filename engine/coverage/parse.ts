import { fileURLToPath } from "node:url";
import { TraceMap, traceSegment } from "@jridgewell/trace-mapping";
import { type Options, type Program, parse, type Token } from "acorn";
import { own } from "../util/data.js";
import { messageOf, RulegateError } from "../util/errors.js";
import type { Place } from "./branches.js";
import { sourceMapOf } from "./source-map.js";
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
