import { copyFileSync, realpathSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { storedOf } from "../../baseline/stored.js";
import { judge } from "../../compare/judge.js";
import type { Judgement, Judgements } from "../../compare/judgement.js";
import type { Warning } from "../../compare/result.js";
import { stepsIn } from "../../lines/stored-line.js";
import type { Edit, FileChange } from "../../project/changes.js";
import { withWorkCopy } from "../../project/checkout.js";
import { sum } from "../../util/data.js";
import { RulegateError } from "../../util/errors.js";
import { counted } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { measureScenario } from "../measure.js";
import type { Project } from "../project.js";
import { withVersionIn } from "./versions.js";

// Once one edit shows in play, only undoing each of the others alone tells whether that one shows too.

const MOST_TRIALS = 16;
const [LEAST_TRIALS, MOVES_FOR_TRIALS] = [3, 10_000_000];
/** Half an edit may loop for ever. */
const [LEAST_PATIENCE_MS, PATIENCE_FACTOR] = [20_000, 5];

const UNSEEN = "No play that the gate sees depends on this edit: it is either a refactor or a blind spot.";
const UNSEEN_HERE = "No play of the scenarios that were played here depends on this edit. The others may show it.";

export interface EditedFile {
  /** Relative to the config's folder. */
  file: string;
  change: FileChange;
}

/** Whether the rules in a folder have today's scenarios, and give these of them today's figures. */
async function playsAsToday(
  project: Project,
  place: { folder: string; top: string },
  changed: Judgements,
  patience: number,
): Promise<boolean> {
  const compare = async (copy: Project): Promise<boolean> => {
    if (!isSame(copy.names, project.names)) return false;
    const demandSame = async ([name, { after }]: [string, Judgement]): Promise<void> => {
      const { baseline } = await measureScenario(
        copy,
        name,
        {
          pins: after?.pins,
          corpus: after?.corpus,
          isAudited: true,
        },
        after && storedOf(after),
      );
      if (copy.runner.faultsOf(name).hasFailed || judge(after && storedOf(after), baseline).verdict !== "same")
        throw new RulegateError(name);
    };
    const all = Promise.all(Object.entries(changed).map(demandSame)).then(() => true);
    return Promise.race([all, setTimeout(patience, false, { ref: false })]);
  };
  return withVersionIn(project, place, compare).catch((error) => {
    if (error instanceof RulegateError) return false;
    throw error;
  });
}

/**
 * Warns of each file, and then each hunk, without which the scenarios that `changed` play as they do with it. `said` are
 * the warnings that lines have already, and `ms` is how long all scenarios took.
 */
export async function unseenEdits(
  project: Project,
  files: readonly EditedFile[],
  changed: Judgements,
  said: readonly Warning[],
  ms: number,
  isPartial: boolean,
): Promise<Warning[]> {
  const edited = (await Promise.all(files.map(async (one) => ({ ...one, ...(await one.change.edits()) })))).filter(
    ({ hunks }) => hunks.length > 0,
  );
  if (sum(edited.map(({ hunks }) => hunks.length)) + files.length - edited.length < 2) return [];
  const isSaid = (file: string, { line = 0, endLine = 0 }: Edit): boolean =>
    said.some((other) => other.file === file && (other.line ?? Infinity) <= endLine && line <= (other.endLine ?? 0));
  const trials = [
    ...edited.flatMap((one) =>
      edited.length > 1 && one.hunks.length > 1 ? [{ ...one, edit: one.whole as Edit }] : [],
    ),
    ...edited
      .toSorted((a, b) => a.hunks.length - b.hunks.length)
      .flatMap((one) => one.hunks.filter((edit) => !isSaid(one.file, edit)).map((edit) => ({ ...one, edit }))),
  ];
  if (trials.length === 0) return [];
  const size = sum(
    Object.values(changed).map(({ after }) => (after?.moves.total ?? 0) + 20 * stepsIn(after?.corpus ?? [])),
  );
  let left = Math.max(LEAST_TRIALS, Math.min(MOST_TRIALS, Math.floor(MOVES_FOR_TRIALS / size)));
  const warnings: Warning[] = [];
  const untried: string[] = [];
  await withWorkCopy(project.root, async (copyOf, top) => {
    const place = { folder: copyOf(realpathSync(project.root)), top: copyOf(top) };
    const isAsToday = (): Promise<boolean> =>
      playsAsToday(project, place, changed, LEAST_PATIENCE_MS + PATIENCE_FACTOR * ms);
    for (const { file, change, edit } of trials) {
      if (warnings.some((warning) => warning.file === file && warning.line === undefined)) continue;
      if (left-- <= 0) {
        untried.push(file);
        continue;
      }
      writeFileSync(copyOf(change.path), edit.undone());
      if (await isAsToday())
        warnings.push({
          message: isPartial ? UNSEEN_HERE : UNSEEN,
          file,
          ...(edit.line && { line: edit.line, endLine: edit.endLine }),
        });
      copyFileSync(change.path, copyOf(change.path));
    }
    if (warnings.length === 0 && !(await isAsToday()))
      warnings.push({
        message:
          "The edits could not be judged one by one: the rules play otherwise without the files that git ignores.",
      });
  });
  const more = `${counted(untried.length, "more edit")} here could not be judged alone within the budget. One that changes no play would go unmentioned.`;
  return [...warnings, ...[...new Set(untried)].map((file) => ({ message: more, file }))];
}
