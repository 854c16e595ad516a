import type { Baseline } from "../baseline/baseline.js";
import { makeFiles, parseStore } from "../baseline/files.js";
import { scenarioOf } from "../baseline/names.js";
import type { Stored } from "../baseline/stored.js";
import { type Judgement, type Judgements, toRecord, verdictsIn } from "../compare/judgement.js";
import type { GateResult } from "../compare/result.js";
import { rowId } from "../fuzz/corpus.js";
import type { Finding } from "../measure/finding.js";
import type { Approvable } from "../measure/policy.js";
import { readBaselineFiles, withBaselinesLocked, writeBaselineFiles } from "../project/store.js";
import { type AssessOptions, assess, UPGRADE_WARNING } from "./assess.js";
import { explainChanges } from "./explain.js";
import type { Project } from "./project.js";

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
    (verdict) =>
      verdict === "violation" || ((verdict === "collapse" || verdict === "weakened") && !accept.includes(verdict)),
  );
}

/** Writes the baselines that changed, and removes those without a scenario. */
export function record(root: string, judgements: Judgements): void {
  const changed = toRecord(judgements);
  withBaselinesLocked(root, () => {
    const files = [...readBaselineFiles(root)].filter(([path]) =>
      Object.hasOwn(changed, scenarioOf(path)?.scenario ?? ""),
    );
    const latest = parseStore(new Map(files));
    const filesOf = ([name, { before, after }]: [string, Judgement]): [string, string | undefined][] => [
      ...makeFiles(name, after && withLatestLines(before, after, latest.get(name))),
    ];
    writeBaselineFiles(root, Object.entries(changed).flatMap(filesOf));
  });
}

/** Keeps what was saved while the rules were being measured. */
function withLatestLines(before: Baseline | undefined, after: Baseline, latest: Stored | undefined): Baseline {
  const replayed = new Set(before?.corpus?.map(rowId));
  const grown = (before && latest?.corpus?.filter((row) => !replayed.has(rowId(row)))) ?? [];
  return { ...after, pins: { ...latest?.pins, ...after.pins }, corpus: [...grown, ...(after.corpus ?? [])] };
}

/** Records every change, or none. */
export async function update(project: Project, options: UpdateOptions): Promise<UpdateResult> {
  const { result } = await assess(project, { ...options, regenerates: true });
  const refused = refusalsOf(result.scenarios, options.accept);
  if (refused.length === 0) record(project.root, result.scenarios);
  else await explainChanges(project, result.scenarios);
  const warnings = result.warnings.filter(({ message }) => refused.length > 0 || message !== UPGRADE_WARNING);
  return { ...result, warnings, passed: refused.length === 0, refused };
}
