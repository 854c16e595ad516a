import { createRequire, isBuiltin } from "node:module";
import { dirname, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";
import { isFile, isProjectFile, OWN_FOLDER } from "../../coverage/project-files.js";
import { SOURCE_FILE } from "../../coverage/usage.js";
import { isObject } from "../../util/data.js";
import { RulegateError } from "../../util/errors.js";
import type { Host } from "./commonjs.js";
import type { Compiler } from "./compiler.js";
import { exportsOf } from "./exports.js";
import { bundlerError, type Resolver } from "./resolve.js";
import { watchShared } from "./traces.js";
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

/** One evaluation of the project and its packages. They are real ES modules, linked here instead of by Node. */
export class Modules implements Host {
  private readonly instances = new Map<string, vm.Module | Promise<vm.Module>>();
  /** Two graphs that share a module cannot be linked at once. */
  private linking: Promise<unknown> = Promise.resolve();

  /** ES modules that were required before an import reached them, with the copies of their exports that the import got. */
  private readonly copied = new Map<string, { exports: Record<string, unknown>; copies: Record<string, unknown> }>();

  constructor(private readonly tools: Tools) {}

  /** Node would have let the importers see an export change, so the game that was played is not the real one. */
  demandLiveExports(): void {
    for (const [path, { exports, copies }] of this.copied) {
      const name = Object.keys(copies).find((name) => !Object.is(copies[name], exports[name]));
      if (name === undefined) continue;
      throw new RulegateError(
        `${relative(process.cwd(), path)} is required, and later reached by an \`import()\`, which cannot see that its \`${name}\` changes.\n` +
          "Import that file at the top of the config, and name the config rulegate.config.mts.",
      );
    }
  }

  async import(specifier: string, importer: string, attributes?: object): Promise<vm.Module> {
    const linked = this.linking.then(async () => {
      const module = await this.instanceOf(specifier, importer, attributes);
      if (module.status === "unlinked")
        await module.link((name, { identifier }, extra) => this.instanceOf(name, identifier, extra.attributes));
      return module;
    });
    this.linking = linked.catch(() => {});
    const module = await linked;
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
      await own.link(() => own);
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

  /** As in Node, a module that is both imported and required has one instance. */
  importedExports(path: string): object | undefined {
    const module = this.instances.get(pathToFileURL(path).href);
    if (!(module instanceof vm.SourceTextModule)) return undefined;
    // Without a top-level await, it runs at once.
    if (module.status === "linked") module.evaluate().catch(() => {});
    if (module.status === "errored") throw module.error;
    const { namespace } = module;
    const exports = Object.defineProperty({}, "__esModule", { value: true, configurable: true });
    for (const name of Object.getOwnPropertyNames(namespace))
      Object.defineProperty(exports, name, { get: () => Reflect.get(namespace, name), enumerable: true });
    return exports;
  }

  private instanceOf(specifier: string, importer: string, attributes: object = {}): vm.Module | Promise<vm.Module> {
    const { resolver, built } = this.tools;
    const url =
      OWN_MODULES.get(specifier) ??
      built.get(importer)?.imports[specifier] ??
      (built.has(specifier) ? specifier : resolver.imported(specifier, urlOf(importer)));
    const error =
      !built.has(url) && !("type" in attributes) && bundlerError(url, specifier, fileURLToPath(urlOf(importer)));
    if (error) throw error;
    if (!this.instances.has(url)) this.instances.set(url, this.create(url, importer, attributes));
    return this.instances.get(url) as vm.Module;
  }

  private create(url: string, importer: string, attributes: object): vm.Module | Promise<vm.Module> {
    const { compiler, built, onImport, onShared } = this.tools;
    if (isBuiltin(url) || url.startsWith(OWN_FOLDER)) return importedByNode(url, attributes);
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
      return importedByNode(url, attributes);
    }
    if (compiler.formatOf(path) === "commonjs") return required(path, exportsOf(path, compiler));
    const { exports } = createRequire(path).cache[path] ?? {};
    if (exports && url === pathToFileURL(path).href) {
      const copies = { ...exports };
      this.copied.set(path, { exports, copies });
      return synthetic(path, Object.keys(copies), () => copies);
    }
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

async function importedByNode(url: string, attributes: object): Promise<vm.Module> {
  const namespace = await import(url, { with: { ...attributes } });
  for (const shared of isBuiltin(url) ? [namespace.default] : Object.values(namespace)) watchShared(shared);
  return synthetic(url, Object.keys(namespace), () => namespace);
}

/** As in Node, the default export is `module.exports`. */
function required(path: string, names: readonly string[]): vm.Module {
  return synthetic(path, [...names, "default"], () => {
    const exports = createRequire(path)(path);
    const own = names.filter((name) => Object.hasOwn(Object(exports), name)).map((name) => [name, exports[name]]);
    return { ...Object.fromEntries(own), default: exports };
  });
}
