import { readFileSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { BASELINES_FOLDER } from "../baseline/names.js";
import { isFile } from "../coverage/project-files.js";
import { SOURCE_FILE } from "../coverage/usage.js";
import { codeIn } from "./code-text.js";
import { git, gitBytes } from "./git.js";

/** A file of the work tree that may differ from a commit's. It is read only when asked about. */
export class FileChange {
  constructor(
    readonly path: string,
    private readonly readBefore: () => Buffer | undefined,
  ) {}

  /** False if only its mode, its name or its line endings changed. */
  get isReal(): boolean {
    const before = this.readBefore();
    return before === undefined || textOf(before) !== textOf(readFileSync(this.path));
  }

  /** Today's lines that are new or changed, in order. */
  async lines(): Promise<number[]> {
    const hunks = await hunksOf(textOf(this.readBefore() ?? Buffer.of()), textOf(readFileSync(this.path)));
    return hunks.flatMap(({ at, now }) => now.map((_, row) => at + row + 1));
  }

  /** The whole change as one edit, and its hunks. A new file has neither, and comments and spaces make no hunk. */
  async edits(): Promise<{ whole?: Edit; hunks: Edit[] }> {
    const bytes = this.readBefore();
    if (!bytes) return { hunks: [] };
    const text = textOf(readFileSync(this.path));
    const after = text.split("\n");
    const code = codeIn(this.path, text);
    // Neighbouring rows of a table are edits of their own.
    const hunks = (await hunksOf(textOf(bytes), text))
      .flatMap(({ at, old, now }) =>
        old.length === now.length
          ? now.map((line, row) => ({ at: at + row, old: [old[row]], now: [line] }))
          : { at, old, now },
      )
      .filter(({ at, old, now }) => codeIn(this.path, after.toSpliced(at, now.length, ...old).join("\n")) !== code)
      .map(({ at, old, now }) => ({
        line: Math.min(at + 1, after.length),
        endLine: at + Math.max(1, now.length),
        undone: () => Buffer.from(after.toSpliced(at, now.length, ...old).join("\n"), "latin1"),
      }));
    return { whole: { undone: () => bytes }, hunks };
  }
}

/** Each run of changed lines, with the index of its first in the new text. */
async function hunksOf(before: string, after: string): Promise<{ at: number; old: string[]; now: string[] }[]> {
  const { structuredPatch } = await import("diff");
  return structuredPatch("", "", before, after, "", "", { context: 0 }).hunks.map(({ newStart, lines }) => {
    const marked = (mark: string): string[] => lines.filter((line) => line[0] === mark).map((line) => line.slice(1));
    return { at: newStart - 1, old: marked("-"), now: marked("+") };
  });
}

/** A part of a file's change, in today's lines. */
export interface Edit {
  line?: number;
  endLine?: number;
  /** The file without it. */
  undone(): Buffer;
}

/** Latin-1 keeps every byte of a file that is not text. */
function textOf(bytes: Buffer): string {
  return bytes.toString("latin1").replaceAll("\r\n", "\n");
}

/**
 * The files of the whole repository that may have changed since a commit, uncommitted and untracked ones too, but not
 * the project's baselines. It asks git's plumbing, since `git diff` may rewrite the index.
 */
export function changesSince(root: string, commit: string): FileChange[] {
  const top = realpathSync(git(root, ["rev-parse", "--show-toplevel"]));
  const oldNames = new Map<string, string | undefined>();
  for (const name of git(top, ["ls-files", "-z", "--others", "--exclude-standard"]).split("\0"))
    oldNames.set(name, undefined);
  // Counting lines makes git compare contents, where it would otherwise list every file with a new date.
  const counts = git(top, ["diff-index", "-z", "--numstat", "--find-renames", commit, "--"]);
  for (const [, name, oldName, newName] of counts.matchAll(/\S+\t\S+\t(?:([^\0]+)|\0([^\0]+)\0([^\0]+))\0/g)) {
    oldNames.set(name ?? newName, name ?? oldName);
  }
  const baselines = join(realpathSync(root), BASELINES_FOLDER, sep);
  return [...oldNames].flatMap(([name, oldName]) => {
    const path = join(top, name);
    if (path.startsWith(baselines) || !isFile(path)) return [];
    return [new FileChange(path, () => (oldName === undefined ? undefined : checkedOut(top, commit, oldName)))];
  });
}

/** As a checkout would write it. Undefined if the commit has no such file. */
function checkedOut(top: string, commit: string, name: string): Buffer | undefined {
  try {
    return gitBytes(top, ["cat-file", "--filters", `${commit}:${name}`], { env: { GIT_LFS_SKIP_SMUDGE: "1" } });
  } catch {
    return undefined;
  }
}

/** The changed lines of each source file, by its path. An external engine's source may be in any file. */
export async function changedLinesOf(
  changes: readonly FileChange[],
  hasEngine = false,
): Promise<Record<string, number[]>> {
  const sources = changes.filter((change) => (hasEngine || SOURCE_FILE.test(change.path)) && change.isReal);
  return Object.fromEntries(await Promise.all(sources.map(async (change) => [change.path, await change.lines()])));
}
