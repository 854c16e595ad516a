import { expect, test } from "vitest";
import { CORPUS, dungeon, fuzzedDungeon, rowsOf } from "./support/dungeon.js";

test("the corpus sees a late change that the search misses, and `fuzz` will not record it", async () => {
  const [bare, project] = [await dungeon().record(), await fuzzedDungeon()];
  for (const one of [bare, project]) one.edit("rules.js", "bite = 3", "bite = 4");
  expect(await bare.rulegate("check")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("grow a corpus: npx rulegate fuzz"),
  });

  const corpus = project.read(CORPUS);
  const { code, json } = await project.rulegate("fuzz", "--steps", "100", "--json");
  expect([code, project.read(CORPUS)]).toEqual([1, corpus]);
  const { verdict, findings } = json().scenarios.dungeon;
  const { trace, start } = findings.find(({ message }) => message.includes("of the corpus"));
  const replayed = await project.rulegate("replay", "dungeon", "--json", "--start", JSON.stringify(start), ...trace);
  const [before, after] = replayed.json().steps.slice(-2);
  expect([verdict, after.fields.floor, before.fields.hp - after.fields.hp]).toEqual(["drift", "4", 4]);
});

test("a refactor and a new card leave every row as it is, and the card gets one of its own", async () => {
  const project = await fuzzedDungeon();
  const rows = rowsOf(project);
  project.edit("rules.js", "let bite = 1;", "let bite = state.floor === 4 && foe <= 9 ? 3 : 1;");
  project.edit("rules.js", "state.floor === 4 && foe < 10", "false");
  expect(await project.rulegate("check")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/a corpus of \d+ lines .* play ran \d+% of the branches/),
  });
  project.edit("cards.js", "  bow:", "  bomb: { damage: 9 },\n  bow:");
  expect((await project.rulegate("update")).code).toBe(0);
  expect(rowsOf(project).filter((row) => !row.includes("bomb"))).toEqual(rows);
  expect(rowsOf(project)).toHaveLength(rows.length + 1);
});

test("a violation is shrunk, its start too, and nothing is saved", async () => {
  const project = await dungeon()
    .edit("rules.js", "never: {", 'never: { "herb at the boss": (s) => s.floor === 4 && s.deck.includes("herb"),')
    .record();
  const { code, json } = await project.rulegate("fuzz", "--steps", "3000", "--json");
  const [{ check, trace, start }] = json().scenarios.dungeon.violations;
  expect([code, check, project.has(CORPUS)]).toEqual([1, "herb at the boss", false]);
  expect(start.toSorted()).toEqual([...new Set([...trace, "herb"])].sort());
  expect(trace).not.toContain("wait");
  expect(trace).not.toContain("herb");
});

test("rows that a renamed move made illegal are repaired, as drift", async () => {
  const project = await fuzzedDungeon();
  const rows = rowsOf(project);
  project.write({ "rules.js": project.read("rules.js").replaceAll('"wait"', '"rest"') });
  const { code, json } = await project.rulegate("update", "--json");
  expect([code, json().scenarios.dungeon.verdict]).toEqual([0, "drift"]);
  const labelsOf = (texts) => texts.map((row) => JSON.parse(row).labels.join(" ")).sort();
  expect(rows.join()).toContain("wait");
  expect(labelsOf(rowsOf(project))).toEqual(labelsOf(rows.map((row) => row.replaceAll("wait", "rest"))));
});
