import { BASELINES_FOLDER, baselinePath } from "../../baseline/names.js";
import { isOfPlay, type Judgement, type Judgements } from "../../compare/judgement.js";
import type { LinePlan } from "../../lines/stored-line.js";
import { isStopped } from "../../measure/depths.js";
import { Interrupted } from "../../play/deadline.js";
import { tryGit } from "../../project/git.js";
import { LAST_DIGITS } from "../../report/model/notes.js";
import { own } from "../../util/data.js";
import { RulegateError } from "../../util/errors.js";
import { grouped } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { searches } from "../measure.js";
import type { Project } from "../project.js";
import { addExamples } from "./examples.js";
import { COMPARING, storedTrials } from "./lines.js";
import { differenceOf, Unfaithful, withVersionAt } from "./versions.js";

// Each scenario costs two more searches, with every edge kept.
const MOST_MOVES = 40_000_000;
const MOST_COMMITS = 3;

const TOO_LARGE = `the changed scenarios have over ${grouped(MOST_MOVES)} moves in all. \`rulegate diff\` with this one's name has no such limit.`;
const NOT_IN_GIT =
  "git has no rules that reproduce this baseline. It may not be committed yet, or a dependency may have changed.\n" +
  "With the old rules and their own packages in another folder, run `rulegate diff --base-dir`.";

type Pending = Map<string, Judgement>;

/** The scenarios whose play may differ, the smallest first, as far as the budget goes. */
function pendingIn(judgements: Judgements): Pending {
  const sizeOf = ({ before, after }: Judgement): number => Math.max(before?.moves.total ?? 0, after?.moves.total ?? 0);
  const pending: Pending = new Map();
  let movesLeft = MOST_MOVES;
  for (const [name, judgement] of Object.entries(judgements).sort(([, a], [, b]) => sizeOf(a) - sizeOf(b))) {
    const { before, after, difference } = judgement;
    if (!before || !after || isStopped(after) || difference || !isOfPlay(judgement)) continue;
    movesLeft -= sizeOf(judgement);
    if (movesLeft >= 0) pending.set(name, judgement);
    else judgement.noDifference = TOO_LARGE;
  }
  return pending;
}

/** The stored lines that do not play as they did. */
function changedTrials({ before, after }: Judgement): LinePlan[] {
  const prints = new Set(after?.corpus?.map(({ print }) => print));
  const pins = Object.entries(before?.pins ?? {}).filter(([name, pin]) => !isSame(pin, own(after?.pins, name)));
  return storedTrials([
    { pins: Object.fromEntries(pins), corpus: before?.corpus?.filter(({ print }) => !prints.has(print)) },
  ]);
}

async function explainFrom(project: Project, commit: string, pending: Pending): Promise<void> {
  const excuse = (judgement: Judgement, error: unknown): void => {
    if (!(error instanceof RulegateError)) throw error;
    // They reproduced the baseline, and then hung on a move that the notes tried.
    if (error instanceof Interrupted) judgement.oldCommit = commit;
    judgement.noDifference = error instanceof Unfaithful ? NOT_IN_GIT : error.message;
  };
  const explainOne = async (old: Project, name: string, judgement: Judgement): Promise<void> => {
    const oldName = old.names.includes(name) ? name : judgement.renamedFrom;
    if (oldName === undefined || !old.names.includes(oldName)) return;
    judgement.difference = await differenceOf(
      { old, now: project, name, oldName },
      judgement.before,
      changedTrials(judgement),
      judgement.after && searches.get(judgement.after),
    );
    judgement.noDifference = undefined;
    judgement.oldCommit = commit;
    pending.delete(name);
  };
  await withVersionAt(project, commit, (old) =>
    Promise.all(
      [...pending].map(([name, judgement]) =>
        explainOne(old, name, judgement).catch((error) => excuse(judgement, error)),
      ),
    ),
  ).catch((error) => {
    for (const judgement of pending.values()) excuse(judgement, error);
  });
}

export async function explainChanges(project: Project, judgements: Judgements, baseCommit?: string): Promise<void> {
  await addDifferences(project, judgements, baseCommit);
  await addExamples(project, judgements, {});
}

/** Adds patch notes and traces to changed scenarios, whenever git can supply the rules that made their baselines. */
export async function addDifferences(project: Project, judgements: Judgements, baseCommit?: string): Promise<void> {
  const { root } = project;
  const pending = pendingIn(judgements);
  const head = pending.size > 0 ? tryGit(root, ["rev-parse", "--verify", "--quiet", "HEAD"]) : undefined;
  if (!head) return;
  const isEdited = tryGit(root, ["status", "--porcelain", "--untracked-files=normal"]) !== undefined;
  const tried = new Set(isEdited ? [] : [head]);
  const recordedIn = (name: string): string | undefined =>
    tryGit(root, [
      "log",
      "-1",
      "--format=%H",
      "--",
      `${BASELINES_FOLDER}/${baselinePath(judgements[name].renamedFrom ?? name)}`,
    ]);
  for (let tries = 0; tries < MOST_COMMITS && pending.size > 0; tries++) {
    const commit = [head, baseCommit, ...[...pending.keys()].map(recordedIn)].find(
      (commit) => commit && !tried.has(commit),
    );
    if (!commit) break;
    tried.add(commit);
    await explainFrom(project, commit, pending);
  }
  for (const [name, judgement] of pending) {
    if (!isEdited) judgement.noDifference ??= NOT_IN_GIT;
    if (judgement.noDifference !== NOT_IN_GIT) continue;
    if (await project.runner.run("fractions", name, changedTrials(judgement), COMPARING).catch(() => false))
      judgement.noDifference += `\nLikely cause: the game computes with fractions, and the baseline was recorded on another Node than this ${process.version}. ${LAST_DIGITS}`;
  }
}

/** The same against a base. What was found for an identical baseline holds here too. */
export async function explainAgainstBase(
  project: Project,
  judgements: Judgements,
  commit: string,
  known: Judgements,
): Promise<void> {
  for (const [name, judgement] of Object.entries(judgements)) {
    if (known[name]?.difference && isSame(known[name].before, judgement.before))
      judgement.difference = known[name].difference;
  }
  const pending = pendingIn(judgements);
  if (pending.size > 0) await explainFrom(project, commit, pending);
  await addExamples(project, judgements, known);
}
