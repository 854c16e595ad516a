import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { packageManagerOf } from "../engine/project/packages.js";
import { killTree } from "../engine/rules/external/kill.js";
import { programFor } from "../engine/rules/external/process.js";
import { Hub } from "./support/github.js";
import { REPOSITORY, run, TempProject } from "./support/project.js";
import { Machine, runWorkflow } from "./support/workflow.js";

// The workflows of `init` on a clean machine, with real package managers.

/** A repository whose main branch has no project yet. */
async function emptyHub() {
  const hub = await Hub.start();
  hub.origin.git("switch", "main");
  hub.origin.remove("baselines").remove("rulegate.config.js");
  return hub;
}

/** Commits main, and then runs the gate on a pull request that records an edit. */
async function gateAfter(hub, [file, from, to]: string[], env = {}) {
  const { origin, api } = hub;
  api.pull.base.sha = origin.commit("Adopt rulegate");
  origin.git("switch", "--force-create", "change");
  expect((await origin.edit(file, from, to).rulegate("update", { env })).code).toBe(0);
  hub.push();
  const { measure, judge } = await runWorkflow(
    hub,
    "rulegate.yml",
    "pull_request",
    { pull_request: api.pull },
    new TempProject(),
  );
  expect([measure.result, judge.result], measure.log).toEqual(["success", "success"]);
  return api.posted[0];
}

test("a pnpm project is gated with the version that it has here, and nothing edited", async () => {
  const [hub, own] = [await emptyHub(), new Machine()];
  const { origin } = hub;
  const pack = `mkdir vendor && tar -czf vendor/rulegate.tgz --transform=s,^,package/, -C "${REPOSITORY}" package.json dist action action.yml clients`;
  const install = "npm install --global pnpm@10.20.0 && pnpm add -D ./vendor/rulegate.tgz";
  expect(await own.run(`${pack} && ${install} && pnpm rulegate init`, origin.root), own.log).toBe(true);
  expect(origin.read(".github/workflows/rulegate.yml")).toContain("pnpm@10.20.0");
  expect(await gateAfter(hub, ["rulegate.config.ts", "sticks: 10", "sticks: 11"])).toContain("sticks 10 → 11");
});

test.concurrent.for([
  ["pnpm", "12.31.0", "pnpm-lock.yaml"],
  ["yarn", "1.22.22", "yarn.lock"],
  ["yarn", "4.18.1", "yarn.lock"],
  ["bun", "1.5.0", "bun.lock"],
])("the install line for %s %s works", async ([name, version, lockfile], { expect }) => {
  const manifest = { name: "game", packageManager: `${name}@${version}`, devDependencies: { esbuild: "0.28.2" } };
  const project = new TempProject({ "package.json": JSON.stringify(manifest, null, 2), [lockfile]: "" });
  const [{ install }, machine] = [await packageManagerOf(project.root, project.root), new Machine()];
  const unlocked = install.replace(/ --(frozen-lockfile|immutable)/, "").replace("&&", "&& CI=");
  const script = `rm ${lockfile}; ${unlocked}; rm -rf node_modules .pnp.*; ${install.split("&& ")[1]}; ${name} --version`;
  expect(await machine.run(script, project.root), machine.log).toBe(true);
  expect(machine.log.split("\n")).toContain(version);
});

const WHEEL = "vendor/dice-1.0-py3-none-any.whl";
const MAKE_WHEEL = `import os, zipfile
os.mkdir("vendor")
with zipfile.ZipFile("${WHEEL}", "w") as wheel:
    wheel.writestr("dice.py", "SIDES = 10")
    wheel.writestr("dice-1.0.dist-info/METADATA", "Metadata-Version: 2.1\\nName: dice\\nVersion: 1.0\\n")
    wheel.writestr("dice-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
    wheel.writestr("dice-1.0.dist-info/RECORD", "")`;
const PYPROJECT = '[project]\nname = "game"\nversion = "1"\ndependencies = ["dice"]\n';

