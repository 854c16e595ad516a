import { type Baseline, FORMAT_VERSION } from "../baseline/baseline.js";
import { makeBranchesFile, makeCorpusFile, makeFiles } from "../baseline/files.js";
import { baselinePath, branchesPath, corpusPath } from "../baseline/names.js";
import type { GateResult } from "../compare/result.js";
import { branchShare } from "../coverage/usage.js";
import { inRowOrder } from "../fuzz/corpus.js";
import { distil } from "../fuzz/distil.js";
import type { Limit } from "../fuzz/limit.js";
import type { FuzzedScenario } from "../fuzz/result.js";
import { goalsOf, itemGoal } from "../lines/goals.js";
import { asRow, type LinePlan, planOf, type StoredLine, stepsIn } from "../lines/stored-line.js";
import { isWholeGame } from "../measure/depths.js";
import { withFaultsMet } from "../measure/figures/known.js";
import { unlessInterrupted } from "../play/deadline.js";
import { lineId, prefixOf } from "../play/line.js";
import type { Recordings } from "../project/recorded.js";
import { type Selection, select } from "../project/selection.js";
import { withBaselinesLocked, writeBaselineFiles } from "../project/store.js";
import { type Fuzzed, type Import, nodeFlagsFor, runFuzzing, STEPS_PER_SURVEY } from "../runner/parent/fuzzing.js";
import { auditLines, blameSharedState, pathsIn, replayRows } from "../runner/parent/lines.js";
import type { Runner } from "../runner/parent/runner.js";
import { mapRecord, without } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { listed } from "../util/text.js";
import { isSame } from "../util/values.js";
import { assess, readStore } from "./assess.js";
import { watching } from "./coverage.js";
import { explainChanges } from "./explain/explain.js";
import { isGap, judgeFaults, withFaults } from "./faults.js";
import { recall } from "./measure.js";
import type { Project } from "./project.js";
import { recordingsIn } from "./recorded.js";

export interface FuzzOptions extends Selection {
  seed?: number;
  /** Files of recorded games, or other corpora. */
  from?: string[];
  /** The budget for all scenarios together: one or the other. */
  steps?: number;
  seconds?: number;
}

export const FUZZ_DEFAULTS = { seed: 1, seconds: 60 } as const;

