import { join } from "node:path";
import { expect, test } from "vitest";
import { CORPUS, dungeon, fuzzedDungeon, rowsOf } from "./support/dungeon.js";
import { plantFault } from "./support/planted.js";
import { REPOSITORY, run, TempProject } from "./support/project.js";

const messagesOf = ({ json }) =>
  json().scenarios.dungeon.findings.map(({ verdict, message }) => `${verdict} ${message}`);

test("the same steps and seed give the same corpus, on any number of cores", { tags: ["heavy"] }, async () => {
  const grow = async (...words: string[]) => {
    const project = await dungeon().record();
    expect((await project.rulegate("fuzz", "--steps", "6000", ...words)).code).toBe(0);
    return project.read(CORPUS);
  };
  const corpus = await grow("--jobs", "1");
  expect(await grow("--jobs", "3")).toBe(corpus);
  expect(await grow("--seed", "2")).not.toBe(corpus);
});

test("a later fuzz keeps the rows that there are, and adds the new card", { tags: ["heavy"] }, async () => {
  const project = await fuzzedDungeon();
  const rows = rowsOf(project);
  await project.edit("cards.js", "  bow:", "  bomb: { damage: 9 },\n  bow:").record();
  expect((await project.rulegate("fuzz", "--steps", "3000")).code).toBe(0);
  expect(rowsOf(project)).toEqual(expect.arrayContaining(rows));
  expect(rowsOf(project).flatMap((row) => JSON.parse(row).labels)).toContain("bomb");
  expect((await project.rulegate("check")).code).toBe(0);
});

test("an edit to one card changes only the rows that hold it, and two such branches merge", {
  tags: ["heavy"],
}, async () => {
  const project = await fuzzedDungeon();
  const rows = rowsOf(project);
  const change = async (card: string, from: string, to: string) => {
    project.git("switch", "--create", card, "main");
    await project.edit("cards.js", from, to).record();
    const changed = rows.filter((row) => !rowsOf(project).includes(row));
    expect(changed.length).toBeGreaterThan(0);
    expect(changed.filter((row) => !row.includes(card))).toEqual([]);
  };
  await change("club", "damage: 4", "damage: 2");
  await change("wand", "damage: 5", "damage: 7");
  const count = rowsOf(project).length;
  try {
    project.git("merge", "club", "--no-edit");
  } catch {
    const conflicts = project.read(CORPUS).match(/^<{7}.*?^>{7}/gms) ?? [];
    // A line that was played on has a new place in the file, which may be next to a row that the other branch changed.
    const lineOf = (row: string) => row.slice(0, row.indexOf("]", row.indexOf('"labels"')));
    const isNew = (row: string) => row.startsWith("{") && !rows.map(lineOf).includes(lineOf(row));
    for (const conflict of conflicts.filter((text) => !text.split("\n").some(isNew)))
      expect(conflict).toMatch(/club.*wand|wand.*club/);
    expect((await project.rulegate("check")).code).toBe(2);
  }
  expect((await project.rulegate("update")).code).toBe(0);
  expect(rowsOf(project).length).toBeGreaterThanOrEqual(count);
  expect((await project.rulegate("check")).code).toBe(0);
});

test("an outcome that no line can reach any more is weakened, and so is a corpus that lost its rows", async () => {
  const project = await fuzzedDungeon();
  project.edit("rules.js", "floor > 5", "floor > 5 && hp > 30");
  const refused = await project.rulegate("update", "--json");
  expect(refused.code).toBe(1);
  expect(messagesOf(refused)).toContain(
    'weakened the corpus no longer meets the outcome "won", and no other play does',
  );

  project.git("restore", ".");
  project.remove(CORPUS);
  const { code, json } = await project.rulegate("check", "--base", "HEAD", "--json");
  expect([code, json().base.needsApproval]).toEqual([1, ["weakened"]]);
});

test("an outcome that only moved further off is reached again", async () => {
  const project = await fuzzedDungeon();
  project.edit("rules.js", "floor > 5", "floor > 6");
  const { code, json } = await project.rulegate("update", "--json");
  expect([code, json().scenarios.dungeon.verdict]).toEqual([0, "drift"]);
  expect(rowsOf(project).map((row) => JSON.parse(row).outcome)).toContain("won");
});

test("a start with a card that was removed is replaced, and is no violation", async () => {
  const project = await fuzzedDungeon();
  project.edit("cards.js", "  wand: { damage: 5 },\n", "");
  const updated = await project.rulegate("update", "--json");
  expect([updated.code, updated.json().scenarios.dungeon.verdict]).toEqual([0, "drift"]);
  expect(rowsOf(project).flatMap((row) => JSON.parse(row).labels)).not.toContain("wand");
  expect((await project.rulegate("check")).code).toBe(0);
});

