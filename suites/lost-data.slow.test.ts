import { spawn } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { CLI, run, TempProject, userEnvironment } from "./support/project.js";

const CONFIG = `import { existsSync, writeFileSync } from "node:fs";
  const STEP = 1;
  const apply = (n) => {
    if (process.env.WAITS) for (writeFileSync("started", String(process.pid)); !existsSync(process.env.WAITS); );
    return n + STEP;
  };
  export default { scenarios: { walk: { maxDepth: 30, rules: { initial: () => 0, actions: () => ["on"], apply } } } };`;
const walk = () => new TempProject({ "rulegate.config.js": CONFIG }).record();
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

test.skipIf(process.platform === "win32")("a write that is cut short fails, and leaves the good file", async () => {
  const project = await walk();
  await project.rulegate("replay", "walk", "on", "--pin");
  project.edit("rulegate.config.js", "STEP = 1", "STEP = 2").commit();
  const survives = 'data:text/javascript,process.on("SIGXFSZ",()=>{})';
  for (const words of [["update"], ["replay", "walk", ...Array(60).fill("on"), "--pin"]]) {
    // A limit on the size of files cuts a write short as a full disk does.
    const limited = ["-c", 'ulimit -f 2; exec "$@"', "sh", process.execPath, "--import", survives, CLI, ...words];
    const { code, stderr } = await run("sh", limited, { cwd: project.root, env: { TSX_DISABLE_CACHE: "1" } });
    expect([code, stderr, project.git("status", "--porcelain")]).toEqual([
      2,
      expect.stringContaining("No file was changed"),
      "",
    ]);
  }
});

test("a line that is pinned while `update` runs is kept", async () => {
  const project = (await walk()).edit("rulegate.config.js", "STEP = 1", "STEP = 2");
  const updating = project.rulegate("update", { env: { WAITS: project.path("go") } });
  await eventually(() => expect(project.has("started")).toBe(true));
  await Promise.all(["one", "two"].map((name) => project.rulegate("replay", "walk", "on", "--pin", "--name", name)));
  project.write({ go: "" });
  expect((await updating).code).toBe(0);
  expect(Object.keys(JSON.parse(project.read("baselines/walk.pins.json")).lines)).toEqual(["one", "two"]);
});

test("a scenario's pinned lines are not removed without a word", async () => {
  const project = await walk();
  await project.rulegate("replay", "walk", "on", "on", "--pin", "--name", "twice");
  project
    .edit("rulegate.config.js", "walk: { maxDepth: 30", "run: { maxDepth: 3")
    .edit("rulegate.config.js", '0, actions: () => ["on"]', '5, actions: () => ["go"]');
  const { code, stdout } = await project.rulegate("update");
  expect([code, stdout]).toEqual([1, expect.stringMatching(/"twice" goes with its scenario.*on on/s)]);
});

test("after SIGKILL the rules' process ends, and the next run clears the temporary folders", async () => {
  const project = await walk();
  mkdirSync(project.path("tmp"));
  const env = { TMPDIR: project.path("tmp") };
  const ours = () => readdirSync(env.TMPDIR).filter((name) => name.startsWith("rulegate-"));
  project
    .write({ "rulegate.config.js": CONFIG.replace('"started"', JSON.stringify(project.path("started"))) })
    .commit();
  const command = spawn(process.execPath, [CLI, "diff"], {
    cwd: project.root,
    env: userEnvironment({ ...env, WAITS: "1" }),
  });
  await eventually(() => expect(Number(project.read("started"))).toBeGreaterThan(0));
  command.kill("SIGKILL");
  const pid = project.read("started");
  // Where nothing reaps an orphan, it stays listed as a zombie.
  await eventually(async () =>
    expect((await run("ps", ["-o", "stat=", "-p", pid], { cwd: "." })).stdout).toMatch(/^\s*(Z|$)/),
  );
  expect(ours()).toHaveLength(1);
  await project.rulegate("check", { env });
  expect(ours()).toEqual([]);
});

test("a crash is tried again in a new process before the rules are blamed", async () => {
  const project = new TempProject({
    "rulegate.config.js": `import { existsSync, writeFileSync } from "node:fs";
      const apply = () => { if (!existsSync("once")) { writeFileSync("once", ""); process.kill(process.pid, "SIGKILL"); } return 1; };
      export default { scenarios: { walk: { rules: { initial: () => 0, actions: () => ["on"], apply } } } };`,
  });
  const { code, json } = await project.rulegate("explore", "--json");
  expect([code, json().scenarios.walk.states.total]).toEqual([0, 2]);
});

test("the heap does not grow with the number of scenarios", async () => {
  const project = new TempProject({
    "rulegate.config.js": `import { appendFileSync } from "node:fs";
      export const table = Array.from({ length: 1e6 }, (_, at) => at + 0.5);
      const initial = () => { appendFileSync("heaps", process.memoryUsage().heapUsed + " "); return 0; };
      const one = { rules: { initial, actions: () => [], apply: () => table[0] } };
      export default { scenarios: Object.fromEntries(Array.from({ length: 40 }, (_, at) => ["s" + at, one])) };`,
  });
  expect((await project.rulegate("explore", "--jobs", "1")).code).toBe(0);
  expect(Math.max(...project.read("heaps").split(" ").map(Number))).toBeLessThan(150e6);
});
