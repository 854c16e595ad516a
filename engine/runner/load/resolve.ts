import { realpathSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { isAbsolute, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isFile, isProjectFile } from "../../coverage/project-files.js";
import type { Tsconfig } from "./tsconfig.js";

// Node finds the modules. What is added is how TypeScript and bundlers name them: by an alias, with no extension, or by
// the name that a file will have once it is compiled.

const NEEDS_BUNDLER =
  /\.(png|jpe?g|gif|svg|webp|avif|ico|mp3|ogg|wav|css|s[ac]ss|less|ya?ml|toml|txt|csv|md|html|glsl|vue|svelte|ttf|woff2?)$|\?(raw|url|inline|worker)\b/;
const EXTENSIONS = ["js", "json", "ts", "tsx", "jsx"];
const IS_PATH = /^\.\.?([\\/]|$)/;
const SOURCES_OF: Record<string, string[]> = { js: ["ts", "tsx"], jsx: ["tsx", "ts"], mjs: ["mts"], cjs: ["cts"] };

/** The error for an import that only a bundler can load, if it is one. */
export function bundlerError(target: string, specifier: string, importer: string): Error | undefined {
  if (!NEEDS_BUNDLER.test(target)) return undefined;
  return new Error(
    `Cannot import "${specifier}" in ${relative(process.cwd(), importer)}: only a bundler loads that. Keep it out of the modules that hold the rules, or read the file with node:fs. A Vite project is loaded through its own Vite.`,
  );
}

/** The files that a name may mean, likeliest first. TypeScript means the source, even if a stale build lies beside it. */
function spellingsOf(name: string, isFromTypeScript: boolean): string[] {
  const [, stem, extension] = /^(.*)\.([cm]?js|jsx)$/.exec(name) ?? [];
  const sources = stem ? SOURCES_OF[extension].map((other) => `${stem}.${other}`) : [];
  if (!isFromTypeScript) return [name, ...sources, ...(stem ? [] : EXTENSIONS.map((other) => `${name}.${other}`))];
  if (stem || /\.([cm]?ts|tsx|json)$/.test(name)) return [...sources, name, `${name}.ts`];
  const files = /(^|[\\/])\.{0,2}$/.test(name) ? [] : ["ts", "tsx", ...EXTENSIONS].map((other) => `${name}.${other}`);
  return [...files, `${name}/index.ts`, name];
}

/** A folder or a package stands for its `main` or its index, as it does for `require`. */
function entryOf(folder: string, importer: string): string | undefined {
  try {
    return createRequire(importer).resolve(folder);
  } catch {
    return undefined;
  }
}

function namesPackage(specifier: string): boolean {
  const isOther = IS_PATH.test(specifier) || isAbsolute(specifier) || isBuiltin(specifier) || specifier === "rulegate";
  return !isOther && !NEEDS_BUNDLER.test(specifier);
}

export interface Builds {
  forImport: string;
  forRequire: string;
}

export class Resolver {
  /** Under a CommonJS config, all files get a package's build for `require`. Two builds would each have their own state. */
  prefersRequire = false;
  private readonly found = new Map<string, string>();

  constructor(private readonly tsconfig: Tsconfig) {}

  /** The URL that an ES module means. */
  imported(specifier: string, importerUrl: string): string {
    return this.remembered(`import ${importerUrl} ${specifier}`, () => {
      const importer = fileURLToPath(importerUrl);
      const asFile = (url: URL): string | undefined => {
        const path = fileURLToPath(url);
        const prefersSource = this.meansSource(importer) && isProjectFile(url.href);
        const file = spellingsOf(path, prefersSource).find(isFile) ?? entryOf(path, importer);
        return file && pathToFileURL(realpathSync(file)).href + url.search + url.hash;
      };
      for (const alias of this.aliasesOf(specifier, importer)) {
        const url = asFile(pathToFileURL(alias));
        if (url) return url;
      }
      try {
        const url = import.meta.resolve(specifier, importerUrl);
        return (url.startsWith("file:") && asFile(new URL(url))) || url;
      } catch (error) {
        // The main file of a workspace may be TypeScript.
        const entry = (error as NodeJS.ErrnoException).code === "ERR_MODULE_NOT_FOUND" && entryOf(specifier, importer);
        if (!entry) throw error;
        return pathToFileURL(entry).href;
      }
    });
  }

  /** The path that CommonJS means. `byNode` throws if it finds none. */
  required(specifier: string, importer: string, byNode: (specifier: string) => string): string {
    return this.remembered(`require ${importer} ${specifier}`, () => {
      const names = [...this.aliasesOf(specifier, importer), specifier];
      const isPath = (name: string): boolean =>
        IS_PATH.test(name) || (isAbsolute(name) && isProjectFile(pathToFileURL(name).href));
      const spellings = names.flatMap((name) => spellingsOf(name, this.meansSource(importer) && isPath(name)));
      for (const spelling of spellings) {
        try {
          return byNode(spelling);
        } catch (error) {
          // A package's `exports` or `imports` may name the file that its source compiles to.
          const missing = /^Cannot find module '(.*\.[cm]?js)'/.exec((error as Error).message)?.[1];
          const source =
            spelling === specifier && missing && isAbsolute(missing) && spellingsOf(missing, true).find(isFile);
          if (source) return byNode(source);
        }
      }
      return byNode(specifier);
    });
  }

  /** What a converted `import` is to require: a package's build for `require`, or else that for `import`. */
  convertedImport(specifier: string, importer: string, isModule: boolean): string {
    if (!namesPackage(specifier) || (!isModule && entryOf(specifier, importer))) return specifier;
    return this.replacedBuild(specifier, importer)
      ? specifier
      : (this.buildForImport(specifier, importer) ?? specifier);
  }

  /** The two builds of a package, if an `import` of it is to get the one for `require`. */
  replacedBuild(specifier: string, importer: string): Builds | undefined {
    if (!this.prefersRequire || !namesPackage(specifier) || specifier.startsWith("#")) return undefined;
    const [forImport, forRequire] = [this.buildForImport(specifier, importer), entryOf(specifier, importer)];
    return forImport && forRequire && forImport !== forRequire ? { forImport, forRequire } : undefined;
  }

  private buildForImport(specifier: string, importer: string): string | undefined {
    try {
      return fileURLToPath(this.imported(specifier, pathToFileURL(importer).href));
    } catch {
      // It is only for `require`, or is missing, which `require` will say.
      return undefined;
    }
  }

  private meansSource(importer: string): boolean {
    return isTypeScript(importer) || (this.tsconfig.allowsJs && isProjectFile(pathToFileURL(importer).href));
  }

  private aliasesOf(specifier: string, importer: string): string[] {
    const isBare = !IS_PATH.test(specifier) && !/^(node|file|data):/.test(specifier) && !isAbsolute(specifier);
    return isBare && isProjectFile(pathToFileURL(importer).href) ? this.tsconfig.aliasesOf(specifier, importer) : [];
  }

  private remembered(key: string, find: () => string): string {
    if (!this.found.has(key)) this.found.set(key, find());
    return this.found.get(key) as string;
  }
}

export function isTypeScript(path: string): boolean {
  return /\.([cm]?ts|tsx)$/.test(path);
}

/** A module is named by its path, or by its URL if Vite built it. */
export function urlOf(name: string): string {
  return name.startsWith("file:") ? name.replace(/\?vite=\d+$/, "") : pathToFileURL(name).href;
}
