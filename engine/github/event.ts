import { context } from "@actions/github";
import { RulegateError } from "../util/errors.js";

/** The pull request that a run is for, as it was when the run was first started. */
export interface Pull {
  number: number;
  merged?: boolean;
  head: { sha: string; repo?: { full_name?: string } | null };
  base: { ref: string; sha: string };
}

// These check out the default branch and hold a token that can write: no place to run or judge a pull request.
const PRIVILEGED_EVENTS = ["pull_request_target", "issue_comment", "workflow_run"];

/** Undefined for an event that has no pull request, such as a push. */
export function pullOfEvent(): Pull | undefined {
  const { eventName = "", payload } = context;
  if (eventName === "")
    throw new RulegateError("GITHUB_EVENT_NAME is not set. Outside GitHub Actions, run `rulegate check`.");
  if (PRIVILEGED_EVENTS.includes(eventName))
    throw new RulegateError(`The gate does not run on ${eventName}, which holds the base's rights. Use pull_request.`);
  if (!eventName.startsWith("pull_request")) return undefined;
  const pull = payload.pull_request;
  if (!pull?.number || !pull.head || !pull.base)
    throw new RulegateError(`The ${eventName} event names no pull request.`);
  return pull as unknown as Pull;
}

/** What is pushed or queued was judged against its base as a pull request, and nobody could approve it here. */
export function isAfterReview(): boolean {
  return context.eventName === "push" || context.eventName === "merge_group";
}

function repositoryName(): string {
  return `${context.repo.owner}/${context.repo.repo}`;
}

export function isFromFork({ head }: Pick<Pull, "head">): boolean {
  return head.repo?.full_name?.toLowerCase() !== repositoryName().toLowerCase();
}

export function runUrl(): string {
  return `${context.serverUrl}/${repositoryName()}/actions/runs/${context.runId}`;
}
