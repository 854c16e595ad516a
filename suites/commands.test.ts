import { expect, test } from "vitest";
import { replayCommand } from "../engine/report/model/shell.js";
import { CLI, run, TempProject } from "./support/project.js";
import { EDITS, raceProject, recordedRace } from "./support/race.js";

test("from no baseline to a pass", async () => {
  const project = raceProject();
  const missing = await project.rulegate("check");
  expect([missing.code, project.has("baselines")]).toEqual([1, false]);
  expect(missing.stdout).toContain("Record the baselines: npx rulegate update");

  const recorded = await project.rulegate("update", "--json");
  expect([recorded.code, recorded.json()]).toMatchObject([
    0,
    { passed: true, scenarios: { race: { verdict: "new" } } },
  ]);

  project.write({ "baselines/race.json": `\ufeff${project.read("baselines/race.json").replaceAll("\n", "\r\n")}` });
  const passed = await project.rulegate("check");
  expect([passed.code, passed.stderr]).toEqual([0, ""]);
  expect(passed.stdout).toBe("✓ race  20 states, the whole game\n\nPassed. 1 scenario: 1 same.\n");
});

test("explore prints the measurement, and exits 1 on a violation", async () => {
  const { code, json } = await raceProject()
    .edit(...EDITS.violation)
    .rulegate("explore", "--json");
  expect(code).toBe(1);
  expect(json().scenarios.race).toMatchObject({ states: { total: 20 }, never: { "past the goal": { firstDepth: 5 } } });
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

test("replay shows each step's fields, and an illegal label lists the legal ones", async () => {
  const { code, stdout } = await raceProject().rulegate("replay", "race", "walk", "run", "fly");
  expect(code).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "race, at the start
        n      0
        tired  false
    1. walk
        n  0 → 1
    2. run
        n      1 → 3
        tired  false → true

    Step 3, "fly", is not legal here.
    Legal now: run, walk
    "
  `);
});

test("a replay command can be pasted into a shell, whatever its labels hold", async () => {
  const words = [
    "two words",
    "it's",
    '"q"',
    "$HOME `id` $(id)",
    "*",
    "a;b&c|d>e",
    "\\",
    "",
    "~",
    "#!",
    "--json",
    "--",
    "-",
    "灰 🂡",
  ];
  const controls = ["line\nbreak", "\u0000\t\u001b[2J", "\ud800", "\u202e'\\"];
  const project = new TempProject({
    "my config.js": `export default { scenarios: { "it's a game": { rules: {
      initial: () => 0, actions: () => ${JSON.stringify([...words, ...controls])}, apply: (n) => n + 1 } } } };`,
  });
  for (const trace of [words, [...controls, ...words]]) {
    const command = replayCommand({ config: "my config.js" }, "it's a game", trace);
    const script = `npx() { shift 2; "$NODE" "$CLI" replay --json "$@"; }\n${command}`;
    const { code, json } = await run("sh", ["-c", script], { cwd: project.root, env: { NODE: process.execPath, CLI } });
    expect([code, json().steps.map(({ label }) => label)]).toEqual([0, [null, ...trace]]);
  }
});
