import { existsSync, readdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, sep } from "node:path";
import { BASELINES_FOLDER } from "../baseline/names.js";
import type { GateResult } from "../compare/result.js";
import { JoinedUsage } from "../coverage/usage.js";
import { findConfig, foldersFrom, isInside } from "../project/locate.js";
import { type Touched, Watcher } from "../project/watcher.js";
import { Runner } from "../runner/parent/runner.js";
import { ifRefused, RulegateError } from "../util/errors.js";
import { Budget } from "./budget.js";
import { type CheckOptions, check } from "./check.js";
import { withVersionAt } from "./explain/versions.js";
import { type Project, type ProjectOptions, projectOf } from "./project.js";

/** The old versions that were asked for. The two latest stay loaded. */
class OldVersions {
  private readonly loaded = new Map<string, { project: Promise<Project>; release(): Promise<unknown> }>();

  at(today: Project, commit: string): Promise<Project> {
    const version = this.loaded.get(commit) ?? this.load(today, commit);
    this.loaded.delete(commit);
    this.loaded.set(commit, version);
    return version.project;
  }

  async keep(count: number): Promise<void> {
    for (const [commit, { release }] of [...this.loaded].slice(0, Math.max(0, this.loaded.size - count))) {
      this.loaded.delete(commit);
      await release();
    }
  }

  private load(today: Project, commit: string): { project: Promise<Project>; release(): Promise<unknown> } {
    let [end, ended]: [() => void, Promise<unknown>] = [() => {}, Promise.resolve()];
    const project = new Promise<Project>((resolve, reject) => {
      const hold = (old: Project): Promise<void> =>
        new Promise((release) => {
          end = release;
          resolve({ ...old, measured: new Map() });
        });
      ended = withVersionAt(today, commit, hold).catch(reject);
    });
    return { project, release: () => Promise.all([end(), ended]) };
  }
}

/** Checks, and then checks again after each change, without end. Only the first check throws if it cannot judge. */
export async function* watch(
  projectOptions: ProjectOptions,
  options: CheckOptions,
): AsyncGenerator<GateResult | RulegateError> {
  const { onProgress, onPrinted, jobs = availableParallelism() } = projectOptions;
  const configPath = findConfig(projectOptions.cwd, projectOptions.config);
  const root = dirname(configPath);
  const baselines = join(root, BASELINES_FOLDER);
  const [olds, watcher] = [new OldVersions(), new Watcher()];
  /** For each file or listed folder, the scenarios that read it in play, or undefined if it is loaded with the config. */
  const readers = new Map<string, Set<string> | undefined>([[configPath, undefined]]);
  const prepare = (): Runner =>
    new Runner(configPath, { jobs, onProgress, onPrinted }, new JoinedUsage("files")).prepare();

  const checkWith = async (runner: Runner, names: string[] | undefined): Promise<GateResult> => {
    await runner.open();
    const budget = new Budget();
    runner.options.onMoves = budget.add;
    const project = projectOf(runner, budget);
    const result = await check(
      { ...project, versionAt: (commit) => olds.at(project, commit) },
      { ...options, scenarios: names ?? options.scenarios },
    );
    const { files, playedWith } = runner.usage as JoinedUsage;
    for (const file of files) {
      const scenarios = playedWith.get(file);
      readers.set(file, scenarios && new Set([...scenarios, ...(readers.get(file) ?? [])]));
    }
    return result;
  };

  /** Waits for a change that matters, and gives the scenarios to run. Undefined stands for all. */
  const nextNames = async (latest: GateResult | RulegateError): Promise<string[] | undefined> => {
    // After an error, the mended file may be one that was never loaded.
    const isBroken = latest instanceof RulegateError;
    const matters = ({ path, changesListing }: Touched): boolean =>
      isBroken || changesListing || readers.has(path) || (path + sep).startsWith(baselines + sep);
    let changed: string[] = [];
    while (changed.length === 0) changed = (await watcher.next()).filter(matters).map(({ path }) => path);
    if (isBroken || changed.some((path) => !readers.get(path))) return undefined;
    const failing = Object.keys(latest.scenarios).filter((name) => latest.scenarios[name].verdict !== "same");
    return [...new Set([...failing, ...changed.flatMap((path) => [...(readers.get(path) ?? [])])])];
  };

  /** Those that hold what the rules read, and those on the way to them, which tell when one is replaced. */
  const folders = (): Set<string> => {
    const inBaselines = existsSync(baselines) ? readdirSync(baselines, { recursive: true, encoding: "utf8" }) : [];
    const paths = [...readers.keys(), ...inBaselines.map((name) => join(baselines, name))];
    const wanted = paths.flatMap((path) =>
      isInside(root, path) ? [...foldersFrom(path)].filter((folder) => isInside(root, folder)) : dirname(path),
    );
    return new Set(wanted.filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory()));
  };

  let runner = prepare();
  try {
    await watcher.follow(folders());
    let result: GateResult | RulegateError = await checkWith(runner, undefined);
    for (;;) {
      await watcher.follow(folders());
      yield result;
      await Promise.all([runner.close(), olds.keep(2)]);
      // Most of a short check is starting a process, so the next one starts now.
      runner = prepare();
      const names: string[] | undefined = await nextNames(result);
      // What changes in between is read by the check that follows.
      await watcher.close();
      await watcher.follow(folders());
      result = await checkWith(runner, names).catch(ifRefused((error) => error));
    }
  } finally {
    await Promise.all([watcher.close(), runner.close(), olds.keep(0)]);
  }
}
