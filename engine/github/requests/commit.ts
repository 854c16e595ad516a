import { join, resolve } from "node:path";
import { parseStore } from "../../baseline/files.js";
import { BASELINES_FOLDER } from "../../baseline/names.js";
import { filesFor } from "../../commands/update.js";
import { type Judgements, toRecord, verdictsIn } from "../../compare/judgement.js";
import { baselineFilesAt, git, topOf } from "../../project/git.js";
import { withScratch } from "../../project/scratch.js";
import { code } from "../../report/markdown/text.js";
import { RulegateError } from "../../util/errors.js";
import { counted, listed } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { Api, type PullRequest } from "../api.js";
import { joinShards, readShards } from "../gate/shards.js";
import type { Inputs } from "../inputs.js";
import { log } from "../log.js";
import { fetchCommit, gitRemote } from "../repository.js";
import { reply, replyingOnError, updateRequest, updateTarget } from "./request.js";

const FILE_MODE = "100644";
const FOLDER_MODE = "040000";
const [BOT_NAME, BOT_EMAIL] = ["github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com"];

/** Texts by their path from the top of the repository. A file that should go has none. */
type Edits = [path: string, text: string | undefined][];

/** Git would replace a link, a submodule or a folder that lies in a file's way without a word. */
function requirePlainPaths(top: string, head: string, edits: Edits): void {
  const entries = git(top, ["ls-tree", "-r", "-t", "-z", head]).split("\0");
  const modes = new Map(entries.map((entry) => [entry.slice(entry.indexOf("\t") + 1), entry.slice(0, 6)]));
  for (const [path] of edits) {
    const parts = path.split("/");
    for (const at of parts.map((_, depth) => parts.slice(0, depth + 1).join("/"))) {
      const allowed = at === path ? [undefined, FILE_MODE, "100755"] : [undefined, FOLDER_MODE];
      if (!allowed.includes(modes.get(at)))
        throw new RulegateError(`${at} is not a plain ${at === path ? "file" : "folder"} on this branch.`);
    }
  }
}

/** The files are written anew from checked figures, so nothing else that was uploaded can reach the branch. */
function editsFor(top: string, head: string, folder: string, changed: Judgements): Edits {
  const edits: Edits = Object.entries(changed)
    .flatMap(([name, judgement]) => filesFor(name, judgement))
    .map(([path, text]) => [`${folder === "." ? "" : `${folder}/`}${BASELINES_FOLDER}/${path}`, text]);
  requirePlainPaths(top, head, edits);
  const files = baselineFilesAt(top, folder === "." ? head : `${head}:${folder}`);
  const store = parseStore(files, (name) => Object.hasOwn(changed, name));
  for (const [name, { before, renamedFrom = name }] of Object.entries(changed)) {
    const { baseline, damage } = store.get(renamedFrom) ?? {};
    if (damage && !baseline) throw new RulegateError(damage);
    // The run measured the merge with the base. Its files would conflict on a branch that lacks the base's.
    if (!isSame(baseline, before))
      throw new RulegateError(`The base has a newer baseline for "${name}". Update the branch, then ask again.`);
  }
  return edits;
}

/** Makes a commit on top of `head` without checking anything out. */
function makeCommit(top: string, head: string, edits: Edits, message: string): Promise<string> {
  return withScratch(async (scratch) => {
    const env = {
      GIT_INDEX_FILE: join(scratch, "index"),
      GIT_AUTHOR_NAME: BOT_NAME,
      GIT_AUTHOR_EMAIL: BOT_EMAIL,
      GIT_COMMITTER_NAME: BOT_NAME,
      GIT_COMMITTER_EMAIL: BOT_EMAIL,
    };
    const entries = edits.map(([path, input]) =>
      input === undefined
        ? `0 ${"0".repeat(head.length)}\t${path}\0`
        : `${FILE_MODE} ${git(top, ["hash-object", "-w", "--stdin"], { input })}\t${path}\0`,
    );
    git(top, ["read-tree", head], { env });
    git(top, ["update-index", "-z", "--index-info"], { env, input: entries.join("") });
    return git(top, ["commit-tree", git(top, ["write-tree"], { env }), "-p", head], { env, input: message });
  });
}

/** Returns what to tell whoever asked. */
async function commitBaselines(inputs: Inputs, pull: PullRequest, login: string): Promise<string> {
  const { workspace, folder, token, measurements = "" } = inputs;
  const { sha, ref } = pull.head;
  const top = topOf(workspace);
  if (!top) throw new RulegateError("The workspace is not a git repository. Run actions/checkout first.");
  const found = readShards(resolve(workspace, measurements), folder);
  const { scenarios } = joinShards(found, { pull: pull.number, head: sha });
  const changed = toRecord(scenarios);
  const names = Object.keys(changed);
  if (verdictsIn(Object.values(changed)).includes("violation"))
    throw new RulegateError("A violation is never recorded. Mend the rules.");
  if (names.length === 0) return "has nothing to update: the baselines match the rules.";

  if (fetchCommit(top, token, `refs/heads/${ref}`) !== sha)
    throw new RulegateError("The branch has moved since the comment. Read the new report, then ask again.");
  const message = `Update the rulegate baselines\n\nAsked for by ${login}, to record how the rules now play.\n`;
  const commit = await makeCommit(top, sha, editsFor(top, sha, folder, changed), message);
  // The lease lets the push through only while the branch is still at the commit that was measured.
  gitRemote(top, token, [
    "push",
    `--force-with-lease=refs/heads/${ref}:${sha}`,
    "origin",
    `${commit}:refs/heads/${ref}`,
  ]);
  return (
    `updated ${counted(names.length, "baseline")} in ${commit}: ${listed(names.map(code))}. ` +
    "This records the change, and approves nothing.\n\n" +
    "GitHub may not start the checks for a workflow's own commit. If so, press **Approve workflows to run**, " +
    "or close and reopen this pull request."
  );
}

/** The mode "commit". It takes no other job's word that the update was asked for and allowed. */
export async function runCommit(inputs: Inputs): Promise<boolean> {
  const api = new Api(inputs.token);
  const request = await updateRequest(api);
  if (!request?.user) throw new RulegateError('The mode "commit" needs a new `/rulegate update` comment by a writer.');
  const { number, user } = request;
  const outcome = await replyingOnError(api, inputs, number, async () => {
    const { pull } = await updateTarget(api, inputs, request);
    return commitBaselines(inputs, pull, user.login);
  });
  log(`rulegate ${outcome}`);
  await reply(api, inputs, number, outcome);
  return true;
}
