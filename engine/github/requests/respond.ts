import { setOutput } from "@actions/core";
import { context } from "@actions/github";
import { RulegateError } from "../../util/errors.js";
import { Api, type Head, type Run, statusOf } from "../api.js";
import type { Inputs } from "../inputs.js";
import { log } from "../log.js";
import { approvalCodesIn } from "../slash.js";
import {
  endedRun,
  eventComment,
  isHeld,
  isWriter,
  NOT_UPDATED,
  reply,
  replyingOnError,
  updateRequest,
  updateTarget,
} from "./request.js";

const HELD =
  "Its run waits for a maintainer. Read the pull request's code, and then press **Approve workflows to run**.";
const NOT_RERUN = "did not run the check again.";
const MAY_BE_STALE = `${NOT_RERUN} It may still count an approval that was withdrawn, so press **Re-run all jobs** on it.`;
/** Each push, and each re-run by someone else, makes it begin again. */
const MOST_ATTEMPTS = 5;

/** The mode "respond". It decides nothing about approval: the check that it starts again does. */
export async function runRespond(inputs: Inputs): Promise<boolean> {
  if (!["issue_comment", "workflow_run"].includes(context.eventName))
    throw new RulegateError(`The mode "respond" is for issue_comment and workflow_run, not for ${context.eventName}.`);
  const api = new Api(inputs.token);
  const { workflow_run: review, changes } = context.payload;
  const comment = eventComment();
  const run = await replyingOnError(api, inputs, comment?.number, NOT_UPDATED, async () => {
    const request = await updateRequest(api);
    return request && (await updateTarget(api, inputs, request)).run;
  });
  if (run) setOutput("run-id", run.id);
  const isReview = review?.event === "pull_request_review";
  const hasCode = [comment?.body, changes?.body?.from].some((body) => approvalCodesIn(body).length > 0);
  if (run || !(isReview || hasCode)) return true;
  const number = comment?.number ?? (await pullOfReview(api, review).catch(() => undefined));
  const headOf = async (): Promise<Head | undefined> => {
    if (number === undefined) return { sha: review.head_sha, ref: review.head_branch };
    const { head, state } = await api.pull(number);
    return state === "open" ? { ...head, number } : undefined;
  };
  await replyingOnError(api, inputs, number, MAY_BE_STALE, async () => {
    const isAllowed = await isWriter(api, comment?.user ?? review?.actor);
    if (!isAllowed) log("Nothing to do: this is no command from someone with write access.");
    const obstacle = isAllowed && (await checkAgain(api, inputs, headOf));
    if (obstacle && number !== undefined) await reply(api, inputs, number, `${NOT_RERUN} ${obstacle}`);
  });
  return true;
}

/** The run that relays a review names no pull request if that is a fork's. */
async function pullOfReview(api: Api, run: Run): Promise<number | undefined> {
  const owner = run.head_repository?.owner.login ?? context.repo.owner;
  return run.pull_requests?.[0]?.number ?? api.pullFrom(`${owner}:${run.head_branch}`);
}

/** A passed run is started again too, since an approval can be withdrawn. Returns what to do if it may not be. */
async function checkAgain(
  api: Api,
  inputs: Inputs,
  headOf: () => Promise<Head | undefined>,
): Promise<string | undefined> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const head = await headOf();
    const run = head && (await endedRun(api, inputs.workflow, head));
    if (!head || !run) {
      log(`${inputs.workflow} has no run of an open pull request to start again.`);
      return undefined;
    }
    // The wait may have been long, and only the newest commit's run counts.
    if ((await headOf())?.sha !== head.sha) continue;
    try {
      const obstacle = await startAgain(api, run);
      log(obstacle ?? `Started run ${run.id} again.`);
      return obstacle;
    } catch (error) {
      const isUnderWay =
        statusOf(error) === 403 && (await api.latestRun(inputs.workflow, head))?.status !== "completed";
      if (!isUnderWay) throw error;
    }
  }
  throw new RulegateError("The pull request kept changing.");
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
