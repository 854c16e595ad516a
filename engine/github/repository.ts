import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { context } from "@actions/github";
import { git, localCommit, topOf, tryGit } from "../project/git.js";
import { messageOf, RulegateError } from "../util/errors.js";
import { pathFrom } from "../util/paths.js";
import { isAfterReview, type Pull } from "./event.js";
import type { Inputs } from "./inputs.js";

/** The commit that is being judged. */
export interface Checkout {
  /** The config's folder. */
  root: string;
  /** The same from the top of the repository: empty, or ending in `/`. */
  prefix: string;
  commit: string;
}

export interface Base {
  commit: string;
  /** What reports call it. */
  ref: string;
}

export function openCheckout({ workspace, folder }: Inputs): Checkout {
  const root = resolve(realpathSync(workspace), folder);
  if (!existsSync(root))
    throw new RulegateError(
      `There is no folder "${folder}". See to "working-directory", and run actions/checkout first.`,
    );
  // Through a link, the base's baselines would be looked for in the wrong place, and all would seem new.
  if (realpathSync(root) !== root)
    throw new RulegateError(`"${folder}" lies behind a symbolic link. Name the folder itself.`);
  const top = topOf(root);
  if (!top) throw new RulegateError(`"${folder}" is not in a git repository. Run actions/checkout first.`);
  const steps = pathFrom(realpathSync(top), root);
  return { root, prefix: steps && `${steps}/`, commit: git(root, ["rev-parse", "HEAD"]) };
}

/** Runs a git command that talks to GitHub. The token goes by the environment, to that host alone, and is not stored. */
function gitRemote(folder: string, token: string, args: readonly string[]): void {
  const key = `http.${new URL(context.serverUrl).origin}/.extraheader`;
  const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`;
  // The empty value drops a header that actions/checkout stored, since GitHub refuses two.
  const settings = [
    ["core.hooksPath", "/dev/null"],
    ...(token === ""
      ? []
      : [
          [key, ""],
          [key, header],
        ]),
  ];
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const variables = settings.flatMap(([name, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, name],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  const count = String(first + settings.length);
  git(folder, args, { env: { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: count, GIT_TERMINAL_PROMPT: "0" } });
}

const isShallow = (folder: string): boolean => git(folder, ["rev-parse", "--is-shallow-repository"]) === "true";

/** Fetches a branch, tag or commit, with no more history than the clone has. */
export function fetchCommit(folder: string, token: string, ref: string): string {
  if (/^[-+]|:/.test(ref)) throw new RulegateError(`"${ref}" is not a branch, tag or commit.`);
  gitRemote(folder, token, ["fetch", "--no-tags", ...(isShallow(folder) ? ["--depth=1"] : []), "origin", ref]);
  return git(folder, ["rev-parse", "FETCH_HEAD^{commit}"]);
}

/** Read from the commit itself, since a shallow clone hides them. */
function parentsOf({ root, commit }: Checkout): string[] {
  const [header] = git(root, ["cat-file", "commit", commit]).split("\n\n");
  return header.split("\n").flatMap((line) => /^parent (\w+)$/.exec(line)?.[1] ?? []);
}

/** Where the checkout left the branch whose last commit is `tip`. */
function leftAt(checkout: Checkout, token: string, tip: string): string {
  const { root, commit } = checkout;
  if (parentsOf(checkout).includes(tip)) return tip;
  if (isShallow(root)) gitRemote(root, token, ["fetch", "--no-tags", "--unshallow", "origin", commit, tip]);
  return tryGit(root, ["merge-base", tip, commit]) ?? tip;
}

/** The last commit of the base branch: GitHub's if it answers, or else the clone's. */
function tipOf(root: string, token: string, { ref, sha }: Pull["base"]): string {
  try {
    return fetchCommit(root, token, `refs/heads/${ref}`);
  } catch (error) {
    const tip = [`refs/remotes/origin/${ref}`, `refs/heads/${ref}`, sha]
      .map((name) => localCommit(root, name))
      .find(Boolean);
    if (!tip) throw error;
    return tip;
  }
}

function baseCommit(checkout: Checkout, { token, base }: Inputs, pull: Pull | undefined): string | undefined {
  const { root, commit } = checkout;
  if (base !== undefined)
    return leftAt(checkout, token, localCommit(root, base) ?? fetchCommit(root, token, base.replace(/^origin\//, "")));
  if (!pull) return undefined;
  const parents = parentsOf(checkout);
  // The payload's base can be stale; GitHub's merge commit has the true one as its first parent.
  const tip = tipOf(root, token, pull.base);
  if (commit === pull.head.sha || parents.length !== 2) return leftAt(checkout, token, tip);
  const parent = localCommit(root, parents[0]) ?? fetchCommit(root, token, parents[0]);
  if (belongsTo(root, token, parent, tip)) return parent;
  throw new StaleMerge(
    `GitHub merged this pull request with ${parent.slice(0, 7)}, which is not on "${pull.base.ref}". It keeps the old merge ` +
      "when the base branch is changed. Push a commit, an empty one will do, to have it judged against the new base.",
  );
}

class StaleMerge extends RulegateError {}

/** Whether a commit is the tip or one of its ancestors. A shallow clone is deepened as far as it takes to tell. */
function belongsTo(root: string, token: string, commit: string, tip: string): boolean {
  const isKnown = (): boolean => commit === tip || tryGit(root, ["merge-base", commit, tip]) === commit;
  for (const depth of ["--depth=100", "--unshallow"]) {
    if (isKnown() || !isShallow(root)) break;
    gitRemote(root, token, ["fetch", "--no-tags", depth, "origin", tip]);
  }
  return isKnown();
}

/** Undefined where only the first question is asked. */
export function findBase(checkout: Checkout, inputs: Inputs, pull: Pull | undefined): Base | undefined {
  if (isAfterReview()) return undefined;
  if (pull && ![context.sha, pull.head.sha].includes(checkout.commit)) {
    throw new RulegateError(
      `The checkout is at ${checkout.commit}, which is neither this run's merge commit nor the pull request's head. ` +
        'Give actions/checkout no "ref", and commit nothing before the gate.',
    );
  }
  // After a push, GitHub may hand a run the merge of the head before.
  if (pull && checkout.commit !== pull.head.sha && !parentsOf(checkout).includes(pull.head.sha)) {
    throw new RulegateError(
      `GitHub gave this run a merge commit that lacks the pull request's head, ${pull.head.sha.slice(0, 7)}, so it would ` +
        "judge older code. Push a commit, an empty one will do: running the job again keeps the same merge.",
    );
  }
  const ref = inputs.base ?? pull?.base.ref ?? "";
  try {
    const commit = baseCommit(checkout, inputs, pull);
    return commit === undefined ? undefined : { commit, ref };
  } catch (error) {
    if (error instanceof StaleMerge) throw error;
    throw new RulegateError(`The base "${ref}" cannot be reached: ${messageOf(error)}`);
  }
}
