import type { Baseline } from "../../baseline/baseline.js";
import { byLength, divergenceAt, type Parting, partingsOf } from "../../compare/lines.js";
import { SOURCE_FILE } from "../../coverage/usage.js";
import type { Limit } from "../../fuzz/limit.js";
import { hashText } from "../../hash/hash.js";
import { shorterLines } from "../../lines/shrink.js";
import type { LinePlan, StoredLine } from "../../lines/stored-line.js";
import { planOf } from "../../lines/stored-line.js";
import type { Source } from "../../play/fault-list.js";
import { type Line, lineFrom } from "../../play/line.js";
import type { FileChange } from "../../project/changes.js";
import type { Reshape } from "../../rules/reshape.js";
import type { JobInput, JobKind, JobResult } from "../../runner/jobs/all.js";
import { nodeFlagsFor, runFuzzing } from "../../runner/parent/fuzzing.js";
import { allOf } from "../../runner/parent/lines.js";
import type { JobOptions } from "../../runner/parent/runner.js";
import { sum, uniqueBy } from "../../util/data.js";
import { watching } from "../coverage.js";
import type { Project } from "../project.js";

// Holds two versions of the rules against each other beyond the search. Each is in its own process, so every question
// is put to both, for many lines at a time.

const MOST_SHRINKING_STEPS = 30_000;
const CANDIDATES_AT_ONCE = 24;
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
  /** How each must change its view for the two to have the same fields. */
  reshapes?: [Reshape, Reshape];
}

export function askBoth<Kind extends JobKind>(
  { old, now, name, oldName = name, reshapes }: Versions,
  kind: Kind,
  input: JobInput<Kind>,
): Promise<JobResult<Kind>[]> {
  return allOf(
    [old, now].map(({ runner }, side) =>
      runner.run(kind, [oldName, name][side], input, { ...COMPARING, reshape: reshapes?.[side] }),
    ),
  );
}

export async function linesInBoth(versions: Versions, lines: LinePlan[], isLoose: boolean): Promise<StoredLine[][]> {
  return (await askBoth(versions, "lines", { lines, isLoose })).map((played) => played.lines);
}

/** Shortest first. */
async function partingsOn(versions: Versions, trials: LinePlan[], isLoose = false): Promise<Parting[]> {
  if (trials.length === 0) return [];
  const [olds, news] = await linesInBoth(versions, trials, isLoose);
  return olds.flatMap((old, at) => partingsOf(old, news[at]).slice(0, 1)).sort(byLength);
}

/** Leaves steps out while the two versions still part, in a way that `holds`. */
export async function shortened(
  versions: Versions,
  first: Parting,
  trace: readonly string[],
  holds: (parting: Parting) => Promise<boolean> | boolean = () => true,
  mostSteps = MOST_SHRINKING_STEPS,
): Promise<Parting> {
  let [best, labels] = [first, [...trace]];
  let candidates = shorterLines(labels);
  for (let stepsLeft = mostSteps; stepsLeft > 0; ) {
    const batch = Array.from({ length: CANDIDATES_AT_ONCE }, () => candidates.next().value).filter(
      (one): one is string[] => one !== undefined,
    );
    if (batch.length === 0) break;
    stepsLeft -= sum(batch.map(({ length }) => length + 1));
    const trials = batch.map((one) => ({ ...lineFrom(first.before, one), tries: [] }));
    const lineOf = ({ before, label }: Parting): string[] => [
      ...before.labels,
      ...(label === undefined ? [] : [label]),
    ];
    let shorter: Parting | undefined;
    for (const parting of await partingsOn(versions, trials, true))
      if (!shorter && lineOf(parting).length < labels.length && (await holds(parting))) shorter = parting;
    if (!shorter) continue;
    [best, labels] = [shorter, lineOf(shorter)];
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
export function storedTrials(baselines: readonly Pick<Baseline, "pins" | "corpus">[]): LinePlan[] {
  return uniqueBy(
    baselines.flatMap(({ pins, corpus = [] }) => [...Object.values(pins), ...corpus]).map(planOf),
    hashText,
  );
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
): Promise<{ partings: Parting[]; steps: number }> {
  const partings: Parting[] = [];
  const onLines = async (news: StoredLine[]): Promise<boolean> => {
    const olds =
      news.length > 0 ? (await old.runner.run("lines", name, { lines: news.map(planOf) }, COMPARING)).lines : [];
    partings.push(...olds.flatMap((printed, at) => partingsOf(printed, news[at]).slice(0, 1)));
    return partings.length > 0;
  };
  const { pool } = await runFuzzing(now.runner, name, { seed: 0, limit, stored, changed, source: HUNTING, onLines });
  return { partings: partings.sort(byLength), steps: pool.steps };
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
