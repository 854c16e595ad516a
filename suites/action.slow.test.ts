import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { CORPUS, fuzzedDungeon } from "./support/dungeon.js";
import { BUNDLER, bundleFolder, Hub } from "./support/github.js";
import { baselineFilesOf, COLLAPSE, DRIFT } from "./support/github-game.js";
import { CLI, run, TempProject } from "./support/project.js";

test("two shards measure, and jobs without rulegate installed judge their work and commit it", async () => {
  const hub = (await Hub.start({ long: { goal: 20 }, race: {} })).edit({ long: { goal: 20 }, ...DRIFT }).push();
  hub.workspace.install("rulegate");
  const measurements = new TempProject().root;
  const shards = [
    await hub.run({ inputs: { mode: "measure", shard: "1/2" } }),
    await hub.run({ inputs: { mode: "measure", shard: "2/2", "html-report": "true" } }),
  ];
  expect(shards.map(({ code, outputs }) => `${code} ${outputs.verdict}`)).toEqual(["0 same", "1 drift"]);
  expect(hub.api.requests).toEqual([]);
  const made = (output: string, file: string) => readFileSync(join(shards[1].outputs[output], file), "utf8");
  expect(made("html-report-path", "index.html")).toContain("drift");

  hub.workspace.remove("node_modules");
  const verdicts = [];
  for (const { outputs } of shards) {
    cpSync(outputs["measurement-path"], measurements, { recursive: true });
    verdicts.push((await hub.run({ inputs: { mode: "judge", measurements } })).outputs.verdict);
  }
  expect(verdicts).toEqual(["error", "drift"]);
  expect(hub.api.posted).toEqual([
    expect.stringMatching(/after 1 step: `npx rulegate replay race jump`.*`\/rulegate update`/s),
  ]);

  hub.api.addRun();
  hub.checkOut("main").origin.git("switch", "--detach");
  const comment = hub.api.comment("author", "/rulegate update");
  const payload = { action: "created", issue: { number: 1, pull_request: {} }, comment };
  expect((await hub.run({ event: "issue_comment", payload, inputs: { mode: "commit", measurements } })).code).toBe(0);
  hub.origin.git("switch", "change");
  expect(hub.origin.read("baselines/race.json")).toBe(made("baselines-path", "baselines/race.json"));
});

test("a project in a monorepo is measured with its own tsconfig, and its own rulegate if it is rulegate", async () => {
  const hub = await Hub.start({ race: {} }, ["game"]);
  const tsconfig = (target: string) => JSON.stringify({ compilerOptions: { paths: { "@jump": [target] } } });
  const config = hub.origin.read("game/rulegate.config.js").replace("race({})", "race({ jump })");
  hub.origin.remove("game/rulegate.config.js").write({
    "package.json": JSON.stringify({ name: "rulegate", type: "module", bin: { rulegate: "cli.js" } }),
    "cli.js": `import ${JSON.stringify(pathToFileURL(CLI))};`,
    "tsconfig.json": tsconfig("./jump.ts"),
    "jump.ts": "export const jump = 5;",
    "game/tsconfig.json": tsconfig("./jump.ts"),
    "game/jump.ts": "export const jump = 2;\nexport function unplayed() {\n  return 9;\n}\n",
    "game/gate.ts": `import { jump } from "@jump";\n${config}`,
  });
  const { code, outputs, commands, summary } = await hub.push().run({ inputs: { config: "game/gate.ts" } });
  expect([code, outputs.verdict, hub.api.posted]).toEqual([0, "same", []]);
  // No play changed, so the code that no scenario ran is shown by an annotation and the summary alone.
  expect(commands[0]).toMatchObject({
    name: "warning",
    file: "game/jump.ts",
    message: expect.stringContaining("No scenario ran"),
  });
  expect([Number(commands[0].line) <= 3, Number(commands[0].endLine) >= 3]).toEqual([true, true]);
  expect(summary).toContain("either a refactor or a blind spot");
});

test("a config that cannot be loaded fails with its reason", async () => {
  const hub = await Hub.start();
  hub.origin.write({ "rulegate.config.js": 'throw new Error("no such card");' });
  hub.push().workspace.install("rulegate");
  const { code, outputs, summary } = await hub.run();
  expect([code, outputs.verdict]).toEqual([1, "error"]);
  expect(summary).toMatch(/could not judge.*no such card/s);
});

test("baselines that an install script regenerated on disk do not pass for the committed ones", async () => {
  const hub = (await Hub.start()).edit(COLLAPSE).push();
  hub.workspace.write(baselineFilesOf(COLLAPSE)).install("rulegate");
  expect(await hub.run()).toMatchObject({ code: 1, outputs: { verdict: "collapse" } });
});

test("the bundle carries its packages' licences, and --check fails when it is stale", async () => {
  const read = (name: string) => readFileSync(join(bundleFolder(), name), "utf8");
  expect(read("LICENSES.txt")).toMatch(/^@actions\/core \S+ \(MIT\)$.*^zod /ms);
  const copy = new TempProject({ "index.mjs": read("index.mjs"), "LICENSES.txt": read("LICENSES.txt") });
  const check = () => run(process.execPath, [BUNDLER, "--check", "--out", "."], { cwd: copy.root });
  expect((await check()).code).toBe(0);
  copy.edit("index.mjs", "could not judge", "passed");
  expect(await check()).toMatchObject({ code: 1, stderr: expect.stringContaining("index.mjs is stale") });
});

test("a change on the corpus fails the pull request, and `/rulegate update` records its rows", async () => {
  const hub = await Hub.start({});
  const project = await fuzzedDungeon();
  const paths = ["cards.js", "rules.js", "rulegate.config.js", "baselines/dungeon.json", CORPUS];
  hub.origin.git("switch", "main");
  hub.api.pull.base.sha = hub.origin
    .write(Object.fromEntries(paths.map((path) => [path, project.read(path)])))
    .commit();
  hub.origin.git("switch", "--force-create", "change");
  for (const one of [hub.origin, project]) one.edit("rules.js", "bite = 3", "bite = 4");
  hub.push().workspace.install("rulegate").install("fast-check");
  const measurements = (await hub.run({ inputs: { mode: "measure" } })).outputs["measurement-path"];
  expect((await hub.run({ inputs: { mode: "judge", measurements } })).outputs.verdict).toBe("drift");
  expect(hub.api.posted).toEqual([expect.stringMatching(/hp.*--start/s)]);

  hub.api.addRun();
  hub.checkOut("main").origin.git("switch", "--detach");
  const comment = hub.api.comment("author", "/rulegate update");
  const payload = { action: "created", issue: { number: 1, pull_request: {} }, comment };
  expect((await hub.run({ event: "issue_comment", payload, inputs: { mode: "commit", measurements } })).code).toBe(0);
  hub.origin.git("switch", "change");
  expect(hub.origin.read(CORPUS)).toBe((await project.record()).read(CORPUS));
});
