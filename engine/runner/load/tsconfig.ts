import { dirname, resolve } from "node:path";
import { createFilesMatcher, createPathsMatcher, getTsconfig, parseTsconfig, type TsConfigResult } from "get-tsconfig";
import { isFile } from "../../coverage/project-files.js";

/** What a project's tsconfig says about its modules. */
export interface Tsconfig {
  /** The paths that a specifier may stand for, by `paths` and `baseUrl`. */
  aliasesOf(specifier: string): string[];
  allowsJs: boolean;
  compilerOptionsFor(path: string): object;
}

/** Those that change what a file compiles to. The others hold paths, which would keep two copies from sharing the cache. */
const COMPILED_WITH =
  /^(alwaysStrict|strict|experimentalDecorators|importsNotUsedAsValues|jsx.*|preserveValueImports|target|useDefineForClassFields|verbatimModuleSyntax)$/;

export function tsconfigIn(folder: string): Tsconfig {
  const main = getTsconfig(folder);
  const referred = main ? referredBy(main) : [];
  const ofRules = main && tsconfigOfRules(main, referred);
  const all = main && ofRules ? [...new Set([ofRules, main, ...referred])] : [];
  const matchers = all.map((tsconfig) => createFilesMatcher(tsconfig));
  return {
    aliasesOf: (ofRules && createPathsMatcher(ofRules)) ?? (() => []),
    allowsJs: ofRules?.config.compilerOptions?.allowJs ?? false,
    compilerOptionsFor(path) {
      const options = all[matchers.findIndex((matches) => matches(path))]?.config.compilerOptions ?? {};
      return Object.fromEntries(Object.entries(options).filter(([name]) => COMPILED_WITH.test(name)));
    },
  };
}

function referredBy(main: TsConfigResult): TsConfigResult[] {
  return (main.config.references ?? [])
    .map(({ path }) => resolve(dirname(main.path), path))
    .filter((path) => path.endsWith(".json") && isFile(path))
    .map((path) => ({ path, config: parseTsconfig(path) }));
}

/** A main tsconfig may only refer to others. Then the app's is the one with path aliases, or the one that is not Node's. */
function tsconfigOfRules(main: TsConfigResult, referred: readonly TsConfigResult[]): TsConfigResult {
  const { files, include, compilerOptions } = main.config;
  const isEmpty = files?.length === 0 && !include?.length;
  if (compilerOptions?.paths && !isEmpty) return main;
  const withPaths = referred.find(({ config }) => config.compilerOptions?.paths);
  if (withPaths || !isEmpty || compilerOptions?.paths) return withPaths ?? main;
  return referred.find(({ path }) => !/\.(node|spec|test|vitest)\.json$/.test(path)) ?? main;
}
