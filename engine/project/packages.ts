import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { parsedJson } from "../util/values.js";
import { isIgnored } from "./git.js";
import { foldersFrom } from "./locate.js";

export interface PackageManager {
  /** The folder that it installs in. */
  folder: string;
  /** The command for a clean machine that has only Node. */
  install: string;
  add: string;
}

const NPM = { install: "npm ci", add: "npm install --save-dev" };

// A runner gets the user's own version, from npm. corepack would take the newest, and itself needs a newer Node than rulegate.
const globally = (name: string, version: string): string =>
  `npm install --global --force --allow-scripts=${name} ${name}@${version}`;

function commandsOf(name: string, version: string): Omit<PackageManager, "folder"> {
  // pnpm would fail on esbuild's install script, which esbuild can do without.
  const pnpm = "pnpm install --frozen-lockfile --config.strict-dep-builds=false";
  if (name === "pnpm") return { install: `${globally(name, version)} && ${pnpm}`, add: "pnpm add -D" };
  if (name === "bun")
    return { install: `${globally(name, version)} && bun install --frozen-lockfile`, add: "bun add --dev" };
  const major = Number.parseInt(version, 10);
  const yarn = globally(major < 3 ? "yarn" : "@yarnpkg/cli-dist", version);
  return { install: `${yarn} && yarn install ${major < 2 ? "--frozen-lockfile" : "--immutable"}`, add: "yarn add -D" };
}

/** A version that reads the project's lockfile, for a machine on which the manager cannot be asked. */
function versionByLockfile(name: string, folder: string): string {
  const text = (file: string): string =>
    existsSync(join(folder, file)) ? readFileSync(join(folder, file), "utf8") : "";
  if (name === "yarn") return text("yarn.lock").includes("__metadata:") ? "4" : "1";
  const format = /^lockfileVersion: ['"]?(\d+)/m.exec(text("pnpm-lock.yaml"))?.[1];
  return name === "bun" ? "1" : format === "5" ? "7" : format === "6" ? "8" : "10";
}

/** The one that package.json names, or else the one that runs in this folder. */
async function versionOf(name: string, folder: string): Promise<string> {
  const { default: spawn } = await import("cross-spawn");
  const options = {
    cwd: folder,
    encoding: "utf8",
    timeout: 20_000,
    env: { ...process.env, COREPACK_ENABLE_NETWORK: "0" },
  } as const;
  const exact = (text: unknown): string | undefined => /^\d+\.\d+\.\d+(-[\w.]+)?/.exec(String(text))?.[0];
  const [named, version] = String(manifestOf(folder).packageManager).split("@");
  return (
    (named === name && exact(version)) ||
    exact(spawn.sync(name, ["--version"], options).stdout) ||
    versionByLockfile(name, folder)
  );
}

/** By the nearest lockfile, which in a workspace lies above the package. */
export async function packageManagerOf(root: string, top: string): Promise<PackageManager> {
  const { detect } = await import("package-manager-detector/detect");
  for (const folder of foldersFrom(root)) {
    const name = (await detect({ cwd: folder, stopDir: folder, strategies: ["lockfile"] }))?.name;
    if (name && ["pnpm", "yarn", "bun"].includes(name))
      return { ...commandsOf(name, await versionOf(name, folder)), folder };
    if (name) return { ...NPM, folder };
    if (folder === top) break;
  }
  return { ...NPM, folder: root };
}

export function isInstalled(name: string, root: string): boolean {
  return [...foldersFrom(root)].some(
    (folder) => existsSync(join(folder, "node_modules", name)) || specOf(name, folder) !== undefined,
  );
}

interface Manifest {
  packageManager?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

function manifestOf(folder: string): Manifest {
  const path = join(folder, "package.json");
  return (existsSync(path) && (parsedJson(new TextDecoder().decode(readFileSync(path))) as Manifest)) || {};
}

function specOf(name: string, folder: string): string | undefined {
  const { dependencies, devDependencies } = manifestOf(folder);
  return devDependencies?.[name] ?? dependencies?.[name];
}

/** The path from which rulegate was installed, if another machine would not have it. */
export function outsideSource(root: string, top: string): string | undefined {
  for (const folder of foldersFrom(root)) {
    const path = /^(?:git\+)?(?:file|link|portal):(?:\/\/)?(.*)/.exec(specOf("rulegate", folder) ?? "")?.[1];
    if (path && (isAbsolute(path) || relative(top, resolve(folder, path)).startsWith("..") || isIgnored(folder, path)))
      return path;
    if (folder === top) break;
  }
  return undefined;
}
