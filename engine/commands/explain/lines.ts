import type { Baseline } from "../../baseline/baseline.js";
import { linesIn } from "../../baseline/pins.js";
import { changedLines } from "../../compare/trials.js";
import type { Limit } from "../../fuzz/limit.js";
import { hashText } from "../../hash/hash.js";
import { firstChange, type LinePlan, planOf, type StoredLine } from "../../lines/stored-line.js";
import type { LineToCompare } from "../../lines/transcribe.js";
import type { Source } from "../../play/fault-list.js";
import type { Line } from "../../play/line.js";
import type { JobInput, JobKind, JobResult } from "../../runner/jobs/all.js";
import { nodeFlagsFor, runFuzzing } from "../../runner/parent/fuzzing.js";
import { allOf, auditLines, suspectsAmong } from "../../runner/parent/lines.js";
import type { JobOptions } from "../../runner/parent/runner.js";
import { uniqueBy } from "../../util/data.js";
import { watching } from "../coverage.js";
import type { Project } from "../project.js";

// Holds two versions of the rules against each other beyond the search. Each is in its own process, so every question
// is put to both, for many lines at a time.

/** Enough to see whether the versions meet again. */
const STEPS_PAST_A_CHANGE = 6;
export const COMPARING: JobOptions = {
  keepsModules: true,
  source: { text: "while the old and new rules were compared", isFurther: true, hasOldStarts: true },
};
const HUNTING: Source = { text: "on a line that no baseline holds", isFurther: true, hasOldStarts: true };

/** One scenario, under the old rules and the new. */
export interface Versions {
  old: Project;
  now: Project;
  name: string;
  /** If the old rules had another name for it. */
  oldName?: string;
}

export function askBoth<Kind extends JobKind>(
  { old, now, name, oldName = name }: Versions,
  kind: Kind,
  input: JobInput<Kind>,
): Promise<JobResult<Kind>[]> {
  return allOf([old, now].map(({ runner }, side) => runner.run(kind, [oldName, name][side], input, COMPARING)));
}

/** Plays these lines in both versions, and gives those that differ. With `audits`, those get the audit that `check` gives. */
export async function linesUnlike(versions: Versions, lines: LinePlan[], audits: boolean): Promise<LineToCompare[]> {
  if (lines.length === 0) return [];
  const [olds, news] = await askBoth(versions, "lines", { lines });
  const suspects = suspectsAmong(news.lines, (_, at) => olds.lines[at]);
  if (audits) await auditLines(versions.now.runner, versions.name, suspects, lines, lines);
  return changedLines(olds.lines, news.lines);
}

/** The pins and rows of these baselines, each once. */
export function storedTrials(baselines: readonly (Pick<Baseline, "pins" | "corpus"> | undefined)[]): LinePlan[] {
  return uniqueBy(baselines.flatMap(linesIn).map(planOf), hashText);
}

export interface Hunt {
  limit: Limit;
  /** Changed lines by the path of their file, which it aims at. */
  changed: Record<string, number[]>;
  /** Lines to go on from. */
  stored: Line[];
}

/** Fuzzes the new rules, and has the old ones play each line too, until they part. */
export async function hunt(
  { old, now, name }: Versions,
  { limit, changed, stored }: Hunt,
): Promise<{ lines: LineToCompare[]; steps: number }> {
  const lines: LineToCompare[] = [];
  const onLines = async (news: StoredLine[]): Promise<boolean> => {
    const olds =
      news.length > 0 ? (await old.runner.run("lines", name, { lines: news.map(planOf) }, COMPARING)).lines : [];
    for (const [at, line] of news.entries()) {
      const change = firstChange(line, olds[at]);
      // The old rules may have refused its last label, so it is the new line that shows the difference.
      if (change)
        lines.push({
          ...planOf(line),
          labels: line.labels.slice(0, change.step + STEPS_PAST_A_CHANGE),
          changedFrom: Math.max(0, change.step - 1),
        });
    }
    return lines.length > 0;
  };
  const { pool } = await runFuzzing(now.runner, name, {
    seed: 0,
    limit,
    stored,
    changed,
    source: HUNTING,
    isHunt: true,
    onLines,
  });
  return { lines: lines.sort((a, b) => a.labels.length - b.labels.length), steps: pool.steps };
}

/** Lends today's rules in processes that a hunt can use. */
export async function forHunting<Result>(
  project: Project,
  limit: Limit,
  use: (watched: Project) => Promise<Result>,
): Promise<Result> {
  return (await watching(project, "branches", use, { nodeFlags: nodeFlagsFor(limit) }))[0];
}
