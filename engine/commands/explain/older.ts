import { FORMAT_VERSION } from "../../baseline/baseline.js";
import { type Store, storedOf } from "../../baseline/stored.js";
import { formatOf } from "../../baseline/upgrade.js";
import { judge } from "../../compare/judge.js";
import type { Judgements } from "../../compare/judgement.js";
import type { Warning } from "../../compare/warning.js";
import { isStopped } from "../../measure/depths.js";
import { allOf } from "../../runner/parent/lines.js";
import { RulegateError } from "../../util/errors.js";
import { measureScenario } from "../measure.js";
import type { Project } from "../project.js";
import { withVersionAt } from "./versions.js";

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
  const wanted = Object.entries(judgements).flatMap(([name, judgement]) => {
    const [stored, { after }] = [base.get(name), judgement];
    const isOlder = stored?.baseline && formatOf(stored) < FORMAT_VERSION;
    return isOlder && after && !isStopped(after)
      ? [{ judgement, after, stored, oldName: stored.renamedFrom ?? name }]
      : [];
  });
  const measureAll = (old: Project): Promise<unknown> =>
    allOf(
      wanted
        .filter(({ oldName }) => old.names.includes(oldName))
        .map(async ({ judgement, after, stored, oldName }) => {
          const { pins, corpus } = stored;
          const { baseline } = await measureScenario(old, oldName, { pins, corpus }, stored);
          const findings = isStopped(baseline) ? [] : judge(storedOf(baseline), after).findings;
          const grave = findings.filter(({ verdict }) => verdict === "collapse" || verdict === "weakened");
          if (grave.length > 0) judgement.olderLosses = grave;
        }),
    );
  try {
    if (wanted.length > 0) await withVersionAt(project, commit, measureAll);
    return [];
  } catch (error) {
    if (!(error instanceof RulegateError)) throw error;
    return [
      {
        message: `The base's files are of an older format, and its rules could not fill in what they lack. ${error.message}`,
      },
    ];
  }
}
