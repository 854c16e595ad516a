import Module, { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { usesSyncHooks } from "../../coverage/hook-kind.js";
import { isProjectFile } from "../../coverage/project-files.js";
import { recorder } from "../../coverage/recorder.js";
import { isModuleFolder } from "../../project/locate.js";
import { isObject } from "../../util/data.js";
import * as hooks from "./hooks.js";
import { buildWithVite, viteRootOf } from "./vite.js";

interface ModuleInternals {
  _load(request: string, parent: { filename?: string } | undefined, ...rest: unknown[]): unknown;
  registerHooks(hooks: unknown): void;
}

const require = createRequire(import.meta.url);

/** Set while the config is imported as its project's Vite built it. */
let viteEntry: string | undefined;

/**
 * Lets this thread import the project's TypeScript, through its Vite or else through tsx. Returns what went wrong with
 * Vite, if something did.
 */
export async function enableImports(configPath: string): Promise<unknown> {
  const viteRoot = viteRootOf(configPath);
  let viteError: unknown;
  const [api, esm, cjs, tsconfig, built] = await Promise.all([
    import(new URL("index.js", import.meta.url).href),
    import("tsx/esm/api"),
    import("tsx/cjs/api"),
    tsconfigOfRules(dirname(configPath)),
    viteRoot &&
      buildWithVite(viteRoot, configPath).catch((error) => {
        viteError = error;
      }),
  ]);
  const { entry, modules, files = [] } = built || {};
  viteEntry = entry;
  for (const file of files) recorder.loadedFiles().add(file);
  if (tsconfig) process.env.TSX_TSCONFIG_PATH = tsconfig;
  cjs.register();
  esm.register();
  const internals = Module as unknown as ModuleInternals;
  if (usesSyncHooks()) {
    hooks.initialize(modules);
    internals.registerHooks({ resolve: hooks.resolve, load: hooks.load });
  } else Module.register(new URL("hooks.js", import.meta.url), { data: modules });
  const load = internals._load;
  internals._load = (request, parent, ...rest) => {
    try {
      return request === "rulegate" ? api : load.call(Module, request, parent, ...rest);
    } catch (error) {
      throw hooks.bundlerError(request, request, parent?.filename ?? "") ?? error;
    }
  };
  return viteError;
}

/** Goes on without Vite, and says whether that is a change. */
export function leaveVite(): boolean {
  const wasUsed = viteEntry !== undefined;
  viteEntry = undefined;
  return wasUsed;
}

/** A main tsconfig may only refer to others. Then the app's is the one with path aliases, or the one that is not Node's. */
async function tsconfigOfRules(folder: string): Promise<string | undefined> {
  const { getTsconfig, parseTsconfig } = await import("get-tsconfig");
  const main = getTsconfig(folder);
  const isEmpty = main?.config.files?.length === 0 && !main.config.include?.length;
  if (!main || (main.config.compilerOptions?.paths && !isEmpty)) return undefined;
  const referred = (main.config.references ?? [])
    .map(({ path }) => resolve(dirname(main.path), path))
    .filter((path) => path.endsWith(".json"));
  const withPaths = referred.find((path) => parseTsconfig(path).compilerOptions?.paths);
  if (withPaths || !isEmpty || main.config.compilerOptions?.paths) return withPaths;
  return referred.find((path) => !/\.(node|spec|test|vitest)\.json$/.test(path));
}

let generation = 0;

/** A file's default export, from new instances of all the project's modules. Packages are loaded once. */
export async function importAnew(path: string): Promise<unknown> {
  for (const file of Object.keys(require.cache)) {
    if (isProjectFile(pathToFileURL(file).href) && !file.endsWith(".node")) delete require.cache[file];
  }
  const isModule =
    viteEntry !== undefined || /\.m[jt]s$/.test(path) || (!/\.c[jt]s$/.test(path) && isModuleFolder(dirname(path)));
  const exports = isModule
    ? await import(hooks.inGeneration(viteEntry ?? pathToFileURL(path).href, generation++))
    : createRequire(path)(path);
  return isModule || (isObject(exports) && exports.__esModule) ? exports.default : exports;
}
