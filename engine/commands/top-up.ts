// A pull request that adds a card, or code that no line runs, should guard it too. So `update` looks for lines that play
// what is new, within a budget. No check asks for them: whether one is found may depend on V8's counters.

import type { Baseline } from "../baseline/baseline.js";
import { BASELINES_FOLDER } from "../baseline/names.js";
import type { Store } from "../baseline/stored.js";
import { coverageGaps } from "../compare/gaps.js";
import { UNRUN } from "../coverage/usage.js";
import { inRowOrder } from "../fuzz/corpus.js";
import { goalsOf } from "../lines/goals.js";
import { unlessInterrupted } from "../play/deadline.js";
import { lineId } from "../play/line.js";
import { changedLinesOf, changesSince } from "../project/changes.js";
import type { ScenarioInfo } from "../project/config.js";
import { tryGit } from "../project/git.js";
import type { RegrowJob } from "../runner/jobs/lines.js";
import { auditLines, pathsIn, regrowRows, replayRows } from "../runner/parent/lines.js";
import type { Runner } from "../runner/parent/runner.js";
import { uniqueBy, without } from "../util/data.js";
import { ifRefused } from "../util/errors.js";
import type { Allowance } from "./budget.js";
import { withVersionAt } from "./explain/versions.js";
import type { Measured } from "./measure.js";
import type { Project } from "./project.js";

const FOR_A_TOP_UP: Allowance = { times: 0.25, plus: 5000 };

/** How the rules differ from those of an earlier commit. */
export interface News {
  /** Changed lines, by the path of their file. */
  changed: Record<string, number[]>;
  /** The items that the rules had then, as goals. It loads those rules. */
  oldItems(): Promise<Set<string>>;
}

const itemsOf = (scenarios: readonly ScenarioInfo[]): Set<string> =>
  goalsOf(scenarios.map(({ items }) => ({ uses: items as Record<string, string[]> })));

/** Since `commit`, or else since the baselines were last committed. Without old rules, every item is new. */
export async function newsIn(project: Project, store: Store, commit?: string): Promise<News | undefined> {
  const { root, runner } = project;
  if (![...store.values()].some(({ corpus }) => corpus)) return undefined;
  const since = commit ?? tryGit(root, ["log", "-1", "--format=%H", "--", BASELINES_FOLDER]);
  if (!since) return { changed: {}, oldItems: async () => new Set() };
  const changes = changesSince(root, since).filter(({ isReal }) => isReal);
  if (changes.length === 0) return undefined;
  const hasEngine = runner.scenarios.some(({ isExternal }) => isExternal);
  const oldItems = (): Promise<Set<string>> =>
    withVersionAt(project, since, async (old) => itemsOf(old.runner.scenarios)).catch(
      ifRefused(() => new Set<string>()),
    );
  return { changed: await changedLinesOf(changes, hasEngine), oldItems };
}

function unrunCode(runner: Runner, name: string, news: News): RegrowJob["code"] {
  const { usage } = runner;
  const changed = Object.entries(news.changed).filter(
    ([path, lines]) =>
      !runner.info(name).isExternal || lines.some((line) => usage?.engineLines.get(path)?.get(line) === UNRUN),
  );
  const ran = new Set([...(usage?.branches.values() ?? [])].flatMap((branches) => [...branches.ran]));
  return usage && changed.length > 0 ? { changed: Object.fromEntries(changed), ran } : undefined;
}

/** The baselines that gain rows, by scenario. `all` are those of every scenario. The runner must have watched lines. */
export async function topUp(
  { runner, budget }: Project,
  measured: ReadonlyMap<string, Measured>,
  all: readonly Baseline[],
  news: News,
): Promise<Map<string, Baseline>> {
  const unused = goalsOf([{ uses: coverageGaps(all) }]);
  let newItems = unused.size > 0 ? without(unused, await news.oldItems()) : [];
  const grow = async (name: string, { baseline, shapes = [] }: Measured): Promise<Baseline | undefined> => {
    const { corpus: rows = [] } = baseline;
    const own = itemsOf([runner.info(name)]);
    const wanted = new Set(newItems.filter((item) => own.has(item)));
    const moves = FOR_A_TOP_UP.times * budget.greenIn(name) + FOR_A_TOP_UP.plus;
    const found = await regrowRows(runner, name, {
      stored: [],
      rows,
      wanted,
      moves,
      code: unrunCode(runner, name, news),
    });
    const grown = uniqueBy([...rows, ...found], lineId).slice(rows.length);
    await auditLines(
      runner,
      name,
      grown.map((line) => ({ line })),
      rows,
      [...rows, ...grown],
    );
    if (grown.length === 0 || runner.faultsOf(name).hasFailed) return undefined;
    newItems = without(newItems, goalsOf(grown));
    const corpusPaths = pathsIn([...shapes, ...(await replayRows(runner, name, grown, true)).shapes]);
    return { ...baseline, corpus: inRowOrder([...rows, ...grown]), corpusPaths };
  };
  const toppedUp = new Map<string, Baseline>();
  // One at a time, since what one scenario finds the others need not look for.
  for (const [name, one] of measured) {
    if (!one.baseline.corpus || !one.shapes || runner.faultsOf(name).hasFailed) continue;
    const baseline = await grow(name, one).catch(unlessInterrupted);
    if (baseline) toppedUp.set(name, baseline);
  }
  return toppedUp;
}
