// `require` of an ES module must link it at once, and `module.link()` is asynchronous. Node has a synchronous way
// from 22.21 and 24.8 on. In earlier versions, the same two steps are asked of the object behind the module.

import vm from "node:vm";

export interface ModuleRequest {
  specifier: string;
  attributes: object;
}

interface Linkable {
  moduleRequests: ModuleRequest[];
  linkRequests(modules: vm.Module[]): void;
  instantiate(): void;
}

interface Wrap {
  getModuleRequests(): ModuleRequest[];
  link(...lists: unknown[][]): void;
  instantiate(): void;
}

/** A promise stands for a module that Node is loading by itself. */
export type Instance = vm.Module | Promise<vm.Module>;

export type InstanceFor = (request: ModuleRequest, importer: string) => Instance;

/** A module and all that it imports, as far as they are not linked yet, each with its imports. */
export function* unlinkedFrom(root: vm.Module, instanceFor: InstanceFor): Generator<[vm.Module, Instance[]]> {
  const met = new Set<Instance>([root]);
  for (const module of met) {
    if (!(module instanceof vm.SourceTextModule) || module.status !== "unlinked") continue;
    const imports = linkable(module).moduleRequests.map((request) => instanceFor(request, module.identifier));
    for (const instance of imports) met.add(instance);
    yield [module, imports];
  }
}

/** Links a module with all that it imports. Or it links nothing, and gives what must be waited for first. */
export function link(root: vm.Module, instanceFor: InstanceFor): Promise<unknown>[] {
  if (root.status !== "unlinked") return [];
  const graph = [...unlinkedFrom(root, instanceFor)];
  const waiting = graph.flatMap(([, imports]) => imports.filter((instance) => instance instanceof Promise));
  if (waiting.length > 0) return waiting;
  for (const [module, imports] of graph) linkable(module).linkRequests(imports as vm.Module[]);
  linkable(root).instantiate();
  return [];
}

const isPublic = "linkRequests" in vm.SourceTextModule.prototype;
const takesSpecifiers =
  !isPublic && String(internal(vm.SourceTextModule.prototype, "kLink")).includes(".link(specifiers");

const wrapOf = (module: vm.Module): Wrap => internal(module, "kWrap") as Wrap;

function linkable(module: vm.Module): Linkable {
  if (isPublic) return module as unknown as Linkable;
  const wrap = wrapOf(module);
  const moduleRequests = wrap.getModuleRequests();
  return {
    moduleRequests,
    linkRequests(modules) {
      const specifiers = moduleRequests.map(({ specifier }) => specifier);
      if (takesSpecifiers) wrap.link(specifiers, modules.map(wrapOf));
      else wrap.link(modules.map(wrapOf));
    },
    instantiate: () => wrap.instantiate(),
  };
}

function internal(owner: object, name: string): unknown {
  return Reflect.get(owner, Object.getOwnPropertySymbols(owner).find((key) => key.description === name) as symbol);
}
