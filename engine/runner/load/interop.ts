// What one file gets of another, where an ES module meets CommonJS or is converted to it.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { SOURCE_FILE } from "../../coverage/usage.js";
import { isObject } from "../../util/data.js";
import type { Builds } from "./builds.js";
import type { Compiler } from "./compiler.js";
import type { Resolver } from "./resolve.js";

/** What a converted `import` gets in the place of what `require` does. */
const forImport = new WeakMap<object, object>();

/** The exports follow the module's variables. `__esModule` tells a converted `import` to take the default export from them. */
function liveExports(source: object, isMarked: boolean, names = Object.getOwnPropertyNames(source)): object {
  const exports = isMarked ? Object.defineProperty({}, "__esModule", { value: true }) : {};
  for (const name of names.filter((name) => name !== "__esModule"))
    Object.defineProperty(exports, name, { get: () => Reflect.get(source, name), enumerable: true });
  return exports;
}

/** What `require` gives of an ES module. As in Node, it has `__esModule` only beside a default export. */
export function requiredExports(namespace: object): object {
  const exports = liveExports(namespace, "default" in namespace);
  forImport.set(exports, liveExports(namespace, true));
  return exports;
}

/** The same once the module has run, when it may have said what its `module.exports` is. */
export function finalExports(exports: object): unknown {
  return "module.exports" in exports ? exports["module.exports"] : exports;
}

/** What an ES module imports of CommonJS: the default export is `module.exports`, also if that has `__esModule`. */
function importedExports(exports: object): object {
  const names = Object.getOwnPropertyNames(exports).filter((name) => name !== "default");
  return Object.assign(liveExports(exports, true, names), { default: exports });
}

/** The `require` of a file. In one that was converted, it stands for `import`. */
export function requireIn(
  path: string,
  load: (request: string) => unknown,
  { resolver, compiler }: { resolver: Resolver; compiler: Compiler },
  builds: Builds,
): (request: string) => unknown {
  const format = compiler.formatOf(path);
  const { isConverted } = compiler.compile(path, "commonjs");
  const isPlainCommonJs = (file: string): boolean =>
    SOURCE_FILE.test(file) && !compiler.compile(file, "commonjs").isConverted;
  return (request) => {
    if (request === "rulegate") return load(request);
    const build = builds.choose(request, path, format);
    if (!isConverted) return load(request);
    const takesImport =
      resolver.buildFor("commonjs", request, path) === undefined ||
      (build === "module" && resolver.hasTwoBuilds(request, path) && !callsRequire(path, request));
    const target = (takesImport && resolver.buildFor("module", request, path)) || request;
    const exports = load(target);
    if (!isObject(exports) && typeof exports !== "function") return exports;
    if (forImport.has(exports)) return forImport.get(exports);
    if (format !== "module" || !Reflect.get(exports, "__esModule")) return exports;
    const standsForImport = !takesImport && resolver.hasTwoBuilds(request, path);
    return !standsForImport && isPlainCommonJs(createRequire(path).resolve(target))
      ? importedExports(exports)
      : exports;
  };
}

/** Then it counts on the shape of the build for `require`, which may be a bare function. */
function callsRequire(path: string, request: string): boolean {
  const source = readFileSync(path, "utf8");
  return source.includes(`require("${request}")`) || source.includes(`require('${request}')`);
}
