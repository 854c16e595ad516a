import { nondeterminism } from "../audit/inspector.js";
import type { Baseline } from "../baseline/baseline.js";
import { makeBranchesFile, makeCorpusFile } from "../baseline/files.js";
import { branchesPath, corpusPath } from "../baseline/names.js";
import type { GateResult } from "../compare/result.js";
import { branchShare } from "../coverage/usage.js";
import { type CorpusRow, firstChange, inRowOrder, rowId, stepsIn } from "../fuzz/corpus.js";
import { distil, type Plan } from "../fuzz/distil.js";
import type { Limit } from "../fuzz/limit.js";
import type { FuzzedScenario } from "../fuzz/result.js";
import { isWholeGame } from "../measure/depths.js";
import type { Finding } from "../measure/finding.js";
import { lineFrom } from "../play/line.js";
import { violationOn } from "../play/violation.js";
import type { Selection } from "../project/selection.js";
import { withBaselinesLocked, writeBaselineFiles } from "../project/store.js";
import { realTime } from "../rules/randomness.js";
import type { JobResult } from "../runner/jobs/all.js";
import { replayOf } from "../runner/parent/crash.js";
import { type Fuzzed, nodeFlagsFor, runFuzzing } from "../runner/parent/fuzzing.js";
import type { Runner } from "../runner/parent/runner.js";
import { without } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { listed } from "../util/text.js";
import { assess, readStore } from "./assess.js";
import { watching } from "./coverage.js";
import { explainChanges } from "./explain/explain.js";
import type { Project } from "./project.js";

export interface FuzzOptions extends Selection {
  seed?: number;
  /** The budget for all scenarios together: one or the other. */
  steps?: number;
  seconds?: number;
}

export const FUZZ_DEFAULTS = { seed: 1, seconds: 60 } as const;

export interface FuzzReport {
  passed: boolean;
  /** What `check` found first. Nothing is fuzzed unless that passes. */
  checked: GateResult;
  scenarios: Record<string, FuzzedScenario>;
  /** Scenarios whose search sees the whole game. */
  skipped: string[];
}

/** Grows the corpus of each scenario that the search does not see whole, or that is named. */
export async function fuzz(project: Project, options: FuzzOptions): Promise<FuzzReport> {
  const { seed = FUZZ_DEFAULTS.seed, seconds = FUZZ_DEFAULTS.seconds, steps } = options;
  const { result: checked, store } = await assess(project, options);
  // A gap in `covers` is what fuzzing is there to close.
  const blocks = ({ violation }: Finding): boolean =>
    !violation?.check.startsWith("covers.") || violation.kind !== "range";
  if (Object.values(checked.scenarios).some(({ findings }) => findings.some(blocks))) {
    await explainChanges(project, checked.scenarios);
    return { passed: false, checked, scenarios: {}, skipped: [] };
  }
  const selected = Object.keys(checked.scenarios);
  const names = selected.filter(
    (name) => options.scenarios?.includes(name) || !isWholeGame(checked.scenarios[name].after as Baseline),
  );
  const limitFor = (left: number, used: number): Limit =>
    steps === undefined ? { seconds: Math.max(0, seconds - used) / left } : { steps: Math.ceil(steps / names.length) };
  const fuzzAll = async ({ runner }: Project): Promise<[string, FuzzedScenario][]> => {
    const done: [string, FuzzedScenario][] = [];
    let used = 0;
    for (const [at, name] of names.entries()) {
      const [rows, started] = [store.get(name)?.corpus ?? [], realTime()];
      const fuzzed = await runFuzzing(runner, name, { seed, limit: limitFor(names.length - at, used), stored: rows });
      used += (realTime() - started) / 1000;
      const share = branchShare(fuzzed.pool.branches, runner.usage?.branches.get(name)?.totals ?? {});
      if (runner.source && share === undefined && !runner.info(name)?.isExternal && fuzzed.violations.length === 0)
        throw new RulegateError(`${name}: \`source\` matches no file that the rules load: ${listed(runner.source)}.`);
      done.push([name, await saveCorpus(project, name, rows, fuzzed, share)]);
    }
    return done;
  };
  const [done] = await watching(project, "branches", fuzzAll, { nodeFlags: nodeFlagsFor(limitFor(1, 0)) });
  const passed = done.every(([, { violations }]) => violations.length === 0);
  return {
    passed,
    checked: { ...checked, passed: true },
    scenarios: Object.fromEntries(done),
    skipped: without(selected, names),
  };
}

async function saveCorpus(
  project: Project,
  name: string,
  stored: CorpusRow[],
  fuzzed: Fuzzed,
  share: number | undefined,
): Promise<FuzzedScenario> {
  const { root, runner } = project;
  const { pool } = fuzzed;
  const { plans, keptRows } =
    fuzzed.violations.length > 0 ? { plans: [], keptRows: stored } : distil(pool, stored, fuzzed.triesCheaply);
  const { rows, found } =
    plans.length > 0 ? await repeatableRows(runner, name, plans) : { rows: [], found: fuzzed.violations };
  const played = { lines: pool.lines, steps: pool.steps, branchShare: share ?? null };
  if (found.length > 0) {
    const replays = await Promise.all(found.map((violation) => replayOf(runner, name, violation)));
    return { ...played, corpus: null, violations: found, replays };
  }
  const dropped = new Set(without(stored.map(rowId), keptRows.map(rowId)));
  let corpus: CorpusRow[] = [];
  await withBaselinesLocked(root, () => {
    const latest = readStore(project).get(name)?.corpus ?? [];
    corpus = inRowOrder([...rows, ...latest.filter((row) => !dropped.has(rowId(row)))]);
    writeBaselineFiles(root, [
      [corpusPath(name), makeCorpusFile(corpus)],
      [branchesPath(name), makeBranchesFile(corpus.length > 0 ? share : undefined)],
    ]);
  });
  const changes = { added: corpus.length - keptRows.length, removed: dropped.size };
  return {
    ...played,
    corpus: { lines: corpus.length, steps: stepsIn(corpus), ...changes },
    violations: [],
    replays: [],
  };
}

/** Plays the lines twice, in two ways and with new modules, since a row that `check` cannot match is worse than none. */
async function repeatableRows(runner: Runner, name: string, plans: Plan[]): Promise<JobResult<"rows">> {
  const [one, other] = await Promise.all(
    [false, true].map((isOtherWay) => runner.run("rows", name, { plans, isOtherWay })),
  );
  const at = one.rows.findIndex(
    (row, at) => row.print !== other.rows[at]?.print || row.labels.length < plans[at].line.labels.length,
  );
  if (one.found.length > 0 || other.rows.length === 0 || at < 0)
    return { rows: one.rows, found: one.found.length > 0 ? one.found : other.found };
  const line = lineFrom(plans[at].line, plans[at].line.labels.slice(0, firstChange(one.rows[at], other.rows[at])));
  const { violations } = await runner.run("auditedReplay", name, line);
  return {
    rows: [],
    found:
      violations.length > 0
        ? violations
        : [violationOn(nondeterminism("this line, played again, goes another way"), line)],
  };
}
