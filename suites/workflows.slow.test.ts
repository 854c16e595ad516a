import { expect, test } from "vitest";
import { Hub } from "./support/github.js";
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
  const gate = async () =>
    (await runWorkflow(hub, "rulegate.yml", "pull_request", { pull_request: api.pull }, artifacts)).judge.result;
  const say = (text) =>
    runWorkflow(hub, "rulegate.commands.yml", "issue_comment", commented(api.comment("writer", text)), artifacts);
  hub.push();
  api.addRun();
  expect([await gate(), api.posted[0]]).toEqual(["failure", expect.stringContaining("sticks 10 → 3")]);

  // git refuses a push to the branch that is checked out.
  origin.git("switch", "main");
  expect((await say("/rulegate update")).commit.result).toBe("success");
  origin.git("switch", "change");
  hub.push();
  const run = api.addRun();
  expect(await gate()).toBe("failure");
  await say(/\/rulegate approve \w+/.exec(api.posted[0])[0]);
  expect([api.requests.at(-1), await gate()]).toEqual([`POST /actions/runs/${run.id}/rerun`, "success"]);
  expect(artifacts.read("rulegate-report/index.html")).toContain("approved by writer");

  // A fork that swaps the Action for one that passes everything is still judged by the base's.
  api.pull.head.repo.full_name = "stranger/game";
  origin.edit("rulegate.config.ts", "sticks: 3", "sticks: 2");
  const action = ".github/actions/rulegate/action/index.mjs";
  origin.write({ [action]: `if (process.env.INPUT_MODE === "judge") process.exit(0);\n${origin.read(action)}` });
  await origin.record();
  hub.push();
  expect(await gate()).toBe("failure");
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
