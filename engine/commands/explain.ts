import { BASELINES_FOLDER, baselinePath } from "../baseline/names.js";
import { groupChanges } from "../compare/groups.js";
import type { Judgement, Judgements } from "../compare/judgement.js";
import { isStopped } from "../measure/depths.js";
import { tryGit } from "../project/git.js";
import type { Trial } from "../runner/jobs/lines.js";
import { own } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { isSame } from "../util/values.js";
import { storedTrials } from "./lines.js";
import type { Project } from "./project.js";
import { differenceOf, Unfaithful, withVersionAt } from "./versions.js";

// Each trace costs two more searches, with every edge kept.
const MOST_SCENARIOS = 8;
const MOST_MOVES = 20_000_000;
const MOST_COMMITS = 3;

const NOT_IN_GIT =
  "git has no rules that reproduce this baseline. It may not be committed yet, or a dependency may have changed.\n" +
  "With the old rules and their own packages in another folder, run `rulegate diff --base-dir`.";

type Pending = Map<string, Judgement>;

/** The scenarios worth a trace: those that a report shows in full come first. */
function pendingIn(judgements: Judgements): Pending {
  const groups = groupChanges(judgements);
  const names = [...groups.map(({ name }) => name), ...groups.flatMap(({ others }) => others)];
  const pending = names.map((name) => [name, judgements[name]] as const).filter(([, judgement]) => mayPart(judgement));
  return new Map(pending.slice(0, MOST_SCENARIOS));
}

function mayPart({ before, after, difference, findings }: Judgement): boolean {
  if (
    !before ||
    !after ||
    isStopped(after) ||
    difference ||
    Math.max(before.moves.total, after.moves.total) > MOST_MOVES
  )
    return false;
  return findings.some(
    ({ topic, subject }) =>
      !(topic === "corpus" && subject === "added") &&
      ["states", "outcomes", "sequences", "fingerprints", "samples", "pins", "corpus"].includes(topic),
  );
}

/** The stored lines that do not play as they did. */
function changedTrials({ before, after }: Judgement): Trial[] {
  const prints = new Set(after?.corpus?.map(({ print }) => print));
  const pins = Object.entries(before?.pins ?? {}).filter(([name, pin]) => !isSame(pin, own(after?.pins, name)));
  return storedTrials([
    { pins: Object.fromEntries(pins), corpus: before?.corpus?.filter(({ print }) => !prints.has(print)) },
  ]);
}

async function explainFrom(project: Project, commit: string, pending: Pending): Promise<void> {
  const excuse = (judgement: Judgement, error: unknown): void => {
    if (!(error instanceof RulegateError)) throw error;
    judgement.noDifference = error instanceof Unfaithful ? NOT_IN_GIT : error.message;
  };
  const explainOne = async (old: Project, name: string, judgement: Judgement): Promise<void> => {
    if (!old.names.includes(name)) return;
    judgement.difference = await differenceOf({ old, now: project, name }, judgement.before, changedTrials(judgement));
    judgement.noDifference = undefined;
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

/** Adds the shortest difference to changed scenarios, whenever git can supply the rules that made their baselines. */
export async function explainChanges(project: Project, judgements: Judgements, baseCommit?: string): Promise<void> {
  const { root } = project;
  const pending = pendingIn(judgements);
  const head = pending.size > 0 ? tryGit(root, ["rev-parse", "--verify", "--quiet", "HEAD"]) : undefined;
  if (!head) return;
  const isEdited = tryGit(root, ["status", "--porcelain", "--untracked-files=normal"]) !== undefined;
  const tried = new Set(isEdited ? [] : [head]);
  const recordedIn = (name: string): string | undefined =>
    tryGit(root, ["log", "-1", "--format=%H", "--", `${BASELINES_FOLDER}/${baselinePath(name)}`]);
  for (let tries = 0; tries < MOST_COMMITS && pending.size > 0; tries++) {
    const commit = [head, baseCommit, ...[...pending.keys()].map(recordedIn)].find(
      (commit) => commit && !tried.has(commit),
    );
    if (!commit) return;
    tried.add(commit);
    await explainFrom(project, commit, pending);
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
}
