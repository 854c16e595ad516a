import { copyFileSync, realpathSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { storedOf } from "../../baseline/stored.js";
import { judge } from "../../compare/judge.js";
import type { Judgement, Judgements } from "../../compare/judgement.js";
import { noteRows } from "../../compare/notes/rows.js";
import type { Warning } from "../../compare/warning.js";
import type { LinePlan } from "../../lines/stored-line.js";
import { unlessInterrupted } from "../../play/deadline.js";
import { lineFrom } from "../../play/line.js";
import type { Edit, FileChange } from "../../project/changes.js";
import { withWorkCopy } from "../../project/checkout.js";
import { sum } from "../../util/data.js";
import { ifRefused, RulegateError } from "../../util/errors.js";
import { counted } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { AGAINST_A_BASE } from "../budget.js";
import { measureScenario } from "../measure.js";
import type { Project } from "../project.js";
import { COMPARING } from "./lines.js";
import { withVersionIn } from "./versions.js";

// Once one edit shows in play, only undoing each of the others alone tells whether that one shows too. Most show on the
// short lines of the patch notes. Only one that does not costs a whole run of the changed scenarios.

/** Each loads the rules anew. */
const MOST_TRIALS = 16;

/** Half an edit may loop for ever. */
const [LEAST_PATIENCE_MS, PATIENCE_FACTOR] = [20_000, 5];

const UNSEEN = "No play that the gate sees depends on this edit: it is either a refactor or a blind spot.";
const UNSEEN_HERE = "No play of the scenarios that were played here depends on this edit. The others may show it.";

export interface EditedFile {
  /** Relative to the config's folder. */
  file: string;
  change: FileChange;
}

/** A line of the patch notes, and its fingerprint under today's rules. */
interface Witness {
  name: string;
  line: LinePlan;
  print?: string;
}

async function printOf({ runner }: Project, { name, line }: Witness): Promise<string | undefined> {
  return (await runner.run("lines", name, { lines: [line] }, COMPARING).catch(unlessInterrupted))?.lines[0].print;
}

async function witnessesIn(project: Project, againstBase: Judgements): Promise<Witness[]> {
  const witnesses = noteRows(againstBase)
    .map((row): Witness => ({ name: row.scenarios[0], line: { ...lineFrom(row, row.trace), tries: [] } }))
    .sort((a, b) => a.line.labels.length - b.line.labels.length)
    .slice(0, 2 * MOST_TRIALS);
  for (const witness of witnesses) witness.print = await printOf(project, witness);
  return witnesses;
}

async function measuresAsToday(copy: Project, changed: Judgements): Promise<boolean> {
  const demandSame = async ([name, { after }]: [string, Judgement]): Promise<void> => {
    const stored = after && storedOf(after);
    const job = { pins: after?.pins, corpus: after?.corpus, isAudited: true };
    const { baseline } = await measureScenario(copy, name, job, stored);
    if (copy.runner.faultsOf(name).hasFailed || judge(stored, baseline).verdict !== "same")
      throw new RulegateError(name);
  };
  await Promise.all(Object.entries(changed).map(demandSame));
  return true;
}

/**
 * Warns of each file, and then each hunk, without which the scenarios that `changed` play as they do with it. `said` are
 * the warnings that lines have already, and `ms` is how long all scenarios took.
 */
export async function unseenEdits(
  project: Project,
  files: readonly EditedFile[],
  [changed, againstBase]: Judgements[],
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
  const { budget } = project;
  const names = Object.keys(changed);
  const canMeasure = (): boolean =>
    sum(names.map((name) => budget.leftFor(name, AGAINST_A_BASE))) >= sum(names.map((name) => budget.greenIn(name)));
  const witnesses = await witnessesIn(project, againstBase);
  /** Undefined if it would take a whole run to tell, for which the budget does not reach. */
  const playsAsToday = async (copy: Project): Promise<boolean | undefined> => {
    if (!isSame(copy.names, project.names)) return false;
    for (const witness of witnesses) if ((await printOf(copy, witness)) !== witness.print) return false;
    return canMeasure() ? measuresAsToday(copy, changed) : undefined;
  };
  const inTime = (copy: Project): Promise<boolean | undefined> =>
    Promise.race([playsAsToday(copy), setTimeout(LEAST_PATIENCE_MS + PATIENCE_FACTOR * ms, false, { ref: false })]);
  let left = MOST_TRIALS;
  const warnings: Warning[] = [];
  const untried: string[] = [];
  await withWorkCopy(project.root, async (copyOf, top) => {
    const place = { folder: copyOf(realpathSync(project.root)), top: copyOf(top) };
    const isAsToday = (): Promise<boolean | undefined> =>
      withVersionIn(project, place, inTime).catch(ifRefused(() => false));
    for (const { file, change, edit } of trials) {
      if (warnings.some((warning) => warning.file === file && warning.line === undefined)) continue;
      if (left-- <= 0) {
        untried.push(file);
        continue;
      }
      project.runner.options.onProgress?.(file, "undoing each edit alone");
      writeFileSync(copyOf(change.path), edit.undone());
      const isUnseen = await isAsToday();
      if (isUnseen === undefined) untried.push(file);
      if (isUnseen)
        warnings.push({
          message: isPartial ? UNSEEN_HERE : UNSEEN,
          file,
          ...(edit.line && { line: edit.line, endLine: edit.endLine }),
        });
      copyFileSync(change.path, copyOf(change.path));
    }
    if (warnings.length === 0 && (await isAsToday()) === false)
      warnings.push({
        message:
          "The edits could not be judged one by one: the rules play otherwise without the files that git ignores.",
      });
  });
  const more = `${counted(untried.length, "more edit")} here could not be judged alone within the budget. One that changes no play would go unmentioned.`;
  return [...warnings, ...[...new Set(untried)].map((file) => ({ message: more, file }))];
}
