import type { Baseline } from "../../baseline/baseline.js";
import { NO_DIFFERENCE } from "../../compare/difference.js";
import type { Judgements } from "../../compare/judgement.js";
import type { Warning } from "../../compare/result.js";
import { isStopped, isWholeGame } from "../../measure/depths.js";
import { originOf } from "../../play/line.js";
import type { FileChange } from "../../project/changes.js";
import { divergenceText } from "../../report/model/changes.js";
import { replayCommand } from "../../report/model/shell.js";
import { RulegateError } from "../../util/errors.js";
import { counted } from "../../util/text.js";
import { HUNT_STEPS } from "../diff.js";
import type { Project } from "../project.js";
import { changedLinesOf, forHunting, hunt, storedTrials } from "./lines.js";
import { withParting, withVersionAt } from "./versions.js";

const MOST_SCENARIOS = 8;

/** Hunts for what changed code does, where no scenario ran it. Whatever goes wrong here leaves the other warnings to stand. */
export async function huntWarnings(
  project: Project,
  commit: string,
  changes: readonly FileChange[],
  judgements: Judgements,
): Promise<Warning[]> {
  const open = Object.entries(judgements).filter(([, { after }]) => after && !isStopped(after) && !isWholeGame(after));
  // Those with a corpus are the ones that their authors want seen whole.
  const chosen = open
    .sort(([, a], [, b]) => Number(!a.after?.corpus) - Number(!b.after?.corpus))
    .slice(0, MOST_SCENARIOS);
  if (chosen.length === 0) return [];
  const limit = { steps: Math.ceil(HUNT_STEPS / chosen.length) };
  const changed = await changedLinesOf(changes);
  const warnings: Warning[] = [];
  const huntAll = (old: Project): Promise<void> =>
    forHunting(project, limit, async (now) => {
      for (const [name, { after }] of chosen.filter(([name]) => old.names.includes(name))) {
        const { partings } = await hunt(
          { old, now, name },
          { limit, changed, stored: storedTrials([after as Baseline]) },
        );
        const { state } = await withParting({ old, now: project, name }, NO_DIFFERENCE, partings[0]);
        if (!state) continue;
        const news = `Play differs on a line that no baseline holds, after ${counted(state.trace.length, "step")}: ${divergenceText(state)}.`;
        const message = `${news} Replay it: ${replayCommand({}, name, state.trace, state)}`;
        warnings.push({ message, scenario: name, trace: state.trace, ...originOf(state) });
      }
    });
  await withVersionAt(project, commit, huntAll).catch((error) => {
    if (!(error instanceof RulegateError)) throw error;
  });
  return warnings;
}
