import { readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Hub } from "./support/github.js";
import { baselineFilesOf, COLLAPSE, DRIFT } from "./support/github-game.js";

const cannotJudge = (words: string) => ({
  code: 1,
  outputs: { verdict: "error" },
  error: expect.stringContaining(words),
});

describe("the two questions", () => {
  test("a pull request that changes no play passes, with no comment", async () => {
    const hub = (await Hub.start()).push();
    const { code, outputs, summary } = await hub.judge();
    expect([code, outputs.verdict, outputs["approval-code"]]).toEqual([0, "same", ""]);
    expect(summary).toContain("`race`: 11 states, the whole game");
    expect(readFileSync(outputs["report-path"], "utf8")).toBe(summary);
    expect(hub.api.posted).toEqual([]);
  });

  test("drift fails with the command and the files that record it, and is flagged once recorded", async () => {
    const hub = (await Hub.start()).edit(DRIFT).push();
    const { code, outputs, summary, commands } = await hub.judge();
    expect([code, outputs.verdict]).toEqual([1, "drift"]);
    expect(summary).toContain("npx rulegate update\n");
    expect(commands[0]).toMatchObject({ name: "error", file: "baselines/race.json" });
    const file = "baselines/race.json";
    expect(readFileSync(`${outputs["baselines-path"]}/${file}`, "utf8")).toBe(baselineFilesOf(DRIFT)[file]);

    const recorded = await hub.record(DRIFT).push().judge();
    expect(recorded).toMatchObject({ code: 0, outputs: { verdict: "drift" }, commands: [{ name: "notice", file }] });
    expect(hub.api.posted).toEqual([expect.stringContaining("passed: drift, recorded")]);
  });

  test("deleting or renaming a baseline hides nothing", async () => {
    const hub = (await Hub.start()).edit(COLLAPSE);
    hub.origin.remove("baselines");
    expect(await hub.push().judge()).toMatchObject({ code: 1, outputs: { verdict: "weakened" } });
    const renamed = await hub.record({ sprint: COLLAPSE.race }).push().judge();
    expect(renamed).toMatchObject({ code: 1, summary: expect.stringContaining("wants approval for: collapse") });
  });

  test("conflict markers in a baseline fail at that file, and replace an earlier pass", async () => {
    const hub = (await Hub.start()).record(DRIFT).push();
    await hub.judge();
    hub.origin.edit("baselines/race.json", "{\n", "{\n<<<<<<< HEAD\n");
    const run = await hub.push().judge();
    expect(run).toMatchObject(cannotJudge("merge conflict markers"));
    expect(run.commands[0].file).toBe("baselines/race.json");
    expect(hub.api.posted).toEqual([expect.stringContaining("could not judge")]);
  });

  test.each(["push", "merge_group"])("%s asks only the first", async (event) => {
    const hub = (await Hub.start()).record(COLLAPSE).push();
    const step = { event, payload: {}, inputs: { base: "main" } };
    expect(await hub.judge(step)).toMatchObject({ code: 0, outputs: { verdict: "same" } });
    expect(await hub.edit(DRIFT).push().judge(step)).toMatchObject({ code: 1, outputs: { verdict: "drift" } });
    expect(hub.api.requests).toEqual([]);
  });
});

describe("the base", () => {
  test("is the merge commit's parent, in a shallow clone whose base has moved on", async () => {
    const hub = (await Hub.start({ race: {}, long: { goal: 20 } })).record({ race: {}, long: { goal: 20, jump: 3 } });
    hub.origin.commit();
    hub.advanceMain(baselineFilesOf(COLLAPSE)).push();
    hub.edit({ ...COLLAPSE, long: { goal: 20, jump: 3 } });
    expect(await hub.judge()).toMatchObject({ code: 0, outputs: { verdict: "drift" } });
  });

  test("is not the first parent of a head that is itself a merge", async () => {
    const hub = (await Hub.start()).record(COLLAPSE);
    hub.origin.commit();
    hub.origin.git("switch", "--create", "side");
    hub.origin.commit();
    hub.origin.git("switch", "change");
    hub.origin.git("merge", "--no-ff", "--message=Merge", "side");
    hub.api.pull.head.sha = hub.origin.git("rev-parse", "HEAD");
    expect(await hub.checkOut("change").judge()).toMatchObject({ code: 1, outputs: { verdict: "collapse" } });
  });

  test("may be named, and must be reachable", async () => {
    const hub = (await Hub.start()).record(COLLAPSE).push();
    const step = (base) => ({ event: "workflow_dispatch", payload: {}, inputs: { base } });
    expect(await hub.judge(step("origin/main"))).toMatchObject({ code: 1, outputs: { verdict: "collapse" } });
    expect(await hub.judge(step("gone"))).toMatchObject(cannotJudge('The base "gone" cannot be reached'));
    hub.checkOut("refs/pull/1/merge").workspace.git("remote", "remove", "origin");
    expect(await hub.judge()).toMatchObject(cannotJudge('The base "main" cannot be reached'));
  });

  test("is never judged in the pull request's place", async () => {
    const hub = (await Hub.start()).record(COLLAPSE).push("main");
    const env = { GITHUB_SHA: hub.origin.git("rev-parse", "refs/pull/1/merge") };
    expect(await hub.judge({ env })).toMatchObject(cannotJudge("neither this run's merge commit"));
    expect(await hub.judge({ event: "pull_request_target" })).toMatchObject(cannotJudge("Use pull_request"));
  });

  test("cannot be lost by turning the project's folder into a link", async () => {
    const hub = (await Hub.start({ race: {} }, ["game"])).record(COLLAPSE, "moved").edit(COLLAPSE, "game");
    hub.origin.remove("game");
    symlinkSync("moved", hub.origin.path("game"));
    expect(await hub.push().judge({ inputs: { "working-directory": "game" } })).toMatchObject(
      cannotJudge("symbolic link"),
    );
  });
});

