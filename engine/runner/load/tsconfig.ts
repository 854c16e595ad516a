import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  createFilesMatcher,
  createPathsMatcher,
  findTsconfig,
  getTsconfig,
  parseTsconfig,
  type TsConfigResult,
} from "get-tsconfig";
import { isFile, isProjectFile } from "../../coverage/project-files.js";

/** What a project's tsconfig says about its modules. */
export interface Tsconfig {
  /** The paths that a specifier may stand for, by `paths` and `baseUrl`. */
  aliasesOf(specifier: string, importer: string): string[];
  allowsJs: boolean;
  compilerOptionsFor(path: string): object;
}

/** Those that change what a file compiles to. The others hold paths, which would keep two copies from sharing the cache. */
const FOR_CODE = /^(alwaysStrict|strict|experimentalDecorators|jsx.*|useDefineForClassFields)$/;
/** These keep an import of types, which would break a file that was not written for them, such as the config. */
const FOR_IMPORTS = /^(importsNotUsedAsValues|preserveValueImports|verbatimModuleSyntax)$/;

export function tsconfigIn(folder: string): Tsconfig {
  const files = new Map<string, unknown>();
  const groups = new Map<string | undefined, Group>();
  const groupAt = (place: string): Group => {
    const path = findTsconfig(place, "tsconfig.json", files);
    // Parsing is slow, so it is done once for each tsconfig and not for each file.
    if (!groups.has(path)) groups.set(path, groupOf(getTsconfig(place, "tsconfig.json", files) ?? undefined));
    return groups.get(path) as Group;
  };
  const root = groupAt(folder);
  /** A package of a monorepo is built with its own. */
  const groupFor = (path: string): Group => {
    try {
      const own = isProjectFile(pathToFileURL(path).href) ? groupAt(dirname(path)) : root;
      return own.including(path) ? own : root;
    } catch {
      // That of a copied library may extend a package that is not installed. Then it builds nothing here.
      return root;
    }
  };
  return {
    aliasesOf: (specifier, importer) =>
      [...new Set([groupFor(importer), root])].flatMap((group) => group.aliasesOf?.(specifier) ?? []),
    allowsJs: root.ofRules?.config.compilerOptions?.allowJs ?? false,
    compilerOptionsFor(path) {
      const group = groupFor(path);
      const tsconfig = group.including(path);
      if (!tsconfig) return {};
      const applies = (name: string): boolean => FOR_CODE.test(name) || (FOR_IMPORTS.test(name) && group.lists(path));
      const options = Object.entries(tsconfig.config.compilerOptions ?? {}).filter(([name]) => applies(name));
      // One without a target may be only for the editor.
      const target = targetOf(tsconfig) ?? targetOf(root.including(path)) ?? defaultTargetOf(tsconfig);
      return { ...Object.fromEntries(options), target };
    },
  };
}

const targetOf = (tsconfig: TsConfigResult | undefined): string | undefined => tsconfig?.config.compilerOptions?.target;

/** The target decides whether a class resets the fields that it only declares. TypeScript 6 changed the default. */
function defaultTargetOf({ path }: TsConfigResult): string | undefined {
  try {
    const { version } = createRequire(path)("typescript/package.json");
    return Number.parseInt(version, 10) < 6 ? "es5" : undefined;
  } catch {
    // Without TypeScript, something else builds the game.
    return undefined;
  }
}

/** A tsconfig.json and those that it refers to. */
interface Group {
  ofRules: TsConfigResult | undefined;
  aliasesOf: ((specifier: string) => string[]) | null | undefined;
  including(path: string): TsConfigResult | undefined;
  /** Whether one names the file in its `files` or `include`. */
  lists(path: string): boolean;
}

function groupOf(main: TsConfigResult | undefined): Group {
  const referred = main ? referredBy(main) : [];
  const ofRules = main && tsconfigOfRules(main, referred);
  const all = main && ofRules ? [...new Set([ofRules, main, ...referred])] : [];
  const matchers = all.map((tsconfig) => createFilesMatcher(tsconfig));
  // One that lists only where the program starts is also for all that is imported from there.
  const ofImports = all.find(({ config }) => config.files?.length && !config.include);
  const aliasesOf = ofRules && createPathsMatcher(ofRules);
  return {
    ofRules,
    aliasesOf,
    including: (path) => all[matchers.findIndex((matches) => matches(path))] ?? ofImports,
    lists: (path) => matchers.some((matches) => matches(path)),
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
