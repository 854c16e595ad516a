import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { CLI, TempProject, userEnvironment } from "./support/project.js";

function watching(project) {
  const child = spawn(process.execPath, [CLI, "check", "--watch"], { cwd: project.root, env: userEnvironment() });
  onTestFinished(() => void child.kill());
  const chunks = on(child.stdout, "data");
  const next = async () => {
    let text = "";
    while (!text.includes("Watching for changes")) text += (await chunks.next()).value;
    return text;
  };
  return { child, next };
}

test("--watch shows patch notes on each save, runs only what read the file, and outlives a syntax error", async () => {
  const project = await new TempProject({
    "cards.js": "export const damage = 3;",
    "levels/cave.json": "9",
    "levels/wood.json": "7",
    "rulegate.config.js": `import { readFileSync } from "node:fs";
      import { damage } from "./cards.js";
      const level = (name) => ({ maxDepth: 2, rules: {
        initial: () => ({ hp: Number(readFileSync("levels/" + name + ".json", "utf8")) }),
        actions: () => ["hit"],
        apply: ({ hp }) => ({ hp: hp - damage }),
      } });
      export default { scenarios: { cave: level("cave"), wood: level("wood") } };`,
  }).record();
  const { child, next } = watching(project);
  expect(await next()).toContain("Passed. 2 scenarios");
  project.edit("levels/wood.json", "7", "8");
  expect(await next()).toMatch(/the start: hp 7 → 8.*Failed\. 1 scenario/s);
  project.edit("levels/wood.json", "8", "7");
  expect(await next()).toContain("Passed. 1 scenario");
  project.edit("cards.js", "3;", "4 4;");
  expect(await next()).toMatch(/error: .*cards\.js/s);
  project.edit("cards.js", "4 4", "4");
  expect(await next()).toMatch(/hit: hp −3 → −4.*2 drift/s);
  project.edit("cards.js", "4", "5");
  expect(await next()).toContain("hit: hp −3 → −5");
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([null, "SIGINT"]);
});

test("--watch sees a new card file, and edits in a folder that was replaced", async () => {
  const project = await new TempProject({
    "cards/axe.txt": "3",
    "rulegate.config.js": `import { readdirSync, readFileSync } from "node:fs";
      export default { scenarios: { duel: { maxDepth: 1, rules: {
        initial: () => 20, actions: () => readdirSync("cards"), apply: (hp, card) => hp - readFileSync("cards/" + card, "utf8"),
      } } } };`,
  }).record();
  const { next } = watching(project);
  expect(await next()).toContain("Passed");
  project.write({ "cards/bow.txt": "4" });
  expect(await next()).toContain("Failed");
  project.remove("cards").write({ "cards/axe.txt": "3" });
  expect(await next()).toContain("Passed");
  project.write({ "cards/axe.txt": "5" });
  expect(await next()).toContain("Failed");
});
