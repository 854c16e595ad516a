import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { codeBlock, codeBlocks } from "./support/docs.js";
import { REPOSITORY, run, TempProject } from "./support/project.js";

const PAGES = readdirSync(join(REPOSITORY, "docs"), { recursive: true, encoding: "utf8" }).flatMap((name) =>
  name.endsWith(".md") ? [join("docs", name)] : [],
);

/** A page's blocks that are whole files, by the path in their first line. */
function filesOn(page: string) {
  return Object.fromEntries(
    codeBlocks(page).flatMap(({ code }) => (/^\/\/ \S+\.ts\n/.test(code) ? [[code.split(/\s/)[1], code]] : [])),
  );
}

test.concurrent("the README's red gate is what the command prints", async () => {
  const config = `import { ashdeck, readSpec } from "./ashdeck/index.js";
    const rules = ashdeck(readSpec(new URL("ashdeck/spec.json", import.meta.url)));
    export default { scenarios: { ashdeck: { rules, maxDepth: 12, maxStates: 200_000, maxBranch: 6 } } };`;
  const project = new TempProject({
    "rulegate.config.ts": config,
  });
  project.addGame("ashdeck").addBaselines("ashdeck").commit();
  project.edit("ashdeck/spec.json", '"block": 5', '"block": 4');
  expect(await project.rulegate("check", "ashdeck")).toMatchObject({
    code: 1,
    stdout: codeBlock("README.md", "rulegate", "text"),
  });
});

test.concurrent("the README's steps gate a real engine", { tags: ["heavy"] }, async () => {
  const project = new TempProject().install("rulegate").install("chess.js");
  expect((await project.rulegate("init")).code).toBe(0);
  project.write(filesOn("README.md"));
  expect((await project.rulegate("update", "--accept", "weakened")).code).toBe(0);
  expect((await project.rulegate("fuzz", "--steps", "100")).code).toBe(0);
  expect(readdirSync(project.path("baselines"))).toEqual(["chess.branches.txt", "chess.corpus.jsonl", "chess.json"]);
  expect((await project.rulegate("check")).code).toBe(0);
});

test.concurrent("the README's steps gate an engine in Python", async () => {
  const project = new TempProject().install("rulegate");
  expect((await project.rulegate("init", "--language", "python")).code).toBe(0);
  project.edit("rulegate.config.ts", "example:", "nim:").write({
    "engine.py": codeBlock("README.md", "Gate your own game", "python"),
    "nim.py": `class Nim:
    def __init__(self): self.heap, self.turn = 7, 0
    def moves(self): return [n for n in (1, 2) if n <= self.heap]
    def take(self, n): self.heap, self.turn = self.heap - n, 1 - self.turn
    def winner(self): return None if self.heap else f"p{1 - self.turn}"`,
  });
  expect((await project.rulegate("update", "--accept", "weakened")).code).toBe(0);
  expect((await project.rulegate("check")).code).toBe(0);
  expect((await project.edit("nim.py", "= 7", "= 8").rulegate("check")).code).toBe(1);
});

test.concurrent("the guide's first game is gated", async () => {
  const project = await new TempProject(filesOn("docs/guide/engine.md")).record();
  project.edit("rulegate.config.ts", "place + 3", "place + 2");
  expect((await project.rulegate("check", "--json")).json().scenarios.race.verdict).toBe("collapse");
});

test.concurrent("the examples of writing rules print what they say", async () => {
  const files = filesOn("docs/reference/rules.md");
  const project = new TempProject(files).install("rulegate").install("tsx");
  const { stdout } = await run(process.execPath, ["--import", "tsx", "explore.ts"], { cwd: project.root });
  expect(stdout).toBe(files["explore.ts"].split("; // ")[1]);
});

test.concurrent("the example config passes its example suite", async () => {
  const project = new TempProject(filesOn("docs/reference/config.md")).install("rulegate").install("vitest");
  expect((await project.rulegate("update")).code).toBe(0);
  const { code, stdout } = await run(process.execPath, ["node_modules/vitest/vitest.mjs", "run"], {
    cwd: project.root,
    env: { NO_COLOR: "1" },
  });
  expect([code, stdout]).toEqual([0, expect.stringContaining("13 passed")]);
});

test.concurrent("the example of a class that must stay in reach fails where it says", async () => {
  const { scenarios } = (
    await new TempProject(filesOn("docs/reference/loops.md")).install("rulegate").rulegate("check", "--json")
  ).json();
  expect(scenarios.cellar.findings[0]).toMatchObject({ verdict: "violation", check: "a way out", trace: ["chest"] });
});

test.concurrent("the example of many starts gets every card played", async () => {
  const project = await new TempProject({
    "rulegate.config.ts": codeBlock("docs/guide/large-game.md", "Give it decks, teams or boards", "ts"),
  })
    .install("rulegate")
    .install("fast-check")
    .record();
  expect((await project.rulegate("fuzz", "--steps", "500")).code).toBe(0);
  project.edit("rulegate.config.ts", "dart: 1", "dart: 2");
  expect(await project.rulegate("check")).toMatchObject({ code: 1, stdout: expect.stringContaining("dart") });
});

test("every link to a heading finds it", () => {
  const textOf = (page: string) => readFileSync(join(REPOSITORY, page), "utf8");
  const anchorsOn = (page: string) =>
    [...textOf(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const page of ["README.md", ...PAGES])
    for (const [, path, anchor] of textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)\)/g))
      expect(anchorsOn(path ? join(dirname(page), path) : page), page).toContain(anchor);
});

test("every page is in the README, and every link leads to a file", () => {
  const linksOn = (page: string) =>
    [...readFileSync(join(REPOSITORY, page), "utf8").matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, path]) =>
      join(dirname(page), path),
    );
  expect(linksOn("README.md")).toEqual(expect.arrayContaining(PAGES));
  const links = ["README.md", ...PAGES].flatMap(linksOn);
  expect(links.filter((path) => !existsSync(join(REPOSITORY, path)))).toEqual([]);
});
