import { context, getOctokit } from "@actions/github";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import { isObject } from "../util/data.js";
import { RulegateError } from "../util/errors.js";

type Octokit = ReturnType<typeof getOctokit>;
type Data<Method extends (...args: never[]) => Promise<{ data: unknown }>> = Awaited<ReturnType<Method>>["data"];

export type PullRequest = Data<Octokit["rest"]["pulls"]["get"]>;
export type Comment = Data<Octokit["rest"]["issues"]["listComments"]>[number];
export type Review = Data<Octokit["rest"]["pulls"]["listReviews"]>[number];
export type Run = Data<Octokit["rest"]["actions"]["getWorkflowRun"]>;

/** A pull request's last commit, its branch, and its number where that is known. */
export interface Head {
  sha: string;
  ref: string | null;
  number?: number;
}

export interface User {
  login: string;
  type?: string;
}

export function statusOf(error: unknown): unknown {
  return isObject(error) ? error.status : undefined;
}

export function isBot({ login, type }: User): boolean {
  return type === "Bot" || login.endsWith("[bot]");
}

export function isSameUser(a: User | null | undefined, b: User | null | undefined): boolean {
  return !!a && !!b && a.login.toLowerCase() === b.login.toLowerCase();
}

const LONGEST_RATE_LIMIT_SECONDS = 600;

const COMMIT = `mutation($input: CreateCommitOnBranchInput!) { createCommitOnBranch(input: $input) { commit { oid } } }`;

/** All that the Action asks of GitHub, for the repository that it runs in. */
export class Api {
  private readonly octokit: Octokit;
  private readonly writers = new Map<string, boolean>();

  constructor(token: string) {
    if (token === "") throw new RulegateError('The input "github-token" is empty.');
    const waits = (seconds: number, _request: unknown, _octokit: unknown, retries: number): boolean =>
      seconds <= LONGEST_RATE_LIMIT_SECONDS && retries < 2;
    const throttle = { onRateLimit: waits, onSecondaryRateLimit: waits };
    this.octokit = getOctokit(token, { throttle }, retry, throttling);
  }

  async pull(pull_number: number): Promise<PullRequest> {
    return (await this.octokit.rest.pulls.get({ ...context.repo, pull_number })).data;
  }

  comments(issue_number: number): Promise<Comment[]> {
    const { paginate, rest } = this.octokit;
    return paginate(rest.issues.listComments, { ...context.repo, issue_number, per_page: 100 });
  }

  reviews(pull_number: number): Promise<Review[]> {
    const { paginate, rest } = this.octokit;
    return paginate(rest.pulls.listReviews, { ...context.repo, pull_number, per_page: 100 });
  }

  /** Only GraphQL tells this of a comment or a review. Undefined on a server that has no GraphQL at all. */
  async isEdited({ node_id: id }: Comment | Review): Promise<boolean | undefined> {
    if (!id) return undefined;
    try {
      const { node } = await this.octokit.graphql<{ node: { lastEditedAt: string | null } }>(
        "query($id: ID!) { node(id: $id) { ... on Comment { lastEditedAt } } }",
        { id },
      );
      return node.lastEditedAt !== null;
    } catch (error) {
      if (statusOf(error) === 404) return undefined;
      throw error;
    }
  }

  /** The open pull request from a branch, which is named as `owner:branch`. */
  async pullFrom(head: string): Promise<number | undefined> {
    return (await this.octokit.rest.pulls.list({ ...context.repo, head, state: "open" })).data[0]?.number;
  }

  /** Commits only if the branch is still at `head`. GitHub signs what is committed this way. A file without a text is removed. */
  async commit(
    branchName: string,
    head: string,
    files: [path: string, text: string | undefined][],
    message: { headline: string; body: string },
  ): Promise<string> {
    const additions = files.flatMap(([path, text]) =>
      text === undefined ? [] : { path, contents: Buffer.from(text).toString("base64") },
    );
    const deletions = files.flatMap(([path, text]) => (text === undefined ? { path } : []));
    const branch = { repositoryNameWithOwner: `${context.repo.owner}/${context.repo.repo}`, branchName };
    const input = { branch, expectedHeadOid: head, fileChanges: { additions, deletions }, message };
    const answer = await this.octokit.graphql<{ createCommitOnBranch: { commit: { oid: string } } }>(COMMIT, { input });
    return answer.createCommitOnBranch.commit.oid;
  }

  /** Asks for the permission itself, since `author_association` misjudges private members. */
  async canWrite({ login: username }: User): Promise<boolean> {
    if (!this.writers.has(username)) {
      const permission = await this.octokit.rest.repos
        .getCollaboratorPermissionLevel({ ...context.repo, username })
        .then(
          ({ data }) => data.permission,
          (error) => (statusOf(error) === 404 ? "none" : Promise.reject(error)),
        );
      this.writers.set(username, ["admin", "maintain", "write"].includes(permission));
    }
    return this.writers.get(username) === true;
  }

  /** Whose token this is. A workflow's or an app's token belongs to no user. */
  tokenOwner(): Promise<User | undefined> {
    return this.octokit.rest.users.getAuthenticated().then(
      ({ data }) => data,
      () => undefined,
    );
  }

  async addComment(issue_number: number, body: string): Promise<void> {
    await this.octokit.rest.issues.createComment({ ...context.repo, issue_number, body });
  }

  async editComment(comment_id: number, body: string): Promise<void> {
    await this.octokit.rest.issues.updateComment({ ...context.repo, comment_id, body });
  }

  /** The newest run of a workflow for a branch's commit, unless its title gives it to another pull request. */
  async latestRun(workflow_id: string, { sha, ref, number }: Head): Promise<Run | undefined> {
    const query = { ...context.repo, workflow_id, head_sha: sha, event: "pull_request", per_page: 100 };
    const { workflow_runs: runs } = (await this.octokit.rest.actions.listWorkflowRuns(query)).data;
    const isOfAnother = (run: Run): boolean => {
      const named = /\[PR (\d+)\]$/.exec(run.display_title)?.[1];
      return named !== undefined && number !== undefined && Number(named) !== number;
    };
    return runs.filter((run) => run.head_branch === ref && !isOfAnother(run)).sort((a, b) => b.id - a.id)[0];
  }

  async rerun(run_id: number): Promise<void> {
    await this.octokit.rest.actions.reRunWorkflow({ ...context.repo, run_id });
  }
}
