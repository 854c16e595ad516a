import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const TOKEN = "stand-in-token-0123456789";
export const BOT = "github-actions[bot]";

const userOf = (login: string) => ({ login, type: login.endsWith("[bot]") ? "Bot" : "User" });

/** Enough of GitHub's API, on loopback, for pull request 1 of studio/game. It lives as long as the test. */
export class StandIn {
  url = "";
  pull = {
    number: 1,
    state: "open",
    user: userOf("author"),
    head: { sha: "", ref: "change", repo: { full_name: "studio/game" } },
    base: { sha: "", ref: "main", repo: { full_name: "studio/game", default_branch: "main" } },
  };
  permissions = { author: "write", writer: "write", admin: "admin", reader: "read", "helper[bot]": "write" };
  comments = [];
  reviews = [];
  runs = [];
  /** As "POST /issues/1/comments". */
  requests: string[] = [];
  /** Requests that match are answered with the status, always or so many times. */
  failures: [route: RegExp, status: number, times?: number, headers?: object][] = [];
  /** Called after each request, for what happens meanwhile. */
  onRequest = (_route: string) => {};
  /** The commits that GitHub made itself, which it signs. */
  signed: string[] = [];
  /** Whose token the Action has. */
  tokenOwner = BOT;
  /** The repository that commits go to. Those with the token can fetch it under /git. */
  gitFolder = "";
  private ticks = 0;

