import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { TempProject } from "./support/project.js";
import { EDITS, raceProject, recordedRace } from "./support/race.js";

test.each([
  ["check --frobnicate", "unknown option"],
  ["update --accept violation", "A violation is never accepted"],
  ["explore rase", 'Did you mean "race"?'],
  ["check --base nowhere", "not in a git repository"],
  ["diff --base-dir .", "this very project"],
  ["replay race --trace [1]", "a JSON array of strings"],
  ["review", "needs a terminal"],
])("%s exits 2, with one JSON document", async (words, message) => {
  const { code, json, stderr } = await raceProject().rulegate(...words.split(" "), "--json");
  expect([code, json()]).toEqual([2, { passed: false, error: expect.stringContaining(message) }]);
  expect(stderr).toContain(message);
});

test("a baseline in a newer format is not replaced", async () => {
  const project = raceProject({ "baselines/race.json": '{ "formatVersion": 99 }' });
  const { code, stderr } = await project.rulegate("update");
  expect([code, stderr, project.read("baselines/race.json")]).toEqual([
    2,
    expect.stringContaining("Upgrade rulegate"),
    '{ "formatVersion": 99 }',
  ]);
});

test("a guard that blocks 4 fails check on Ashdeck, with the step that shows it", async () => {
  const project = new TempProject({
    "rulegate.config.ts": `import { ashdeck, readSpec } from "./ashdeck/index.js";
      export default { scenarios: { ashdeck: { rules: ashdeck(readSpec("ashdeck/spec.json")), maxDepth: 6 } } };`,
  }).addGame("ashdeck");
  await project.record();
  const { code, stdout } = await project.edit("ashdeck/spec.json", '"block": 5', '"block": 4').rulegate("check");
  expect(code).toBe(1);
  expect(stdout).toMatch(/guard: block \+5 → \+4.*?replay ashdeck p3\n/s);
  expect(stdout).toContain("If the change is meant, record it: npx rulegate update\n");
});

test("a scenario deleted with its baseline needs approval against the base", async () => {
  const project = await recordedRace();
  project.edit("rulegate.config.js", "race: { rules", "sprint: { rules: { ...rules, initial: () => ({ n: 8 }) }");
  await project.record();
  expect([project.has("baselines/race.json"), project.has("baselines/sprint.json")]).toEqual([false, true]);
  const { code, stdout } = await project.rulegate("check", "--base", "HEAD~");
  expect(code).toBe(1);
  expect(stdout).toContain("npx rulegate check --base 'HEAD~' --accept weakened");
});

test("what the base gained since the branch left it is not the branch's doing", async () => {
  const project = await recordedRace();
  project.git("branch", "topic");
  await project.edit("race.js", "goal = 10", "goal = 30").record();
  project.git("switch", "topic");
  const { code, json } = await project.rulegate("check", "--base", "main", "--json");
  expect([code, json().base]).toEqual([0, { ref: "main", needsApproval: [], approvalCode: null }]);
});

test("a base whose baselines git cannot supply is no pass", async () => {
  const project = await recordedRace();
  project.git("mv", "baselines", "elsewhere");
  symlinkSync("elsewhere", project.path("baselines"));
  project.commit();
  for (const [ref, message] of [
    ["main", "is a link"],
    ["origin/main", "git fetch origin main"],
  ]) {
    expect(await project.rulegate("check", "--base", ref)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
});

test("a shard takes its own scenarios, and leaves the baselines of the others", async () => {
  const project = (await recordedRace()).edit(
    "rulegate.config.js",
    "race: { rules }",
    "race: { rules }, sprint: { rules }",
  );
  const second = await project.rulegate("update", "--shard", "2/2", "--json");
  const first = await project.edit(...EDITS.weakened).rulegate("check", "--shard", "1/2", "--json");
  expect([second, first].map(({ code, json }) => [code, Object.keys(json().scenarios)])).toEqual([
    [0, ["sprint"]],
    [1, ["race"]],
  ]);
  expect(first.json().scenarios.race.verdict).toBe("weakened");
});
