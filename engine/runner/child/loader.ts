import { basename, dirname } from "node:path";
import { recorder } from "../../coverage/recorder.js";
import { describeError, sourceOf } from "../../play/violation.js";
import { type Config, type Scenario, scenarioIn, validateConfig } from "../../project/config.js";
import { interceptRandomness, type Luck, randomness, seededLuck } from "../../rules/randomness.js";
import { enableSettling } from "../../rules/settling.js";
import { messageOf, RulegateError } from "../../util/errors.js";
import type { LoadOptions } from "../protocol.js";
import { enableImports, importAnew } from "./importer.js";
import { watchHeap } from "./lifetime.js";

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
const LIBRARY_GLOBALS = /^(__core-js_shared__|__zod_\w+|regeneratorRuntime)$/;

/** Loads the config, and gives each scenario modules that no other has played with. */
export class Loader {
  /** Whether the latest import asked for randomness or the time. */
  importUsedLuck = false;
  /** How many random numbers it drew. */
  importDraws = 0;
  private isUsed = false;
  private canImportAgain = false;
  private readonly globals = new Set(Object.keys(globalThis));
  private isFull = (): boolean => false;
  private latest: { name: string; scenario: Scenario } | undefined;
  private first: Config | undefined;

  constructor(readonly options: LoadOptions) {}

  async open(): Promise<Config> {
    const { configPath, onlySeed } = this.options;
    try {
      await enableImports(dirname(configPath));
      interceptRandomness();
      enableSettling();
      const config = await this.import(seededLuck(onlySeed ?? 0));
      validateConfig(config);
      await recorder.noteImport(dirname(configPath), config.source);
      this.first = config;
      this.isFull = watchHeap();
      this.canImportAgain = onlySeed === undefined && !config.isolate && this.areGlobalsClean();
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
    const scenario = scenarioIn(this.first as Config, name);
    const isFirstFit = !this.isUsed && (!scenario.random || this.options.onlySeed !== undefined);
    this.isUsed = true;
    if (isFirstFit) return scenario;
    if (!this.canImportAgain || !this.areGlobalsClean() || this.isFull())
      throw new NeedsNewProcess(!this.canImportAgain);
    const again = await this.importAgain(name, seededLuck(scenario.random?.seed ?? 0));
    if (!again) throw new NeedsNewProcess(true);
    return again;
  }

  /** The scenario from another import, made under other luck. Undefined if the config cannot be imported twice. */
  async importAgain(name: string, luck: Luck): Promise<Scenario | undefined> {
    if (!this.canImportAgain) return undefined;
    const config = (await this.import(luck).catch(() => undefined)) as Config | undefined;
    await recorder.noteImport(dirname(this.options.configPath), config?.source);
    return config && scenarioIn(config, name);
  }

  private async import(luck: Luck): Promise<unknown> {
    const { calls } = randomness;
    randomness.luck = luck;
    randomness.position = IMPORT_POSITION;
    try {
      return await importAnew(this.options.configPath);
    } finally {
      randomness.luck = undefined;
      this.importUsedLuck = randomness.calls !== calls;
      this.importDraws = randomness.position - IMPORT_POSITION;
    }
  }

  private areGlobalsClean(): boolean {
    return Object.keys(globalThis).every((name) => this.globals.has(name) || LIBRARY_GLOBALS.test(name));
  }
}

function explainFailure(error: unknown): string {
  if (error instanceof RulegateError) return error.message;
  const text = messageOf(error)
    .replace(/\?rulegate=\d+/g, "")
    .replace(/\nRequire stack:.*/s, "");
  if (/Top-level await/.test(text))
    return `${text}\nName the config rulegate.config.mts, or set "type": "module" in package.json.`;
  if (/:1:0: ERROR: Unexpected "\uFFFD"/.test(text)) return `${text}\nThat file may be in UTF-16. Save it as UTF-8.`;
  if (/^Transform failed|^Cannot find (module|package)/.test(text)) return `it could not be loaded. ${text}`;
  const where = sourceOf(error);
  return `it could not be loaded. ${text.length > 400 ? text : describeError(error)}${where ? `\n  at ${where}` : ""}`;
}
