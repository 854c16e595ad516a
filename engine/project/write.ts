import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, RulegateError } from "../util/errors.js";
import { clearAbandoned, OWNER } from "./scratch.js";

/** Replaces files only once all their texts are whole on the disk, so that a full one loses nothing. */
export function writeWhole(files: readonly [path: string, text: string][]): void {
  const drafts = files.map(([path, text], at) => {
    const target = existsSync(path) ? realpathSync(path) : path;
    return {
      path,
      text,
      target,
      draft: join(dirname(target), `.${OWNER}${at}.tmp`),
    };
  });
  try {
    for (const { path, text, draft } of drafts) {
      try {
        mkdirSync(dirname(draft), { recursive: true });
        writeFileSync(draft, text, { flush: true, mode: statSync(path, { throwIfNoEntry: false })?.mode });
      } catch (error) {
        throw new RulegateError(`${path} cannot be written: ${messageOf(error)}. No file was changed.`);
      }
    }

    for (const { draft, target } of drafts) renameSync(draft, target);
  } finally {
    for (const { draft } of drafts) if (existsSync(draft)) rmSync(draft);
  }
  for (const folder of new Set(drafts.map(({ draft }) => dirname(draft)))) clearAbandoned(folder);
}

/** Makes a folder for generated files, which keeps itself out of git. One that is there already is the user's to ignore. */
export function makeIgnoredFolder(folder: string): void {
  const isNew = mkdirSync(folder, { recursive: true }) !== undefined;
  if (isNew) writeFileSync(join(folder, ".gitignore"), "*\n");
}
