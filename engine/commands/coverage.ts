import { existsSync, realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import type { FileCoverage } from "../compare/result.js";
import type { ChangedFile } from "../compare/unseen.js";
import { isProjectFile } from "../coverage/project-files.js";
import { sourceMatcher } from "../coverage/source.js";
import { branchShare, IN_PLAY, JoinedUsage, SOURCE_FILE, UNRUN, type Watch } from "../coverage/usage.js";
import type { FileChange } from "../project/changes.js";
import { makeIgnoredFolder, writeWhole } from "../project/write.js";
import { makeLcov } from "../report/tables/lcov.js";
import { Runner, type RunnerOptions } from "../runner/parent/runner.js";
import { compareText } from "../util/data.js";
import { pathFrom } from "../util/paths.js";
import type { Project } from "./project.js";

/** What the rules were seen to load and run. Paths are relative to the config's folder. */
export interface SeenCode {
  files: Set<string>;
  coverage: FileCoverage[];
  /** By scenario, in percent. */
  branchShares: Map<string, number | undefined>;
}

/** The least that must be watched to tell whether the scenarios saw these changes. */
export function watchFor(changes: readonly FileChange[], hasEngine = false): Watch | undefined {
  if (changes.some((change) => (hasEngine || SOURCE_FILE.test(change.path)) && change.isReal)) return "lines";
  return changes.some((change) => change.isReal) ? "files" : undefined;
}

/** Lends the project with processes of its own, since watching must begin before the rules are imported. */
export async function watching<Result>(
  project: Project,
  watch: Watch | undefined,
  use: (project: Project) => Promise<Result>,
  options: Partial<RunnerOptions> = {},
): Promise<[Result, SeenCode]> {
  if (watch === undefined) return [await use(project), { files: new Set(), coverage: [], branchShares: new Map() }];
  const usage = new JoinedUsage(watch);
  const runner = new Runner(
    project.runner.configPath,
    { ...project.runner.options, ...options },
    usage,
    project.runner.faults,
  );
  runner.scenarios = project.runner.scenarios;
  const result = await use({ ...project, runner }).finally(() => runner.close());
  const coverage = watch === "lines" ? await coverageOf(project, usage) : [];
  const files = [...usage.files].filter((path) => existsSync(path)).map((path) => realpathSync(path));
  // A source that was built into a file that the rules load is among the covered ones only.
  const names = [...files.map((path) => nameOf(project.root, path)), ...coverage.map(({ file }) => file)];
  const branchShares = new Map(
    [...usage.branches].map(([name, { ran, totals }]) => [name, branchShare(ran.size, totals)]),
  );
  return [result, { files: new Set(names), coverage, branchShares }];
}

function nameOf(root: string, path: string): string {
  return pathFrom(realpathSync(root), path);
}

async function coverageOf({ root, runner: { source } }: Project, usage: JoinedUsage): Promise<FileCoverage[]> {
  const isWanted = source ? sourceMatcher(root, source) : (path: string) => isProjectFile(pathToFileURL(path).href);
  const { sourceLines } = await import("../coverage/source-lines.js");
  return [...(await sourceLines(usage))]
    .filter(([path]) => isWanted(path))
    .map(([path, lines]) => {
      const numbers = [...lines.keys()].sort((a, b) => a - b);
      const [ran, unrun] = [IN_PLAY, UNRUN].map((run) => numbers.filter((line) => lines.get(line) === run));
      return { file: nameOf(root, path), ran, unrun };
    })
    .sort((a, b) => compareText(a.file, b.file));
}

/** The config loads all of its games. For some of its scenarios, a folder in which nothing ran is taken for another game's. */
export function nearPlay(coverage: readonly FileCoverage[]): FileCoverage[] {
  const folders = coverage.flatMap(({ file, ran }) => (ran.length > 0 ? posix.dirname(file) : []));
  // The config's own folder holds them all.
  const isNear = (file: string): boolean =>
    folders.some((folder) => folder === posix.dirname(file) || file.startsWith(`${folder}/`));
  return coverage.filter(({ file }) => isNear(file));
}

/** The changes to files that the rules load. */
export async function loadedChanges(
  root: string,
  changes: readonly FileChange[],
  seen: SeenCode,
): Promise<(ChangedFile & { change: FileChange })[]> {
  const loaded: (ChangedFile & { change: FileChange })[] = [];
  for (const change of changes) {
    const file = nameOf(root, change.path);
    if (!seen.files.has(file) || !change.isReal) continue;
    const coverage = seen.coverage.find((covered) => covered.file === file);
    loaded.push({ file, change, coverage, lines: coverage?.unrun.length ? await change.lines() : [] });
  }
  return loaded.sort((a, b) => compareText(a.file, b.file));
}

/** Writes lcov.info into `out`, or else into coverage/ beside the config. */
export function writeLcov(root: string, out: string | undefined, coverage: readonly FileCoverage[]): void {
  const folder = out ?? join(root, "coverage");
  if (out === undefined && !existsSync(folder)) makeIgnoredFolder(folder);
  writeWhole([[join(folder, "lcov.info"), makeLcov(coverage)]]);
}
