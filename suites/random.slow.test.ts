import { expect, test } from "vitest";
import { TempProject } from "./support/project.js";

const DECK = `const random = Math.random;
const secret = random();
export const rules = {
  initial: () => ({ secret, cards: [], startedAt: Date.now() }),
  actions: ({ cards }) => (cards.length < 3 ? ["draw", "pass"] : []),
  apply: (state, action) => ({ ...state, cards: [...state.cards, action === "draw" ? random() : 0] }),
};
`;

test("a seed pins draws made on import and a captured Math.random, and more draws are named as the cause", async () => {
  const project = new TempProject({
    "deck.ts": DECK,
    "rulegate.config.ts": `import { rules } from "./deck";
      const seeded = (seed) => ({ rules, random: { seed } });
      export default { scenarios: { a: seeded(1), b: seeded(2), c: seeded(1) } };`,
  });
  expect((await project.rulegate("update")).code).toBe(0);
  const [a, b] = ["a", "b"].map((name) => JSON.parse(project.read(`baselines/${name}.json`)));
  expect(project.read("baselines/c.json")).toBe(project.read("baselines/a.json"));
  expect(a.fields.secret).not.toEqual(b.fields.secret);
  expect(a.fields.startedAt).toEqual(b.fields.startedAt);
  expect((await project.rulegate("check", "b")).code).toBe(0);

  project.edit("deck.ts", "? random() :", "? (random(), random()) :");
  const { code, stdout } = await project.rulegate("check", "a");
  expect(stdout).toMatch(/the number of random draws changed at depth 0: 1 → 2.*likely cause/);
  expect(code).toBe(1);
});

test("without a seed, a draw made on import is a violation", async () => {
  const project = new TempProject({
    "deck.ts": DECK.replace("? random() :", "? 1 :").replace("Date.now()", "0"),
    "rulegate.config.ts": 'import { rules } from "./deck"; export default { scenarios: { deck: { rules } } };',
  });
  const { violations } = (await project.rulegate("explore", "--json")).json().scenarios.deck;
  expect(violations).toMatchObject([{ check: "nondeterminism", message: expect.stringContaining("imported") }]);
});

// Each scenario leaves its name in every kind of module, and ends with the names that it finds there.
const MARKING = `import data from "./data.json";
import legacy from "./legacy.cjs";
import { marks } from "./marks";
const places = [data.marks, legacy.marks, marks];
const scenario = (name) => ({
  rules: {
    initial: () => {
      for (const place of PLACES) place[name] = true;
      return 0;
    },
    actions: () => [],
    apply: () => 0,
    outcome: () => Object.keys(Object.assign({}, ...PLACES)).join(),
  },
});
export default { scenarios: { a: scenario("a"), b: scenario("b"), c: scenario("c") } };
`;

test.each([
  ["module", "places"],
  ["commonjs", "places"],
  ["module", "[(globalThis.marks ??= {})]"],
])("scenarios share no state, whichever are selected: %s, %s", async (type, places) => {
  const project = new TempProject({
    "package.json": JSON.stringify({ type }),
    "data.json": '{ "marks": {} }',
    "legacy.cjs": "module.exports = { marks: {} };",
    "marks.ts": "export const marks = {};",
    "rulegate.config.ts": MARKING.replaceAll("PLACES", places),
  });
  const { scenarios } = (await project.rulegate("explore", "b", "c", "--json", "--jobs", "1")).json();
  expect(Object.values(scenarios).map(({ outcomes }) => Object.keys(outcomes))).toEqual([["b"], ["c"]]);
});

test("the machine's time zone and locale do not reach the rules", async () => {
  const project = new TempProject({
    "rulegate.config.ts": `const outcome = () => [new Date(0).getHours(), "ä".localeCompare("z"), (1.5).toLocaleString()].join(" ");
      export default { scenarios: { game: { rules: { initial: () => 0, actions: () => [], apply: () => 0, outcome } } } };`,
  });
  const { json } = await project.rulegate("explore", "--json", { env: { TZ: "Asia/Tokyo", LC_ALL: "sv_SE.UTF-8" } });
  expect(Object.keys(json().scenarios.game.outcomes)).toEqual(["0 -1 1.5"]);
});
