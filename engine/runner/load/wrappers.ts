// ES modules that stand for something else.

import { createRequire } from "node:module";
import { relative } from "node:path";
import vm from "node:vm";
import { link } from "./link.js";
import { watchShared } from "./traces.js";

const require = createRequire(import.meta.url);

function synthetic(identifier: string, names: readonly string[], evaluate: () => object): vm.Module {
  const unique = [...new Set(names)];
  const module: vm.SyntheticModule = new vm.SyntheticModule(
    unique,
    () => {
      const exports = evaluate();
      for (const name of unique) module.setExport(name, Reflect.get(exports, name));
    },
    { identifier },
  );
  return module;
}

/** A linked module whose code has one import. */
function importing(module: vm.Module, code: string): vm.Module {
  const importer = new vm.SourceTextModule(code, { identifier: module.identifier });
  link(importer, () => module);
  // Before version 24, Node does not keep an import alive, and crashes if it is collected before it has run.
  return Object.assign(importer, { imported: module });
}

/** For a module that outlasts an evaluation. */
export function ofShared(url: string, namespace: object): vm.Module {
  for (const shared of Object.values(namespace)) watchShared(shared);
  return synthetic(url, Object.keys(namespace), () => namespace);
}

export function ofBuiltIn(url: string): vm.Module {
  const exports = require(url);
  return synthetic(url, [...Object.keys(exports), "default"], () => ({ ...exports, default: exports }));
}

/** As in Node, the default export is `module.exports`, and the others are copies. */
export function ofCommonJs(
  path: string,
  names: readonly string[],
  defaultOf = (exports: unknown) => exports,
): vm.Module {
  const module = synthetic(path, [...names, "default"], () => {
    if (require.cache[path]?.loaded === false)
      throw new Error(
        `Cannot import ${relative(process.cwd(), path)} from an ES module that it requires: Node refuses such a circle.`,
      );
    const exports = createRequire(path)(path);
    const own = names.filter((name) => Object.hasOwn(Object(exports), name)).map((name) => [name, exports[name]]);
    return { ...Object.fromEntries(own), default: defaultOf(exports) };
  });
  // V8 aborts if a circle leads back into a synthetic module that is running. It stops at a module with source text.
  return importing(module, 'export * from "it"; export { default } from "it";');
}

/** Makes an `import()` give this very object, since a promise takes the value of what has a `then`. */
export async function resolvingTo(exports: object): Promise<vm.Module> {
  const then = (resolve: (value: object) => void): void => resolve(exports);
  const module = synthetic("import()", ["then"], () => ({ then }));
  link(module, () => module);
  await module.evaluate();
  return module;
}

/** Evaluates a module. Whether it came to its end shows only in a module that imports it. */
export function runsAtOnce(module: vm.Module): boolean {
  const importer = importing(module, 'import "it"; export var hasRun = true;');
  importer.evaluate().catch(() => {});
  if (importer.status === "errored") throw importer.error;
  return Reflect.get(importer.namespace, "hasRun") === true;
}
