import { readFileSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { runInNewContext } from "node:vm";
import { isFile } from "../../coverage/project-files.js";
import { recorder } from "../../coverage/recorder.js";
import { describeError, sourceOf } from "../../play/violation.js";
import { type Config, type Scenario, scenarioIn, validateConfig } from "../../project/config.js";
import { interceptRandomness, type Luck, randomness, seededLuck } from "../../rules/randomness.js";
import { enableSettling } from "../../rules/settling.js";
import { messageOf, RulegateError } from "../../util/errors.js";
import { clipped } from "../../util/text.js";
import type { LoadOptions } from "../protocol.js";
import { hasGetters } from "./getters.js";
import { watchHeap } from "./heap.js";
import { Importer } from "./importer.js";
import { watchTraces } from "./traces.js";
import { buildWithVite, viteRootOf } from "./vite.js";
import { warmUp } from "./warm-up.js";

/** The scenario cannot have modules of its own in this process. */
export class NeedsNewProcess extends Error {
  constructor(
    /** Whether that is so for every scenario, because importing the config leaves traces. */
    readonly isForAll: boolean,
  ) {
    super("The scenario needs a process of its own.");
  }
}

// Draws made on import must not be the draws that play begins with.
const IMPORT_POSITION = 2 ** 30;

/** Loads the config, and gives each scenario modules that no other has left a mark on. */
export class Loader {
  /** Whether the latest import asked for randomness or the time. */
  importUsedLuck = false;
  /** How many random numbers it drew. */
  importDraws = 0;
  private isUsed = false;
  private canImportAgain = false;
  private hasTraces = (): boolean => false;
  private isFull = (): boolean => false;
  private latest: { name: string; scenario: Scenario } | undefined;
  private first: Config | undefined;
  private importer!: Importer;

  constructor(readonly options: LoadOptions) {}

  /** It reads none of the rules before `told` settles. */
  async open(told?: Promise<void>): Promise<Config> {
    const { configPath, onlySeed } = this.options;
    try {
      const viteRoot = viteRootOf(configPath);
      if (told && !viteRoot) warmUp();
      await told;
      let viteError: unknown;
      const building = viteRoot === undefined ? undefined : buildWithVite(viteRoot, configPath);
      const built = await building?.catch((error) => {
        viteError = error;
      });
      this.importer = await Importer.open(configPath, built ?? undefined);
      interceptRandomness();
      enableSettling();
      this.hasTraces = watchTraces();
      const config = (await this.importFirst(seededLuck(onlySeed ?? 0), viteError)) as Config;
      if (onlySeed === undefined) {
        validateConfig(config);
        // That ran the getters of all scenarios, which may have left their marks.
        this.isUsed = hasGetters(config);
      }
      await recorder.noteImport(dirname(configPath), config.source);
      this.first = config;
      this.isFull = watchHeap();
      this.canImportAgain = onlySeed === undefined && !config.isolate && this.isClean();
      return config;
    } catch (error) {
      throw new RulegateError(`${basename(configPath)}: ${explainFailure(error)}`);
    }
  }

  /** With `keepsModules`, a job may go on with the modules that the last one had for this scenario. */
  async scenario(name: string, keepsModules = false): Promise<Scenario> {
    if (!keepsModules || this.latest?.name !== name) this.latest = { name, scenario: await this.untouched(name) };
    return this.latest.scenario;
  }

  private async untouched(name: string): Promise<Scenario> {
    const first = this.first as Config;
    const isFirstFit =
      !this.isUsed && (this.options.onlySeed !== undefined || !this.importUsedLuck || !first.scenarios[name].random);
    this.isUsed = true;
    if (isFirstFit) return this.scenarioOf(first, name, seededLuck(this.options.onlySeed ?? 0));
    if (!this.canImportAgain || !this.isClean()) throw new NeedsNewProcess(!this.canImportAgain);
    if (this.isFull()) throw new NeedsNewProcess(false);
    const luck = seededLuck(first.scenarios[name].random?.seed ?? 0);
    const config = await this.importConfig(luck);
    if (!config) throw new NeedsNewProcess(true);
    return this.scenarioOf(config, name, luck);
  }

  /** The scenario from another import, made under other luck. Undefined if the config cannot be imported twice. */
  async importAgain(name: string, luck: Luck): Promise<Scenario | undefined> {
    if (!this.canImportAgain) return undefined;
    // What the earlier modules `require` from now on would be of this import.
    this.latest = undefined;
    const config = await this.importConfig(luck);
    return config && this.scenarioOf(config, name, luck);
  }

  /** A getter builds the rules, so it goes on with the luck of the import. */
  private scenarioOf(config: Config, name: string, luck: Luck): Scenario {
    const endLuck = this.startLuck(luck);
    let scenario: Scenario;
    try {
      scenario = { ...config.scenarios[name] };
    } finally {
      endLuck();
    }
    return scenarioIn(config, scenario);
  }

  private async importConfig(luck: Luck): Promise<Config | undefined> {
    const config = (await this.import(luck).catch(() => undefined)) as Config | undefined;
    await recorder.noteImport(dirname(this.options.configPath), config?.source);
    return config;
  }

  /** Rules that Vite cannot build may be plain Node's, in a project that uses Vite for something else. */
  private async importFirst(luck: Luck, viteError: unknown): Promise<unknown> {
    if (viteError === undefined) {
      return this.import(luck).catch((error) => {
        const isCommonJs = /^(require|module|exports|__dirname|__filename) is not defined/.test(messageOf(error));
        return isCommonJs && this.importer.leaveVite() ? this.import(luck) : Promise.reject(error);
      });
    }
    const why = clipped(
      stripVTControlCharacters(messageOf(viteError))
        .replace(/\nRequire stack:.*/s, "")
        .trim(),
      1500,
    );
    const config = await this.import(luck).catch((error) => {
      throw new RulegateError(`the project's Vite could not build it: ${why}\nWithout Vite, ${explainFailure(error)}`);
    });
    console.error(`rulegate loaded the rules without the project's Vite, which could not build them: ${why}`);
    return config;
  }

  private async import(luck: Luck): Promise<unknown> {
    this.importUsedLuck = false;
    this.importDraws = 0;
    const endLuck = this.startLuck(luck);
    try {
      return await this.importer.importAnew();
    } finally {
      endLuck();
    }
  }

  /** Returns a function that ends it, and counts what was drawn. */
  private startLuck(luck: Luck): () => void {
    const { calls } = randomness;
    randomness.luck = luck;
    randomness.position = IMPORT_POSITION + this.importDraws;
    return () => {
      randomness.luck = undefined;
      this.importUsedLuck ||= randomness.calls !== calls;
      this.importDraws = randomness.position - IMPORT_POSITION;
    };
  }

  private isClean(): boolean {
    return !this.importer.hasShared && !this.hasTraces();
  }
}

function explainFailure(error: unknown): string {
  if (error instanceof RulegateError) return error.message;
  const text = messageOf(error).replace(/\?vite=\d+|\nRequire stack:.*/gs, "");
  const importer = (error as { requireStack?: string[] } | undefined)?.requireStack?.[0];
  if (/^Cannot (compile|import|find module|find package)/.test(text))
    return `it could not be loaded. ${text}${importer ? ` imported from ${relative(process.cwd(), importer)}` : ""}`;
  const where = (error instanceof SyntaxError && fileOfSyntaxError(error)) || sourceOf(error);
  const [, file, line] = /^(.*):(\d+):\d+$/.exec(where ?? "") ?? [];
  const meta =
    file &&
    isFile(file) &&
    /import\.meta\.(env|glob)/.exec(readFileSync(file, "utf8").split("\n")[Number(line) - 1] ?? "");
  if (meta)
    return `it could not be loaded. ${where} uses ${meta[0]}, which only a bundler provides. Pass those values in from outside the rules, or add vite to this package.`;
  return `it could not be loaded. ${text.length > 400 ? text : describeError(error)}${where ? `\n  at ${where}` : ""}`;
}

/** Node keeps the module that asks for a missing export to itself, until the error passes through a script. */
function fileOfSyntaxError(error: SyntaxError): string | undefined {
  try {
    runInNewContext("throw error", { error });
  } catch {
    // Its stack now begins with the place.
  }
  const path = /^(.*):\d+\n/.exec(error.stack ?? "")?.[1];
  return path && isFile(path) ? relative(process.cwd(), path) : undefined;
}
