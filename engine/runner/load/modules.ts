import { createRequire, isBuiltin } from "node:module";
import { dirname, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";
import { isFile, isProjectFile, OWN_FOLDER } from "../../coverage/project-files.js";
import { SOURCE_FILE } from "../../coverage/usage.js";
import { isObject } from "../../util/data.js";
import type { Host } from "./commonjs.js";
import type { Compiler } from "./compiler.js";
import { exportsOf } from "./exports.js";
import { type Instance, link } from "./link.js";
import { bundlerError, type Resolver } from "./resolve.js";
import { watchShared } from "./traces.js";
import { FOR_TOP_LEVEL_AWAIT } from "./transform.js";
import type { ViteModules } from "./vite.js";

/** What all evaluations in a thread have in common. None of it is state that the rules can reach. */
export interface Tools {
  resolver: Resolver;
  compiler: Compiler;
  /** Empty unless Vite built the project. */
  built: ViteModules;
  onImport(path: string): void;
  /** Told of a module that only Node can load, and so only once. */
  onShared(): void;
}

/** The rules get the rulegate that is running them, also in a checkout that has none installed. */
export const OWN_MODULES = new Map([
  ["rulegate", `${OWN_FOLDER}index.js`],
  ["rulegate/fast-check", `${OWN_FOLDER}fast-check.js`],
]);

const require = createRequire(import.meta.url);

/** One evaluation of the project and its packages. They are real ES modules, linked here instead of by Node. */
export class Modules implements Host {
  private readonly instances = new Map<string, Instance>();

  constructor(private readonly tools: Tools) {}

  async import(specifier: string, importer: string, attributes?: object): Promise<vm.Module> {
    const module = await this.instanceOf(specifier, importer, attributes);
    for (let waiting = this.link(module); waiting.length > 0; waiting = this.link(module)) await Promise.all(waiting);
    await module.evaluate();
    return module;
  }

  importFrom(importer: string): (specifier: string, referrer?: unknown, attributes?: object) => Promise<vm.Module> {
    return async (specifier, _referrer, attributes) => {
      const module = await this.import(specifier, importer, attributes);
      // What was written as an ES module has its own default export, although it runs as CommonJS. Packages expect Node's ways.
      const exports = (module.namespace as { default?: unknown }).default;
      const isCompiled = module instanceof vm.SyntheticModule && isObject(exports) && exports.__esModule;
      if (!isCompiled || !isProjectFile(urlOf(importer))) return module;
      const own = synthetic(module.identifier, Object.keys(exports), () => exports);
      this.link(own);
      await own.evaluate();
      return own;
    };
  }

  importMetaOf(name: string): object {
    const url = urlOf(name);
    const filename = fileURLToPath(url);
    const resolve = (specifier: string): string => this.tools.resolver.imported(specifier, url);
    return { url, filename, dirname: dirname(filename), resolve };
  }

  /** As in Node, an ES module has one instance, whether it is imported or required. */
  requireModule(path: string, onExports: (exports: object) => void): boolean {
    if (this.tools.compiler.formatOf(path) !== "module") return false;
    const module = this.instanceAt(pathToFileURL(path).href, path, {}) as vm.Module;
    let waiting: unknown[];
    try {
      waiting = this.link(module);
    } catch {
      // No import can have it either. What is written for a bundler may still run as CommonJS, or gets its error there.
      return false;
    }
    // A file that it imports may require it in turn, so the exports come first.
    if (waiting.length === 0) onExports(liveExports(module.namespace));
    if (waiting.length === 0 && runsAtOnce(module)) return true;
    throw new Error(`Cannot require ${relative(process.cwd(), path)}: it has to be awaited.${FOR_TOP_LEVEL_AWAIT}`);
  }

  private link(module: vm.Module): Promise<unknown>[] {
    return link(module, ({ specifier, attributes }, importer) => this.instanceOf(specifier, importer, attributes));
  }

  private instanceOf(specifier: string, importer: string, attributes: object = {}): Instance {
    const { resolver, built } = this.tools;
    const url =
      OWN_MODULES.get(specifier) ??
      built.get(importer)?.imports[specifier] ??
      (built.has(specifier) ? specifier : resolver.imported(specifier, urlOf(importer)));
    const error =
      !built.has(url) && !("type" in attributes) && bundlerError(url, specifier, fileURLToPath(urlOf(importer)));
    if (error) throw error;
    return this.instanceAt(url, importer, attributes);
  }

  private instanceAt(url: string, importer: string, attributes: object): Instance {
    if (!this.instances.has(url)) this.instances.set(url, this.create(url, importer, attributes));
    return this.instances.get(url) as Instance;
  }

  private create(url: string, importer: string, attributes: object): Instance {
    const { compiler, built, onImport, onShared } = this.tools;
    if (isBuiltin(url)) return builtIn(url);
    if (url.startsWith(OWN_FOLDER)) return ownModule(url);
    const fromVite = built.get(url);
    if (fromVite) return this.sourceText(url, url, fromVite);
    const path = url.startsWith("file:") ? fileURLToPath(url) : undefined;
    if (path && !isFile(path)) {
      const message = `Cannot find module '${path}' imported from ${fileURLToPath(urlOf(importer))}`;
      throw Object.assign(new Error(message), { code: "ERR_MODULE_NOT_FOUND" });
    }
    if (path) onImport(path);
    if (path?.endsWith(".json")) {
      const data = createRequire(path)(path);
      return required(path, isObject(data) && !Array.isArray(data) ? Object.keys(data) : []);
    }
    if (!path || !SOURCE_FILE.test(path)) {
      onShared();
      return import(url, { with: { ...attributes } }).then((namespace) => {
        const module = sharing(url, namespace);
        this.instances.set(url, module);
        return module;
      });
    }
    if (compiler.formatOf(path) === "commonjs") return required(path, exportsOf(path, compiler));
    return compiler.instantiate(path, "module", (compiled) => this.sourceText(path, url, compiled));
  }

  private sourceText(
    name: string,
    url: string,
    { code, cachedData }: { code: string; cachedData?: Buffer },
  ): vm.Module {
    return new vm.SourceTextModule(code, {
      identifier: name,
      cachedData,
      initializeImportMeta: (meta) => Object.assign(meta, this.importMetaOf(url)),
      importModuleDynamically: this.importFrom(name),
    });
  }
}

/** A module is named by its path, or by its URL if Vite built it. */
function urlOf(name: string): string {
  return name.startsWith("file:") ? name.replace(/\?vite=\d+$/, "") : pathToFileURL(name).href;
}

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

function liveExports(namespace: object): object {
  const exports = Object.defineProperty({}, "__esModule", { value: true, configurable: true });
  for (const name of Object.getOwnPropertyNames(namespace))
    Object.defineProperty(exports, name, { get: () => Reflect.get(namespace, name), enumerable: true });
  return exports;
}

/** Evaluates a module. Whether it came to its end shows only in a module that imports it. */
function runsAtOnce(module: vm.Module): boolean {
  const importer = new vm.SourceTextModule('import "it"; export var hasRun = true;');
  link(importer, () => module);
  importer.evaluate().catch(() => {});
  if (importer.status === "errored") throw importer.error;
  return Reflect.get(importer.namespace, "hasRun") === true;
}

/** For a module that outlasts this evaluation. */
function sharing(url: string, namespace: object): vm.Module {
  for (const shared of Object.values(namespace)) watchShared(shared);
  return synthetic(url, Object.keys(namespace), () => namespace);
}

function builtIn(url: string): vm.Module {
  const exports = require(url);
  return synthetic(url, [...Object.keys(exports), "default"], () => ({ ...exports, default: exports }));
}

function ownModule(url: string): vm.Module {
  return sharing(url, require(url === OWN_MODULES.get("rulegate") ? "rulegate" : fileURLToPath(url)));
}

/** As in Node, the default export is `module.exports`. */
function required(path: string, names: readonly string[]): vm.Module {
  return synthetic(path, [...names, "default"], () => {
    if (require.cache[path]?.loaded === false)
      throw new Error(
        `Cannot import ${relative(process.cwd(), path)} from an ES module that it requires: Node refuses such a circle.`,
      );
    const exports = createRequire(path)(path);
    const own = names.filter((name) => Object.hasOwn(Object(exports), name)).map((name) => [name, exports[name]]);
    return { ...Object.fromEntries(own), default: exports };
  });
}
