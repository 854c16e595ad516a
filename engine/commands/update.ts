import { makeFiles } from "../baseline/files.js";
import { type Judgements, verdictsIn } from "../compare/judgement.js";
import type { GateResult } from "../compare/result.js";
import type { Finding } from "../measure/finding.js";
import type { Approvable } from "../measure/policy.js";
import { writeBaselineFiles } from "../project/store.js";
import { type AssessOptions, assess } from "./assess.js";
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
  const changed = Object.entries(judgements).filter(([, { verdict }]) => verdict !== "same");
  writeBaselineFiles(
    root,
    changed.flatMap(([name, { after }]) => [...makeFiles(name, after)]),
  );
}

/** Records every change, or none. */
export async function update(project: Project, options: UpdateOptions): Promise<UpdateResult> {
  const { result } = await assess(project, { ...options, regenerates: true });
  const refused = refusalsOf(result.scenarios, options.accept);
  if (refused.length === 0) record(project.root, result.scenarios);
  else await explainChanges(project, result.scenarios);
  return { ...result, passed: refused.length === 0, refused };
}
