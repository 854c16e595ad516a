import { type CorpusRow, goalsOf, inRowOrder, lostGoals, stepsIn } from "../../fuzz/corpus.js";
import type { Met } from "../../play/prints.js";
import type { Violation } from "../../play/violation.js";
import { without } from "../../util/data.js";
import type { CorpusJob, LinesChecked } from "../jobs/lines.js";
import { runTwiceIfNeeded } from "./crash.js";
import type { Runner } from "./runner.js";

/** Small enough to keep all cores busy to the end, and large enough to be worth a job. */
const STEPS_PER_PART = 600;

/** The corpus as today's rules play it. After a violation the rows say nothing, and are left as they were. */
export type CorpusRun = LinesChecked & { rows: CorpusRow[] };

async function runParts(runner: Runner, name: string, jobs: CorpusJob[]): Promise<CorpusRun> {
  const parts = await Promise.all(
    jobs.map((job) => runTwiceIfNeeded(runner, "corpus", name, () => job, { keepsModules: true })),
  );
  const results = parts.map(
    (part): CorpusRun => ("crash" in part ? { rows: [], found: [part.crash], fired: [] } : part.result),
  );
  const shortestFirst = (violations: Violation[]): Violation[] =>
    violations.sort((a, b) => (a.trace?.length ?? Infinity) - (b.trace?.length ?? Infinity));
  const found = shortestFirst(results.flatMap(({ found }) => found));
  const warned = shortestFirst(results.flatMap(({ warned = [] }) => warned));
  const stretches = found.length > 0 ? [] : results.flatMap(({ stretches = [] }) => stretches);
  const tried =
    stretches.length > 0 &&
    (await runTwiceIfNeeded(runner, "stretches", name, () => stretches, { keepsModules: true }));
  if (tried && "result" in tried) warned.push(...tried.result);
  return { rows: results.flatMap(({ rows }) => rows), found, fired: results.flatMap(({ fired }) => fired), warned };
}

export function replayCorpus(runner: Runner, name: string, rows: readonly CorpusRow[]): Promise<CorpusRun> {
  const vocabulary = new Set(rows.flatMap(({ labels }) => labels));
  const parts: CorpusRow[][] = [];
  for (const row of rows) {
    if (parts.length === 0 || stepsIn(parts[parts.length - 1]) >= STEPS_PER_PART) parts.push([]);
    parts[parts.length - 1].push(row);
  }
  return runParts(
    runner,
    name,
    parts.map((stored) => ({ stored, vocabulary })),
  );
}

/** Grows rows for what the corpus met and no longer does, and for the goals that are `required` of it. */
export async function regrowCorpus(
  runner: Runner,
  name: string,
  stored: CorpusRow[],
  run: CorpusRun,
  listed: Met,
  required: string[],
): Promise<CorpusRun> {
  const wanted = new Set(
    run.found.length > 0 ? [] : [...lostGoals(stored, run.rows, listed), ...without(required, goalsOf(run.rows))],
  );
  const grown = await runParts(runner, name, wanted.size > 0 ? [{ stored, replayed: run.rows, wanted }] : []);
  const found = [...run.found, ...grown.found];
  return { ...run, rows: found.length > 0 ? stored : inRowOrder([...run.rows, ...grown.rows]), found };
}
