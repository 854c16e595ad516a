import { marked } from "marked";
import { expect, test } from "vitest";
import { Hub } from "./support/github.js";
import { COLLAPSE, DRIFT } from "./support/github-game.js";

test("the one comment is found on page 3, and another's comment with its marker is left alone", async () => {
  const hub = (await Hub.start()).record(DRIFT).push();
  const { api } = hub;
  await hub.judge();
  const [ours] = api.comments.splice(0);
  const copy = api.comment("stranger", ours.body);
  for (let count = 0; count < 220; count++) api.comment("reader", "+1");
  api.comments.push(ours);
  await hub.record({ race: {} }).push().judge();
  expect(api.posted).toEqual([expect.stringContaining("no change in play")]);
  expect(copy.updated_at).toBe(copy.created_at);
});

test("an old commit's run leaves the comment to the new one's", async () => {
  const hub = (await Hub.start()).record(DRIFT).push();
  const [old, payload, measurement] = [
    hub.workspace,
    structuredClone({ pull_request: hub.api.pull }),
    hub.measurement(),
  ];
  await hub.record(COLLAPSE).push().judge();
  hub.workspace = old;
  expect((await hub.judge({ payload }, [measurement])).code).toBe(0);
  expect(hub.api.posted).toEqual([expect.stringContaining("failed: collapse")]);
});

test("a fork's read-only token changes no verdict, and `comment: false` asks for none", async () => {
  const hub = (await Hub.start()).edit(DRIFT).push();
  hub.api.pull.head.repo.full_name = "author/game";
  hub.api.failures = [[/^(POST|PATCH)/, 403]];
  const failed = await hub.judge();
  expect([failed.code, failed.summary.includes("/rulegate update")]).toEqual([1, false]);
  const { code, commands } = await hub.record(DRIFT).push().judge();
  expect(code).toBe(0);
  expect(commands).toContainEqual(
    expect.objectContaining({ name: "warning", message: expect.stringContaining("fork") }),
  );
  hub.api.requests = [];
  await hub.judge({ inputs: { comment: "false" } });
  // It asks only whether the base is still the same.
  expect(hub.api.requests).toEqual(["GET /pulls/1"]);
});

test("each project of a monorepo has its own comment, and annotations at its own files and lines", async () => {
  const hub = (await Hub.start({ race: {} }, ["games/a", "games/ab"])).record(DRIFT, "games/a").edit(DRIFT, "games/ab");
  const measurements = ["games/a", "games/ab"].map((folder, at) => (at === 0 ? hub.push() : hub).measurement(folder));
  measurements[0].result.warnings.push({
    message: "No scenario ran this",
    file: "../lib/cards.ts",
    line: 4,
    endLine: 6,
  });
  await hub.judge({ inputs: { "working-directory": "./games/ab/" } }, measurements);
  const inputs = { config: "games/a/rulegate.config.js", "report-url": "https://example.com/report (1)" };
  const { commands } = await hub.judge({ inputs }, measurements);
  expect(commands).toMatchObject([
    { name: "warning", file: "games/lib/cards.ts", line: "4", endLine: "6", message: "No scenario ran this" },
    { name: "notice", file: "games/a/baselines/race.json" },
  ]);
  const [failed, passed] = hub.api.posted;
  expect(failed).toContain("run this in `games/ab`");
  expect(passed).toContain("rulegate in `games/a` passed");
  expect(marked(passed)).toContain('<a href="https://example.com/report%20(1)">HTML report</a>');
});

test("a huge report is cut to fit a comment, and keeps its verdict and its approval code", async () => {
  const hub = (await Hub.start()).record(COLLAPSE).push();
  const measurement = hub.measurement();
  const long = (at: number) => `${at} ${"語 ".repeat(900)}`;
  const parting = { trace: [long(0)], onlyBefore: [long(1)], onlyAfter: [long(2)], terms: [] };
  const difference = { state: parting, play: { ...parting, trace: Array(20).fill(long(3)) }, depth: null };
  measurement.result.base = { needsApproval: [], scenarios: { race: { findings: [], difference } } };
  measurement.result.warnings = Array.from({ length: 50 }, (_, at) => ({ message: long(at) }));
  const { summary, outputs, commands } = await hub.judge({}, [measurement]);
  expect(summary.length).toBeGreaterThan(65_536);
  expect(hub.api.posted[0]).toMatch(/failed: collapse.*Old states.*too long/s);
  expect(hub.api.posted[0]).toContain(`/rulegate approve ${outputs["approval-code"]}`);
  expect(commands.filter(({ name }) => name === "warning")).toHaveLength(9);
});
