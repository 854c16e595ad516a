import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Hub } from "./support/github.js";
import { baselineFilesOf, COLLAPSE, DRIFT } from "./support/github-game.js";

const APPROVE = `/rulegate approve ${"0".repeat(32)}`;

const commented = (comment: object, action = "created", more = {}) => ({
  event: "issue_comment",
  payload: { action, issue: { number: 1, pull_request: {} }, comment, ...more },
});
const reruns = ({ api }: Hub) => api.requests.splice(0).filter((route) => route.endsWith("/rerun"));

describe("responding", () => {
  const inputs = { mode: "respond" };

  test("a writer's approval, or its removal, starts the newest run again once that has ended", async () => {
    const hub = (await Hub.start()).push("main");
    hub.api.addRun();
    const { id } = hub.api.addRun({ status: "in_progress" });
    hub.api.addRun({ head_branch: "another" });
    const changes = { body: { from: APPROVE } };
    const steps = [
      commented(hub.api.comment("writer", APPROVE)),
      commented(hub.api.comment("writer", APPROVE), "deleted"),
      commented(hub.api.comment("writer", "Never mind"), "edited", { changes }),
    ];
    for (const step of steps) {
      expect((await hub.run({ ...step, inputs })).code).toBe(0);
      expect(reruns(hub)).toEqual([`POST /actions/runs/${id}/rerun`]);
    }
  });

  test("a review does so through workflow_run, whose payload names no pull request for a fork", async () => {
    const hub = (await Hub.start()).push("main");
    const { id, head_sha, head_branch } = hub.api.addRun();
    for (const login of ["stranger", "writer"]) {
      const workflow_run = { event: "pull_request_review", actor: { login }, head_sha, head_branch, pull_requests: [] };
      await hub.run({ event: "workflow_run", payload: { workflow_run }, inputs });
      expect(reruns(hub)).toEqual(login === "writer" ? [`POST /actions/runs/${id}/rerun`] : []);
    }
  });

  test("a passing 502 or a rate limit is waited out, and a lasting failure gets a reply", async () => {
    const hub = (await Hub.start()).push("main");
    const { api } = hub;
    const { id } = api.addRun();
    const withdraw = () => hub.run({ ...commented(api.comment("writer", APPROVE), "deleted"), inputs });
    api.failures = [
      [/permission/, 502, 1],
      [/rerun/, 403, 1, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.floor(Date.now() / 1000)) }],
    ];
    expect([(await withdraw()).code, reruns(hub).at(-1), api.posted]).toEqual([
      0,
      `POST /actions/runs/${id}/rerun`,
      [],
    ]);
    api.failures = [[/rerun/, 502]];
    expect([(await withdraw()).code, reruns(hub).length]).toEqual([1, 4]);
    expect(api.posted).toEqual([expect.stringContaining("may still count an approval that was withdrawn")]);
  });

  test("after a push, it is the new commit's run that is started again, for a fork's review too", async () => {
    const hub = (await Hub.start()).push("main");
    const { api } = hub;
    const { head_sha, head_branch } = api.addRun({ status: "in_progress" });
    api.onRequest = (route) => {
      if (!route.endsWith("/runs") || api.runs.length > 1) return;
      api.pull.head.sha = "1".repeat(40);
      api.addRun();
    };
    await hub.run({ ...commented(api.comment("writer", APPROVE)), inputs });
    expect(reruns(hub)).toEqual([`POST /actions/runs/${api.runs[1].id}/rerun`]);
    api.pull.head.repo.full_name = "stranger/game";
    const head_repository = { owner: { login: "stranger" } };
    const workflow_run = {
      event: "pull_request_review",
      actor: { login: "writer" },
      head_sha,
      head_branch,
      head_repository,
    };
    await hub.run({ event: "workflow_run", payload: { workflow_run }, inputs });
    expect(reruns(hub)).toEqual([`POST /actions/runs/${api.runs[1].id}/rerun`]);
  });

  test("only a writer's new comment is a command", async () => {
    const hub = (await Hub.start()).push("main");
    const { id } = hub.api.addRun();
    const update = hub.api.comment("author", "/rulegate update");
    for (const step of [
      commented(hub.api.comment("reader", `${APPROVE}\n/rulegate update`)),
      commented(update, "edited"),
    ]) {
      const { code, outputs } = await hub.run({ ...step, inputs });
      expect([code, outputs, reruns(hub)]).toEqual([0, {}, []]);
    }
    expect((await hub.run({ ...commented(update), inputs })).outputs).toEqual({ "run-id": String(id) });
  });
});

