import { expect, test } from "vitest";
import { replayCommand } from "../engine/report/model/shell.js";
import { CLI, run, TempProject } from "./support/project.js";
import { EDITS, raceProject } from "./support/race.js";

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
