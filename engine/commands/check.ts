import type { Baseline } from "../baseline/baseline.js";
import { parseStore } from "../baseline/files.js";
import { type Store, type Stored, storedOf } from "../baseline/stored.js";
import { judgeAgainstBase } from "../compare/approval.js";
import { gravest } from "../compare/judgement.js";
import type { GateResult } from "../compare/result.js";
import { hasPlayChanged, unseenChanges } from "../compare/unseen.js";
import type { Warning } from "../compare/warning.js";
import { isStopped } from "../measure/depths.js";
import type { Approvable } from "../measure/policy.js";
import { changesSince } from "../project/changes.js";
import { staleCopyWarnings } from "../project/copies.js";
import { baseFilesAt, forkPoint } from "../project/git.js";
import { realTime } from "../rules/randomness.js";
import { own } from "../util/data.js";
import { type Assessment, type AssessOptions, assess, readStore } from "./assess.js";
import { loadedChanges, nearPlay, watchFor, watching } from "./coverage.js";
import { noteRewrittenChecks, rewrittenWarnings } from "./explain/checks.js";
import { explainAgainstBase, explainChanges } from "./explain/explain.js";
import { huntWarnings } from "./explain/hunt.js";
import { noteOlderLosses } from "./explain/older.js";
import { unseenEdits } from "./explain/undo.js";
import { withFaults } from "./faults.js";
import type { Project } from "./project.js";
import { newsIn } from "./top-up.js";

export interface CheckOptions extends AssessOptions {
  /** A git ref, whose baselines the rules are also held against. */
  base?: string;
  /** Stands in for approval of these changes against the base. */
  accept?: readonly Approvable[];
  /** Adds the lines that the scenarios ran to the result. */
  coverage?: boolean;
  /** Against a base, new items are played as an update would. With this, so is changed code that no line runs. */
  topsUp?: boolean;
  /** Told once the check is sure to fail, before the work of explaining why. */
  onFailure?(result: GateResult): void;
}

const NO_BASELINES = "The base has no baselines in this folder, so nothing was held against it. ";

/** Measures, compares and explains. It writes nothing. */
export async function check(project: Project, options: CheckOptions): Promise<GateResult> {
  const { base: ref, accept = [] } = options;
  const commit = ref === undefined ? undefined : forkPoint(project.root, ref);
  const baseStore = commit
    ? parseStore(baseFilesAt(project.root, commit), (name) => project.names.includes(name))
    : undefined;
  const edits = commit ? changesSince(project.root, commit) : [];
  const found = commit ? await newsIn(project, readStore(project), commit) : undefined;
  const news = found && (options.topsUp ? found : { ...found, changed: {} });
  const started = realTime();
  const [assessment, seen] = await watching(
    project,
    options.coverage
      ? "lines"
      : watchFor(
          edits,
          project.runner.scenarios.some(({ isExternal }) => isExternal),
        ),
    (watched) => assess(watched, { ...options, news }, baseStore),
  );
  const ms = realTime() - started;
  const isPartial = Object.keys(assessment.result.scenarios).length < project.names.length;
  const result = {
    ...assessment.result,
    ...(options.coverage && { coverage: isPartial ? nearPlay(seen.coverage) : seen.coverage }),
  };
  result.warnings.push(...staleCopyWarnings(project.root));
  for (const [name, share] of options.coverage ? seen.branchShares : [])
    Object.assign(result.scenarios[name], { branchShare: share, wasWatched: true });
  if (!result.passed) options.onFailure?.(result);
  await explainChanges(project, result.scenarios, commit);
  if (!baseStore || !commit || ref === undefined) return withFaults(project, result);

  const uncompared: Warning[] = [];
  for (const note of edits.length > 0 ? [noteRewrittenChecks, noteOlderLosses] : [])
    uncompared.push(...(await note(project, commit, result.scenarios, assessment.base)));
  const changes = judgeAgainstBase(assessment.base, freshStore(assessment), assessment.isSelected, result.scenarios);
  const isAccepted = changes.needsApproval.every((verdict) => accept.includes(verdict));
  const base = { ...changes, ref, accepted: [...accept] };
  if (result.passed && !isAccepted) options.onFailure?.({ ...result, passed: false, base });
  await explainAgainstBase(project, changes.scenarios, commit, result.scenarios);
  const played = [...assessment.measured.values()].filter(({ baseline }) => !isStopped(baseline)).length;
  const loaded = await loadedChanges(project.root, edits, seen);
  const unseen = unseenChanges(loaded, {
    againstBase: changes.scenarios,
    played,
    failed: Object.values(result.scenarios).filter(({ verdict }) => verdict === "violation").length,
    total: project.names.length,
  });
  const unchanged = Object.entries(result.scenarios).filter(
    ([name]) => !own(changes.scenarios, name)?.difference?.state,
  );
  if (unseen.some(({ line }) => line !== undefined))
    unseen.push(...(await huntWarnings(project, commit, edits, Object.fromEntries(unchanged))));
  const shown = Object.keys(changes.scenarios).filter((name) => assessment.measured.has(name));
  if (gravest(Object.values(result.scenarios)) !== "violation" && hasPlayChanged(changes.scenarios)) {
    const today = Object.fromEntries(shown.map((name) => [name, result.scenarios[name]]));
    const isIncomplete = played < project.names.length;
    unseen.push(...(await unseenEdits(project, loaded, [today, changes.scenarios], unseen, ms, isIncomplete)));
  }
  const judged = {
    ...result,
    passed: result.passed && isAccepted,
    base,
    warnings: [
      ...result.warnings,
      ...uncompared,
      ...rewrittenWarnings(result.scenarios, changes.scenarios),
      ...unseen,
      ...(baseStore.size === 0 ? [{ message: NO_BASELINES }] : []),
    ],
  };
  return withFaults(project, judged, commit);
}

/** The baselines that today's rules would get. A stopped run has failed already, and says nothing about a change. */
function freshStore({ measured, store, base, result }: Assessment): Store {
  const freshOf = (name: string, baseline: Baseline): Stored | undefined =>
    result.scenarios[name].verdict === "same"
      ? store.get(name)
      : isStopped(baseline)
        ? base.get(name)
        : storedOf(baseline);
  return new Map([...measured].map(([name, { baseline }]) => [name, freshOf(name, baseline) ?? { pins: {} }]));
}
