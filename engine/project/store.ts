import { existsSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import type { Files } from "../baseline/files.js";
import { BASELINES_FOLDER, scenarioOf } from "../baseline/names.js";
import { messageOf, RulegateError } from "../util/errors.js";
import { writeWhole } from "./write.js";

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

/** Writes the files, and removes those without a text. It never yields, so Ctrl-C finds all done or none. */
export function writeBaselineFiles(root: string, files: Iterable<[path: string, text: string | undefined]>): void {
  const folder = join(root, BASELINES_FOLDER);
  const all = [...new Map(files)].map(([path, text]) => [join(folder, path), text] as const);
  const written = all.flatMap(([path, text]): [string, string][] => (text === undefined ? [] : [[path, text]]));
  // Removals come last, and baselines before their lines, so that a process which is killed meanwhile loses no line.
  writeWhole(written);
  for (const [target] of all.filter(([path, text]) => text === undefined && existsSync(path)).reverse()) {
    // On a case-insensitive disk, a renamed scenario's old file is its new one.
    const [twin] =
      written.find(
        ([path]) => path.toLowerCase() === target.toLowerCase() && statSync(path).ino === statSync(target).ino,
      ) ?? [];
    if (twin) renameSync(target, twin);
    else rmSync(target);
    for (let at = dirname(target); at !== folder && readdirSync(at).length === 0; at = dirname(at)) rmdirSync(at);
  }
}

/** A lock that is older than this was left by a process that was killed. */
const STALE_MS = 10_000;

/** Keeps other rulegates from writing between a read of the baselines and the write that follows it. */
export async function withBaselinesLocked<Result>(root: string, work: () => Result): Promise<Result> {
  const { lock } = await import("proper-lockfile");
  const retries = { retries: 300, factor: 1, minTimeout: 50 };
  const release = await lock(join(root, BASELINES_FOLDER), { realpath: false, stale: STALE_MS, retries }).catch(
    (error) => {
      throw new RulegateError(
        `${BASELINES_FOLDER}/ cannot be locked for writing: ${messageOf(error)}. No file was changed.`,
      );
    },
  );
  try {
    return work();
  } finally {
    await release();
  }
}
