import Module, { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { isProjectFile } from "../../coverage/project-files.js";
import { isModuleFolder } from "../../project/locate.js";
import { isObject } from "../../util/data.js";
import * as hooks from "./hooks.js";

interface ModuleInternals {
  _load(request: string, ...rest: unknown[]): unknown;
  /** From Node 22.15. */
  registerHooks?(hooks: unknown): void;
}

const require = createRequire(import.meta.url);

/** Lets this thread import the project's TypeScript. The folder's tsconfig.json gives the path aliases. */
export async function enableImports(folder: string): Promise<void> {
  const [api, esm, cjs, tsconfig] = await Promise.all([
    import(new URL("index.js", import.meta.url).href),
    import("tsx/esm/api"),
    import("tsx/cjs/api"),
    tsconfigWithPaths(folder),
  ]);
  if (tsconfig) process.env.TSX_TSCONFIG_PATH = tsconfig;
  cjs.register();
  esm.register();
  const internals = Module as unknown as ModuleInternals;
  if (internals.registerHooks) internals.registerHooks({ resolve: hooks.resolve, load: hooks.load });
  else Module.register(new URL("hooks.js", import.meta.url));
  const load = internals._load;
  internals._load = (request, ...rest) => (request === "rulegate" ? api : load.call(Module, request, ...rest));
}

/** Vite's templates keep their aliases in a tsconfig that the main one only refers to. */
async function tsconfigWithPaths(folder: string): Promise<string | undefined> {
  const { getTsconfig, parseTsconfig } = await import("get-tsconfig");
  const main = getTsconfig(folder);
  if (!main || main.config.compilerOptions?.paths) return undefined;
  const referred = (main.config.references ?? []).map(({ path }) => resolve(dirname(main.path), path));
  return referred.find((path) => path.endsWith(".json") && parseTsconfig(path).compilerOptions?.paths);
}

let generation = 0;

/** A file's default export, from new instances of all the project's modules. Packages are loaded once. */
export async function importAnew(path: string): Promise<unknown> {
  for (const file of Object.keys(require.cache)) {
    if (isProjectFile(pathToFileURL(file).href) && !file.endsWith(".node")) delete require.cache[file];
  }
  const isModule = /\.m[jt]s$/.test(path) || (!/\.c[jt]s$/.test(path) && isModuleFolder(dirname(path)));
  const exports = isModule
    ? await import(hooks.inGeneration(pathToFileURL(path).href, generation++))
    : createRequire(path)(path);
  return isModule || (isObject(exports) && exports.__esModule) ? exports.default : exports;
}
