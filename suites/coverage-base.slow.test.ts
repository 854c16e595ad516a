import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { linesAt } from "./support/lines.js";
import { REPOSITORY, TempProject } from "./support/project.js";

const UNRUN = "No scenario ran this changed code. Add one that reaches it.";
const UNMOVED = "The rules load this file, and it changed while no play did: either a refactor or a blind spot.";

test("a card beyond the horizon is a blind spot until it has a scenario of its own", async () => {
  const [, recipe] =
    /```ts\n(.*?)```/s.exec(readFileSync(join(REPOSITORY, "docs/reference/coverage.md"), "utf8")) ?? [];
  const project = new TempProject({ "rulegate.config.ts": recipe }).addGame("ashdeck");
  const spec = JSON.parse(project.read("ashdeck/spec.json"));
  spec.cards.meteor = { count: 1, cost: 1, damage: 0, block: 0 };
  spec.drawOrder.push("meteor");
  const branch = '  if (name === "meteor") next.block += 24;\n';
  project
    .write({ "ashdeck/spec.json": JSON.stringify(spec) })
    .edit("ashdeck/rules.ts", "  next.block += card.block;\n", `  next.block += card.block;\n${branch}`);
  const change = () => project.edit("ashdeck/rules.ts", "+= 24;", "+= 240;");

  project.edit("rulegate.config.ts", ", ...Object.fromEntries(cards)", "").edit("rulegate.config.ts", "true", "false");
  await project.record();
  change();
  const blind = await project.rulegate("check", "--base", "main");
  const line =
    project
      .read("ashdeck/rules.ts")
      .split("\n")
      .findIndex((text) => text.includes("meteor")) + 1;
  expect(blind.code).toBe(0);
  expect(blind.stdout).toContain(
    [
      "! Never played in any scenario, of cards: meteor",
      `! ashdeck/rules.ts:${line}: ${UNRUN}`,
      `! ashdeck/rules.ts: ${UNMOVED}`,
    ].join("\n"),
  );
  expect(project.git("status", "--porcelain")).toBe("M ashdeck/rules.ts");

  project.git("checkout", "--", ".");
  await project.write({ "rulegate.config.ts": recipe }).record();
  change();
  const seeing = await project.rulegate("check", "--base", "main", "--json");
  expect(seeing.code).toBe(1);
  expect(seeing.json()).toMatchObject({
    scenarios: { "cards/meteor": { verdict: "drift" }, opening: { verdict: "same" } },
    warnings: [],
  });
  expect(seeing.json().gaps).toEqual({});
});

test("in a monorepo, every kind of file that the rules load is watched, and no other", async () => {
  const library =
    "// Built into dist.\nexport function step(count: number): number {\n  if (count > 9) return 0;\n  return count + 1;\n}\n";
  const built = (source: string) => {
    const { code, map } = transformSync(source, { loader: "ts", sourcemap: true, sourcefile: "../index.ts" });
    const output = { "lib/dist/index.js": `${code}//# sourceMappingURL=index.js.map`, "lib/dist/index.js.map": map };
    return { "lib/index.ts": source, ...output };
  };
  const data = (value: number) =>
    Object.fromEntries(["plain", "typed", "sync", "async", "unread"].map((name) => [`app/${name}.json`, `[${value}]`]));
  const project = new TempProject({
    ".gitignore": "node_modules\ndist\n",
    "lib/package.json": '{ "type": "module", "main": "dist/index.js" }',
    ...built(library),
    ...data(1),
    "app/tsconfig.json": "{}",
    "app/node_modules/.keep": "",
    "app/rulegate.config.ts": `import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { step } from "lib";
import plain from "./plain.json";
import typed from "./typed.json" with { type: "json" };
const data = [plain, typed, readFileSync("sync.json"), await readFile(new URL("async.json", import.meta.url))];
const rules = { initial: () => data.length, actions: () => ["up"], apply: step };
export default { scenarios: { near: { rules, maxDepth: 1 }, far: { rules, maxDepth: 2 } } };
`,
  });
  symlinkSync(project.path("lib"), project.path("app/node_modules/lib"), "junction");
  await project.rulegate("update", { cwd: "app" });
  project.commit();
  const check = async (...scenarios: string[]) =>
    (await project.rulegate("check", ...scenarios, "--base", "main", "--json", { cwd: "app" })).json();

  project.write({ ...data(2), "app/tsconfig.json": "{ }", "package.json": '{"type":"module"}' });
  const loaded = ["async.json", "plain.json", "sync.json", "typed.json"];
  expect(await check()).toMatchObject({ passed: true, warnings: loaded.map((file) => ({ file, message: UNMOVED })) });

  project
    .write({ ...data(1), ...built(library.replace("return 0", "return -1").replace("Built", "Compiled")) })
    .write({ "app/fresh.ts": "export const fresh = (): number =>\n  // New.\n  1;\n" })
    .edit("app/rulegate.config.ts", "const data", 'import "./fresh.js";\nconst data');
  const { warnings, coverage } = await check("near");
  const unrun = warnings.filter(({ line }) => line);
  expect(unrun.map(({ file, line, endLine }) => [file, ...linesAt(project, `app/${file}`, [line, endLine])])).toEqual([
    ["../lib/index.ts", "if (count > 9) return -1;", "if (count > 9) return -1;"],
    ["fresh.ts", "export const fresh = (): number =>", "1;"],
  ]);
  expect(unrun[0].message).toBe(
    "This changed code did not run in the 1 scenario played here, of 2. The others may run it.",
  );
  expect(warnings.slice(2).map(({ file, message }) => file ?? message)).toEqual([
    "../lib/index.ts",
    "fresh.ts",
    "rulegate.config.ts",
    expect.stringContaining("Play differs on a line that no baseline holds, after 7 steps: (view) 0 → -1"),
  ]);
  expect(coverage).toBeUndefined();
});
