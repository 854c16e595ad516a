import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../util/package.js";
import { tryGit, WITH_PATTERNS } from "./git.js";
import { foldersFrom } from "./locate.js";
import { ACTION_FOLDER } from "./workflows.js";

export const PYTHON_CLIENT = "clients/python/rulegate.py";
const FILES = ["action.yml", "action/index.mjs", "action/LICENSES.txt"];

export function packageFile(path: string): string {
  return readFileSync(packagePath(path), "utf8");
}

/** The Action's files, by their path from the top of a repository. */
export function actionFiles(): Record<string, string> {
  return Object.fromEntries(FILES.map((file) => [`${ACTION_FOLDER}/${file}`, packageFile(file)]));
}

function differs(copy: string, text: string): boolean {
  return !existsSync(copy) || readFileSync(copy, "utf8").replaceAll("\r\n", "\n") !== text.replaceAll("\r\n", "\n");
}

/** A sentence for each of the project's copies, of the Action and of the Python client, that is not the package's. */
export function staleCopyWarnings(root: string): { message: string }[] {
  const top = [...foldersFrom(root)].find((folder) => existsSync(join(folder, ACTION_FOLDER)));
  const isActionStale = top && Object.entries(actionFiles()).some(([path, text]) => differs(join(top, path), text));
  const action = `${ACTION_FOLDER} is not the Action of the installed rulegate. Delete that folder, run \`npx rulegate init\`, and commit the new copy.`;
  const clients = clientsIn(root)
    .filter((path) => existsSync(join(root, path)) && differs(join(root, path), packageFile(PYTHON_CLIENT)))
    .map(
      (path) =>
        `${path} is not the Python client of the installed rulegate, and may miss changes. Copy node_modules/rulegate/${PYTHON_CLIENT} over it.`,
    );
  return [...(isActionStale ? [action] : []), ...clients].map((message) => ({ message }));
}

function clientsIn(root: string): string[] {
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(glob)**/rulegate.py"];
  return tryGit(root, listing, WITH_PATTERNS)?.split("\0").filter(Boolean) ?? ["rulegate.py"];
}
