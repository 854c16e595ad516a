import Module, { createRequire, isBuiltin } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import vm from "node:vm";
import { OWN_FOLDER } from "../../coverage/project-files.js";
import { isObject } from "../../util/data.js";
import { type Compiler, parametersOf } from "./compiler.js";
import { afterHooks, catchRewrittenCode, isHooked } from "./hooks.js";
import { finalExports, requiredExports, requireIn } from "./interop.js";
import { bundlerError, type Resolver } from "./resolve.js";
import { watchShared } from "./traces.js";
import { IMPORT_META } from "./transform.js";

// CommonJS goes through Node's own `require`, so that `createRequire`, `require.cache` and Plug'n'Play work as ever.
// Node is only told how to find and compile a file.

interface Parent {
  filename?: string | null;
}

interface Internals {
  _load(request: string, parent: Parent | undefined, ...rest: unknown[]): unknown;
  _resolveFilename(request: string, parent: Parent | undefined, isMain?: boolean, options?: unknown): string;
}

/** What a CommonJS file needs from the ES modules that it is evaluated with. */
export interface Host {
  importFrom(path: string): (specifier: string) => Promise<vm.Module>;
  importMetaOf(path: string): object;
  /** Evaluates the file if it runs as an ES module, and says whether it does. */
  requireModule(path: string, required: { exports: unknown }): boolean;
}

/** Under Plug'n'Play, Node's own `require` cannot load an ES module. */
export const NODE_REQUIRES_MODULES = !process.versions.pnp;

const EXTENSIONS = [".js", ".ts", ".tsx", ".jsx", ".cjs", ".mjs", ".cts", ".mts"];
const { cache, extensions } = createRequire(import.meta.url);

export function hookRequire(resolver: Resolver, compiler: Compiler, api: object, host: () => Host): void {
  const internals = Module as unknown as Internals;
  const { _load: load, _resolveFilename: resolveFilename } = internals;
  internals._resolveFilename = (request, parent, isMain, options) => {
    const byNode = (specifier: string): string => resolveFilename.call(Module, specifier, parent, isMain, options);
    const isPlain = !parent?.filename || (options as { paths?: unknown })?.paths;
    return isPlain ? byNode(request) : resolver.required(request, parent.filename as string, byNode);
  };
  internals._load = (request, parent, ...rest) => {
    try {
      const exports = request === "rulegate" ? api : load.call(Module, request, parent, ...rest);
      if (exports === api) for (const shared of Object.values(api)) watchShared(shared);
      else if (isBuiltin(request)) watchShared(exports);
      return exports;
    } catch (error) {
      throw bundlerError(request, request, parent?.filename ?? "") ?? error;
    }
  };
  catchRewrittenCode();
  const byNode = extensions[".js"];
  const run = (module: Module, path: string): void => {
    const isOwn = pathToFileURL(path).href.startsWith(OWN_FOLDER);
    if (isOwn && NODE_REQUIRES_MODULES) byNode(module, path);
    else if (isOwn || !host().requireModule(path, module)) evaluate(module, path, resolver, compiler, host());
  };
  for (const extension of EXTENSIONS) {
    // Node tries the listed extensions on a name that has none.
    Object.defineProperty(extensions, extension, {
      value: run,
      enumerable: !/^\.[cm]/.test(extension),
      writable: true,
      configurable: true,
    });
  }
}

function evaluate(module: Module, path: string, resolver: Resolver, compiler: Compiler, host: Host): void {
  const importModuleDynamically = host.importFrom(path);
  const require = Object.assign(requireIn(module, path, resolver, compiler), createRequire(path));
  if (isHooked(module)) {
    afterHooks(module, compiler.compile(path, "commonjs").code, path, (code) => {
      // A tool such as rewire adds its code to Node's wrapper.
      const wrapped = `return ${Module.wrap(code.replace(/^#!/, "//"))}`;
      const run = vm.compileFunction(wrapped, [IMPORT_META], { filename: path, importModuleDynamically });
      run(host.importMetaOf(path)).call(module.exports, module.exports, require, module, path, dirname(path));
    });
  } else {
    const run = compiler.instantiate(path, "commonjs", (compiled) => {
      const options = { filename: path, cachedData: compiled.cachedData, importModuleDynamically };
      return vm.compileFunction(compiled.code, parametersOf(compiled), options);
    });
    const place = compiler.isConverted(path) ? [host.importMetaOf(path)] : [path, dirname(path)];
    run.call(module.exports, module.exports, require, module, ...place);
  }
  if (compiler.formatOf(path) === "module" && isObject(module.exports) && module.exports.__esModule)
    module.exports = finalExports(requiredExports(module.exports));
}

/** Evaluates a file once more, and leaves other files the instance that they have. */
export function requireApart(path: string): object {
  const shared = cache[path];
  delete cache[path];
  try {
    return createRequire(path)(path);
  } finally {
    if (shared) cache[path] = shared;
    else delete cache[path];
  }
}

/** Makes the next `require` of any file evaluate it afresh. */
export function forgetRequired(): void {
  for (const path of Object.keys(cache)) delete cache[path];
}