describe("a measurement", () => {
  test("is judged by its figures, not by what it says of them", async () => {
    const hub = (await Hub.start()).edit(COLLAPSE).push();
    const measurement = hub.measurement();
    Object.assign(measurement.result, { passed: true, base: { scenarios: {}, needsApproval: [] } });
    Object.assign(measurement.result.scenarios.race, { verdict: "same", findings: [] });
    expect(await hub.judge({}, [measurement])).toMatchObject({ code: 1, outputs: { verdict: "collapse" } });
  });

  test("that is missing, partial, invalid or of another commit is never a pass", async () => {
    const hub = (await Hub.start({ race: {}, long: { goal: 20 } })).push();
    const good = hub.measurement();
    const { race, long } = good.result.scenarios;
    const only = (shard, scenarios) => ({ ...good, shard, result: { ...good.result, scenarios } });
    const cases = {
      "There is no measurement": [{ ...good, folder: "other" }],
      "of another commit": [{ ...good, commit: hub.api.pull.base.sha }],
      'were not measured: "long"': [only("1/1", { race })],
      "not a valid baseline": [only("1/1", { race, long: { ...long, after: { formatVersion: 1 } } })],
      "for no reason": [{ ...good, result: { ...good.result, passed: false } }],
      "A shard is missing or doubled: found 1/3, 3/3": [only("1/3", { race }), only("3/3", { long })],
      "Shard 2/2: out of memory": [only("1/2", { race, long }), { ...good, shard: "2/2", error: "out of memory" }],
    };
    for (const [words, measurements] of Object.entries(cases))
      expect(await hub.judge({}, measurements)).toMatchObject(cannotJudge(words));
    expect((await hub.judge({}, [only("2/2", { long }), only("1/2", { race })])).code).toBe(0);
  });
});

test("bad inputs are refused", async () => {
  const hub = (await Hub.start()).push();
  const cases = {
    'Did you mean "judge"?': { mode: "juge" },
    "One shard cannot pass the gate": { shard: "1/2" },
    'There is no folder "nowhere"': { "working-directory": "nowhere" },
    "rulegate is not installed": {},
  };
  for (const [words, inputs] of Object.entries(cases))
    expect(await hub.run({ inputs })).toMatchObject(cannotJudge(words));
});

test("a merge commit that still has the old base branch under it fails, and asks for a push", async () => {
  const hub = await Hub.start();
  const stackedOn = hub.record(COLLAPSE).origin.commit("Collapse");
  hub.origin.write({ "notes.txt": "" });
  hub.api.pull.head.sha = hub.origin.commit("Stack on it");
  hub.origin.git("switch", "--detach", stackedOn);
  hub.origin.git("merge", "--no-ff", "--message=Merge", "change");
  hub.origin.git("update-ref", "refs/pull/1/merge", "HEAD");
  expect(await hub.checkOut("refs/pull/1/merge").judge()).toMatchObject(cannotJudge("Push a commit"));
});

test("a merge commit with a base that has moved on since is judged", async () => {
  const hub = (await Hub.start()).record(DRIFT).push().advanceMain({ "later.txt": "" });
  expect(await hub.judge()).toMatchObject({ code: 0, outputs: { verdict: "drift" } });
});

test("the merge commit of the head before is refused", async () => {
  const hub = (await Hub.start()).push();
  hub.api.pull.head.sha = hub.origin.commit("A later push");
  expect(await hub.judge()).toMatchObject({
    code: 1,
    log: expect.stringContaining("lacks the pull request's head"),
  });
});
