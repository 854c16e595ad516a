import { expect, test } from "vitest";
import { Hub } from "./support/github.js";
import { COLLAPSE } from "./support/github-game.js";
import { TempProject } from "./support/project.js";
import { runWorkflow } from "./support/workflow.js";

const commented = (comment) => ({ action: "created", issue: { number: 1, pull_request: {} }, comment });

test("the workflows of init, as written, gate a pull request, commit an update and take an approval", async () => {
  const hub = await Hub.start();
  const { origin, api } = hub;
  origin.git("switch", "main");
  expect((await origin.remove("baselines").remove("rulegate.config.js").rulegate("init")).code).toBe(0);
  api.pull.base.sha = origin.commit("Adopt rulegate");
  origin.git("switch", "--force-create", "change");
  origin.edit("rulegate.config.ts", "sticks: 10", "sticks: 3");

  const artifacts = new TempProject();
  const jobs = (more = {}, refused = []) =>
    runWorkflow(hub, "rulegate.yml", "pull_request", { pull_request: api.pull, ...more }, artifacts, refused);
  const gate = async () => (await jobs()).judge.result;
  const say = (text) =>
    runWorkflow(hub, "rulegate.commands.yml", "issue_comment", commented(api.comment("writer", text)), artifacts);
  hub.push();
  api.addRun();
  expect([await gate(), api.posted[0]]).toEqual(["failure", expect.stringContaining("sticks 10 → 3")]);

  // A commit to the branch that is checked out would leave its files behind.
  origin.git("switch", "main");
  expect((await say("/rulegate update")).commit.result).toBe("success");
  origin.git("switch", "change");
  hub.push();
  const run = api.addRun({ display_title: "Fewer sticks [PR 1]" });
  api.addRun({ display_title: "The same commit, for another base [PR 2]" });
  expect(await gate()).toBe("failure");
  await say(/\/rulegate approve \w+/.exec(api.posted[0])[0]);
  expect([api.requests.at(-1), await gate()]).toEqual([`POST /actions/runs/${run.id}/rerun`, "success"]);
  expect(artifacts.read("rulegate-report/index.html")).toContain("approved by writer");

  // A full quota costs only the report.
  expect((await jobs({}, ["rulegate-report"])).judge).toMatchObject({ name: "rulegate", result: "success" });
  const pushed = await runWorkflow(hub, "rulegate.yml", "push", {}, new TempProject());
  expect(pushed.judge).toMatchObject({ name: "rulegate (push)", result: "success" });

  // Editing it once it is merged leaves its report alone.
  const [report] = api.posted;
  const merged = await jobs({ action: "edited", pull_request: { ...api.pull, merged: true } });
  expect([merged.judge.result, merged.judge.log, api.posted[0]]).toEqual([
    "success",
    expect.stringContaining("is merged"),
    report,
  ]);

  // A fork that swaps the Action for one that passes everything is still judged by the base's.
  // The payload's base is stale, and has no Action yet.
  api.pull.head.repo.full_name = "stranger/game";
  api.pull.base.sha = origin.git("rev-parse", "main^");
  origin.edit("rulegate.config.ts", "sticks: 3", "sticks: 2");
  const action = ".github/actions/rulegate/action/index.mjs";
  origin.write({ [action]: `if (process.env.INPUT_MODE === "judge") process.exit(0);\n${origin.read(action)}` });
  await origin.record();
  hub.push();
  expect((await jobs()).judge).toMatchObject({ result: "failure", log: expect.stringContaining("wants approval") });
});

test("a run for an earlier base does not pass, and a fresh comment counts whatever its updated_at", async () => {
  const hub = (await Hub.start()).record(COLLAPSE).push();
  const { api } = hub;
  const line = `/rulegate approve ${(await hub.judge()).outputs["approval-code"]}`;
  api.comment("writer", line, { updated_at: "2026-02-01T00:00:00Z" });
  expect((await hub.judge()).code).toBe(0);
  const payload = { pull_request: structuredClone(api.pull) };
  api.pull.base.ref = "release";
  expect(await hub.judge({ payload })).toMatchObject({
    code: 1,
    error: expect.stringContaining('now aimed at "release"'),
  });
});

test("a comment never releases a held run, and says what to do about one that is too old", async () => {
  const hub = (await Hub.start()).push();
  const { api } = hub;
  const approve = () =>
    hub.run({
      inputs: { mode: "respond" },
      event: "issue_comment",
      payload: commented(api.comment("writer", `/rulegate approve ${"0".repeat(32)}`)),
    });
  api.addRun({ conclusion: "action_required" });
  await approve();
  expect([api.requests.join(), api.posted[0]]).toEqual([
    expect.not.stringContaining("rerun"),
    expect.stringContaining("waits for a maintainer"),
  ]);
  api.addRun({ created_at: "2020-01-01T00:00:00Z" });
  api.failures.push([/rerun/, 403]);
  await approve();
  expect(api.posted[1]).toContain("Close and reopen the pull request");
});

test("the Action shows a soft-lock with its loop, and takes a renamed scenario for a rename", async () => {
  const hub = await Hub.start();
  const { origin } = hub;
  origin.git("switch", "main");
  origin.remove("baselines").write({
    "rulegate.config.js": `const rules = (pit) => ({ initial: () => "top", actions: () => ["jump", "walk"], outcome: (at) => (at === "out" ? "won" : undefined),
        apply: (at, move) => (pit && (at === "pit" || move === "jump") ? "pit" : "out") });
      export default { policy: { forbid: ["soft-lock"] }, scenarios: { cave: { rules: rules(false) } } };`,
  });
  await origin.record();
  origin.git("switch", "--force-create", "change");
  await origin.edit("rulegate.config.js", "cave:", "grotto:").record();
  hub.push().workspace.install("rulegate");
  expect(await hub.run()).toMatchObject({ code: 0, summary: expect.stringContaining('renamed from "cave"') });
  origin.edit("rulegate.config.js", "rules(false)", "rules(true)");
  hub.push().workspace.install("rulegate");
  expect(await hub.run()).toMatchObject({
    code: 1,
    summary: expect.stringMatching(/soft-lock: no outcome.*replay grotto jump jump.*left in the loop/s),
  });
});

test("init says when its workflow is out of date, and refuses one that gates another folder", async () => {
  const project = new TempProject({ "games/README.md": "" });
  project.commit();
  const init = (folder) => project.rulegate("init", "--config", `${folder}/rulegate.config.ts`);
  const { stdout } = await init("games/card-duel");
  expect([stdout, stdout.includes("not what init writes")]).toEqual([
    expect.stringContaining('"rulegate-games-card-duel"'),
    false,
  ]);
  project.write({ ".gitmodules": "" });
  expect((await init("games/card-duel")).stdout).toContain("not what init writes");
  expect(await init("games/card/duel")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("gates another folder"),
  });
});
