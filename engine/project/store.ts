import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Files } from "../baseline/files.js";
import { BASELINES_FOLDER, scenarioOf } from "../baseline/names.js";
import { RulegateError } from "../util/errors.js";

/** The files under a project's baselines folder that could belong to a scenario. */
export function readBaselineFiles(root: string): Files {
  const folder = join(root, BASELINES_FOLDER);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new RulegateError(`${folder} is a file, where the folder of baselines belongs. Move it away.`);
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const paths = entries.map((path) => path.replaceAll(sep, "/")).filter((path) => scenarioOf(path));
  const files = paths.filter((path) => statSync(join(folder, path), { throwIfNoEntry: false })?.isFile());
  return new Map(files.map((path) => [path, readFileSync(join(folder, path))]));
}

/** Writes each file atomically, and removes those without a text. It never yields, so Ctrl-C finds all done or none. */
export function writeBaselineFiles(root: string, files: Iterable<[path: string, text: string | undefined]>): void {
  const folder = join(root, BASELINES_FOLDER);
  // Removals go first: on a case-insensitive disk, a renamed scenario's old file is its new one.
  for (const [path, text] of [...files].sort(([, a], [, b]) => Number(a !== undefined) - Number(b !== undefined))) {
    const target = join(folder, path);
    if (text !== undefined) {
      mkdirSync(dirname(target), { recursive: true });
      writeFileAtomic.sync(target, text);
    } else if (existsSync(target)) {
      rmSync(target);
      for (let at = dirname(target); at !== folder && readdirSync(at).length === 0; at = dirname(at)) rmdirSync(at);
    }
  }
}
