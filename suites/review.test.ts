import { expect, test } from "vitest";
import { changed, rowsOf, TWO_CHANGES } from "./support/review.js";

test.concurrent("two changes both lead every form of the report, and are not called the same", async () => {
  const project = await changed(TWO_CHANGES);
  const rows = ["axe: foeHp −6 → −5", "bow: foeHp −3 → −30"];
  const { stdout } = await project.rulegate("check", "--save-to", "saved");
  expect(stdout.split("\n").slice(0, 4)).toEqual([
    "Patch notes",
    `  ${rows[0]}`,
    "      in cards/axe, together, after 1 step: npx rulegate replay cards/axe axe",
    `  ${rows[1]}`,
  ]);
  expect(stdout.match(/^✗ \S+/gm)).toEqual(["✗ cards/axe", "✗ cards/bow", "✗ together"]);
  expect(stdout).not.toMatch(/The same in|do not differ/);
  const markdown = (await project.rulegate("check", "--format", "markdown")).stdout;
  await project.rulegate("report", "--from", "saved/result.json");
  for (const text of [markdown.replaceAll("*", ""), project.read("rulegate-report/index.html").replace(/<.*?>/g, "")])
    expect(text).toMatch(new RegExp(`Patch notes.*${rows.join(".*")}`, "s"));
});

test.concurrent("a change beyond the search has its row and its line", async () => {
  const project = await changed(`
    const apply = ({ turn, gold }, action) => ({ turn: turn + 1, gold: gold + (action === "rest" ? 0 : BUG && turn === 19 ? 2 : 1) });
    const rules = { initial: () => ({ turn: 0, gold: 0 }), actions: () => ["dig", "rest"], apply };
    export default { scenarios: { mine: { rules, maxDepth: 5, samples: { count: 20, depth: 30, seed: 1 } } } };`);
  for (const command of ["check", "diff"]) {
    const { code, json } = await project.rulegate(command, "--json");
    expect([code, json().patchNotes]).toMatchObject([
      1,
      [{ text: "dig: gold +1 → +2", trace: { length: 20, 19: "dig" } }],
    ]);
  }
});

test.concurrent("each kind of change has its words", async () => {
  const project = await changed(`
    const game = (parts) => ({ maxDepth: 2, rules: { initial: () => ({ hp: 9 }), actions: () => ["hit"], apply: (s) => ({ ...s, hp: s.hp - 1 }), ...parts } });
    const moves = (...labels) => game({ actions: () => labels, apply: ({ hp }, label) => ({ hp: hp - label.length }) });
    export default { scenarios: {
      label: moves(BUG ? "rest" : "wait"),
      legal: moves("ab", BUG ? "fireball" : "zap"),
      list: game({ initial: () => ({ foes: [9, 9] }), actions: () => ["stab"], apply: ({ foes: [a, b] }) => ({ foes: [a, b - (BUG ? 4 : 2)] }) }),
      reward: game({ actions: () => ["mine"], reward: () => (BUG ? 3 : 2) }),
      stage: game({ initial: () => ({ stage: null }), actions: () => ["go"], apply: () => ({ stage: BUG ? { p0: "think" } : null }) }),
      start: game({ initial: () => ({ hp: BUG ? 12 : 9 }) }),
      view: game({
        initial: () => ({ hp: 9, hero: { mana: 5, ...(BUG && { rage: 0 }) }, [BUG ? "coins" : "gold"]: 7 }),
        actions: () => ["cast"],
        apply: (s) => ({ ...s, hero: { ...s.hero, mana: s.hero.mana - (BUG ? 2 : 1) } }),
      }),
    } };`);
  const { patchNotes, patchNoteCaveats } = (await project.rulegate("check", "--json")).json();
  expect(patchNotes.map(({ text }) => text)).toEqual([
    "the view: gains hero.rage, which starts as 0",
    "the view: gold is now called coins",
    "the start: hp 9 → 12",
    "cast: hero.mana −1 → −2",
    'go: stage null → { p0: "think" }',
    "mine: reward 2 → 3",
    "stab: foes[1] −2 → −4",
    "wait: is now called rest",
    "zap: no longer legal where it was",
    "fireball: now legal where it was not: hp −8",
  ]);
  expect(patchNoteCaveats).toEqual([]);
});

test.concurrent("a new card adds one file, and says what it does", async () => {
  const project = await changed(`
    const cards = ["a", "b", ...(BUG ? ["c"] : [])];
    const holding = (card) => ({ maxDepth: 1, rules: {
      initial: () => ({ hp: 9 }), actions: () => ["p0"], apply: ({ hp }) => ({ hp: hp - cards.indexOf(card) - 1 }),
      covers: { cards: { items: cards, uses: () => card } },
    } });
    export default { scenarios: Object.fromEntries(cards.map((card) => ["cards/" + card, holding(card)])) };`);
  expect(await rowsOf(project)).toEqual(["c (new): hp −3"]);
  expect((await project.rulegate("update")).code).toBe(0);
  expect(project.git("status", "--porcelain", "baselines")).toBe("?? baselines/cards/c.json");
  const { moves } = (await project.rulegate("explore", "--moves", "--json")).json();
  expect(moves.map(({ text }) => text)).toEqual(["a: hp −1", "b: hp −2", "c: hp −3"]);
});

test.concurrent("a renamed scenario takes its stored lines along, and needs no approval", async () => {
  const project = await changed(`
    const rules = { initial: () => 5, actions: (left) => (left ? ["take"] : []), apply: (left) => left - 1 };
    export default { scenarios: { [BUG ? "rooms/cellar" : "basement"]: { rules } } };`);
  project.git("stash");
  await project.rulegate("replay", "basement", "take", "--pin");
  const pins = project.read("baselines/basement.pins.json");
  project.commit();
  project.git("stash", "pop");
  expect((await project.rulegate("update")).code).toBe(0);
  expect([project.read("baselines/rooms/cellar.pins.json"), project.has("baselines/basement.json")]).toEqual([
    pins,
    false,
  ]);
  const { code, json } = await project.rulegate("check", "--base", "HEAD", "--json");
  expect([code, json().scenarios]).toEqual([0, { "rooms/cellar": expect.objectContaining({ verdict: "drift" }) }]);
});