test("new code has no line yet, so `diff` and `check --base` hunt for one", async () => {
  const project = await fuzzedDungeon();
  const secret =
    'if (state.floor === 3 && state.hp === 16 && action === "dart") {\n      bite = 9;\n    }\n    if (state.floor === 4';
  project.edit("rules.js", "if (state.floor === 4", secret);
  const checked = await project.rulegate("check", "--base", "HEAD", "--json");
  expect(checked.code).toBe(0);
  const warning = checked.json().warnings.find(({ trace }) => trace);
  expect([warning.trace.at(-1), warning.start]).toEqual(["dart", expect.arrayContaining(["dart"])]);
  const { code, json } = await project.rulegate("diff", "--json", "--steps", "20000");
  expect([code, json().scenarios.dungeon.stateTrace.at(-1)]).toEqual([1, "dart"]);
});

test.each([
  ["hangs", "for (;;);", "timeout"],
  ["ends its process", "process.kill(process.pid, 'SIGKILL');", "crash"],
])("a move that %s is reported with its line", async (_, code, check) => {
  const project = dungeon().edit("rules.js", "bite = 3;", code);
  await project.edit("rulegate.config.js", "maxDepth: 2", "maxDepth: 2, timeoutSeconds: 3").record();
  const fuzzed = await project.rulegate("fuzz", "--steps", "3000", "--json");
  const [violation] = fuzzed.json().scenarios.dungeon.violations;
  expect([fuzzed.code, violation.check, project.has(CORPUS)]).toEqual([1, check, false]);
  expect(violation.trace.length).toBeGreaterThan(6);
  expect(violation.start.length).toBeGreaterThan(0);
});

test("`source` says which code counts, and is refused if it names none", async () => {
  const shareWith = async (source: string) => {
    const project = dungeon({
      "unused.js": "export const pick = (n) => (n > 1 ? (n > 2 ? (n > 3 ? 1 : 2) : 3) : n < 0 ? 4 : 5);",
    }).edit("rules.js", "const foeOn", 'import "./unused.js";\nconst foeOn');
    await project.edit("rulegate.config.js", "export default {", `export default { source: ${source},`).record();
    return project.rulegate("fuzz", "--steps", "3000", "--json");
  };
  const [narrow, wide] = [await shareWith('["rules.js"]'), await shareWith('["*.js"]')];
  expect(narrow.json().scenarios.dungeon.branchShare).toBeGreaterThan(wide.json().scenarios.dungeon.branchShare);
  const none = await shareWith('["src/**"]');
  expect([none.code, none.json().error]).toEqual([2, expect.stringContaining("`source`")]);
});

test("vitest replays the corpus", async () => {
  const project = (await fuzzedDungeon()).install("rulegate").install("vitest");
  project.write({ "gate.test.js": 'import { gate } from "rulegate/vitest";\nawait gate();' });
  const vitest = () =>
    run(process.execPath, [join(REPOSITORY, "node_modules/vitest/vitest.mjs"), "run"], { cwd: project.root });
  expect((await vitest()).code).toBe(0);
  project.edit("rules.js", "bite = 3", "bite = 4");
  const { code, stdout, stderr } = await vitest();
  expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/hp −3 → −4.*replay dungeon --start/s)]);
});

test("a fault in the merge of two 512s fails the bundled gate, with its line", async () => {
  const project = new TempProject({
    "rulegate.config.ts": `import { game2048, prefer } from "./2048/index.js";
      const samples = { count: 32, depth: 2000, seed: 2048, prefer };
      export default { scenarios: { "2048/4x4": { rules: game2048({ height: 4, width: 4 }), maxDepth: 4, samples } } };`,
  }).addGame("2048");
  project.addBaselines("2048/4x4");
  expect((await project.rulegate("check")).code).toBe(0);
  const { code, json } = await plantFault(project).rulegate("check", "--json");
  const { message, trace } = json().scenarios["2048/4x4"].findings[0];
  expect([code, message]).toEqual([
    1,
    expect.stringContaining('"a slide keeps the tile sum" failed, on a line of the corpus'),
  ]);
  const { steps } = (await project.rulegate("replay", "2048/4x4", "--json", ...trace)).json();
  expect(JSON.stringify(steps.at(-2).fields).match(/512/g).length).toBeGreaterThanOrEqual(2);
});
