import { createRequire, isBuiltin } from "node:module";
import { dirname, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";
import { isFile, isProjectFile, OWN_FOLDER } from "../../coverage/project-files.js";
import { SOURCE_FILE } from "../../coverage/usage.js";
import { isObject } from "../../util/data.js";
import { type Host, NODE_REQUIRES_MODULES, requireApart } from "./commonjs.js";
import type { Compiler } from "./compiler.js";
import { Conversions } from "./conversions.js";
import { exportsIfReadable, exportsOf } from "./exports.js";
import { isHooked } from "./hooks.js";
import { defaultOfBuild, finalExports, requiredExports } from "./interop.js";
import { type Instance, type InstanceFor, link } from "./link.js";
import { type Builds, bundlerError, type Resolver, urlOf } from "./resolve.js";
import { FOR_TOP_LEVEL_AWAIT } from "./transform.js";
import type { ViteModules } from "./vite.js";
import { ofBuiltIn, ofCommonJs, ofShared, resolvingTo, runsAtOnce } from "./wrappers.js";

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
  private readonly withQuery = new Map<vm.Module, object>();
  /** The URL, with its query, of a converted file that is about to run. */
  private readonly nextUrls = new Map<string, string>();
  private readonly conversions: Conversions;

  constructor(private readonly tools: Tools) {
    this.conversions = new Conversions(tools.compiler, tools.built, this.instanceFor);
  }

  async import(specifier: string, importer: string): Promise<vm.Module> {
    return this.evaluated(await this.instanceOf(specifier, importer));
  }

  private async evaluated(module: vm.Module): Promise<vm.Module> {
    for (let waiting = this.link(module); waiting.length > 0; waiting = this.link(module)) await Promise.all(waiting);
    await module.evaluate();
    return module;
  }

  importFrom(importer: string): (specifier: string, referrer?: unknown, attributes?: object) => Promise<vm.Module> {
    return async (specifier, _referrer, attributes) => {
      const instance = await this.instanceOf(specifier, importer, attributes);
      if (this.conversions.needsConverting(instance, false)) return resolvingTo(this.convertedExports(instance));
      const module = await this.evaluated(instance);
      // What was written as an ES module has its own default export, although it runs as CommonJS. Packages expect Node's ways.
      const { default: exports } = module.namespace as { default?: unknown };
      const isCompiled =
        isObject(exports) && exports.__esModule && exports === require.cache[module.identifier]?.exports;
      return isCompiled && isProjectFile(urlOf(importer)) ? resolvingTo(exports) : module;
    };
  }

  /** Each query after a file's name has an instance of its own, which `require` knows nothing of. */
  private convertedExports(module: vm.Module): object {
    const path = module.identifier;
    if (module === this.instances.get(pathToFileURL(path).href)) return require(path);
    if (!this.withQuery.has(module)) {
      const [url] = [...this.instances].find(([, instance]) => instance === module) as [string, Instance];
      this.nextUrls.set(path, url);
      this.withQuery.set(module, requireApart(path));
    }
    return this.withQuery.get(module) as object;
  }

  importMetaOf(name: string): object {
    const url = this.nextUrls.get(name) ?? urlOf(name);
    this.nextUrls.delete(name);
    const filename = fileURLToPath(url);
    const resolve = (specifier: string): string => this.tools.resolver.imported(specifier, url);
    return { url, filename, dirname: dirname(filename), resolve };
  }

  /** As in Node, an ES module has one instance, whether it is imported or required. */
  requireModule(path: string, required: { exports: unknown }): boolean {
    if (this.tools.compiler.formatOf(path) !== "module") return false;
    const module = this.instanceAt(pathToFileURL(path).href, path, {}) as vm.Module;
    if (isHooked(required)) this.conversions.noteHook(module);
    if (this.conversions.needsConverting(module, true)) return false;
    const isLinked = this.link(module).length === 0;
    // A file that it imports may require it in turn, so the exports come first.
    if (isLinked) required.exports = requiredExports(module.namespace);
    if (!isLinked || !runsAtOnce(module)) {
      const message = `Cannot require ${relative(process.cwd(), path)}: it has to be awaited.${FOR_TOP_LEVEL_AWAIT}`;
      throw Object.assign(new Error(message), { code: "ERR_REQUIRE_ASYNC_MODULE" });
    }
    required.exports = finalExports(required.exports as object);
    return true;
  }

  private link(module: vm.Module): Promise<unknown>[] {
    return link(module, this.instanceFor);
  }

  private readonly instanceFor: InstanceFor = ({ specifier, attributes }, importer) =>
    this.instanceOf(specifier, importer, attributes);

  private instanceOf(specifier: string, importer: string, attributes: object = {}): Instance {
    const { resolver, built } = this.tools;
    const builds = !OWN_MODULES.has(specifier) && resolver.replacedBuild(specifier, importer);
    if (builds) return this.standingIn(builds, importer, attributes);
    const url =
      OWN_MODULES.get(specifier) ??
      built.get(importer)?.imports[specifier] ??
      (built.has(specifier) ? specifier : resolver.imported(specifier, urlOf(importer)));
    const error =
      !built.has(url) && !("type" in attributes) && bundlerError(url, specifier, fileURLToPath(urlOf(importer)));
    if (error) throw error;
    return this.instanceAt(url, importer, attributes);
  }

  /** A package's build for `require`, with the exports that its build for `import` has. */
  private standingIn({ forImport, forRequire }: Builds, importer: string, attributes: object): Instance {
    const { compiler } = this.tools;
    const instance = this.instanceAt(pathToFileURL(forRequire).href, importer, attributes);
    if (!SOURCE_FILE.test(forRequire) || compiler.formatOf(forRequire) === "module") return instance;
    const key = `${forRequire} for ${forImport}`;
    if (!this.instances.has(key)) {
      // Those of a minified build cannot be read off its code.
      const names = [...exportsOf(forRequire, compiler), ...exportsIfReadable(forImport, importer, compiler)];
      const standIn = ofCommonJs(forRequire, names, defaultOfBuild);
      this.instances.set(key, standIn);
      this.conversions.standIns.add(standIn);
    }
    return this.instances.get(key) as Instance;
  }

  private instanceAt(url: string, importer: string, attributes: object): Instance {
    if (!this.instances.has(url)) this.instances.set(url, this.create(url, importer, attributes));
    return this.instances.get(url) as Instance;
  }

  private create(url: string, importer: string, attributes: object): Instance {
    const { compiler, built, onImport, onShared } = this.tools;
    if (isBuiltin(url)) return ofBuiltIn(url);
    if (url === OWN_MODULES.get("rulegate")) return ofShared(url, require("rulegate"));
    if (url.startsWith(OWN_FOLDER))
      return NODE_REQUIRES_MODULES ? ofShared(url, require(fileURLToPath(url))) : this.importedByNode(url, attributes);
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
      return ofCommonJs(path, isObject(data) && !Array.isArray(data) ? Object.keys(data) : []);
    }
    if (!path || !SOURCE_FILE.test(path)) {
      onShared();
      return this.importedByNode(url, attributes);
    }
    if (compiler.formatOf(path) === "module")
      return compiler.instantiate(path, "module", (compiled) => this.sourceText(path, url, compiled));
    if (isProjectFile(url) && compiler.isConverted(path)) this.conversions.compiled.add(path);
    return ofCommonJs(path, exportsOf(path, compiler));
  }

  private async importedByNode(url: string, attributes: object): Promise<vm.Module> {
    const module = ofShared(url, await import(url, { with: { ...attributes } }));
    this.instances.set(url, module);
    return module;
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
