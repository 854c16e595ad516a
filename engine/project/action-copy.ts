import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { foldersFrom } from "./locate.js";
import { ACTION_FOLDER } from "./workflows.js";

const FILES = ["action.yml", "action/index.mjs", "action/LICENSES.txt"];

/** A file of the rulegate package that is running. */
export function packageFile(path: string): string {
  return readFileSync(new URL(`${import.meta.url.endsWith(".ts") ? "../.." : ".."}/${path}`, import.meta.url), "utf8");
}

/** The Action's files, by their path from the top of a repository. */
export function actionFiles(): Record<string, string> {
  return Object.fromEntries(FILES.map((file) => [`${ACTION_FOLDER}/${file}`, packageFile(file)]));
}

/** A sentence if the repository's copy of the Action is another than the package's. */
export function staleActionWarning(root: string): string | undefined {
  const top = [...foldersFrom(root)].find((folder) => existsSync(join(folder, ACTION_FOLDER)));
  const differs = ([path, text]: [string, string]): boolean => {
    const copy = join(top as string, path);
    return !existsSync(copy) || readFileSync(copy, "utf8").replaceAll("\r\n", "\n") !== text.replaceAll("\r\n", "\n");
  };
  if (!top || !Object.entries(actionFiles()).some(differs)) return undefined;
  return `${ACTION_FOLDER} is not the Action of the installed rulegate. Delete that folder, run \`npx rulegate init\`, and commit the new copy.`;
}
