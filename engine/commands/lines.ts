import type { Baseline } from "../baseline/baseline.js";
import { byLength, divergenceAt, type Parting, partingOf } from "../compare/lines.js";
import { SOURCE_FILE } from "../coverage/usage.js";
import type { Limit } from "../fuzz/limit.js";
import { hashText } from "../hash/hash.js";
import { type Line, lineFrom } from "../play/line.js";
import { shorterLines } from "../play/line-arbitrary.js";
import type { PrintedLine } from "../play/prints.js";
import type { Violation } from "../play/violation.js";
import type { FileChange } from "../project/changes.js";
import type { JobInput, JobKind, JobResult } from "../runner/jobs/all.js";
import type { Trial } from "../runner/jobs/lines.js";
import { nodeFlagsFor, runFuzzing } from "../runner/parent/fuzzing.js";
import { sum } from "../util/data.js";
import { watching } from "./coverage.js";
import type { Project } from "./project.js";

// Holds two versions of the rules against each other beyond the search. Each is in its own process, so every question
// is put to both, for many lines at a time.

const MOST_SHRINKING_STEPS = 30_000;
const CANDIDATES_AT_ONCE = 24;
const KEEPS = { keepsModules: true };

/** One scenario, under the old rules and the new. */
export interface Versions {
  old: Project;
  now: Project;
  name: string;
}

export function askBoth<Kind extends JobKind>(
  { old, now, name }: Versions,
  kind: Kind,
  input: JobInput<Kind>,
): Promise<JobResult<Kind>[]> {
  return Promise.all([old, now].map(({ runner }) => runner.run(kind, name, input, KEEPS)));
}

/** Shortest first. */
export async function partingsOn(versions: Versions, trials: Trial[], isLoose = false): Promise<Parting[]> {
  if (trials.length === 0) return [];
  const [olds, news] = await askBoth(versions, "prints", { trials, isLoose });
  return olds.flatMap((old, at) => partingOf(old, news[at]) ?? []).sort(byLength);
}

/** Leaves steps out while the two versions still part. */
async function shortened(versions: Versions, first: Parting, trace: readonly string[]): Promise<Parting> {
  let [best, labels] = [first, [...trace]];
  let candidates = shorterLines(labels);
  for (let stepsLeft = MOST_SHRINKING_STEPS; stepsLeft > 0; ) {
    const batch = Array.from({ length: CANDIDATES_AT_ONCE }, () => candidates.next().value).filter(
      (one): one is string[] => one !== undefined,
    );
    if (batch.length === 0) break;
    stepsLeft -= sum(batch.map(({ length }) => length + 1));
    const [shorter] = await partingsOn(
      versions,
      batch.map((one) => ({ line: lineFrom(first.before, one), tries: [] })),
      true,
    );
    const line = shorter && [...shorter.before.labels, ...(shorter.label === undefined ? [] : [shorter.label])];
    if (!line || line.length >= labels.length) continue;
    [best, labels] = [shorter, line];
    candidates = shorterLines(labels);
  }
  return best;
}

/** The difference at a parting, on as short a line as leaving steps out gives. */
export async function shortDivergence(versions: Versions, parting: Parting): Promise<ReturnType<typeof divergenceAt>> {
  const lookAt = async (place: Parting): Promise<ReturnType<typeof divergenceAt>> => {
    const [[old], [now]] = await askBoth(versions, "offers", [place.before]);
    return divergenceAt(place, old, now);
  };
  const long = await lookAt(parting);
  if (!long) return undefined;
  const { trace, terms, onlyBefore } = long.divergence;
  // A reward or a refusal shows only on a line that makes the move.
  const move = terms[0]?.label ?? onlyBefore[0];
  return (await lookAt(await shortened(versions, parting, move === undefined ? trace : [...trace, move]))) ?? long;
}

/** The pins and rows of these baselines, each once. */
export function storedTrials(baselines: readonly Pick<Baseline, "pins" | "corpus">[]): Trial[] {
  const trials = baselines.flatMap(({ pins, corpus = [] }): Trial[] => [
    ...Object.values(pins).map((pin) => ({ line: lineFrom(pin, pin.labels), tries: "cheap" as const })),
    ...corpus.map((row) => ({ line: lineFrom(row, row.labels), tries: row.tries })),
  ]);
  return [...new Map(trials.map((trial) => [hashText(trial), trial])).values()];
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
): Promise<{ partings: Parting[]; violations: Violation[]; steps: number }> {
  const partings: Parting[] = [];
  const onLines = async (news: PrintedLine[]): Promise<boolean> => {
    const trials = news.map(({ line }) => ({ line, tries: [] }));
    const olds = trials.length > 0 ? await old.runner.run("prints", name, { trials }, KEEPS) : [];
    partings.push(...olds.flatMap((printed, at) => partingOf(printed, news[at]) ?? []));
    return partings.length > 0;
  };
  const { pool, violations } = await runFuzzing(now.runner, name, { seed: 0, limit, stored, changed, onLines });
  return { partings: partings.sort(byLength), violations, steps: pool.steps };
}

/** Lends today's rules in processes that a hunt can use. */
export async function forHunting<Result>(
  project: Project,
  limit: Limit,
  use: (watched: Project) => Promise<Result>,
): Promise<Result> {
  return (await watching(project, "branches", use, { nodeFlags: nodeFlagsFor(limit) }))[0];
}

export async function changedLinesOf(changes: readonly FileChange[]): Promise<Hunt["changed"]> {
  const sources = changes.filter((change) => SOURCE_FILE.test(change.path) && change.isReal);
  return Object.fromEntries(await Promise.all(sources.map(async (change) => [change.path, await change.lines()])));
}
