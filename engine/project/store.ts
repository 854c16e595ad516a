import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import type { Files } from "../baseline/files.js";
import { BASELINES_FOLDER, scenarioOf } from "../baseline/names.js";
import { RulegateError } from "../util/errors.js";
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
  const all = [...files].map(([path, text]) => [join(folder, path), text] as const);
  // Removals go first: on a case-insensitive disk, a renamed scenario's old file is its new one.
  const remove = (): void => {
    for (const [target] of all.filter(([path, text]) => text === undefined && existsSync(path))) {
      rmSync(target);
      for (let at = dirname(target); at !== folder && readdirSync(at).length === 0; at = dirname(at)) rmdirSync(at);
    }
  };
  writeWhole(
    all.flatMap(([path, text]): [string, string][] => (text === undefined ? [] : [[path, text]])),
    remove,
  );
}

const LONGEST_WAIT_MS = 10_000;

/** Keeps other rulegates on this machine from writing between a read of the baselines and the write that follows it. */
export function withBaselinesLocked(root: string, work: () => void): void {
  const lock = join(tmpdir(), `rulegate-lock-${createHash("sha256").update(resolve(root)).digest("hex").slice(0, 16)}`);
  const isTaken = (): boolean => {
    try {
      mkdirSync(lock);
      return false;
    } catch (error) {
      // The work takes a moment, so an old lock is that of a process that was killed.
      const age = Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
      return (error as NodeJS.ErrnoException).code === "EEXIST" && Math.abs(age) < LONGEST_WAIT_MS;
    }
  };
  while (isTaken()) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  try {
    work();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}
