import { NO_DIFFERENCE } from "../../compare/difference.js";
import type { Judgements } from "../../compare/judgement.js";
import type { Warning } from "../../compare/warning.js";
import { stepsIn } from "../../lines/stored-line.js";
import { isStopped, isWholeGame } from "../../measure/depths.js";
import { originOf } from "../../play/line.js";
import { changedLinesOf, type FileChange } from "../../project/changes.js";
import { divergenceText } from "../../report/model/changes.js";
import { ifRefused } from "../../util/errors.js";
import { counted } from "../../util/text.js";
import { AGAINST_A_BASE } from "../budget.js";
import type { Project } from "../project.js";
import { withNotes } from "./difference.js";
import { forHunting, hunt, storedTrials } from "./lines.js";
import { withVersionAt } from "./versions.js";

const MOST_SCENARIOS = 8;
/** A hunt counts branches, which makes its steps far slower than those of a large search. */
const MOST_STEPS = 20_000;
/** A step is played to find it, to fingerprint it and by the old rules, and some moves are kept for what it finds. */
const MOVES_PER_STEP = 4;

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
  project.budget.sharers = Math.max(project.budget.sharers, chosen.length);
  const changed = await changedLinesOf(changes);
  const warnings: Warning[] = [];
  const huntAll = (old: Project): Promise<void> =>
    forHunting(project, { steps: 0 }, async (now) => {
      for (const [name, { after }] of chosen.filter(([name]) => old.names.includes(name))) {
        now.runner.options.onProgress?.(name, "hunting for what the changed code does");
        const left = (): number => project.budget.leftFor(name, AGAINST_A_BASE);
        const stored = storedTrials([after]);
        const steps = Math.ceil(Math.min(MOST_STEPS / chosen.length, (left() - stepsIn(stored)) / MOVES_PER_STEP));
        const { lines } = await hunt({ old, now, name }, { limit: { steps: Math.max(1, steps) }, changed, stored });
        const { state } = await withNotes({ old, now: project, name }, NO_DIFFERENCE, {
          trials: lines.slice(0, 1),
          moves: left() * 0.8,
        });
        if (!state) continue;
        const message = `Play differs on a line that no baseline holds, after ${counted(state.trace.length, "step")}: ${divergenceText(state)}.`;
        warnings.push({ message, scenario: name, trace: state.trace, ...originOf(state), isToReplay: true });
      }
    });
  await withVersionAt(project, commit, huntAll).catch(ifRefused(() => {}));
  return warnings;
}
