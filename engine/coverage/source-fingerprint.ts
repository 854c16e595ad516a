import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { isFile, isProjectFile } from "./project-files.js";
import { SOURCE_FILE } from "./usage.js";

const DATA_FILE = /["'`]([^"'`\n\0]{1,200}\.(?:json[c5l]?|ya?ml|toml|[ct]sv|xml|txt|wasm))["'`]/g;
const PACKAGE = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/;

/**
 * A fingerprint of the code that this process has loaded for a config: the project's modules, the packages that they
 * name, and the data files that they name. Unlike play, it shows a change however late in the game that matters.
 */
export function sourcesFingerprint(configPath: string, files: Iterable<string>, ofEngine: string[]): string {
  const { cache } = createRequire(import.meta.url);
  const loaded = [...new Set([configPath, ...files])].filter(
    (path) => (SOURCE_FILE.test(path) || path in cache) && isFile(path),
  );
  const modules = loaded.filter((path) => isProjectFile(pathToFileURL(path).href));
  const texts = modules.map((path) => readFileSync(path, "utf8"));
  const code = texts.join("\n");
  const names = new Map(loaded.map((path) => [path, PACKAGE.exec(path.replaceAll(sep, "/"))?.[1]]));
  const isNamed = (name: string | undefined): boolean =>
    name !== undefined &&
    ['"', "'"].some((quote) => code.includes(quote + name + quote) || code.includes(`${quote + name}/`));
  const named = new Set([...new Set(names.values())].filter(isNamed));
  const packages = loaded.filter((path) => named.has(names.get(path)));
  const data = modules.flatMap((path, at) =>
    [...texts[at].matchAll(DATA_FILE)].flatMap(([, name]) =>
      [path, configPath].map((from) => resolve(dirname(from), name)),
    ),
  );
  // Contents alone count, so that a project may move.
  const all = [...new Set([...modules, ...packages, ...[...data, ...ofEngine].filter(isFile)])];
  const prints = all.map((path) => hash("sha256", readFileSync(path)));
  return hash("sha256", prints.sort().join());
}
