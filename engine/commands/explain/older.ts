import { FORMAT_VERSION } from "../../baseline/baseline.js";
import { type Store, storedOf } from "../../baseline/stored.js";
import { formatOf } from "../../baseline/upgrade.js";
import { judge } from "../../compare/judge.js";
import type { Judgements } from "../../compare/judgement.js";
import type { Warning } from "../../compare/warning.js";
import { isStopped } from "../../measure/depths.js";
import { isGrave } from "../../measure/finding.js";
import { measureScenario } from "../measure.js";
import type { Project } from "../project.js";
import { askOldRules, type OldWork } from "./versions.js";

/**
 * Files of an older format lack facts that some grave changes are judged by, and an upgrade takes them from today's
 * rules. So the base's own rules are measured, and each judgement is told of the grave changes since then.
 */
export async function noteOlderLosses(
  project: Project,
  commit: string,
  judgements: Judgements,
  base: Store,
): Promise<Warning[]> {
  const works = Object.entries(judgements).flatMap(([name, judgement]): OldWork[] => {
    const [stored, { after }] = [base.get(name), judgement];
    if (!stored?.baseline || formatOf(stored) === FORMAT_VERSION || !after || isStopped(after)) return [];
    const measure: OldWork[1] = async (old, oldName) => {
      const { baseline } = await measureScenario(old, oldName, { pins: stored.pins, corpus: stored.corpus }, stored);
      const findings = isStopped(baseline) ? [] : judge(storedOf(baseline), after).findings;
      const grave = findings.filter(({ verdict }) => isGrave(verdict));
      if (grave.length > 0) judgement.olderLosses = grave;
    };
    return [[stored.renamedFrom ?? name, measure]];
  });
  const lead = "The base's files are of an older format, and its rules could not fill in what they lack.";
  return askOldRules(project, commit, works, lead);
}
