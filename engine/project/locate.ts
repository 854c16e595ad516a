import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { RulegateError } from "../util/errors.js";

const CONFIG_NAMES = ["ts", "mts", "js", "mjs", "cts", "cjs"].map((extension) => `rulegate.config.${extension}`);

/** The folder and those above it, nearest first. */
export function* foldersFrom(folder: string): Generator<string> {
  for (let at = resolve(folder); ; at = dirname(at)) {
    yield at;
    if (dirname(at) === at) return;
  }
}

function configNamesIn(folder: string): string[] {
  return CONFIG_NAMES.filter((name) => existsSync(join(folder, name)));
}

export function configIn(folder: string): string | undefined {
  const names = configNamesIn(folder);
  if (names.length > 1)
    throw new RulegateError(`${folder} has both ${names.join(" and ")}. Keep one, or choose with --config.`);
  return names[0] && join(realpathSync(folder), names[0]);
}

export function nearestConfig(cwd: string): string | undefined {
  for (const folder of foldersFrom(cwd)) {
    const path = configIn(folder);
    if (path) return path;
  }
  return undefined;
}

/** Whether a command that starts in `cwd` finds this config without --config. */
export function isNearestConfig(cwd: string, path: string): boolean {
  const folder = [...foldersFrom(cwd)].find((at) => configNamesIn(at).length > 0);
  return folder !== undefined && configNamesIn(folder).length === 1 && configIn(folder) === path;
}

/** The config that was named, or else the nearest one in or above `cwd`. */
export function findConfig(cwd: string, named?: string): string {
  if (named !== undefined) {
    const path = resolve(cwd, named);
    if (!statSync(path, { throwIfNoEntry: false })?.isFile())
      throw new RulegateError(`There is no config file at ${path}.`);
    return realpathSync(path);
  }
  const nearest = nearestConfig(cwd);
  if (nearest) return nearest;
  throw new RulegateError(
    `There is no rulegate.config.ts in ${cwd} or above it. Run \`npx rulegate init\` to write one.`,
  );
}

/** Whether Node takes a .js or .ts file in this folder for an ES module. */
export function isModuleFolder(folder: string): boolean {
  const manifest = [...foldersFrom(folder)]
    .map((at) => join(at, "package.json"))
    .find((path) => basename(dirname(path)) === "node_modules" || existsSync(path));
  if (manifest === undefined || !existsSync(manifest)) return false;
  try {
    return JSON.parse(readFileSync(manifest, "utf8").trim()).type === "module";
  } catch {
    throw new RulegateError(`${manifest} is not valid JSON.`);
  }
}

export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== ".." && !isAbsolute(steps);
}
