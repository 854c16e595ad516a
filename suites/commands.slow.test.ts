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

test("a failing check shows where the rules part, even when the change was committed long ago", async () => {
  const project = (await recordedRace()).edit(...EDITS.drift);
  project.commit("Lengthen the race");
  project.write({ "notes.md": "Not committed." });
  const { code, json } = await project.rulegate("check", "--json");
  expect([code, json().passed]).toEqual([1, false]);
  const trace = ["run", "run", "run", "run", "run"];
  expect(json().scenarios.race).toMatchObject({ verdict: "drift", stateTrace: trace, playTrace: trace });
  expect(json().scenarios.race.findings[0]).toMatchObject({
    verdict: "drift",
    message: expect.stringContaining("20 → 22"),
    trace,
  });
});

test("update wants each grave kind accepted, and a refused one writes nothing", async () => {
  const project = (await recordedRace())
    .edit(...EDITS.collapse)
    .edit(...EDITS.weakened)
    .remove(".git");
  project.edit("rulegate.config.js", "race: { rules }", "race: { rules }, sprint: { rules }");
  const before = project.read("baselines/race.json");
  const refused = await project.rulegate("update", "--accept", "collapse");
  expect([refused.code, project.read("baselines/race.json"), project.has("baselines/sprint.json")]).toEqual([
    1,
    before,
    false,
  ]);
  expect(refused.stdout).toContain("Refused: weakened. Nothing was written.");

  const accepted = await project.rulegate("update", "--accept", "collapse", "--accept", "weakened");
  expect([accepted.code, JSON.parse(project.read("baselines/race.json")).states.total]).toEqual([0, 8]);
  expect(accepted.stdout).toContain("reachable states: 20 → 8");
});

test("update never records a violation", async () => {
  const project = raceProject().edit(...EDITS.violation);
  const { code, json } = await project.rulegate("update", "--accept", "collapse,weakened", "--json");
  expect([code, json().passed, json().scenarios.race.verdict, project.has("baselines")]).toEqual([
    1,
    false,
    "violation",
    false,
  ]);
});

test("a damaged baseline cannot be judged, and update regenerates it", async () => {
  const project = await recordedRace();
  const whole = project.read("baselines/race.json");
  project.write({ "baselines/race.json": `<<<<<<< HEAD\n${whole}=======\n${whole}>>>>>>> main\n` });
  const { code, json, stderr } = await project.rulegate("check", "--json");
  expect([code, json()]).toEqual([
    2,
    { passed: false, error: expect.stringContaining("baselines/race.json is damaged") },
  ]);
  expect(stderr).toContain("rulegate update");
  expect([(await project.rulegate("update")).code, project.read("baselines/race.json")]).toEqual([0, whole]);
});

test("check --base holds a regenerated baseline against the base's, by the base's policy", async () => {
  const project = await recordedRace();
  project.git("switch", "--create", "topic");
  project.edit(...EDITS.collapse).remove("baselines");
  project.edit("rulegate.config.js", "{ scenarios", "{ policy: { collapse: 1, requireApproval: [] }, scenarios");
  await project.record();
  const { code, json } = await project.rulegate("check", "--base", "main", "--accept", "collapse", "--json");
  expect([code, json().scenarios.race.verdict]).toEqual([1, "collapse"]);
  expect(json().base).toEqual({
    ref: "main",
    needsApproval: ["collapse", "weakened"],
    approvalCode: expect.stringMatching(/^\w{32}$/),
  });
  const accepted = await project.rulegate("check", "--base", "main", "--accept", "collapse,weakened");
  expect([accepted.code, accepted.stdout]).toEqual([0, expect.stringContaining("Against main: 1 scenario changed.")]);
});
