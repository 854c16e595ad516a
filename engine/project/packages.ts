import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { isIgnored } from "./git.js";
import { foldersFrom } from "./locate.js";

export interface PackageManager {
  /** The folder that it installs in. */
  folder: string;
  /** The command for a clean machine that has only Node. */
  install: string;
  add: string;
}

// Node has not shipped corepack since 25.
const COREPACK = "npm install --global --force corepack";
const MANAGERS: Record<string, Omit<PackageManager, "folder">> = {
  npm: { install: "npm ci", add: "npm install --save-dev" },
  pnpm: { install: `${COREPACK} && pnpm install --frozen-lockfile`, add: "pnpm add -D" },
  yarn: { install: `${COREPACK} && yarn install --frozen-lockfile`, add: "yarn add -D" },
  bun: {
    install: "npm install --global --allow-scripts=bun bun && bun install --frozen-lockfile",
    add: "bun add --dev",
  },
};

/** By the nearest lockfile, which in a workspace lies above the package. */
export async function packageManagerOf(root: string, top: string): Promise<PackageManager> {
  const { detect } = await import("package-manager-detector/detect");
  for (const folder of foldersFrom(root)) {
    const found = await detect({ cwd: folder, stopDir: folder, strategies: ["lockfile"] });
    if (found) return { ...(MANAGERS[found.name] ?? MANAGERS.npm), folder };
    if (folder === top) break;
  }
  return { ...MANAGERS.npm, folder: root };
}

export function isInstalled(name: string, root: string): boolean {
  return [...foldersFrom(root)].some(
    (folder) => existsSync(join(folder, "node_modules", name)) || specOf(name, folder) !== undefined,
  );
}

function specOf(name: string, folder: string): string | undefined {
  try {
    const { dependencies, devDependencies } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return devDependencies?.[name] ?? dependencies?.[name];
  } catch {
    return undefined;
  }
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
