import { setTimeout as sleep } from "node:timers/promises";
import { context } from "@actions/github";
import { prose } from "../../report/markdown/text.js";
import { messageOf, RulegateError } from "../../util/errors.js";
import { type Api, type Comment, type Head, isBot, type PullRequest, type Run, type User } from "../api.js";
import { isFromFork } from "../event.js";
import { titleOf } from "../gate/report.js";
import type { Inputs } from "../inputs.js";
import { commandsIn, marker } from "../slash.js";

const LONGEST_WAIT_MINUTES = 60;

export const NOT_UPDATED = "did not update the baselines.";

export function isHeld({ conclusion }: Run): boolean {
  return conclusion === "action_required";
}

export async function isWriter(api: Api, user: User | null | undefined): Promise<boolean> {
  return !!user && !isBot(user) && (await api.canWrite(user));
}

/** The comment that started this run, if it is on a pull request. */
export function eventComment(): (Comment & { number: number }) | undefined {
  const { issue, comment } = context.payload;
  const isOnPull = context.eventName === "issue_comment" && issue?.pull_request && comment;
  return isOnPull ? { ...(comment as Comment), number: issue.number } : undefined;
}

/** The comment that started this run, if it is a writer's `/rulegate update`. An edit asks for nothing. */
export async function updateRequest(api: Api): Promise<ReturnType<typeof eventComment>> {
  const comment = eventComment();
  const isAsked = comment && context.payload.action === "created" && commandsIn(comment.body).includes("update");
  return isAsked && (await isWriter(api, comment.user)) ? comment : undefined;
}

/** The gate's newest run for a commit, once it has ended. A run under way may have read the comments already. */
export async function endedRun(api: Api, workflow: string, head: Head): Promise<Run | undefined> {
  for (let waited = 0, pause = 250; waited < LONGEST_WAIT_MINUTES * 60_000; pause = Math.min(pause * 2, 30_000)) {
    const run = await api.latestRun(workflow, head);
    if (!run || run.status === "completed") return run;
    await sleep(pause);
    waited += pause;
  }
  throw new RulegateError(`The check was still running after ${LONGEST_WAIT_MINUTES} minutes.`);
}

/** The pull request that an update may be committed to, and the run that measured it. Throws if there is none. */
export async function updateTarget(
  api: Api,
  { workflow }: Inputs,
  comment: Comment & { number: number },
): Promise<{ pull: PullRequest; run: Run }> {
  const pull = await api.pull(comment.number);
  const { sha, ref } = pull.head;
  if (pull.state !== "open") throw new RulegateError("The pull request is closed.");
  if (isFromFork(pull))
    throw new RulegateError(
      "A fork's branch cannot be written to. Take the files from the rulegate-baselines artifact.",
    );
  if (ref === pull.base.repo.default_branch) throw new RulegateError("The default branch is never written to.");
  const run = await endedRun(api, workflow, { sha, ref, number: comment.number });
  if (!run) throw new RulegateError(`${workflow} has not run for the last commit. Ask again when it has.`);
  if (isHeld(run)) throw new RulegateError("Nothing was measured, as the run waits for a maintainer to approve it.");
  // A commit's own date can be set at will, but a run's is GitHub's.
  if (!(Date.parse(run.created_at) < Date.parse(comment.created_at)))
    throw new RulegateError("The pull request has changed since the comment. Read the new report, then ask again.");
  return { pull, run };
}

export function reply(api: Api, inputs: Inputs, number: number, text: string): Promise<void> {
  return api.addComment(number, `${marker("reply")}\n\n${titleOf(inputs)} ${text}`);
}

/** Whoever asked has no terminal, and would not look for the reason in a log. */
export async function replyingOnError<Result>(
  api: Api,
  inputs: Inputs,
  number: number | undefined,
  lead: string,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (number !== undefined) await reply(api, inputs, number, `${lead} ${prose(messageOf(error))}`).catch(() => {});
    throw error;
  }
}
