import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Files } from "../baseline/files.js";
import { BASELINES_FOLDER, scenarioOf } from "../baseline/names.js";
import { RulegateError } from "../util/errors.js";

interface GitOptions {
  input?: string;
  env?: Record<string, string>;
}

/** Paths are otherwise taken as they are spelt. */
export const WITH_PATTERNS: GitOptions = { env: { GIT_LITERAL_PATHSPECS: "0" } };

/** Runs git and returns what it printed. Nothing here writes to the work tree, the index or a ref. */
export function gitBytes(folder: string, args: readonly string[], { input, env }: GitOptions = {}): Buffer {
  const { error, status, stdout, stderr } = spawnSync("git", args, {
    cwd: folder,
    input,
    maxBuffer: 2 ** 30,
    env: { ...withoutHookVariables(), GIT_OPTIONAL_LOCKS: "0", GIT_LITERAL_PATHSPECS: "1", ...env },
  });
  if (error) throw new RulegateError(`git could not be run: ${error.message}`);
  if (status !== 0) throw new RulegateError(`git ${args.join(" ")} failed: ${stderr.toString().trim()}`);
  return stdout;
}

/** A git hook gets paths relative to the top of the work tree, which are wrong in any other folder. */
function withoutHookVariables(): NodeJS.ProcessEnv {
  const { GIT_DIR: _dir, GIT_INDEX_FILE: _index, GIT_WORK_TREE: _tree, ...env } = process.env;
  return env;
}

export function git(folder: string, args: readonly string[], options?: GitOptions): string {
  return gitBytes(folder, args, options).toString().replace(/\n$/, "");
}

/** Undefined where git fails or prints nothing. */
export function tryGit(folder: string, args: readonly string[], options?: GitOptions): string | undefined {
  try {
    return git(folder, args, options) || undefined;
  } catch {
    return undefined;
  }
}

export function topOf(folder: string): string | undefined {
  return tryGit(folder, ["rev-parse", "--show-toplevel"]);
}

/** Undefined if this clone has no such commit. */
export function localCommit(folder: string, ref: string): string | undefined {
  return tryGit(folder, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
}

export function resolveCommit(folder: string, ref: string): string {
  const commit = localCommit(folder, ref);
  if (commit) return commit;
  if (!topOf(folder))
    throw new RulegateError(`The base "${ref}" cannot be read: ${folder} is not in a git repository.`);
  if (ref === "HEAD") throw new RulegateError("The repository has no commit yet, so there are no old rules.");
  const fetch = /[~^]/.test(ref) ? "--unshallow" : `origin ${ref.replace(/^origin\//, "")}`;
  throw new RulegateError(`git knows no commit "${ref}". In a shallow clone, fetch it first: git fetch ${fetch}`);
}

/** Where this branch left `ref`, so that what the base gained since is not taken for this branch's doing. */
export function forkPoint(folder: string, ref: string): string {
  const commit = resolveCommit(folder, ref);
  // In the middle of a merge the work tree holds both sides.
  const merging = localCommit(folder, "MERGE_HEAD");
  return tryGit(folder, ["merge-base", commit, "HEAD", ...(merging ? [merging] : [])]) ?? commit;
}

/** The files of the project's baselines folder in a commit. */
export function baselineFilesAt(root: string, commit: string): Files {
  // Read as an empty folder, it would make every change look like a new scenario.
  if (/^(120000|160000) /.test(git(root, ["ls-tree", commit, "--", BASELINES_FOLDER]))) {
    throw new RulegateError(
      `In ${commit.slice(0, 7)}, ${BASELINES_FOLDER}/ is a link or a submodule, so git cannot supply its files. Make it a plain folder.`,
    );
  }
  const entries = git(root, ["ls-tree", "-r", "-z", commit, "--", `${BASELINES_FOLDER}/`])
    .split("\0")
    .flatMap((entry) => {
      const [, object, path] = /^\d+ blob (\w+)\t[^/]+\/(.*)$/s.exec(entry) ?? [];
      return path !== undefined && scenarioOf(path) ? [{ object, path }] : [];
    });
  const blobs = gitBytes(root, ["cat-file", "--batch"], { input: entries.map(({ object }) => `${object}\n`).join("") });
  let at = 0;
  return new Map(
    entries.map(({ path }) => {
      const start = blobs.indexOf("\n", at) + 1;
      const size = Number(blobs.toString("latin1", at, start).split(" ")[2]);
      if (!Number.isInteger(size))
        throw new RulegateError(`git does not have ${BASELINES_FOLDER}/${path} of ${commit}.`);
      at = start + size + 1;
      return [path, blobs.subarray(start, start + size)];
    }),
  );
}

/** The project's folder in a commit, from the top of the repository. If the config was moved since, that is where its baselines lay. */
export function folderAt(root: string, commit: string): string {
  const [top, here] = [topOf(root) as string, git(root, ["rev-parse", "--show-prefix"])];
  if (git(root, ["ls-tree", commit, "--", BASELINES_FOLDER]) !== "") return here;
  const files = git(top, ["ls-tree", "-r", "-z", "--name-only", commit]).split("\0");
  const shared = new Map<string, number>();
  for (const file of files) {
    const [, folder, path] = new RegExp(`^(|.*?/)${BASELINES_FOLDER}/(.*)$`, "s").exec(file) ?? [];
    if (path === undefined || !scenarioOf(path)) continue;
    shared.set(folder, (shared.get(folder) ?? 0) + Number(existsSync(join(root, BASELINES_FOLDER, path))));
  }
  const left = [...shared].filter(([folder]) => !holdsFiles(join(top, folder, BASELINES_FOLDER)));
  return left.sort(([, a], [, b]) => b - a)[0]?.[0] ?? here;
}

function holdsFiles(folder: string): boolean {
  return (
    existsSync(folder) && readdirSync(folder, { recursive: true, withFileTypes: true }).some((entry) => entry.isFile())
  );
}

/** The project's baselines in an older commit, wherever they lay then. */
export function baseFilesAt(root: string, commit: string): Files {
  const folder = folderAt(root, commit);
  const isMoved = folder !== git(root, ["rev-parse", "--show-prefix"]);
  return isMoved ? baselineFilesAt(topOf(root) as string, `${commit}:${folder}`) : baselineFilesAt(root, commit);
}

/** The branch that pull requests merge into, as far as a clone can tell. */
export function defaultBranch(folder: string): string | undefined {
  const remote = tryGit(folder, ["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]);
  const usual = ["main", "master"].find((name) => localCommit(folder, `refs/heads/${name}`));
  return remote?.replace(/^origin\//, "") ?? usual ?? tryGit(folder, ["symbolic-ref", "--short", "HEAD"]);
}

export function isIgnored(folder: string, path: string): boolean {
  return tryGit(folder, ["check-ignore", "--", path], WITH_PATTERNS) !== undefined;
}

/** Whether the repository's code or data holds a word.  */
export function isSpeltInProject(folder: string, word: string): boolean {
  const files = [":/", `:(top,exclude,glob)**/${BASELINES_FOLDER}/**`, ":(top,exclude,glob)**/*.md"];

  return tryGit(folder, ["grep", "--untracked", "-Ilw", "-F", "-e", word, "--", ...files], WITH_PATTERNS) !== undefined;
}

/** The tracked files that lie in Git LFS. */
export function lfsFiles(top: string): string[] {
  const listing = tryGit(top, ["ls-files", "-z", "--", ":(attr:filter=lfs)"], WITH_PATTERNS);
  return listing?.split("\0").filter(Boolean) ?? [];
}