describe("/rulegate update", () => {
  /** The pull request's run has measured it, and the commands' workflow has checked out main. */
  function measured(hub: Hub, folder = ".") {
    const measurement = hub.push().measurement(folder);
    hub.api.addRun();
    hub.checkOut("main").origin.git("switch", "--detach");
    const ask = (comment = hub.api.comment("writer", "/rulegate update")) => {
      const inputs = { mode: "commit", measurements: hub.download([measurement]), "working-directory": folder };
      return hub.run({ ...commented(comment), inputs });
    };
    const expectRefusal = async (words: string, comment?: object) => {
      const tip = hub.origin.git("rev-parse", "change");
      expect(await ask(comment)).toMatchObject({ code: 1, error: expect.stringContaining(words) });
      expect(hub.origin.git("rev-parse", "change")).toBe(tip);
    };
    return { measurement, ask, expectRefusal };
  }

  test("commits the baselines and nothing else to a private repository, and a collapse still needs approval", async () => {
    const specs = { ...COLLAPSE, "cards/new": {} };
    const hub = (await Hub.start({ race: {}, old: {} }, ["game"])).edit(specs, "game");
    const { ask } = measured(hub, "game");
    hub.workspace.git("remote", "set-url", "origin", `${hub.api.url}/git`);
    hub.workspace.git("config", `http.${hub.api.url}/.extraheader`, "Authorization: Basic stored-by-checkout");
    expect((await ask()).code).toBe(0);
    expect(hub.origin.git("rev-parse", "change^")).toBe(hub.api.pull.head.sha);
    expect(hub.api.signed).toEqual([hub.origin.git("rev-parse", "change")]);
    expect(hub.origin.git("diff", "--no-renames", "--name-status", "change^", "change").split("\n")).toEqual([
      "A\tgame/baselines/cards/new.json",
      "D\tgame/baselines/old.json",
      "M\tgame/baselines/race.json",
    ]);
    expect(hub.api.posted).toEqual([expect.stringMatching(/updated 3 baselines.*close and reopen/s)]);

    hub.origin.git("switch", "change");
    expect(hub.origin.read("game/baselines/race.json")).toBe(baselineFilesOf(specs)["baselines/race.json"]);
    const next = await hub.push().judge({ inputs: { "working-directory": "game" } });
    expect(next).toMatchObject({
      code: 1,
      summary: expect.stringMatching(/renamed from "old".*wants approval for: collapse\./s),
    });
  });

  test("is refused to a reader, for a fork, and when the head has moved", async () => {
    const hub = (await Hub.start()).edit(DRIFT);
    const early = hub.api.comment("writer", "/rulegate update");
    const { expectRefusal } = measured(hub);
    await expectRefusal("by a writer", hub.api.comment("reader", "/rulegate update"));
    await expectRefusal("has changed since the comment", early);
    expect(hub.api.posted).toEqual([
      expect.stringContaining("did not update the baselines. The pull request has changed"),
    ]);

    hub.origin.git("branch", "--force", "change", hub.origin.commit());
    await expectRefusal("The branch has moved");
    hub.api.pull.head.sha = hub.origin.git("rev-parse", "change");
    hub.api.addRun();
    await expectRefusal("of another commit");
    hub.api.pull.head.repo.full_name = "author/game";
    await expectRefusal("A fork's branch");
  });

  test("writes no path outside baselines/, nothing that is not a baseline, and no violation", async () => {
    const { measurement, expectRefusal } = measured((await Hub.start()).edit(DRIFT));
    const { race } = measurement.result.scenarios;
    measurement.result.scenarios = { "../package": race };
    await expectRefusal("cannot name a scenario");
    measurement.result.scenarios = { race: { ...race, after: { ...race.after, scripts: {} } } };
    await expectRefusal("not a valid baseline");
    measurement.result.scenarios = { race: { ...race, findings: [{ ...race.findings[0], verdict: "violation" }] } };
    await expectRefusal("A violation is never recorded");
  });

  test("does not write through a link", async () => {
    const hub = (await Hub.start()).edit({ race: {}, "cards/package": {} });
    symlinkSync("../elsewhere", hub.origin.path("baselines/cards"));
    await measured(hub).expectRefusal("baselines/cards is not a plain folder");
  });

  test("asks for the branch to be updated where the commit would conflict with the base", async () => {
    const hub = (await Hub.start()).advanceMain(baselineFilesOf(DRIFT)).edit(COLLAPSE);
    await measured(hub).expectRefusal("Update the branch");
  });
});
