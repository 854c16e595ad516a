import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { makeFiles } from "../baseline/files.js";
import { BASELINES_FOLDER, baselinePath } from "../baseline/names.js";
import type { Judgements } from "../compare/judgement.js";
import type { GateResult } from "../compare/result.js";
import { topOf } from "../project/git.js";
import { configIn, foldersFrom, isModuleFolder } from "../project/locate.js";
import { writeBaselineFiles } from "../project/store.js";
import { EXAMPLE_CONFIG, PYTHON_CONFIG, PYTHON_ENGINE, suiteFor } from "../project/templates.js";
import { workflowFiles } from "../project/workflows.js";
import { RulegateError } from "../util/errors.js";
import { assess } from "./assess.js";
import type { Project } from "./project.js";
import { refusalsOf } from "./update.js";

export const LANGUAGES = ["typescript", "python"] as const;

export interface InitOptions {
  config?: string;
  /** Of the example game. Default: TypeScript. */
  language?: (typeof LANGUAGES)[number];
}

export interface InitFile {
  /** From the working directory, with `/`. */
  path: string;
  /** False if it was there already, and was left as it is. */
  isNew: boolean;
}

export interface Scaffold {
  configPath: string;
  /** The file that holds the example game, from the working directory. */
  gamePath: string;
  /** The config comes first. */
  files: InitFile[];
  /** The project has no rulegate of its own for the suite and the workflow to run. */
  lacksRulegate: boolean;
  /** The command that adds vitest, if the project lacks it. */
  addVitest?: string;
}

export interface FirstBaselines extends GateResult {
  files: InitFile[];
}

interface PackageManager {
  lockfile: string;
  install: string;
  add: string;
}

const NPM: PackageManager = { lockfile: "package-lock.json", install: "npm ci", add: "npm install --save-dev" };
const PACKAGE_MANAGERS: PackageManager[] = [
  NPM,
  { lockfile: "pnpm-lock.yaml", install: "corepack enable && pnpm install --frozen-lockfile", add: "pnpm add -D" },
  { lockfile: "yarn.lock", install: "corepack enable && yarn install --frozen-lockfile", add: "yarn add -D" },
];
const EXTENSIONS = ["ts", "mts", "js", "mjs"];
const NEW_CONFIG_NAMES = EXTENSIONS.map((extension) => `rulegate.config.${extension}`);
const SUITE_NAMES = EXTENSIONS.map((extension) => `rulegate.test.${extension}`);

const pathFrom = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, "/");

/** Writes the config, the vitest suite and the workflows, where there are none yet. */
export function scaffold(workingDirectory: string, { config, language }: InitOptions = {}): Scaffold {
  const cwd = realpathSync(workingDirectory);
  const configPath = configPathFor(cwd, config);
  const root = dirname(configPath);
  // The suite awaits at its top level, which only an ES module may do.
  const newSuite = isModuleFolder(root) ? "rulegate.test.ts" : "rulegate.test.mts";
  const suite = SUITE_NAMES.find((name) => existsSync(join(root, name))) ?? newSuite;
  mkdirSync(root, { recursive: true });
  const top = topOf(root) ?? cwd;
  const manager = packageManagerOf(root, top);
  const workflows = workflowFiles({ workingDirectory: pathFrom(top, realpathSync(root)), install: manager.install });
  const isPython = language === "python";
  const texts = [
    [configPath, isPython ? PYTHON_CONFIG : EXAMPLE_CONFIG],
    ...(isPython ? pythonFiles(root) : []),
    [join(root, suite), suiteFor(basename(configPath))],
    ...Object.entries(workflows).map(([path, text]) => [join(top, path), text]),
  ];
  return {
    configPath,
    gamePath: pathFrom(cwd, isPython ? join(root, "engine.py") : configPath),
    files: texts.map(([path, text]) => ({ path: pathFrom(cwd, path), isNew: writeIfAbsent(path, text) })),
    lacksRulegate: !isInstalled("rulegate", root),
    ...(!isInstalled("vitest", root) && { addVitest: `${manager.add} vitest` }),
  };
}

function pythonFiles(root: string): string[][] {
  const engine = join(root, "engine.py");
  if (existsSync(engine) && !configIn(root) && !readFileSync(engine, "utf8").includes("rulegate"))
    throw new RulegateError(
      "There is an engine.py already, which does not use rulegate. Choose another folder with --config.",
    );
  return [
    [engine, PYTHON_ENGINE],
    [join(root, "rulegate.py"), readFileSync(new URL("rulegate.py", import.meta.url), "utf8")],
  ];
}

/** Records the scenarios that have no baseline file. The others are not even measured. */
export async function recordFirstBaselines(project: Project, cwd: string): Promise<FirstBaselines> {
  const pathOf = (name: string): string => join(project.root, BASELINES_FOLDER, baselinePath(name));
  const fresh = project.names.filter((name) => !existsSync(pathOf(name)));
  const nothing: GateResult = { passed: true, scenarios: {}, gaps: {}, warnings: [] };
  const result = fresh.length > 0 ? (await assess(project, { scenarios: fresh })).result : nothing;
  // A name also selects the family below it, which may have baselines.
  const scenarios: Judgements = Object.fromEntries(fresh.map((name) => [name, result.scenarios[name]]));
  const passed = refusalsOf(scenarios).length === 0;
  // Not `record`, which would also rewrite a file of pinned lines.
  const fileOf = (name: string): [string, string | undefined] => [
    baselinePath(name),
    makeFiles(name, scenarios[name].after).get(baselinePath(name)),
  ];
  if (passed) writeBaselineFiles(project.root, fresh.map(fileOf));
  const files = project.names
    .filter((name) => existsSync(pathOf(name)))
    .map((name) => ({ path: pathFrom(realpathSync(cwd), pathOf(name)), isNew: fresh.includes(name) }));
  return { ...result, passed, scenarios, files };
}

function configPathFor(cwd: string, config: string | undefined): string {
  if (config === undefined) return configIn(cwd) ?? join(cwd, NEW_CONFIG_NAMES[0]);
  const named = resolve(cwd, config);
  const existing = configIn(dirname(named));
  if (existing && basename(existing) !== basename(named)) {
    throw new RulegateError(`That folder has a config already: ${pathFrom(cwd, existing)}.`);
  }
  if (!existing && !NEW_CONFIG_NAMES.includes(basename(named))) {
    throw new RulegateError(`The workflow finds a config by its name. Call it one of: ${NEW_CONFIG_NAMES.join(", ")}.`);
  }
  return named;
}

function packageManagerOf(root: string, top: string): PackageManager {
  for (const folder of foldersFrom(root)) {
    const manager = PACKAGE_MANAGERS.find(({ lockfile }) => existsSync(join(folder, lockfile)));
    if (manager) return manager;
    if (folder === top) break;
  }
  return NPM;
}

function isInstalled(name: string, root: string): boolean {
  return [...foldersFrom(root)].some((folder) => existsSync(join(folder, "node_modules", name)));
}

function writeIfAbsent(path: string, text: string): boolean {
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(path, text, { flag: "wx" });
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "EEXIST") return false;
    // Half a file, as on a full disk, would be kept by the next run.
    if (syscall === "write") rmSync(path);
    throw error;
  }
}
