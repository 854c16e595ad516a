import { BASELINES_FOLDER, baselinePath, corpusPath, pinsPath } from "../../baseline/names.js";
import { isOfPlay, type Judgement, type Judgements } from "../../compare/judgement.js";
import type { LinePlan } from "../../lines/stored-line.js";
import { isStopped } from "../../measure/depths.js";
import { Interrupted } from "../../play/deadline.js";
import { localCommit, tryGit } from "../../project/git.js";
import { LAST_DIGITS } from "../../report/model/notes.js";
import { own } from "../../util/data.js";
import { RulegateError } from "../../util/errors.js";
import { grouped } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { type Allowance, FOR_A_CHECK } from "../budget.js";
import type { Project } from "../project.js";
import { differenceOf, Unfaithful } from "./difference.js";
import { addExamples } from "./examples.js";
import { COMPARING, storedTrials } from "./lines.js";
import { withVersionAt } from "./versions.js";

// Each scenario costs two more searches, with every edge kept.
const MOST_MOVES = 40_000_000;
const MOST_COMMITS = 4;
const LEAST_MOVES = 300;
/** The rest of what a check against a base may play is for the hunt and for undoing edits. */
const AGAINST_A_BASE_FOR_NOTES: Allowance = { times: 4.5, plus: 5000 };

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

/** Repairing a corpus may have taken all that there was, and a change must still be shown. */
function movesForNotes({ budget }: Project, name: string, { verdict, after }: Judgement, allowance: Allowance): number {
  // The two traces are played once more, to show them, and a violation's line is shortened.
  const longest = Math.max(0, ...storedTrials([after]).map(({ labels }) => labels.length));
  const left = (budget.leftFor(name, allowance) - 2 * longest) * (verdict === "violation" ? 0.5 : 0.9);
  return Math.max(left, 0.6 * budget.greenIn(name) + LEAST_MOVES);
}

async function explainFrom(project: Project, commit: string, pending: Pending, allowance = FOR_A_CHECK): Promise<void> {
  const excuse = (judgement: Judgement, error: unknown): void => {
    if (!(error instanceof RulegateError)) throw error;
    // They reproduced the baseline, and then hung on a move that the notes tried.
    if (error instanceof Interrupted) judgement.oldCommit = commit;
    judgement.noDifference = error instanceof Unfaithful ? NOT_IN_GIT : error.message;
  };
  const explainOne = async (old: Project, name: string, judgement: Judgement): Promise<void> => {
    const oldName = old.names.includes(name) ? name : judgement.renamedFrom;
    if (oldName === undefined || !old.names.includes(oldName)) return;
    const { before: expected, after } = judgement;
    const today = project.searches.get(name);
    const movesLeft = (): number => movesForNotes(project, name, judgement, allowance);
    judgement.difference = await differenceOf(
      { old, now: project, name, oldName },
      { expected, after, lines: changedTrials(judgement), today, movesLeft },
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

/** These first, then those that wrote the files of what is still pending. A long history is slow to ask, so that comes last. */
function* likelyCommits(root: string, first: (string | undefined)[], pending: Pending): Generator<string | undefined> {
  yield* first;
  for (const [name, { renamedFrom = name }] of pending) {
    const paths = [baselinePath, pinsPath, corpusPath].map((pathOf) => `${BASELINES_FOLDER}/${pathOf(renamedFrom)}`);
    // A change may have rewritten only one of a scenario's files, and `fuzz` may have added to another since.
    for (const some of [paths, ...paths.map((path) => [path])])
      if (pending.has(name)) yield tryGit(root, ["log", "-1", "--format=%H", "--", ...some]);
  }
}

/** Adds patch notes and traces to changed scenarios, whenever git can supply the rules that made their baselines. */
export async function addDifferences(project: Project, judgements: Judgements, baseCommit?: string): Promise<void> {
  const { root } = project;
  const pending = pendingIn(judgements);
  project.budget.sharers = Math.max(1, pending.size);
  const head = pending.size > 0 ? localCommit(root, "HEAD") : undefined;
  if (!head) return;
  const isEdited = tryGit(root, ["status", "--porcelain", "--untracked-files=normal"]) !== undefined;
  const tried = new Set<string>();
  for (const commit of likelyCommits(root, [head, baseCommit], pending)) {
    if (!commit || tried.has(commit) || (commit === head && !isEdited)) continue;
    await explainFrom(project, commit, pending);
    if (tried.add(commit).size === MOST_COMMITS || pending.size === 0) break;
  }
  for (const [name, judgement] of pending) {
    if (!isEdited) judgement.noDifference ??= NOT_IN_GIT;
    if (judgement.noDifference !== NOT_IN_GIT) continue;
    const cause = await otherRuntime(project, name, judgement);
    if (cause) judgement.noDifference += `\nLikely cause: ${cause}`;
  }
}

/** Why the same rules may play otherwise on this machine than where they were recorded. */
async function otherRuntime({ runner }: Project, name: string, judgement: Judgement): Promise<string | undefined> {
  const runtime = await runner.run("runtime", name, undefined, { keepsModules: true }).catch(() => undefined);
  if (runtime !== undefined) {
    const other = runtime
      ? `${runtime.name} than this ${runtime.version}`
      : "version of the engine's language or compiler";
    return `the baseline was recorded on another ${other}. The order of sets and the last digits of sums can differ between versions, so use the same one here and in the workflow.`;
  }
  const hasFractions = await runner.run("fractions", name, changedTrials(judgement), COMPARING).catch(() => false);
  if (!hasFractions) return undefined;
  return `the game computes with fractions, and the baseline was recorded on another Node than this ${process.version}. ${LAST_DIGITS}`;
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
  project.budget.sharers = Math.max(project.budget.sharers, pending.size);
  if (pending.size > 0) await explainFrom(project, commit, pending, AGAINST_A_BASE_FOR_NOTES);
  await addExamples(project, judgements, known);
}
