// An ES module gets only copies of what CommonJS exports. Where it must see them change, it runs as CommonJS too.

import vm from "node:vm";
import { isProjectFile } from "../../coverage/project-files.js";
import type { Compiler } from "./compiler.js";
import { type Instance, type InstanceFor, link, unlinkedFrom } from "./link.js";
import { isTypeScript, urlOf } from "./resolve.js";
import type { ViteModules } from "./vite.js";

/** Modules, each with its imports. */
type Graph = Map<vm.Module, Instance[]>;

/** Decides which ES modules of one evaluation run as CommonJS. */
export class Conversions {
  /** The project's imported files that are CommonJS only once compiled, such as its TypeScript. */
  readonly compiled = new Set<string>();
  /** The builds for `require` that stand in for a package's build for `import`. */
  readonly standIns = new Set<Instance>();
  private readonly converted = new Set<string>();

  constructor(
    private readonly compiler: Compiler,
    private readonly built: ViteModules,
    private readonly instanceFor: InstanceFor,
  ) {}

  /** A hook on `require` rewrites only CommonJS. */
  noteHook(module: vm.Module): void {
    if (module.status === "unlinked") this.converted.add(module.identifier);
  }

  /** One that is linked stays as it is, and so does one that was converted. */
  needsConverting(root: vm.Module, isRequired: boolean): boolean {
    const { compiled, converted } = this;
    const path = root.identifier;
    if (converted.has(path)) return true;
    if (!(root instanceof vm.SourceTextModule) || root.status !== "unlinked" || this.built.has(path)) return false;
    // What is imported under an ES module config may await, so there Node's ways hold.
    const joinsCommonJs = isRequired || !this.compiler.hasModuleConfig;
    const runsAsCommonJs = (instance: Instance): boolean =>
      !(instance instanceof Promise) &&
      (converted.has(instance.identifier) || (joinsCommonJs && compiled.has(instance.identifier)));
    const graph: Graph = new Map();
    try {
      for (const [module, imports] of unlinkedFrom(root, this.instanceFor)) {
        graph.set(module, imports);
        if (imports.some(runsAsCommonJs)) converted.add(path);
        if (converted.has(path)) return true;
      }
      link(root, this.instanceFor);
      if (this.standIns.size > 0) this.convertImportersOfStandIns(graph, isRequired);
    } catch (error) {
      const files = [root, ...graph.keys()].map(({ identifier }) => identifier);
      // A compiler drops the exports that are only types, and a package may be written for a bundler.
      if (!joinsCommonJs || (isProjectFile(urlOf(path)) && !files.some(isTypeScript))) throw error;
      converted.add(path);
    }
    return converted.has(path);
  }

  /** They are linked first, since only that finds an import of a name that is not exported. */
  private convertImportersOfStandIns(graph: Graph, isRequired: boolean): void {
    const importers = importersOf(this.standIns, graph);
    const canConvert = ({ identifier }: vm.Module): boolean => this.compiler.canConvert(identifier);
    if (importers.size > 0 && (isRequired || [...graph.keys()].every(canConvert)))
      for (const { identifier } of importers) this.converted.add(identifier);
  }
}

/** The modules that import one of these, directly or through others. */
function importersOf(targets: ReadonlySet<Instance>, graph: Graph): Set<vm.Module> {
  const importers = new Map<Instance, vm.Module[]>();
  for (const [module, imports] of graph) {
    for (const instance of imports) {
      if (!importers.has(instance)) importers.set(instance, []);
      importers.get(instance)?.push(module);
    }
  }
  const found = new Set([...targets].flatMap((target) => importers.get(target) ?? []));
  for (const module of found) for (const importer of importers.get(module) ?? []) found.add(importer);
  return found;
}
