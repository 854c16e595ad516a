// The project is compiled once, and evaluated afresh for each scenario, with the packages that it uses. So no state
// that a module keeps, however it is hidden, can pass from one scenario to the next.

import { createRequire } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { recorder } from "../../coverage/recorder.js";
import { isObject } from "../../util/data.js";
import { forgetRequired, hookRequire } from "./commonjs.js";
import { Compiler } from "./compiler.js";
import { saveEnvironment } from "./environment.js";
import { Modules, OWN_MODULES, type Tools } from "./modules.js";
import { Resolver } from "./resolve.js";
import { mapStacks } from "./stacks.js";
import { forgetLibraryGlobals } from "./traces.js";
import { tsconfigIn } from "./tsconfig.js";
import type { ViteBuild } from "./vite.js";

/** Imports the config. A thread has one. */
export class Importer {
  /** Whether Node had to load a module by itself, which it does only once. */
  hasShared = false;
  private readonly tools: Tools;
  private readonly restoreEnvironment = saveEnvironment();
  private modules: Modules;

  static async open(configPath: string, vite: ViteBuild | undefined): Promise<Importer> {
    return new Importer(configPath, vite, await import(OWN_MODULES.get("rulegate") as string));
  }

  private constructor(
    private readonly configPath: string,
    private vite: ViteBuild | undefined,
    api: object,
  ) {
    const tsconfig = tsconfigIn(dirname(configPath));
    this.tools = {
      resolver: new Resolver(tsconfig),
      compiler: new Compiler(configPath, tsconfig, !recorder.countsBranches),
      built: vite?.modules ?? new Map(),
      onImport: (path) => recorder.loadedFiles.add(path),
      onShared: () => {
        this.hasShared = true;
      },
    };
    for (const file of vite?.files ?? []) recorder.loadedFiles.add(file);
    this.modules = new Modules(this.tools);
    hookRequire(this.tools.resolver, this.tools.compiler, api, () => this.modules);
    mapStacks();
    // Each evaluation of a package may add its own.
    process.setMaxListeners(0);
  }

  /** Goes on without Vite, and says whether that is a change. */
  leaveVite(): boolean {
    const wasUsed = this.vite !== undefined;
    this.vite = undefined;
    return wasUsed;
  }

  /** The config's default export, from new instances of all modules. */
  async importAnew(): Promise<unknown> {
    const { configPath, vite } = this;
    this.restoreEnvironment();
    forgetLibraryGlobals();
    forgetRequired();
    this.modules = new Modules(this.tools);
    const isModule = vite !== undefined || this.tools.compiler.hasModuleConfig;
    this.tools.resolver.prefersRequire = !isModule;
    if (isModule) {
      const { namespace } = await this.modules.import(vite?.entry ?? pathToFileURL(configPath).href, configPath);
      return (namespace as { default?: unknown }).default;
    }
    const exports = createRequire(configPath)(configPath);
    return isObject(exports) && exports.__esModule ? exports.default : exports;
  }
}
