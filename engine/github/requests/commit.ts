import { resolve } from "node:path";
import { parseStore } from "../../baseline/files.js";
import { BASELINES_FOLDER } from "../../baseline/names.js";
import { filesFor } from "../../commands/update.js";
import { type Judgements, toRecord, verdictsIn } from "../../compare/judgement.js";
import { baselineFilesAt, git, topOf } from "../../project/git.js";
import { code } from "../../report/markdown/text.js";
import { RulegateError } from "../../util/errors.js";
import { counted, listed } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { Api, type PullRequest } from "../api.js";
import { joinShards, readShards } from "../gate/shards.js";
import type { Inputs } from "../inputs.js";
import { log } from "../log.js";
import { fetchCommit } from "../repository.js";
import { eventComment, NOT_UPDATED, reply, replyingOnError, updateRequest, updateTarget } from "./request.js";

const FILE_MODE = "100644";
const FOLDER_MODE = "040000";

/** Texts by their path from the top of the repository. A file that should go has none. */
type Edits = [path: string, text: string | undefined][];

/** A commit would replace a link, a submodule or a folder that lies in a file's way. */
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
  const prefix = `${folder === "." ? "" : `${folder}/`}${BASELINES_FOLDER}/`;
  const edits: Edits = Object.entries(changed)
    .flatMap(([name, judgement]) => filesFor(name, judgement))
    .map(([path, text]) => [prefix + path, text]);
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
  // GitHub refuses to remove a file that is not there.
  return edits.filter(([path, text]) => text !== undefined || files.has(path.slice(prefix.length)));
}

/** Returns what to tell whoever asked. */
async function commitBaselines(api: Api, inputs: Inputs, pull: PullRequest, login: string): Promise<string> {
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
  const message = {
    headline: "Update the rulegate baselines",
    body: `Asked for by ${login}, to record how the rules now play.`,
  };
  const commit = await api.commit(ref, sha, editsFor(top, sha, folder, changed), message);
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
  const request = await replyingOnError(api, inputs, eventComment()?.number, NOT_UPDATED, () => updateRequest(api));
  if (!request?.user) throw new RulegateError('The mode "commit" needs a new `/rulegate update` comment by a writer.');
  const { number, user } = request;
  const outcome = await replyingOnError(api, inputs, number, NOT_UPDATED, async () => {
    const { pull } = await updateTarget(api, inputs, request);
    return commitBaselines(api, inputs, pull, user.login);
  });
  log(`rulegate ${outcome}`);
  await reply(api, inputs, number, outcome);
  return true;
}
