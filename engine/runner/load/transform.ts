import { createRequire } from "node:module";
import { extname, relative } from "node:path";
import type { Loader, TransformFailure, TransformOptions, TransformResult } from "esbuild";
import { cached } from "./cache.js";

// TypeScript and JSX become JavaScript here, and an ES module becomes CommonJS where it is required.

export type Format = "module" | "commonjs";

export interface Imports {
  all: Set<string>;
  /** Those of `export *`. */
  stars: string[];
}

/** Stands for `import.meta` in what became CommonJS. */
export const IMPORT_META = "__importMeta";
export const FOR_TOP_LEVEL_AWAIT = '\nName the config rulegate.config.mts, or set "type": "module" in package.json.';
/** Changes with what this file makes of esbuild's output. */
const REVISION = "5";
/** An ES module often declares the last two itself, so they cannot be parameters, as they are in CommonJS. */
const FROM_META = {
  "import.meta": IMPORT_META,
  __dirname: `${IMPORT_META}.dirname`,
  __filename: `${IMPORT_META}.filename`,
};
const PACKAGE_IMPORT = /(?<=^[ \t]*)import ([\w$]+) *= *require\(["'][^."'][^"'\n]*["']\)/gm;
/** How esbuild writes an `import`, and an `export *`, in CommonJS. */
const CONVERTED_IMPORT = /^(?:var import_\S* = |var \S+ = __toESM\d*\(|(__reExport)\d*\(\S+ )require\("(.*?)"\)/gm;

const require = createRequire(import.meta.url);
const { version } = require("esbuild/package.json");
// It starts a process of its own, which a run with nothing new to compile does without.
let esbuild: typeof import("esbuild") | undefined;

/** The code ends with its source map, which names no path, so that a copy of the project shares the cache. */
export function transform(path: string, source: string, format: Format, compilerOptions: object = {}): string {
  const options: TransformOptions = {
    loader: extname(path).replace(/^\.[cm]?/, "") as Loader,
    target: `node${process.versions.node}`,
    tsconfigRaw: { compilerOptions },
    sourcemap: "external",
    sourcesContent: false,
    logLevel: "silent",
    ...(format === "commonjs" && { format: "cjs", platform: "node", define: FROM_META }),
  };
  if (!/^[jt]sx?$/.test(options.loader as string)) options.loader = "js";
  try {
    const make = (): Buffer => Buffer.from(withInlineMap(withNamesKept(withoutTypeImports(source, options), options)));
    return cached([REVISION, version, JSON.stringify(options), source], make).toString();
  } catch (error) {
    const [first] = (error as TransformFailure).errors ?? [];
    if (!first?.location) throw error;
    const { line, column } = first.location;
    const place = `${relative(process.cwd(), path)}:${line}:${column + 1}`;
    throw new Error(`Cannot compile ${place}: ${first.text}${adviceOn(first.text)}`);
  }
}

/** Tells the imports of a converted file from its own calls of `require`. */
export function importsIn(code: string): Imports {
  const found = [...code.matchAll(CONVERTED_IMPORT)].map(([, star, text]) => ({ star, specifier: unescaped(text) }));
  return {
    all: new Set(found.map(({ specifier }) => specifier)),
    stars: found.filter(({ star }) => star).map(({ specifier }) => specifier),
  };
}

/** esbuild writes what is not ASCII by its number. */
function unescaped(text: string): string {
  return text.replace(/\\(?:x(..)|u\{(\w+)\}|u(....))/g, (_, byte, point, unit) =>
    String.fromCodePoint(Number.parseInt(byte ?? point ?? unit, 16)),
  );
}

function adviceOn(problem: string): string {
  if (problem.startsWith("Top-level await")) return FOR_TOP_LEVEL_AWAIT;
  return problem === 'Unexpected "\uFFFD"' ? "\nThat file may be in UTF-16. Save it as UTF-8." : "";
}

/**
 * A class's name is part of a state's hash, and esbuild renames what shadows another name. `keepNames` puts names back,
 * but at a cost for every closure that a move makes. So it is used only in a file where a name would be lost.
 */
function withNamesKept(source: string, options: TransformOptions): TransformResult {
  const plain = compile(source, options);
  const renamed: string[] = JSON.parse(plain.map).names;
  const hasMadeUpName = /\bclass _|\b(class|function\*?) stdin_default\b/.test(plain.code);
  if (renamed.length === 0 && !hasMadeUpName) return plain;
  const named = compile(source, { ...options, keepNames: true });
  if (!hasMadeUpName && !renamed.some((name) => named.code.includes(`, "${name}")`))) return plain;
  // A circular import can reach the helper before a `var` is set.
  const hoisted = 'function $1(target, value) { return Object.defineProperty(target, "name", { value }); }';
  return { ...named, code: named.code.replace(/^var (__name\d*) = \(target, value\) => .*$/m, hoisted) };
}

/**
 * TypeScript drops an `import x = require(…)` of which only types are used, so its package need not be installed. esbuild
 * keeps those, but drops a plain `import`, so it is asked about one of that kind. The project's own files are left in.
 */
function withoutTypeImports(source: string, options: TransformOptions): string {
  if (!source.match(PACKAGE_IMPORT)) return source;
  const probe = source.replace(PACKAGE_IMPORT, (_, name, at) => `import ${name} from ${markAt(at)}`);
  const { code } = compile(probe, options);
  return source.replace(PACKAGE_IMPORT, (whole, _, at) =>
    code.includes(markAt(at)) ? whole : " ".repeat(whole.length),
  );
}

const markAt = (offset: number): string => `"rulegate:${offset}"`;

function compile(source: string, options: TransformOptions): TransformResult {
  esbuild ??= require("esbuild") as typeof import("esbuild");
  return esbuild.transformSync(source, options);
}

function withInlineMap({ code, map }: TransformResult): string {
  const parsed: { sources: string[] } = JSON.parse(map);
  // An empty URL is that of the file itself.
  const sources = parsed.sources.map((source) => (source === "<stdin>" ? "" : source));
  return code + mapComment({ ...parsed, sources });
}

export function mapComment(map: object): string {
  return `\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString("base64")}`;
}
