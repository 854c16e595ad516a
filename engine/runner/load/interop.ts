// What one file gets of another, where an ES module meets CommonJS or is converted to it.

import type Module from "node:module";
import { createRequire } from "node:module";
import { SOURCE_FILE } from "../../coverage/usage.js";
import type { Compiler } from "./compiler.js";
import { exportsOf } from "./exports.js";
import type { Resolver } from "./resolve.js";

type Getters = Map<string, () => unknown>;

/** What a converted `import` gets in the place of what `require` does. */
const forImport = new WeakMap<object, object>();

function gettersOf(source: object): Getters {
  return new Map(Object.getOwnPropertyNames(source).map((name) => [name, () => Reflect.get(source, name)]));
}

/** In the order of an ES module's. `__esModule` tells a converted `import` to take the default export from among them. */
function exportsWith(getters: Getters, isMarked = true): object {
  const exports = isMarked ? Object.defineProperty({}, "__esModule", { value: true }) : {};
  for (const name of [...getters.keys()].sort())
    if (name !== "__esModule") Object.defineProperty(exports, name, { get: getters.get(name), enumerable: true });
  return exports;
}

/** What `require` gives of an ES module. As in Node, it has `__esModule` only beside a default export. */
export function requiredExports(namespace: object): object {
  const getters = gettersOf(namespace);
  const exports = exportsWith(getters, getters.has("default"));
  forImport.set(exports, exportsWith(getters));
  return exports;
}

/** The same once the module has run, when it may have said what its `module.exports` is. */
export function finalExports(exports: object): unknown {
  return "module.exports" in exports ? exports["module.exports"] : exports;
}

/** The default export of a package's build for `require`, where that stands in for its build for `import`. */
export function defaultOfBuild(exports: unknown): unknown {
  const { __esModule, default: own = exports } = Object(exports);
  return __esModule ? own : exports;
}

/** The `require` of a file. In one that was converted, it also stands for `import`. */
export function requireIn(
  module: Module,
  path: string,
  resolver: Resolver,
  compiler: Compiler,
): (request: string) => unknown {
  const { imports } = compiler.compile(path, "commonjs");
  if (!imports) return (request) => module.require(request);
  const isModule = compiler.formatOf(path) === "module";
  const targetOf = (request: string): string => resolver.convertedImport(request, path, isModule);
  const fileOf = (request: string): string => createRequire(path).resolve(targetOf(request));
  const isPlainCommonJs = (file: string): boolean => SOURCE_FILE.test(file) && !compiler.isConverted(file);
  let stars = compiler.shipsAsModule(path) ? imports.stars.filter((request) => request !== "rulegate") : [];
  return (request) => {
    if (!imports.all.has(request)) return module.require(request);
    // By its first import, the file has listed its own exports.
    if (stars.length > 0) addStarExports(module, stars.map(fileOf), compiler);
    stars = [];
    const exports = module.require(targetOf(request));
    if (forImport.has(exports)) return forImport.get(exports);
    // As in Node, an ES module's default import of CommonJS is `module.exports`, also if that has `__esModule`.
    if (!isModule || !exports?.__esModule || !isPlainCommonJs(fileOf(request))) return exports;
    const defaultExport = resolver.replacedBuild(request, path) ? defaultOfBuild(exports) : exports;
    return exportsWith(gettersOf(exports).set("default", () => defaultExport));
  };
}

/**
 * A converted `export *` copies only the names that are there once its file has been loaded. An ES module has them all
 * from the start, which a circle of imports relies on.
 */
function addStarExports(module: Module, files: readonly string[], compiler: Compiler): void {
  const getters = gettersOf(module.exports);
  for (const file of files) {
    let child: Module | undefined;
    const read = (name: string): unknown => {
      child ??= module.children.find(({ filename }) => filename === file);
      return child?.exports[name];
    };
    for (const name of exportsOf(file, compiler))
      if (name !== "default" && !getters.has(name)) getters.set(name, () => read(name));
  }
  module.exports = exportsWith(getters);
}
