import { expect, test } from "vitest";
import { scaffold } from "../engine/commands/init.js";
import { TempProject } from "./support/project.js";

const WORKFLOWS = ["rulegate.yml", "rulegate.commands.yml", "rulegate.review.yml"].map(
  (name) => `.github/workflows/${name}`,
);

const ACTION = ["action.yml", "action/index.mjs", "action/LICENSES.txt"].map(
  (name) => `.github/actions/rulegate/${name}`,
);

test("in an empty folder, init sets up a gate that passes, and says what to do next", async () => {
  const project = new TempProject().remove("package.json");
  const { code, stdout } = await project.rulegate("init");
  for (const file of ["rulegate.config.ts", "rulegate.test.mts", ...WORKFLOWS, "baselines/example.json"]) {
    expect(stdout).toContain(`wrote ${file}\n`);
    expect(project.has(file)).toBe(true);
  }
  expect(stdout).toMatch(/Next:.*Add rulegate.*--save-dev vitest.*Replace the example/s);
  expect(code).toBe(0);
  const stale = expect.stringContaining("is not the Action of the installed rulegate");
  expect(await project.rulegate("check")).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining("not the Action"),
  });
  expect(await project.write({ [ACTION[1]]: "// older" }).rulegate("check")).toMatchObject({ code: 0, stdout: stale });
});

const counting = (never) => `const rules = {
    initial: () => 0, actions: (n) => (n < 3 ? ["up"] : []), apply: (n) => n + 1, never: { bad: (n) => n === ${never} },
  };
  export default { scenarios: { old: { rules }, fresh: { rules } } };`;

test("init overwrites nothing, and records only the scenarios that have no baseline", async () => {
  const mine = {
    "rulegate.config.js": counting(9),
    "rulegate.test.js": "// mine",
    "baselines/old.json": "not even JSON",
    [WORKFLOWS[0]]: "# mine",
  };
  const project = new TempProject(mine);
  const { code, json } = await project.rulegate("init", "--json");
  for (const [path, text] of Object.entries(mine)) {
    expect(project.read(path)).toBe(text);
    expect(json().files).toContainEqual(expect.objectContaining({ path, isNew: false }));
  }
  const written = json().files.flatMap(({ path, isNew }) => (isNew ? [path] : []));
  expect(written).toEqual([...WORKFLOWS.slice(1), ...ACTION, "baselines/fresh.json"]);
  expect(code).toBe(0);
});

test("init shows a violation, and records nothing", async () => {
  const project = new TempProject({ "rulegate.config.ts": counting(2) });
  const { code, stdout } = await project.rulegate("init");
  expect(stdout).toMatch(/wrote rulegate.test.ts.*"bad" was reached.*No baseline was recorded/s);
  expect([code, project.has("baselines")]).toEqual([1, false]);
});

test("--config chooses the folder, and refuses a name that would not be found", async () => {
  const project = new TempProject();
  await expect(scaffold(project.root, { config: "gate.ts" })).rejects.toThrow("Call it one of: rulegate.config.ts");
  expect(project.has(".github")).toBe(false);
  const { files } = await scaffold(project.root, { config: "game/rulegate.config.mjs" });
  expect(files.slice(0, 2).map(({ path }) => path)).toEqual(["game/rulegate.config.mjs", "game/rulegate.test.ts"]);
  await expect(scaffold(project.root, { config: "game/rulegate.config.ts" })).rejects.toThrow("has a config already");
});

test.each([
  ["package-lock.json", /- run: npm ci\n {6}- id/],
  ["bun.lock", /bun install --frozen-lockfile"\n {6}- id/],
])(
  "in a workspace with %s, the workflow installs at the top, on this Node, for the real default branch",
  async (lockfile, install) => {
    const project = new TempProject({
      [lockfile]: "",
      "packages/game/package.json": '{ "devDependencies": { "rulegate": "file:../../../r.tgz" } }',
    });
    project.git("init", "--initial-branch=master");
    expect((await scaffold(project.path("packages/game"))).outsideSource).toBe("../../../r.tgz");
    await project.rulegate("init", "--config", "packages/game/rulegate.config.ts");
    const gate = project.read(".github/workflows/rulegate-packages-game.yml");
    expect(gate).toMatch(install);
    for (const text of ["branches: [master]", `node-version: "${process.versions.node}"`]) expect(gate).toContain(text);
  },
);

test("--action names a hosted Action, and then none is copied", async () => {
  const project = new TempProject();
  await expect(scaffold(project.root, { action: "studio" })).rejects.toThrow("OWNER/REPO@REF");
  await project.rulegate("init", "--action", "studio/gate@v2");
  expect([project.read(WORKFLOWS[0]).match(/uses: studio\/gate@v2/g).length, project.has(".github/actions")]).toEqual([
    2,
    false,
  ]);
});
