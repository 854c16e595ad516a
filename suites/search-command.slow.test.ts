import { describe, expect, test } from "vitest";
import { addingProject, BOOK, RULES, SEARCH, searched } from "./support/adding.js";
import { TempProject } from "./support/project.js";

test("a search prints its best line, keeps its book out of git, and goes on from it", async () => {
  const project = addingProject();
  project.commit();
  const { code, stdout } = await project.rulegate(...SEARCH, "--steps", "1000");
  expect(code).toBe(0);
  expect(stdout).toContain("best sum: 12, after 6 steps (the game is over: done)");
  expect(stdout).toContain("replay: npx rulegate replay add 2 2 2 2 2 2");
  expect(stdout).toContain(`The book ${BOOK} holds`);
  expect(project.git("status", "--porcelain")).toBe("");

  project.write({ "notes.json": "[]" });
  expect(await searched(project, "--steps", "1")).toMatchObject({
    passed: true,
    best: { value: 12, trace: ["2", "2", "2", "2", "2", "2"] },
    book: { status: "continued", startValue: 12, path: project.path(BOOK) },
  });
});

test("a violation exits with 1, gives a short line and its replay command, and pins nothing", async () => {
  const project = addingProject(12).edit("rules.js", "/* fault */", "if (sum >= 16) sum = -9;");
  const { code, stdout } = await project.rulegate(...SEARCH, "--steps", "5000", "--pin");
  expect(code).toBe(1);
  expect(stdout).toContain('violation  "negative" was reached');
  expect(stdout).toMatch(/replay: npx rulegate replay add( [12])+ [012]\n/);
  expect(stdout).toContain("Nothing was pinned.");
  expect(project.has("baselines")).toBe(false);
});

test("a crash is a violation, with the line that was being played", async () => {
  const project = addingProject().edit(
    "rules.js",
    "/* fault */",
    'if (turn === 3) process.kill(process.pid, "SIGKILL");',
  );
  const result = await project.rulegate(...SEARCH, "--json");
  expect(result.code).toBe(1);
  expect(result.json()).toMatchObject({ passed: false, best: null, violations: [{ check: "crash" }] });
  expect(result.json().violations[0].trace).toHaveLength(3);
});

describe("bad input exits with 2", () => {
  test.each([
    [["--maximize", "sun"], 'no metric "sun". Did you mean "sum"?'],
    [["--steps", "5", "--seconds", "5"], "cannot be used with"],
    [["--book", "rules.js"], "is not a rulegate value book"],
  ])("%j", async (args, message) => {
    const project = addingProject();
    const { code, stderr } = await project.rulegate(...SEARCH, ...args);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect([project.read("rules.js"), project.has(".rulegate")]).toEqual([RULES, false]);
  });
});

test("rules that block their process are reported as a time-out", async () => {
  const project = new TempProject({
    "rulegate.config.js": `
      import { spawnSync } from "node:child_process";
      // It waits for a program that lasts as long as this process does.
      const waiting = "setInterval(() => process.ppid === " + process.pid + " || process.exit(), 200)";
      const apply = (turn) => {
        if (turn === 2) spawnSync(process.execPath, ["-e", waiting], { stdio: "ignore" });
        return turn + 1;
      };
      const rules = { initial: () => 0, actions: () => ["go"], apply, metrics: { value: (turn) => turn } };
      export default { scenarios: { stuck: { rules, timeoutSeconds: 1 } } };`,
  });
  const { code, json } = await project.rulegate("search", "stuck", "--maximize", "value", "--json");
  expect(code).toBe(1);
  expect(json().violations).toMatchObject([{ check: "timeout", trace: ["go", "go"] }]);
});