  static async start() {
    const api = new StandIn();
    const server = createServer(async (request, response) => {
      const body = await buffer(request);
      const url = new URL(request.url, api.url);
      const [status, data, headers] = url.pathname.startsWith("/git/")
        ? api.serveGit(request, url, body)
        : api.answer(request, url, body.length > 0 ? JSON.parse(body.toString()) : {});
      api.onRequest(api.requests.at(-1));
      response.writeHead(status, { "content-type": "application/json", ...headers });
      response.end(Buffer.isBuffer(data) ? data : JSON.stringify(data ?? { message: `Status ${status}` }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    api.url = `http://127.0.0.1:${server.address().port}`;
    onTestFinished(() => void server.close());
    return api;
  }

  /** Each thing happens a minute after the last. */
  now() {
    return new Date(Date.UTC(2026, 0, 1, 0, ++this.ticks)).toISOString();
  }

  comment(login: string, body: string, more = {}) {
    const at = this.now();
    this.comments.push({
      id: this.ticks,
      node_id: `C${this.ticks}`,
      user: userOf(login),
      body,
      created_at: at,
      updated_at: at,
      ...more,
    });
    return this.comments.at(-1);
  }

  review(login: string, state: string, body = "", more = {}) {
    const submitted_at = this.now();
    this.reviews.push({ node_id: `R${this.ticks}`, user: userOf(login), state, body, submitted_at, ...more });
  }

  /** A run of the gate for the pull request's head. */
  addRun(more = {}) {
    const { sha: head_sha, ref: head_branch } = this.pull.head;
    const created_at = this.now();
    this.runs.push({ id: this.ticks, head_sha, head_branch, status: "completed", created_at, ...more });
    return this.runs.at(-1);
  }

  /** The texts that the Action posted. */
  get posted(): string[] {
    return this.comments.filter(({ user }) => user.login === this.tokenOwner).map(({ body }) => body);
  }

  private page(url: URL, items: unknown[]) {
    const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 30));
    const page = Number(url.searchParams.get("page") ?? 1);
    url.searchParams.set("page", String(page + 1));
    const headers = page * size < items.length ? { link: `<${url}>; rel="next"` } : {};
    return [200, items.slice((page - 1) * size, page * size), headers];
  }

  private answer({ method, headers }, url: URL, { body, query, variables }) {
    const route = `${method} ${decodeURIComponent(url.pathname).replace("/repos/studio/game", "")}`;
    const [, , name] = route.split("/");
    this.requests.push(route);
    const failure = this.failures.find(([pattern, , times]) => pattern.test(route) && times !== 0);
    if (failure?.[2]) failure[2]--;
    if (failure) return [failure[1], undefined, failure[3]];
    if (headers.authorization !== `token ${TOKEN}`) return [401];
    if (body?.length > 65_536) return [422];
    if (route === "GET /pulls/1") return [200, this.pull];
    const head = `${this.pull.head.repo.full_name.split("/")[0]}:${this.pull.head.ref}`;
    if (route === "GET /pulls")
      return [200, url.searchParams.get("head") === head && this.pull.state === "open" ? [this.pull] : []];
    if (route === "GET /pulls/1/reviews")
      return this.page(
        url,
        this.reviews.map(({ lastEditedAt: _, ...review }) => review),
      );
    if (route === "GET /issues/1/comments")
      return this.page(
        url,
        this.comments.map(({ lastEditedAt: _, ...comment }) => comment),
      );
    if (route === "POST /issues/1/comments") return [201, this.comment(this.tokenOwner, body)];
    if (route.startsWith("PATCH /issues/comments/")) {
      const comment = this.comments.find(({ id }) => route.endsWith(`/${id}`));
      return [200, Object.assign(comment, { body, updated_at: this.now() })];
    }
    if (route === `GET /collaborators/${name}/permission`)
      return name in this.permissions ? [200, { permission: this.permissions[name] }] : [404];
    if (route === "GET /user") return this.tokenOwner === BOT ? [403] : [200, userOf(this.tokenOwner)];
    if (query?.includes("createCommitOnBranch")) return [200, this.commit(variables.input)];
    if (route === "POST /graphql") {
      const { lastEditedAt = null } = [...this.reviews, ...this.comments].find(
        ({ node_id }) => node_id === variables.id,
      );
      return [200, { data: { node: { lastEditedAt } } }];
    }
    if (route === "GET /actions/workflows/rulegate.yml/runs") {
      const runs = this.runs.filter(({ head_sha }) => head_sha === url.searchParams.get("head_sha"));
      const answer = structuredClone({ workflow_runs: runs });
      // A run that is under way ends once it has been seen so.
      for (const run of runs) run.status = "completed";
      return [200, answer];
    }
    const run = this.runs.find(({ id }) => route === `POST /actions/runs/${id}/rerun`);
    return run ? [run.status === "completed" ? 201 : 403, {}] : [404];
  }

  private commit({ branch, expectedHeadOid, fileChanges, message }) {
    const env = { PATH: process.env.PATH, GIT_INDEX_FILE: join(this.gitFolder, ".git/stand-in-index") };
    const git = (args: string[], input?: Buffer) =>
      execFileSync("git", ["-c", "user.name=GitHub", "-c", "user.email=noreply@github.com", ...args], {
        cwd: this.gitFolder,
        env,
        input,
        encoding: "utf8",
      }).trim();
    const refusal = (text: string) => ({ data: { createCommitOnBranch: null }, errors: [{ message: text }] });
    const ref = `refs/heads/${branch.branchName}`;
    if (git(["rev-parse", ref]) !== expectedHeadOid)
      return refusal(`Expected branch to point to "${expectedHeadOid}" but it did not.`);
    git(["read-tree", ref]);
    for (const { path } of fileChanges.deletions) {
      if (git(["ls-files", path]) === "")
        return refusal(`A path was requested for deletion which does not exist: ${path}`);
      git(["update-index", "--force-remove", path]);
    }
    for (const { path, contents } of fileChanges.additions)
      git([
        "update-index",
        "--add",
        "--cacheinfo",
        "100644",
        git(["hash-object", "-w", "--stdin"], Buffer.from(contents, "base64")),
        path,
      ]);
    const oid = git(["commit-tree", git(["write-tree"]), "-p", ref, "-m", message.headline, "-m", message.body]);
    git(["update-ref", ref, oid]);
    this.signed.push(oid);
    return { data: { createCommitOnBranch: { commit: { oid } } } };
  }

  private serveGit({ method, headers, headersDistinct }, url: URL, input: Buffer) {
    const expected = `Basic ${Buffer.from(`x-access-token:${TOKEN}`).toString("base64")}`;
    if (headersDistinct.authorization?.join() !== expected) return [403];
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: this.gitFolder,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: headers["git-protocol"],
      REMOTE_USER: BOT,
      REQUEST_METHOD: method,
      PATH_INFO: url.pathname.replace("/git", "/.git"),
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: headers["content-type"],
      HTTP_CONTENT_ENCODING: headers["content-encoding"],
    };
    const output = execFileSync("git", ["http-backend"], { env, input });
    const end = output.indexOf("\r\n\r\n");
    const [, type] = /Content-Type: (\S+)/.exec(output.toString("latin1", 0, end));
    return [200, output.subarray(end + 4), { "content-type": type }];
  }
}
