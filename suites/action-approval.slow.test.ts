import { describe, expect, test } from "vitest";
import { Hub } from "./support/github.js";
import { baselineFilesOf, COLLAPSE, DRIFT } from "./support/github-game.js";

/** A pull request that records a collapse, and the line that its report asks for. */
async function collapsed() {
  const hub = (await Hub.start()).record(COLLAPSE).push();
  const first = await hub.judge();
  return { hub, api: hub.api, first, line: `/rulegate approve ${first.outputs["approval-code"]}` };
}

test("a recorded collapse fails until a writer approves, and the same run then passes", async () => {
  const { hub, api, first, line } = await collapsed();
  expect(first).toMatchObject({ code: 1, outputs: { verdict: "collapse" } });
  expect(line).toMatch(/ [0-9a-f]{32}$/);
  for (const text of [first.log, first.summary, api.posted[0]]) expect(text).toContain(line);

  // GitHub calls a private member of the organisation NONE.
  api.comment("writer", `Meant.\r\n${line}\r\n`, { author_association: "NONE" });
  expect(await hub.judge()).toMatchObject({ code: 0, outputs: { verdict: "collapse" } });
  expect(api.posted).toEqual([expect.stringContaining("Approved by `writer`")]);
});

test("no one else approves, and the report says why", async () => {
  const { hub, api, line } = await collapsed();
  for (const login of ["author", "reader", "stranger", "helper[bot]"])
    api.comment(login, line, { author_association: "MEMBER" });
  api.comment("admin", line, { updated_at: "2026-02-01T00:00:00Z", lastEditedAt: "2026-02-01T00:00:00Z" });
  api.comment("writer", `> ${line}\n\nIs this wise?`);
  const { code, summary } = await hub.judge();
  expect(code).toBe(1);
  expect(summary.match(/(?<=The approval by ).*/g)).toEqual([
    "`author` does not count: the author cannot approve.",
    "`reader` does not count: they have no write access.",
    "`stranger` does not count: they have no write access.",
    "`helper[bot]` does not count: a bot cannot approve.",
    "`admin` does not count: it was edited.",
  ]);
});

test("a solo maintainer may be let to approve their own, if they can write", async () => {
  const { hub, api, line } = await collapsed();
  const inputs = { "allow-self-approval": "true" };
  api.comment("author", line);
  expect((await hub.judge({ inputs })).code).toBe(0);
  api.permissions.author = "read";
  expect((await hub.judge({ inputs })).code).toBe(1);
});

test("the Action's own comment approves nothing, even when a writer's token posts it", async () => {
  const hub = (await Hub.start()).record(COLLAPSE).push();
  hub.api.tokenOwner = "admin";
  await hub.judge();
  expect((await hub.judge()).code).toBe(1);
  expect(hub.api.posted).toEqual([expect.stringContaining("/rulegate approve")]);
});

describe("a review", () => {
  test("counts unless it is dismissed, pending, edited or asks for changes", async () => {
    const { hub, api, line } = await collapsed();
    api.review("writer", "CHANGES_REQUESTED", line);
    api.review("admin", "APPROVED", "Fine by me, with no code");
    api.review("admin", "DISMISSED", line);
    api.review("admin", "PENDING", line);
    api.review("admin", "APPROVED", line, { lastEditedAt: api.now() });
    expect((await hub.judge()).code).toBe(1);
    api.review("admin", "COMMENTED", line, { commit_id: null });
    expect((await hub.judge()).code).toBe(0);
  });

  test("counts where there is no GraphQL to ask about edits, but not where asking fails", async () => {
    const { hub, api, line } = await collapsed();
    api.review("writer", "APPROVED", line);
    api.failures = [[/graphql/, 404]];
    expect((await hub.judge()).code).toBe(0);
    api.failures = [[/graphql/, 502]];
    expect((await hub.judge()).code).toBe(1);
  });

  test("that requests changes withdraws its writer's earlier approval, on any page", async () => {
    const { hub, api, line } = await collapsed();
    api.comment("writer", line);
    for (let count = 0; count < 120; count++) api.review("reader", "COMMENTED", "Hm.");
    api.review("writer", "CHANGES_REQUESTED");
    expect((await hub.judge()).summary).toContain("they have since requested changes");
    api.comment("writer", line);
    expect((await hub.judge()).code).toBe(0);
  });
});

test("if any part of the API fails, nothing is approved", async () => {
  // Side by side, since each waits for its retries.
  const judgeFailing = async (part) => {
    const { hub, api, line } = await collapsed();
    api.comment("writer", line);
    api.failures = [[part, 500]];
    expect(await hub.judge()).toMatchObject({ code: 1, summary: expect.stringContaining("nothing is approved") });
  };
  await Promise.all([/reviews/, /permission/, /GET .*comments/, /pulls\/1$/].map(judgeFailing));
});

test("approval outlives a typo fix, a rebase and reformatting, but no further change", async () => {
  const { hub, api, line } = await collapsed();
  api.comment("writer", line);
  hub.advanceMain({ "notes.txt": "News" }).origin.git("rebase", "main");
  const reformatted = JSON.stringify(JSON.parse(hub.origin.read("baselines/race.json")), null, 4).replaceAll(
    "\n",
    "\r\n",
  );
  hub.origin.write({ "README.md": "Typo", "baselines/race.json": reformatted });
  expect((await hub.push().judge()).code).toBe(0);

  const { code, summary } = await hub
    .record({ race: { goal: 3 } })
    .push()
    .judge();
  expect(code).toBe(1);
  expect(summary).toContain("its code is not that of these baselines");
});

test("a change on the base's side voids an approval", async () => {
  const { hub, api, line } = await collapsed();
  api.comment("writer", line);
  hub.advanceMain(baselineFilesOf(DRIFT)).origin.git("merge", "--strategy=ours", "--message=Merge", "main");
  expect(await hub.push().judge()).toMatchObject({ code: 1, outputs: { verdict: "collapse" } });
});

test("the base's policy says what needs approval", async () => {
  const strict = await Hub.start({ race: { policy: { requireApproval: ["drift"] } } });
  strict.record({ race: { jump: 3, policy: { requireApproval: [] } } });
  expect((await strict.push().judge()).summary).toContain("wants approval for: drift.");

  const hub = (await Hub.start()).record({ race: { goal: 4, policy: { collapse: 1, requireApproval: [] } } });
  expect((await hub.push().judge()).summary).toContain("wants approval for: collapse, weakened.");
});
