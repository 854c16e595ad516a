import { realpathSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isFile, isProjectFile } from "../../coverage/project-files.js";
import type { Tsconfig } from "./tsconfig.js";

// Node finds the modules. What is added is how TypeScript and bundlers name them: by an alias, with no extension, or by
// the name that a file will have once it is compiled.

const NEEDS_BUNDLER =
  /\.(png|jpe?g|gif|svg|webp|avif|ico|mp3|ogg|wav|css|s[ac]ss|less|ya?ml|toml|txt|csv|md|html|glsl|vue|svelte|ttf|woff2?)$|\?(raw|url|inline|worker)\b/;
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
  const extensions = isFromTypeScript ? ["ts", "tsx", "js", "jsx", "json"] : ["js", "json", "ts", "tsx", "jsx"];
  const isFolder = /(^|[\\/])\.{0,2}$/.test(name);
  const files = isFolder ? [] : extensions.map((other) => `${name}.${other}`);
  return isFromTypeScript ? [...sources, name, ...files] : [name, ...sources, ...files];
}

function indexesOf(folder: string, isFromTypeScript: boolean): string[] {
  return spellingsOf(`${folder.replace(/[\\/]$/, "")}/index`, isFromTypeScript).filter((name) => !/index$/.test(name));
}

export class Resolver {
  private readonly found = new Map<string, string>();

  constructor(private readonly tsconfig: Tsconfig) {}

  /** The URL that an ES module means. */
  imported(specifier: string, importerUrl: string): string {
    return this.remembered(`import ${importerUrl} ${specifier}`, () => {
      const importer = fileURLToPath(importerUrl);
      const asFile = (url: URL): string | undefined => {
        const path = fileURLToPath(url);
        const prefersSource = isTypeScript(importer) && isProjectFile(url.href);
        const file = [...spellingsOf(path, prefersSource), ...indexesOf(path, prefersSource)].find(isFile);
        return file && pathToFileURL(realpathSync(file)).href + url.search + url.hash;
      };
      for (const alias of this.aliasesOf(specifier, importer)) {
        const url = asFile(pathToFileURL(alias));
        if (url) return url;
      }
      const url = import.meta.resolve(specifier, importerUrl);
      return (url.startsWith("file:") && asFile(new URL(url))) || url;
    });
  }

  /** The path that CommonJS means. `byNode` throws if it finds none. */
  required(specifier: string, importer: string, byNode: (specifier: string) => string): string {
    return this.remembered(`require ${importer} ${specifier}`, () => {
      const names = [...this.aliasesOf(specifier, importer), specifier];
      const isPath = (name: string): boolean => IS_PATH.test(name) || isAbsolute(name);
      const spellings = names.flatMap((name) => {
        const prefersSource = isTypeScript(importer) && isPath(name);
        // Node adds the extensions by itself, with `.js` first.
        return prefersSource && !/\.([cm]?[jt]sx?|json|node)$/.test(name)
          ? [`${name}.ts`, `${name}.tsx`, name]
          : spellingsOf(name, prefersSource);
      });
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

  private aliasesOf(specifier: string, importer: string): string[] {
    const isBare = !IS_PATH.test(specifier) && !/^(node|file|data):/.test(specifier) && !isAbsolute(specifier);
    return isBare && isProjectFile(pathToFileURL(importer).href) ? this.tsconfig.aliasesOf(specifier) : [];
  }

  private remembered(key: string, find: () => string): string {
    if (!this.found.has(key)) this.found.set(key, find());
    return this.found.get(key) as string;
  }
}

export function isTypeScript(path: string): boolean {
  return /\.([cm]?ts|tsx)$/.test(path);
}
