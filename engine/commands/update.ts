import type { Baseline } from "../baseline/baseline.js";
import { makeBranchesFile, makeFiles, parseStore } from "../baseline/files.js";
import { baselinePath, branchesPath, scenarioOf } from "../baseline/names.js";
import type { Stored } from "../baseline/stored.js";
import { isRepaired, type Judgement, type Judgements, toRecord, verdictsIn } from "../compare/judgement.js";
import type { GateResult } from "../compare/result.js";
import { type Finding, isGrave } from "../measure/finding.js";
import type { Approvable } from "../measure/policy.js";
import { lineId } from "../play/line.js";
import { readBaselineFiles, withBaselinesLocked, writeBaselineFiles } from "../project/store.js";
import { type AssessOptions, assess, readStore, UPGRADE_WARNING } from "./assess.js";
import { watching } from "./coverage.js";
import { addExamples } from "./explain/examples.js";
import { addDifferences } from "./explain/explain.js";
import { withFaults } from "./faults.js";
import type { Project } from "./project.js";
import { newsIn } from "./top-up.js";

export interface UpdateOptions extends AssessOptions {
  accept?: readonly Approvable[];
}

export interface UpdateResult extends GateResult {
  /** The kinds of finding that kept anything from being written. */
  refused: Finding["verdict"][];
}

/** What `update` would refuse to record. Each kind needs its own acceptance, and a violation has none. */
export function refusalsOf(judgements: Judgements, accept: readonly Approvable[] = []): Finding["verdict"][] {
  return verdictsIn(Object.values(judgements)).filter(
    (verdict) => verdict === "violation" || (isGrave(verdict) && !accept.includes(verdict)),
  );
}

/** The files that recording a judgement writes, and without a text those that it removes. */
export function filesFor(
  name: string,
  { before, after, toppedUp = after, renamedFrom, adopted = [], branchShare }: Judgement,
): [string, string | undefined][] {
  const isStale = isRepaired(before, after);
  const share = after?.corpus && !isStale ? makeBranchesFile(branchShare) : undefined;
  return [
    ...(renamedFrom === undefined ? [] : makeFiles(renamedFrom, undefined)),
    ...adopted.flatMap((orphan) => [...makeFiles(orphan, undefined)].filter(([path]) => path !== baselinePath(orphan))),
    ...makeFiles(name, toppedUp),
    ...(share || isStale ? [[branchesPath(name), share] as [string, string | undefined]] : []),
  ];
}

/** Writes the baselines that changed, and removes those without a scenario. */
export async function record(root: string, judgements: Judgements): Promise<void> {
  const changed = Object.entries(toRecord(judgements));
  if (changed.length === 0) return;
  const owners = new Set(changed.map(([name, { renamedFrom = name }]) => renamedFrom));
  await withBaselinesLocked(root, () => {
    const files = [...readBaselineFiles(root)].filter(([path]) => owners.has(scenarioOf(path)?.scenario ?? ""));
    const latest = parseStore(new Map(files));
    const filesOf = ([name, judgement]: [string, Judgement]): [string, string | undefined][] => {
      const { before, after, renamedFrom = name } = judgement;
      const stored = latest.get(renamedFrom);
      const branchShare = stored?.branchShare ?? judgement.branchShare;
      return filesFor(name, { ...judgement, branchShare, after: after && withLatestLines(before, after, stored) });
    };
    writeBaselineFiles(root, changed.flatMap(filesOf));
  });
}

/** Keeps what was saved while the rules were being measured. */
function withLatestLines(before: Baseline | undefined, after: Baseline, latest: Stored | undefined): Baseline {
  const replayed = new Set(before?.corpus?.map(lineId));
  const grown = (before && latest?.corpus?.filter((row) => !replayed.has(lineId(row)))) ?? [];
  return { ...after, pins: { ...latest?.pins, ...after.pins }, corpus: [...grown, ...(after.corpus ?? [])] };
}

const changedIn = (judgements: Judgements): Judgements =>
  Object.fromEntries(Object.entries(judgements).filter(([, { before, verdict }]) => before && verdict !== "same"));

/** Records every change, or none. */
export async function update(project: Project, options: UpdateOptions): Promise<UpdateResult> {
  const news = await newsIn(project, readStore(project));
  const watch = Object.keys(news?.changed ?? {}).length > 0 ? "lines" : undefined;
  const [{ result: assessed }] = await watching(project, watch, (watched) =>
    assess(watched, { ...options, regenerates: true, news }),
  );
  // Wording the notes plays the new rules too, so nothing is recorded before that.
  await addDifferences(project, assessed.scenarios);
  await addExamples(project, changedIn(assessed.scenarios), assessed.scenarios);
  const result = await withFaults(project, assessed);
  const refused = refusalsOf(result.scenarios, options.accept);
  if (refused.length === 0) await record(project.root, result.scenarios);
  const warnings = result.warnings.filter(({ message }) => refused.length > 0 || message !== UPGRADE_WARNING);
  return { ...result, warnings, passed: refused.length === 0, refused };
}