test.for([
  ["requirements.txt", "dice", "uv venv && uv pip install dice"],
  ["pyproject.toml", PYPROJECT, "uv venv && uv pip install dice"],
  ["pyproject.toml", PYPROJECT, "uv sync"],
])("a Python project with a dependency in %s is gated, and nothing edited (%#)", async ([file, text, install]) => {
  // The package comes from a folder, in place of an index.
  const settings = {
    PIP_NO_INDEX: "1",
    PIP_FIND_LINKS: "vendor",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    UV_OFFLINE: "1",
    UV_FIND_LINKS: "vendor",
  };
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const [hub, own] = [await emptyHub(), new Machine()];
  const { origin } = hub;
  origin.write({ [file]: text, ".gitignore": "node_modules\n.venv\n" });
  await run("python3", ["-c", MAKE_WHEEL], { cwd: origin.root });
  expect(await own.run(install, origin.root), own.log).toBe(true);
  const env = { PATH: origin.path(".venv/bin") + delimiter + process.env.PATH };
  expect((await origin.rulegate("init", "--language", "python", { env })).code).toBe(0);
  origin.edit("engine.py", "import rulegate", "import dice, rulegate").edit("engine.py", "= 10", "= dice.SIDES");
  expect(await gateAfter(hub, ["engine.py", "dice.SIDES", "dice.SIDES + 1"], env)).toContain("sticks 10 → 11");
});

test("rules in a submodule and in LFS are checked out, and have their patch notes", async () => {
  const cards = new TempProject({ "most.js": "export default 3;" });
  cards.commit();
  const project = new TempProject({ ".gitattributes": "*.bin filter=lfs -text\n", "sticks.bin": "10" });
  project.git("init", "--initial-branch=main");
  project.git("lfs", "install", "--local");
  project.git("-c", "protocol.file.allow=always", "submodule", "add", cards.root, "cards");
  project.write({
    "rulegate.config.js": `import { readFileSync } from "node:fs";
      import most from "./cards/most.js";
      const sticks = Number(readFileSync("sticks.bin", "utf8"));
      export default { scenarios: { nim: { maxDepth: 2, rules: { initial: () => ({ sticks }), actions: () => ["take"], apply: (state) => ({ sticks: state.sticks - most }) } } } };`,
  });
  project.commit();
  expect((await project.rulegate("init")).code).toBe(0);
  const [checkout] = parse(project.read(".github/workflows/rulegate.yml")).jobs.measure.steps;
  expect(checkout.with).toMatchObject({ submodules: "recursive", lfs: true });
  project.commit();
  expect((await project.edit("cards/most.js", "3", "2").rulegate("check")).stdout).toContain("take: sticks −3 → −2");
});

test("Python prints any character whatever the code page, and is named where its version may be the cause", async () => {
  const project = new TempProject();
  await project.rulegate("init", "--language", "python");
  project.edit(
    "engine.py",
    "    game.sticks -= count",
    '    print("♠")\n    game.sticks -= min(count, int(__import__("os").environ.get("MOST", 3)))',
  );
  project.commit();
  expect((await project.rulegate("check", { env: { PYTHONIOENCODING: "cp1252", PYTHONUTF8: "0" } })).code).toBe(0);
  expect((await project.rulegate("check", { env: { MOST: "2" } })).stdout).toMatch(
    /recorded on another Python than this 3\.\d+/,
  );
});

test("on Windows, python3 is the first Python that answers, and a process is ended with its tree", () => {
  const bin = new TempProject({
    python: "#!/bin/sh\nexit 1",
    py: "#!/bin/sh\n",
    taskkill: '#!/bin/sh\necho "$@" > "$0.log"',
  });
  for (const name of ["python", "py", "taskkill"]) chmodSync(bin.path(name), 0o755);
  vi.stubEnv("PATH", bin.root);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(["win32", "linux"].map((platform) => programFor(["python3", "engine.py"], platform))).toEqual([
    ["py", "engine.py"],
    ["python3", "engine.py"],
  ]);
  killTree(1234, "win32");
  expect(bin.read("taskkill.log")).toBe("/pid 1234 /T /F\n");
});

test("a hang inside nextTick is a time-out, and the next scenario is played", async () => {
  const project = new TempProject({
    "rulegate.config.js": `import { mutable } from "rulegate";
      const rules = (hangs) => mutable({ create: () => ({ n: 0 }), actions: () => ["a"], outcome: ({ n }) => (n > 2 ? "over" : undefined),
        play: async (game) => process.nextTick(() => { game.n++; while (hangs && game.n === 2); }) });
      export default { scenarios: { a: { rules: rules(true), timeoutSeconds: 1 }, b: { rules: rules(false) } } };`,
  });
  const { a, b } = (await project.rulegate("explore", "--json", "--jobs", "1")).json().scenarios;
  expect([a.violations, b.violations]).toMatchObject([[{ check: "timeout", trace: ["a", "a"] }], []]);
});

test("a file of a newer format advises no package from a registry", async () => {
  const project = new TempProject();
  await project.rulegate("init");
  const { stderr } = await project
    .edit("baselines/example.json", '"formatVersion": 3', '"formatVersion": 99')
    .rulegate("check");
  expect(stderr).toMatch(/Upgrade rulegate to the version that wrote it\.\s*$/);
});
