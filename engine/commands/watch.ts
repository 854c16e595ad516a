import { existsSync, type FSWatcher, readdirSync, watch as watchFolder } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BASELINES_FOLDER } from "../baseline/names.js";
import type { GateResult } from "../compare/result.js";
import { JoinedUsage } from "../coverage/usage.js";
import { findConfig } from "../project/locate.js";
import { Runner } from "../runner/parent/runner.js";
import { RulegateError } from "../util/errors.js";
import { type CheckOptions, check } from "./check.js";
import { withVersionAt } from "./explain/versions.js";
import type { Project, ProjectOptions } from "./project.js";

/** An editor may write a file in several steps. */
const QUIET_MS = 15;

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

/** Gathers the paths that change in some folders. */
class Changes {
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly paths = new Set<string>();
  private wake = (): void => {};

  /** It watches folders, since many editors save by replacing the file. */
  add(folder: string): void {
    if (this.watchers.has(folder) || !existsSync(folder)) return;
    const watcher = watchFolder(folder, (_event, name) => {
      this.paths.add(join(folder, name ?? ""));
      this.wake();
    });
    this.watchers.set(
      folder,
      watcher.on("error", () => this.watchers.delete(folder)),
    );
  }

  async next(): Promise<string[]> {
    if (this.paths.size === 0)
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    await sleep(QUIET_MS);
    const paths = [...this.paths];
    this.paths.clear();
    return paths;
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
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
  const [olds, changes] = [new OldVersions(), new Changes()];
  /** For each file, the scenarios that read it in play, or undefined if it is loaded with the config. */
  const readers = new Map<string, Set<string> | undefined>([[configPath, undefined]]);
  const prepare = (): Runner =>
    new Runner(configPath, { jobs, onProgress, onPrinted }, new JoinedUsage("files")).prepare();

  const checkWith = async (runner: Runner, names: string[] | undefined): Promise<GateResult> => {
    await runner.open();
    const project: Project = { root, runner, names: runner.scenarios.map(({ name }) => name) };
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
    const matters = (path: string): boolean =>
      isBroken || readers.has(path) || (path + sep).startsWith(baselines + sep);
    let changed: string[] = [];
    while (changed.length === 0) changed = (await changes.next()).filter(matters);
    if (isBroken || changed.some((path) => !readers.get(path))) return undefined;
    const failing = Object.keys(latest.scenarios).filter((name) => latest.scenarios[name].verdict !== "same");
    return [...new Set([...failing, ...changed.flatMap((path) => [...(readers.get(path) ?? [])])])];
  };

  let runner = prepare();
  try {
    changes.add(root);
    let result: GateResult | RulegateError = await checkWith(runner, undefined);
    for (;;) {
      const inBaselines = existsSync(baselines) ? readdirSync(baselines, { recursive: true, encoding: "utf8" }) : [];
      for (const file of [...readers.keys(), ...inBaselines.map((name) => join(baselines, name))])
        changes.add(dirname(file));
      yield result;
      await Promise.all([runner.close(), olds.keep(2)]);
      // Most of a short check is starting a process, so the next one starts now.
      runner = prepare();
      const names: string[] | undefined = await nextNames(result);
      result = await checkWith(runner, names).catch((error) =>
        error instanceof RulegateError ? error : Promise.reject(error),
      );
    }
  } finally {
    changes.close();
    await Promise.all([runner.close(), olds.keep(0)]);
  }
}
