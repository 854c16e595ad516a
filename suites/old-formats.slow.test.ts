import { expect, test } from "vitest";
import { released } from "./support/released.js";

const CONFIG = "rulegate.config.js";

const formatOf = (project, file) => JSON.parse(project.read(`baselines/${file}.json`)).formatVersion;

test("unchanged rules pass, and are told of the upgrade and of the figures that it corrects", async () => {
  const { code, stdout } = await released().rulegate("check");
  expect(code).toBe(0);
  expect(stdout).toContain("`rulegate update` will upgrade them");
  expect(stdout).toContain("chains: Format 1 took different states for one: it counts 2 states, and there are 10");
});

test.each([
  ["in the search", "[...keys, key]", "[key]", "the states differ"],
  [
    "in samples and on a pinned line",
    "turn + 1,",
    "turn + (turn === 6 ? 2 : 1),",
    'playthroughs differ.*"long" leads somewhere else at step 7',
  ],
])("format 1 still catches a change %s", async (_, from, to, words) => {
  const { code, stdout } = await released().edit(CONFIG, from, to).rulegate("check", "keys");
  expect([code, stdout]).toEqual([1, expect.stringMatching(new RegExp(words, "s"))]);
});

test.each([
  ["1", "dice/whole", "win"],
  ["1-sets", "keys", "long"],
])("`update` upgrades %s unasked, keeps its pins, and needs no approval", async (folder, scenario, pin) => {
  const project = released(undefined, folder);
  const labels = () =>
    JSON.parse(project.read(`baselines/${scenario}.pins.json`)).lines[pin].steps.map(([label]) => label);
  const [base, before] = [project.commit(), labels()];
  expect((await project.rulegate("update")).stdout).toMatch(/Upgraded \d from format 1/);
  expect([formatOf(project, scenario), formatOf(project, `${scenario}.pins`), labels()]).toEqual([3, 3, before]);
  const checked = (await project.rulegate("check", "--base", base, "--json")).json();
  expect(checked).toMatchObject({ passed: true, warnings: [], base: { needsApproval: [], approvalCode: null } });
});

test("a line that is pinned beside those of format 1 leaves them as they are", async () => {
  const project = released();
  const { long } = JSON.parse(project.read("baselines/keys.pins.json")).lines;
  await project.rulegate("replay", "keys", "red", "--pin");
  expect(JSON.parse(project.read("baselines/keys.pins.json")).lines.long).toEqual(long);
  expect((await project.rulegate("check", "keys")).code).toBe(0);
});
