import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { makeFiles } from "../baseline/files.js";
import { BASELINES_FOLDER, baselinePath } from "../baseline/names.js";
import type { Judgements } from "../compare/judgement.js";
import type { GateResult } from "../compare/result.js";
import { actionFiles, PYTHON_CLIENT, packageFile, staleCopyWarnings } from "../project/copies.js";
import { defaultBranch, isIgnored, lfsFiles, topOf } from "../project/git.js";
import { configIn, isModuleFolder } from "../project/locate.js";
import { isInstalled, outsideSource, packageManagerOf } from "../project/packages.js";
import { pythonSetupOf } from "../project/python.js";
import { writeBaselineFiles } from "../project/store.js";
import { EXAMPLE_CONFIG, PYTHON_CONFIG, PYTHON_ENGINE, suiteFor } from "../project/templates.js";
import { ACTION_FOLDER, workflowFiles } from "../project/workflows.js";
import { RulegateError } from "../util/errors.js";
import { pathFrom } from "../util/paths.js";
import { assess } from "./assess.js";
import { withFaults } from "./faults.js";
import type { Project } from "./project.js";
import { refusalsOf } from "./update.js";

export const LANGUAGES = ["typescript", "python"] as const;

export interface InitOptions {
  config?: string;
  /** Of the example game. Default: TypeScript. */
  language?: (typeof LANGUAGES)[number];
  /** A hosted Action, as OWNER/REPO@REF. Default: a copy in the repository. */
  action?: string;
}

export interface InitFile {
  /** From the working directory, with `/`. */
  path: string;
  /** False if it was there already, and was left as it is. */
  isNew: boolean;
  /** A workflow that was kept, though it is not what would be written now. */
  differs?: boolean;
}

export interface Scaffold {
  configPath: string;
  /** The file that holds the example game, from the working directory. */
  gamePath: string;
  /** The config comes first. */
  files: InitFile[];
  /** The project has no rulegate of its own for the suite and the workflow to run. */
  lacksRulegate: boolean;
  /** git would take node_modules into a commit. */
  showsPackages: boolean;
  /** Where it was installed from, if git does not hold that. */
  outsideSource?: string;
  /** The command that adds vitest, if the project lacks it. */
  addVitest?: string;
}

export interface FirstBaselines extends GateResult {
  files: InitFile[];
}

const EXTENSIONS = ["ts", "mts", "js", "mjs"];
const NEW_CONFIG_NAMES = EXTENSIONS.map((extension) => `rulegate.config.${extension}`);
const SUITE_NAMES = EXTENSIONS.map((extension) => `rulegate.test.${extension}`);

/** Writes the config and the vitest suite, where there are none yet. */
export async function scaffold(
  workingDirectory: string,
  { config, language, action }: InitOptions = {},
): Promise<Scaffold> {
  if (action !== undefined && !/^[\w-][\w.-]*\/[\w./-]+@[\w./-]+$/.test(action))
    throw new RulegateError(`--action takes OWNER/REPO@REF, as in studio/rulegate@v1, not "${action}".`);
  const cwd = realpathSync(workingDirectory);
  const configPath = configPathFor(cwd, config);
  const root = dirname(configPath);
  // The suite awaits at its top level, which only an ES module may do.
  const newSuite = isModuleFolder(root) ? "rulegate.test.ts" : "rulegate.test.mts";
  const suite = SUITE_NAMES.find((name) => existsSync(join(root, name))) ?? newSuite;
  mkdirSync(root, { recursive: true });
  const top = topOf(root) ?? cwd;
  const manager = await packageManagerOf(root, top);
  const isPython = language === "python";
  const texts = [
    [configPath, isPython ? PYTHON_CONFIG : EXAMPLE_CONFIG],
    ...(isPython ? pythonFiles(root) : []),
    [join(root, suite), suiteFor(basename(configPath))],
  ];
  return {
    configPath,
    gamePath: pathFrom(cwd, isPython ? join(root, "engine.py") : configPath),
    files: texts.map(([path, text]) => ({ path: pathFrom(cwd, path), isNew: writeIfAbsent(path, text) })),
    lacksRulegate: !isInstalled("rulegate", root),
    showsPackages: existsSync(join(manager.folder, "node_modules")) && !isIgnored(manager.folder, "node_modules"),
    outsideSource: outsideSource(root, top),
    ...(!isInstalled("vitest", root) && { addVitest: `${manager.add} vitest` }),
  };
}

