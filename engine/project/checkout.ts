import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { isFile } from "../coverage/project-files.js";
import { without } from "../util/data.js";
import { folderAt, git, lfsFiles, tryGit } from "./git.js";
import { foldersFrom, isInside } from "./locate.js";
import { copyPnp, pnpFolderOf } from "./pnp.js";
import { withScratch } from "./scratch.js";

/** Lends a copy of a commit that runs with today's packages. `use` gets the copy's counterpart of `root`, and its top. */
export function withCheckout<Result>(
  root: string,
  commit: string,
  use: (place: { folder: string; top: string }) => Promise<Result>,
): Promise<Result> {
  const fill = (top: string, copy: string, scratch: string): string[] => checkOut(top, commit, copy, scratch);
  return withCopy(root, fill, (copyOf, top) =>
    use({ folder: copyOf(join(top, folderAt(root, commit))), top: copyOf(top) }),
  );
}

/** Writes a commit's files into `copy`, and lists them. It downloads nothing, so submodules and LFS give what is at hand. */
function checkOut(top: string, commit: string, copy: string, scratch: string): string[] {
  // An index of its own leaves the user's alone.
  const env = { GIT_INDEX_FILE: join(scratch, "index"), GIT_LFS_SKIP_SMUDGE: "1" };
  const settings = ["core.sparseCheckout", "core.splitIndex", "core.fsmonitor"].flatMap((name) => [
    "-c",
    `${name}=false`,
  ]);
  git(top, [...settings, "read-tree", commit], { env });
  git(top, [...settings, "checkout-index", "--all", `--prefix=${copy.replaceAll(sep, "/")}/`], { env });
  const inLfs = lfsFiles(top);
  const changed = inLfs.length > 0 ? git(top, ["diff", "-z", "--name-only", "--no-renames", commit]).split("\0") : [];
  for (const name of without(inLfs, changed))
    copyFileSync(join(top, name), join(copy, name), constants.COPYFILE_FICLONE);
  return git(top, ["ls-tree", "-r", "-z", commit])
    .split("\0")
    .flatMap((entry) => {
      const [, kind, id, name] = /^\d+ (\w+) (\w+)\t(.*)$/s.exec(entry) ?? [];
      if (kind !== "commit") return name ?? [];
      const isAtHand =
        existsSync(join(top, name, ".git")) && tryGit(join(top, name), ["cat-file", "-t", id]) === "commit";
      return isAtHand
        ? checkOut(join(top, name), id, join(copy, name), scratch).map((inner) => `${name}/${inner}`)
        : [];
    });
}

/** Lends a copy of the work tree, without what git ignores. `use` can find any path's counterpart in it. */
export function withWorkCopy<Result>(
  root: string,
  use: (copyOf: (path: string) => string, top: string) => Promise<Result>,
): Promise<Result> {
  const fill = (top: string, copy: string): string[] => {
    const names = git(top, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
    const files = names.filter((name) => !name.split("/").includes("node_modules") && isFile(join(top, name)));
    for (const name of files) {
      mkdirSync(dirname(join(copy, name)), { recursive: true });
      copyFileSync(join(top, name), join(copy, name), constants.COPYFILE_FICLONE);
    }
    return files;
  };
  return withCopy(root, fill, use);
}

/** `fill` makes the copy, and lists its files. */
function withCopy<Result>(
  root: string,
  fill: (top: string, copy: string, scratch: string) => string[],
  use: (copyOf: (path: string) => string, top: string) => Promise<Result>,
): Promise<Result> {
  return withScratch((scratch) => {
    const top = realpathSync(git(root, ["rev-parse", "--show-toplevel"]));
    const copy = join(scratch, "tree", basename(top));
    mkdirSync(copy, { recursive: true });
    const manifests = fill(top, copy, scratch).filter((path) => basename(path) === "package.json");
    const folders = [...manifests.map((path) => join(top, dirname(path))), ...foldersFrom(root)];
    for (const folder of new Set(folders.filter((folder) => isInside(top, folder)))) {
      const packages = join(copy, relative(top, folder), "node_modules");
      if (!existsSync(packages)) linkPackages(join(folder, "node_modules"), packages, top, copy);
      for (const name of [".venv", "venv"].filter((name) => existsSync(join(folder, name, "pyvenv.cfg")))) {
        const link = join(dirname(packages), name);
        if (existsSync(dirname(link)) && !existsSync(link)) symlinkSync(join(folder, name), link, "junction");
      }
    }
    const pnp = pnpFolderOf(root);
    if (pnp && isInside(top, pnp)) copyPnp(pnp, join(copy, relative(top, pnp)));
    const above = [...foldersFrom(dirname(top))]
      .map((folder) => join(folder, "node_modules"))
      .find((path) => existsSync(path));
    if (above) linkPackages(above, join(scratch, "node_modules"), top, copy);
    return use((path) => join(copy, relative(top, path)), top);
  });
}

/** Links each installed package. A workspace package is part of the rules, so its link leads to the commit's own copy. */
function linkPackages(from: string, to: string, top: string, copy: string): void {
  if (!existsSync(from)) return;
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) {
    const path = join(from, name);
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) continue;
    if (name.startsWith("@")) linkPackages(path, join(to, name), top, copy);
    else {
      const real = realpathSync(path);
      const isWorkspace = isInside(top, real) && !relative(top, real).split(sep).includes("node_modules");
      symlinkSync(isWorkspace ? join(copy, relative(top, real)) : real, join(to, name), "junction");
    }
  }
}
