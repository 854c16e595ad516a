import fs, { existsSync, readFileSync } from "node:fs";
import { createRequire, syncBuiltinESMExports } from "node:module";
import { dirname, isAbsolute, join, posix, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isIgnored } from "../../project/git.js";
import { foldersFrom } from "../../project/locate.js";
import { isObject } from "../../util/data.js";
import { saveEnvironment } from "./environment.js";
import { noteSourceMap } from "./stacks.js";
import { mapComment } from "./transform.js";

// A Vite project's rules are built by its own Vite, in memory and a module at a time. Each module is then imported under
// its source's own URL, so `import.meta.url`, stack traces and coverage work as for any other project.

interface Chunk {
  type: string;
  fileName: string;
  code: string;
  facadeModuleId: string | null;
  moduleIds?: string[];
  imports: string[];
  dynamicImports: string[];
  map: { sources: string[] } | null;
}

type Settings = Record<string, unknown>;

/** What is used of Vite, from version 5 on. */
interface Vite {
  loadConfigFromFile(
    env: object,
    file: undefined,
    root: string,
    logLevel: string,
  ): Promise<{ config: Settings } | null>;
  build(config: object): Promise<{ output: Chunk[] } | { output: Chunk[] }[]>;
}

/** By their URL. `imports` gives the URL of each other one that it names. */
export type ViteModules = Map<string, { code: string; imports: Record<string, string> }>;

export interface ViteBuild {
  /** The URL of the config's module. */
  entry: string;
  modules: ViteModules;
  /** All that went into it. */
  files: string[];
}

const VITE_CONFIGS = ["ts", "js", "mts", "mjs", "cts", "cjs"].map((extension) => `vite.config.${extension}`);
/** The settings that say what a module means. The others shape the app's bundle. */
const KEPT_SETTINGS = [
  "base",
  "define",
  "resolve",
  "esbuild",
  "oxc",
  "json",
  "css",
  "assetsInclude",
  "envPrefix",
  "ssr",
];
/** Plugins write files and rewrite bundles in these. */
const OUTPUT_HOOKS = ["outputOptions", "renderChunk", "generateBundle", "writeBundle", "closeBundle", "buildApp"];

/** The folder of the Vite project that a config lies in, if it does. */
export function viteRootOf(configPath: string): string | undefined {
  if (/\.c[jt]s$/.test(configPath)) return undefined;
  for (const folder of foldersFrom(dirname(configPath))) {
    if (VITE_CONFIGS.some((name) => existsSync(join(folder, name)))) return folder;
    const manifest = join(folder, "package.json");
    // Vite's plainest template has no config.
    if (existsSync(manifest)) return /"vite"\s*:\s*"/.test(readFileSync(manifest, "utf8")) ? folder : undefined;
  }
  return undefined;
}

async function withoutOutputHooks(option: unknown): Promise<object[]> {
  const plugin = await option;
  if (Array.isArray(plugin)) return (await Promise.all(plugin.map(withoutOutputHooks))).flat();
  return isObject(plugin)
    ? [Object.fromEntries(Object.entries(plugin).filter(([hook]) => !OUTPUT_HOOKS.includes(hook)))]
    : [];
}

async function build(root: string, configPath: string): Promise<Chunk[]> {
  const folder = dirname(createRequire(join(root, "package.json")).resolve("vite/package.json"));
  const vite: Vite = await import(pathToFileURL(join(folder, "dist/node/index.js")).href);
  const loaded = await vite.loadConfigFromFile({ command: "build", mode: "production" }, undefined, root, "silent");
  const own = loaded?.config ?? {};
  const appRoot = resolve(root, String(own.root ?? ""));
  const output = { format: "es", preserveModules: true, entryFileNames: "[hash].js", chunkFileNames: "[hash].js" };
  const result = await vite.build({
    ...Object.fromEntries(Object.entries(own).filter(([name]) => KEPT_SETTINGS.includes(name))),
    ...{ configFile: false, root: appRoot, envDir: own.envDir, mode: own.mode, logLevel: "silent", publicDir: false },
    plugins: [...(await withoutOutputHooks(own.plugins)), AS_IN_A_BROWSER],
    build: {
      ...{ ssr: true, write: false, minify: false, sourcemap: "hidden", target: "esnext", emptyOutDir: false },
      rollupOptions: {
        input: configPath,
        external: [/^rulegate(\/|$)/],
        treeshake: false,
        preserveEntrySignatures: "strict",
        output,
      },
    },
  });
  return [result].flat()[0].output.filter(({ type }) => type === "chunk");
}

/** It is built for a server only so that packages stay as they are. */
const AS_IN_A_BROWSER = {
  name: "rulegate",
  enforce: "pre",
  // The same length leaves every place in the source where it is.
  transform: (code: string) =>
    code.includes("import.meta.env.SSR")
      ? { code: code.replaceAll("import.meta.env.SSR", "(false)".padEnd(19)), map: null }
      : null,
};

/**
 * A git-ignored .env.local would mask the committed values, which are what everyone else plays. It is hidden where it is
 * read, since a Vite config may also load it by itself. Returns the way to undo that.
 */
function hideLocalFiles(root: string): () => void {
  const read = fs.readFileSync;
  const isLocal = (path: unknown): boolean =>
    /(^|[\\/])\.env(\.[^\\/]+)?\.local$/.test(String(path)) && isIgnored(root, String(path));
  const use = (readFileSync: unknown): void => {
    Object.assign(fs, { readFileSync });
    syncBuiltinESMExports();
  };
  use((...args: Parameters<typeof read>) => (isLocal(args[0]) ? "" : read(...args)));
  return () => use(read);
}

export async function buildWithVite(root: string, configPath: string): Promise<ViteBuild> {
  const restoreEnvironment = saveEnvironment();
  // A test runner's setting would make it a build for development.
  process.env.NODE_ENV = "production";
  const showLocalFiles = hideLocalFiles(root);
  const chunks = await build(root, configPath).finally(() => {
    showLocalFiles();
    restoreEnvironment();
  });
  const idOf = ({ facadeModuleId, moduleIds }: Chunk): string => facadeModuleId ?? moduleIds?.[0] ?? "";
  const isSource = (id: string): boolean => isAbsolute(id) && !id.includes("?") && existsSync(id);
  const urls = new Map(
    chunks.map((chunk, at) => [
      chunk.fileName,
      `${pathToFileURL(isSource(idOf(chunk)) ? idOf(chunk) : `${configPath}.vite`)}?vite=${at}`,
    ]),
  );
  const modules: ViteModules = new Map();
  for (const chunk of chunks) {
    const url = urls.get(chunk.fileName) as string;
    const imports = [...chunk.imports, ...chunk.dynamicImports].flatMap((name) =>
      urls.has(name) ? [[`./${posix.basename(name)}`, urls.get(name)]] : [],
    );
    const map = chunk.map?.sources.length === 1 && { ...chunk.map, sources: [url.replace(/\?.*/, "")] };
    const code = chunk.code + (map ? mapComment(map) : "");
    noteSourceMap(url, code, fileURLToPath(url));
    modules.set(url, { code, imports: Object.fromEntries(imports) });
  }
  const entry = chunks.find((chunk) => resolve(idOf(chunk)) === configPath) as Chunk;
  const files = chunks
    .map((chunk) => idOf(chunk).replace(/\?.*/, ""))
    .filter(isSource)
    .map((path) => resolve(path));
  return {
    entry: urls.get(entry.fileName) as string,
    modules,
    files: [...files, ...VITE_CONFIGS.map((name) => join(root, name)).filter(isSource)],
  };
}
