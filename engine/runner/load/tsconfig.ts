import { dirname, resolve } from "node:path";
import { createFilesMatcher, createPathsMatcher, getTsconfig, parseTsconfig, type TsConfigResult } from "get-tsconfig";

/** What a project's tsconfig says about its modules. */
export interface Tsconfig {
  /** The paths that a specifier may stand for, by `paths` and `baseUrl`. */
  aliasesOf(specifier: string): string[];
  compilerOptionsFor(path: string): object | undefined;
}

/** Those that change what a file compiles to. The others hold paths, which would keep two copies from sharing the cache. */
const COMPILED_WITH =
  /^(alwaysStrict|strict|experimentalDecorators|importsNotUsedAsValues|jsx.*|preserveValueImports|target|useDefineForClassFields|verbatimModuleSyntax)$/;

export function tsconfigIn(folder: string): Tsconfig {
  const main = getTsconfig(folder);
  const tsconfig = main && ofRules(main);
  const aliasesOf = tsconfig && createPathsMatcher(tsconfig);
  const matches = tsconfig && createFilesMatcher(tsconfig);
  const options = Object.entries(tsconfig?.config.compilerOptions ?? {}).filter(([name]) => COMPILED_WITH.test(name));
  return {
    aliasesOf: aliasesOf ?? (() => []),
    compilerOptionsFor: (path) => (matches?.(path) ? Object.fromEntries(options) : undefined),
  };
}

/** A main tsconfig may only refer to others. Then the app's is the one with path aliases, or the one that is not Node's. */
function ofRules(main: TsConfigResult): TsConfigResult {
  const { files, include, compilerOptions, references = [] } = main.config;
  const isEmpty = files?.length === 0 && !include?.length;
  if (compilerOptions?.paths && !isEmpty) return main;
  const referred = references
    .map(({ path }) => resolve(dirname(main.path), path))
    .filter((path) => path.endsWith(".json"))
    .map((path) => ({ path, config: parseTsconfig(path) }));
  const withPaths = referred.find(({ config }) => config.compilerOptions?.paths);
  if (withPaths || !isEmpty || compilerOptions?.paths) return withPaths ?? main;
  return referred.find(({ path }) => !/\.(node|spec|test|vitest)\.json$/.test(path)) ?? main;
}
