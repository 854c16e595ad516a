import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY, run, TempProject } from "./support/project.js";

const VITEST = join(REPOSITORY, "node_modules/vitest/vitest.mjs");

test("in a CommonJS package of a monorepo, init puts the workflows at the top, and its suite gates the game", async () => {
  const project = new TempProject({ "packages/my game/package.json": "{}", "pnpm-lock.yaml": "" });
  project.install("rulegate").install("vitest").commit();
  const { files, next } = (await project.rulegate("init", "--json", { cwd: "packages/my game" })).json();
  expect(files).toContainEqual({ path: "../../.github/workflows/rulegate-packages-my-game.yml", isNew: true });
  // Both packages are found above the game's own folder.
  expect(next.filter((step) => step.startsWith("Add "))).toEqual([]);
  // Packages are installed beside the lockfile, and the rules are measured in their own folder.
  expect(project.read(".github/workflows/rulegate-packages-my-game.yml")).toMatch(
    /pnpm install --frozen-lockfile.*"\n +- id: measure\n(.*\n){3} +working-directory: packages\/my game/,
  );

  const vitest = () => run(process.execPath, [VITEST, "run"], { cwd: project.root, env: { NO_COLOR: "1" } });
  expect(await vitest()).toMatchObject({ code: 0, stdout: expect.stringMatching(/Tests +\d+ passed/) });
  project.edit("packages/my game/rulegate.config.ts", "sticks: 10", "sticks: 11");
  expect(await vitest()).toMatchObject({ code: 1, stderr: expect.stringContaining("states per depth") });
});