/** Writes the workflows, where there are none yet. They give a runner what the project's rules run on here. */
export async function writeWorkflows(
  { root, names, runner }: Project,
  workingDirectory: string,
  action?: string,
): Promise<InitFile[]> {
  const cwd = realpathSync(workingDirectory);
  const top = topOf(root) ?? cwd;
  const fromTop = (folder: string): string => pathFrom(top, realpathSync(folder));
  const manager = await packageManagerOf(root, top);
  const external = names.find((name) => runner.info(name).isExternal);
  const runtime =
    external === undefined ? undefined : await runner.run("runtime", external, undefined, { keepsModules: true });
  const python = runtime ? pythonSetupOf(runtime, root, top) : undefined;
  const workflows = workflowFiles({
    workingDirectory: fromTop(root),
    install: manager.install,
    installDirectory: fromTop(manager.folder),
    node: process.versions.node,
    python: python && { ...python, folder: fromTop(python.folder) || "." },
    submodules: existsSync(join(top, ".gitmodules")),
    lfs: lfsFiles(top).length > 0,
    branch: defaultBranch(root),
    action,
  });
  const keptText = (path: string): string | undefined =>
    existsSync(join(top, path)) ? readFileSync(join(top, path), "utf8").replaceAll("\r\n", "\n") : undefined;
  const [gate] = Object.keys(workflows);
  if (keptText(gate)?.includes(fromTop(root)) === false)
    throw new RulegateError(
      `${gate} gates another folder, whose name is like ${fromTop(root)}. Rename one of the two.`,
    );
  // Workflows that are there already may name a hosted Action, and then a copy would lie unused.
  const isCopyUsed = Object.entries(workflows).some(([path, text]) => (keptText(path) ?? text).includes(ACTION_FOLDER));
  return Object.entries({ ...workflows, ...(isCopyUsed && actionFiles()) }).map(([path, text]) => ({
    path: pathFrom(cwd, join(top, path)),
    ...(path === gate && (keptText(path) ?? text) !== text && { differs: true }),
    isNew: writeIfAbsent(join(top, path), text),
  }));
}

function pythonFiles(root: string): string[][] {
  const engine = join(root, "engine.py");
  if (existsSync(engine) && !configIn(root) && !readFileSync(engine, "utf8").includes("rulegate"))
    throw new RulegateError(
      "There is an engine.py already, which does not use rulegate. Choose another folder with --config.",
    );
  return [
    [engine, PYTHON_ENGINE],
    [join(root, "rulegate.py"), packageFile(PYTHON_CLIENT)],
  ];
}

/** Records the scenarios that have no baseline file. The others are not even measured. */
export async function recordFirstBaselines(project: Project, cwd: string): Promise<FirstBaselines> {
  const pathOf = (name: string): string => join(project.root, BASELINES_FOLDER, baselinePath(name));
  const fresh = project.names.filter((name) => !existsSync(pathOf(name)));
  const nothing: GateResult = { passed: true, scenarios: {}, gaps: {}, warnings: [] };
  const result =
    fresh.length > 0 ? await withFaults(project, (await assess(project, { scenarios: fresh })).result) : nothing;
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

  return {
    ...result,
    passed,
    scenarios,
    files,
    warnings: [...result.warnings, ...staleCopyWarnings(project.root)],
  };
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
