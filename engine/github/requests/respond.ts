import { setOutput } from "@actions/core";
import { context } from "@actions/github";
import { RulegateError } from "../../util/errors.js";
import type { Run } from "../api.js";
import { Api, statusOf } from "../api.js";
import type { Inputs } from "../inputs.js";
import { log } from "../log.js";
import { approvalCodesIn } from "../slash.js";
import {
  endedRun,
  eventComment,
  HELD,
  isHeld,
  isWriter,
  reply,
  replyingOnError,
  updateRequest,
  updateTarget,
} from "./request.js";

/** The head of the pull request whose approval this event may have given or withdrawn. */
async function affectedHead(api: Api): Promise<{ sha: string; ref: string | null } | undefined> {
  const { workflow_run: run, changes } = context.payload;
  if (run?.event === "pull_request_review")
    return (await isWriter(api, run.actor)) ? { sha: run.head_sha, ref: run.head_branch } : undefined;
  const comment = eventComment();
  const hasCode = [comment?.body, changes?.body?.from].some((body) => approvalCodesIn(body).length > 0);
  return comment && hasCode && (await isWriter(api, comment.user)) ? (await api.pull(comment.number)).head : undefined;
}

/** The mode "respond". It decides nothing about approval: the check that it starts again does. */
export async function runRespond(inputs: Inputs): Promise<boolean> {
  if (!["issue_comment", "workflow_run"].includes(context.eventName))
    throw new RulegateError(`The mode "respond" is for issue_comment and workflow_run, not for ${context.eventName}.`);
  const api = new Api(inputs.token);
  const request = await updateRequest(api);
  if (request) {
    const { run } = await replyingOnError(api, inputs, request.number, () => updateTarget(api, inputs, request));
    setOutput("run-id", run.id);
    return true;
  }
  const head = await affectedHead(api);
  const run = head && (await endedRun(api, inputs.workflow, head.sha, head.ref));
  if (!head) log("Nothing to do: this is no command from someone with write access.");
  else if (!run) log(`${inputs.workflow} has no run for ${head.sha} to start again.`);
  else {
    // A passed run is started again too, since an approval can be withdrawn.
    const obstacle = await startAgain(api, run);
    log(obstacle ?? `Started run ${run.id} again.`);
    const number = eventComment()?.number ?? run.pull_requests?.[0]?.number;
    if (obstacle && number) await reply(api, inputs, number, `did not run the check again. ${obstacle}`);
  }
  return true;
}

const RERUN_DAYS = 30;

/** Returns what to do if the run may not be started. */
async function startAgain(api: Api, run: Run): Promise<string | undefined> {
  // Starting a held run releases it, and whoever commented may not have read its code.
  if (isHeld(run)) return HELD;
  try {
    await api.rerun(run.id);
    return undefined;
  } catch (error) {
    const isOld = Date.now() - Date.parse(run.created_at) > RERUN_DAYS * 86_400_000;
    if (!isOld || ![403, 409, 422].includes(statusOf(error) as number)) throw error;
    return `GitHub runs nothing again after ${RERUN_DAYS} days. Close and reopen the pull request, or push a commit. An approval holds as long as the baselines do.`;
  }
}
