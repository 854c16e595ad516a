import { describe, expect, test } from "vitest";
import { Hub } from "./support/github.js";
import { released } from "./support/released.js";

const CONFIG = "rulegate.config.js";

describe("a pull request that upgrades", () => {
  test.each([
    ["and no more passes", [], []],
    ["and drifts needs approval, as this policy asks", ["turn + 1,", "turn + (turn === 6 ? 2 : 1),"], ["drift"]],
    ["and collapses needs approval", ["GOAL = 12", "GOAL = 1"], ["collapse"]],
    ["and weakens needs approval", ["maxDepth: 3", "maxDepth: 2"], ["weakened"]],
  ])("%s", async (_, edit, needed) => {
    const hub = await Hub.start();
    const { origin } = hub;
    origin.git("switch", "main");
    released(origin.remove("baselines")).commit("Adopt the first release");
    origin.git("switch", "--force-create", "change");
    if (edit.length > 0) origin.edit(CONFIG, ...edit);
    await origin.record();
    const local = (await origin.rulegate("check", "--base", "main", "--json")).json();
    expect([local.passed, local.base.needsApproval]).toEqual([needed.length === 0, expect.arrayContaining(needed)]);

    hub.push().workspace.install("rulegate");
    const { code, outputs } = await hub.run();
    expect([code, outputs["approval-code"]]).toEqual([Number(needed.length > 0), local.base.approvalCode ?? ""]);
  });
});