const [LEAST_SHRINKING_MOVES, LEAST_SHRINKING_SECONDS] = [10_000, 3];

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
  const recordings = recordingsIn(project, options.from ?? [], project.names.filter(select(options, project.names)));
  const { result: checked, store } = await assess(project, options);
  // A gap in `covers` is what fuzzing is there to close.
  if (Object.values(checked.scenarios).some(({ findings }) => !findings.every(isGap))) {
    await explainChanges(project, checked.scenarios);
    return { passed: false, checked: await withFaults(project, checked), scenarios: {}, skipped: [] };
  }
  const selected = Object.keys(checked.scenarios);
  const names = selected.filter(
    (name) =>
      options.scenarios?.includes(name) ||
      recordings.has(name) ||
      !isWholeGame(checked.scenarios[name].after as Baseline),
  );
  // One scenario may run over, as it finishes with its last lines. That must not starve the next.
  const secondsFor = (left: number, used: number): number =>
    Math.max((seconds - used) / left, seconds / names.length / 2);
  const limitFor = (left: number, used: number): Limit =>
    steps === undefined ? { seconds: secondsFor(left, used) } : { steps: Math.ceil(steps / names.length) };
  const fuzzAll = async ({ runner }: Project): Promise<[string, FuzzedScenario][]> => {
    const done: [string, FuzzedScenario][] = [];
    let used = 0;
    for (const [at, name] of names.entries()) {
      const [rows, recorded] = [store.get(name)?.corpus ?? [], recordings.get(name)];
      const guarded = [...runner.faultsOf(name).fired.keys()];
      recall(runner, name, store.get(name), true);
      const fuzzed = await runFuzzing(runner, name, {
        seed,
        limit: limitFor(names.length - at, used),
        stored: rows,
        imports: recorded && importsOf(recorded, rows),
        onImported: () => runner.faultsOf(name).hasFailed || recorded?.demandGames(),
        source: { text: "" },
      });
      used += fuzzed.seconds ?? 0;
      for (const entry of guarded) fuzzed.pool.known.delete(entry);
      if (!runner.faultsOf(name).hasFailed && fuzzed.pool.moves === 0)
        throw new RulegateError(`${name}: not one move was played. Give it more time, or a start that has moves.`);
      const share = branchShare(fuzzed.pool.branches, runner.usage?.branches.get(name)?.totals ?? {});
      if (runner.source && share === undefined && !runner.info(name).isExternal && !runner.faultsOf(name).hasFailed)
        throw new RulegateError(`${name}: \`source\` matches no file that the rules load: ${listed(runner.source)}.`);
      const { games = 0, skipped = 0, problems = [] } = recorded ?? {};
      const saved = await saveCorpus(project, name, rows, fuzzed, share);
      done.push([name, { ...saved, ...(recorded && { recorded: { games, skipped, problems } }) }]);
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

/** A row that the corpus has already would count as a second witness of itself. */
async function* importsOf(recordings: Recordings, stored: readonly StoredLine[]): AsyncGenerator<Import> {
  const rows = new Set(stored.map(lineId));
  for await (const batch of recordings.batches(STEPS_PER_SURVEY)) {
    const games = batch.filter(({ line }) => !rows.has(lineId(line)));
    for (const { line, isRow } of games) if (isRow) rows.add(lineId(line));
    yield {
      kind: games.every(({ isRow }) => isRow) ? "merged" : "recorded",
      lines: games.map(({ line }) => line),
      onRefused: (at, steps) => recordings.refuse(games[at], steps),
    };
  }
}

/** The plans, with a line to each known violation. One of those may be a row already, and then takes its place. */
function withKnown(plans: LinePlan[], known: Iterable<LinePlan>, stored: readonly StoredLine[]): LinePlan[] {
  const byId = new Map(plans.map((plan) => [lineId(plan), plan]));
  for (const line of known) {
    const same = byId.get(lineId(line)) ?? stored.find((row) => lineId(row) === lineId(line));
    const labels = [...new Set([...(same?.known ?? []), ...(line.known ?? [])])];
    byId.set(lineId(line), { ...planOf(same ?? { ...line, tries: [] }), ...(labels.length > 0 && { known: labels }) });
  }
  return [...byId.values()];
}

/** Half of what the run played, or what so fast an engine plays in a few seconds. A limit in steps gives one result anywhere. */
function movesForShrinking({ pool, seconds }: Fuzzed): number {
  return Math.max(
    pool.steps / 2,
    seconds === undefined ? LEAST_SHRINKING_MOVES : (pool.steps / seconds) * LEAST_SHRINKING_SECONDS,
  );
}

async function saveCorpus(
  project: Project,
  name: string,
  stored: StoredLine[],
  fuzzed: Fuzzed,
  share: number | undefined,
): Promise<FuzzedScenario> {
  const { root, runner } = project;
  const { pool } = fuzzed;
  const faults = runner.faultsOf(name);
  const { plans, keptRows } = faults.hasFailed
    ? { plans: [], keptRows: stored }
    : distil(pool, stored, fuzzed.triesCheaply);
  const all = faults.hasFailed ? [] : withKnown(plans, pool.known.values(), keptRows);
  const rows = (await auditedRows(runner, name, all).catch(unlessInterrupted)) ?? [];
  const { shapes } =
    (await replayRows(runner, name, inRowOrder([...keptRows, ...rows])).catch(unlessInterrupted)) ?? {};
  const paths = shapes && pathsIn(shapes);
  const played = {
    lines: pool.lines,
    steps: pool.steps,
    ended: pool.ended,
    lateFinds: pool.lateFinds,
    hasBots: runner.info(name).bots.length > 0,
    branchShare: share ?? null,
    ...(await judgeFaults(project, name, undefined, () => movesForShrinking(fuzzed))),
  };
  if (played.violations.length > 0) return { ...played, corpus: null };
  const dropped = new Set(without(stored.map(lineId), keptRows.map(lineId)));
  let corpus: StoredLine[] = [];
  await withBaselinesLocked(root, () => {
    const { corpus: latest = [], baseline } = readStore(project).get(name) ?? {};
    const { known } = withFaultsMet({ known: baseline?.known ?? [] }, faults, false);
    // It may be the first play to meet what a `known` entry was written for.
    const learnt =
      baseline?.formatVersion === FORMAT_VERSION &&
      !isSame(known, baseline.known) &&
      makeFiles(name, { ...baseline, known });
    corpus = inRowOrder([...latest.filter((row) => !dropped.has(lineId(row))), ...rows]);
    writeBaselineFiles(root, [
      ...(learnt ? [[baselinePath(name), learnt.get(baselinePath(name))] as [string, string]] : []),
      [corpusPath(name), makeCorpusFile(corpus, paths)],
      [branchesPath(name), makeBranchesFile(corpus.length > 0 ? share : undefined)],
    ]);
  });
  const changes = { added: corpus.length - keptRows.length, removed: dropped.size };
  const ended = corpus.filter(({ outcome }) => outcome !== undefined).length;
  const goals = goalsOf(corpus);
  const items = mapRecord(runner.info(name).items, (all, list) => ({
    played: [...new Set(all)].filter((item) => goals.has(itemGoal(list, item))).length,
    total: new Set(all).size,
  }));
  return {
    ...played,
    corpus: { lines: corpus.length, steps: stepsIn(corpus), ...changes, ended, items },
  };
}

/** A row that `check` cannot match is worse than none. */
async function auditedRows(runner: Runner, name: string, plans: LinePlan[]): Promise<StoredLine[]> {
  if (plans.length === 0) return [];
  const rows = (await runner.run("lines", name, { lines: plans }, { source: { text: "" } })).lines.map(asRow);
  await auditLines(
    runner,
    name,
    rows.map((line) => ({ line })),
    [],
    rows,
  );
  const refused = rows.findIndex((row, at) => row.labels.length < plans[at].labels.length);
  if (refused >= 0 && !runner.faultsOf(name).hasFailed)
    await blameSharedState(runner, name, prefixOf(plans[refused], rows[refused].labels.length + 1), plans);
  return rows;
}
