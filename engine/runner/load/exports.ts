import { createRequire } from "node:module";
import { initSync, parse } from "cjs-module-lexer";
import type { Compiler } from "./compiler.js";

const known = new Map<string, string[]>();

/** The names that an ES module may import from CommonJS. Like Node, this reads them off the code, before any of it runs. */
export function exportsOf(path: string, compiler: Compiler): string[] {
  if (!/\.[cm]?[jt]sx?$/.test(path)) return [];
  if (!known.has(path)) {
    // Files may pass on each other's exports in a circle.
    known.set(path, []);
    initSync();
    const { exports, reexports } = lexed(compiler.compile(path, "commonjs").code);
    const passedOn = reexports.flatMap((specifier) => exportsIfReadable(specifier, path, compiler));
    known.set(path, [...exports, ...passedOn]);
  }
  return known.get(path) as string[];
}

/** For a file that may never run, such as one for another platform. If it does, that will give the error. */
export function exportsIfReadable(specifier: string, importer: string, compiler: Compiler): string[] {
  try {
    return exportsOf(createRequire(importer).resolve(specifier), compiler);
  } catch {
    return [];
  }
}

function lexed(code: string): ReturnType<typeof parse> {
  try {
    return parse(code);
  } catch {
    // Running it gives the better message.
    return { exports: [], reexports: [] };
  }
}
