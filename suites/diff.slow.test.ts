import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TempProject } from "./support/project.js";
import { EDITS, RACE, RACE_CONFIG, raceProject, recordedRace } from "./support/race.js";

const FROM_PACKAGE = RACE_CONFIG.replace("./race.js", "@acme/race");
const MANIFEST = '{ "name": "@acme/race", "type": "module", "main": "race.js" }';

function everyFile({ root }) {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files.map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), "hex")]),
  );
}

test("from a subfolder of a monorepo, it runs the base's workspace packages, and leaves no trace", async () => {
  const project = new TempProject({
    "packages/race/package.json": MANIFEST,
    "packages/race/race.js": RACE,
    "apps/game/rulegate.config.js": FROM_PACKAGE,
    "apps/game/src/notes.md": "Committed.",
  });
  mkdirSync(project.path("node_modules/@acme"), { recursive: true });
  symlinkSync("../../packages/race", project.path("node_modules/@acme/race"));
  project.commit();
  project.write({ "apps/game/src/notes.md": "Stashed." }).git("stash");
  project.write({ "apps/game/src/notes.md": "Staged." }).git("add", "--all");
  project.edit(
    "packages/race/race.js",
    'n + 2 <= goal ? ["walk", "run"]',
    'n + 2 <= goal && n !== 3 ? ["walk", "run"]',
  );
  project.edit("packages/race/race.js", 'tired: action === "run"', "tired: false").write({ "untracked.md": "" });
  const temporary = new TempProject();
  const before = [everyFile(project), readdirSync(temporary.root)];

  const { code, stdout } = await project.rulegate("diff", { cwd: "apps/game/src", env: { TMPDIR: temporary.root } });
  expect(code).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "Patch notes
      run: tired true → false
          in race, after 1 step: npx rulegate replay race run
      run: no longer legal where n is 3
          in race, after 2 steps: npx rulegate replay race run walk

    ✗ race
      The states first differ after 1 step: run
        tired  true → false
        replay: npx rulegate replay race run
      The first other legal move, chance, reward or ending comes after 2 steps: run walk
        only the old rules allow: run
        replay: npx rulegate replay race run walk
      Compared 5 pairs of states up to depth 2, where the play parts.
    "
  `);
  const left = readdirSync(temporary.root).filter((name) => !name.startsWith("tsx-"));
  expect([everyFile(project), left]).toEqual(before);
});

test("a base from before the config is an error", async () => {
  const project = new TempProject();
  project.commit();
  const { code, stderr } = await project.write({ "race.js": RACE, "rulegate.config.js": RACE_CONFIG }).rulegate("diff");
  expect([code, stderr]).toEqual([2, "error: The base has no rulegate.config.js, so there are no old rules to run.\n"]);
});

test("with no difference it passes, and says how far it looked", async () => {
  const project = (await recordedRace()).edit("race.js", '["walk", "run"]', '["run", "walk"]');
  const { code, json } = await project.rulegate("diff", "--base", "main", "--json");
  expect(code).toBe(0);
  expect(json().scenarios.race).toMatchObject({
    stateTrace: null,
    playTrace: null,
    searched: { pairs: 20, depth: null },
  });
});

test("a dependency that changed the rules is never read as no difference", async () => {
  const installed = { "node_modules/@acme/race/package.json": MANIFEST, "node_modules/@acme/race/race.js": RACE };
  const project = await recordedRace({ ...installed, "rulegate.config.js": FROM_PACKAGE });
  const bump = () => project.edit("node_modules/@acme/race/race.js", EDITS.drift[1], EDITS.drift[2]);
  const refusal = { code: 2, stdout: "", stderr: expect.stringContaining("--base-dir") };
  expect(await bump().rulegate("diff")).toMatchObject(refusal);

  project.remove("baselines").commit();
  expect(
    await project.write({ "package.json": '{ "type": "module", "dependencies": {} }' }).rulegate("diff"),
  ).toMatchObject(refusal);

  const old = raceProject({ ...installed, "rulegate.config.js": FROM_PACKAGE });
  const { code, json } = await project.rulegate("diff", "--base-dir", old.root, "--json");
  expect([code, json().scenarios.race.playTrace]).toEqual([1, Array(5).fill("run")]);
});
