import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ONE_JOB, REPOSITORY, run, TempProject } from "./support/project.js";
import { changed, rowsOf, sixtyCards, TWO_CHANGES } from "./support/review.js";

describe("Ashdeck's changes read in few rows", () => {
  const config = (change: string) => `
    import { ashdeck, readSpec } from "./ashdeck/index.js";
    const spec = readSpec(new URL("ashdeck/spec.json", import.meta.url));
    const rules = ashdeck(spec);
    const withSpec = (change) => ashdeck({ ...spec, ...change });
    const withCards = (edits) => withSpec({ cards: Object.fromEntries(Object.entries(spec.cards).map(([name, card]) => [name, { ...card, ...edits[name] }])) });
    const withResult = (change) => ({ ...rules, apply: (state, action) => ({ ...rules.apply(state, action), ...change(state, action) }) });
    const cardOf = (state, action) => (action === "e" ? undefined : spec.cards[state.hand[Number(action.slice(1))]]);
    export default { scenarios: { ashdeck: { rules: ${change}, maxDepth: 12, maxStates: 200_000, maxBranch: 6 } } };`;

  test.each([
    [
      "withCards({ spark: { damage: 4 }, heavy: { damage: 13 } })",
      ["heavy: enemyHp −14 → −13", "spark: enemyHp −3 → −4"],
    ],
    ["withSpec({ enemyAttack: 5 })", ["e: playerHp −6 → −5"]],
    ["withCards({ guard: { block: 4 } })", ["guard: block +5 → +4"]],
    ["withCards({ heavy: { cost: 4 } })", ["heavy: no longer legal"]],
    ["withSpec({ energyMax: 1 })", ["the start: energy 3 → 1"]],
    ["withSpec({ energyMax: 4 })", ["the start: energy 3 → 4"]],
    ["withSpec({ enemyHp: 79 })", ["the start: enemyHp 50 → 79"]],
    [
      "{ ...rules, apply: (s, a) => (cardOf(s, a)?.cost > 0 ? s : rules.apply(s, a)) }",
      ["guard: ", "heavy: ", "strike: "],
    ],
    ['withResult((s, a) => (a === "e" ? { energy: s.energy } : {}))', ["e: energy "]],
    [
      "{ ...rules, actions: (s) => rules.actions({ ...s, energy: s.energy < 0 ? -1 : s.energy + 1 }) }",
      ["guard: now legal", "heavy: now legal", "strike: now legal"],
    ],
    [
      "withResult((s, a) => ({ dealt: s.dealt + (cardOf(s, a)?.damage ?? 0) }))",
      ["heavy: dealt", "spark: dealt", "strike: dealt"],
    ],
    [
      "withCards({ spark: { damage: 2 }, strike: { damage: 7 }, guard: { block: 9 } })",
      ["guard: block +5 → +9", "spark: enemyHp −3 → −2", "strike: enemyHp −6 → −7"],
    ],
  ])("%s", async (change, starts) => {
    const project = new TempProject({ "rulegate.config.ts": config("rules") })
      .addGame("ashdeck")
      .addBaselines("ashdeck");
    project.commit();
    const rows = await rowsOf(project.write({ "rulegate.config.ts": config(change) }), ...ONE_JOB);
    expect(rows.map((row, at) => row.slice(0, starts[at]?.length))).toEqual(starts);
  });
});

describe("a game of sixty cards", () => {
  let recorded: Promise<TempProject> | undefined;
  async function branch(name: string) {
    recorded ??= sixtyCards()
      .record()
      .then(async (project) => {
        expect((await project.rulegate("fuzz", "--steps", "3000", ...ONE_JOB)).code).toBe(0);
        project.commit();
        return project;
      });
    const project = await recorded;
    project.git("switch", "--discard-changes", "--create", name, "main");
    return project;
  }
  const setDamage = (project: TempProject, card: number, damage: number) =>
    project.edit("cards.js", ` c${card}: { damage: ${2 + (card % 9)},`, ` c${card}: { damage: ${damage},`);

  test("five edits fit one screen, each with its values", { tags: ["heavy"] }, async () => {
    const project = await branch("five");
    const edits = [
      [7, 8],
      [8, 4],
      [21, 6],
      [40, 60],
      [59, 1],
    ];
    for (const [card, damage] of edits) setDamage(project, card, damage);
    await project.record();
    const { stdout } = await project.rulegate("check", "--base", "main", "--format", "markdown");
    for (const [card, damage] of edits) expect(stdout).toContain(`**c${card}**: foeHp −${2 + (card % 9)} → −${damage}`);
    expect(stdout.split("\n").filter(Boolean).length).toBeLessThanOrEqual(30);
    expect(stdout).not.toContain("depends on this edit");
  });

  test("two branches that change two cards conflict only in rows that play both, which one update settles", {
    tags: ["heavy"],
  }, async () => {
    await setDamage(await branch("one"), 11, 20).record();
    const project = await setDamage(await branch("other"), 33, 1).record();
    const linesIn = () => project.read("baselines/decks.corpus.jsonl").match(/"start".*?"labels":.*?\]/g);
    const lines = linesIn();
    try {
      project.git("merge", "one", "--no-edit");
    } catch {
      expect(project.git("diff", "--name-only", "--diff-filter=U")).toBe("baselines/decks.corpus.jsonl");
      for (const conflict of project.read("baselines/decks.corpus.jsonl").match(/^<{7}.*?^>{7}/gms))
        expect([conflict.includes('"c11"'), conflict.includes('"c33"')]).toEqual([true, true]);
    }
    await project.record();
    expect(linesIn()?.length).toBeGreaterThanOrEqual(lines.length);
    expect((await project.rulegate("check")).code).toBe(0);
  });
});

const CARDS = `export const damage = {
  axe: 6,
  bow: 3,
  late: 9,
};`;
const DUEL = `import { damage } from "./cards.js";
  import { loot } from "./loot.js";
  const apply = ({ hp }, card) => ({ hp: hp - damage[card] + (hp < 0 ? loot.gold : 0) });
  export default { scenarios: { duel: { maxDepth: 2, rules: { initial: () => ({ hp: 50 }), actions: () => ["axe", "bow"], apply } } } };`;
const duel = (folder = "") =>
  new TempProject({
    [`${folder}cards.js`]: CARDS,
    [`${folder}loot.js`]: "export const loot = { gold: 1 };",
    [`${folder}rulegate.config.js`]: DUEL,
  });

test("an unseen edit stays in sight beside a seen one, in another file or on the next line", async () => {
  const project = await duel().record();
  project.edit("cards.js", "bow: 3,\n  late: 9,", "bow: 4,\n  late: 90,").edit("loot.js", "1", "2");
  project.edit("cards.js", "export", "// Comments are no edit.\nexport");
  const { warnings } = (await project.rulegate("check", "--base", "HEAD", "--json")).json();
  expect(warnings.map(({ file, line }) => `${file}:${line}`).sort()).toEqual(["cards.js:5", "loot.js:1"]);
});

test("a config that moved is judged against its old baselines", async () => {
  const project = duel("old/");
  await project.rulegate("update", { cwd: "old" });
  project.commit();
  project.git("mv", "old", "new");
  project.edit("new/rulegate.config.js", "maxDepth: 2", "maxDepth: 1").edit("new/cards.js", "axe: 6", "axe: 7");
  await project.rulegate("update", "--accept", "weakened", { cwd: "new" });
  const { code, json } = await project.rulegate("check", "--base", "HEAD", "--json", { cwd: "new" });
  expect([code, json().base.needsApproval, json().patchNotes[0].text]).toEqual([1, ["weakened"], "axe: hp −6 → −7"]);
});

test("pins that two branches added are both kept by one update", async () => {
  const project = await duel().record();
  for (const card of ["axe", "bow"]) {
    project.git("switch", "--create", card, "main");
    await project.rulegate("replay", "duel", card, "--pin", "--name", "opening");
    project.commit();
  }
  expect(() => project.git("merge", "axe")).toThrow();
  expect(await project.rulegate("check")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("rulegate update"),
  });
  expect((await project.rulegate("update")).code).toBe(0);
  const { lines } = JSON.parse(project.read("baselines/duel.pins.json"));
  expect(Object.entries(lines).map(([name, { steps }]) => `${name} ${steps[0][0]}`)).toEqual([
    "opening bow",
    "opening-2 axe",
  ]);
});

test("a scenario that is renamed and changed is judged against its old baseline, in any shard", async () => {
  const project = await changed(`
    const rules = { initial: () => 0, actions: (at) => (at < (BUG ? 3 : 9) ? ["up"] : []), apply: (at) => at + 1 };
    export default { scenarios: { a: { rules: { ...rules, initial: () => 20 } }, [BUG ? "tower" : "stairs"]: { rules } } };`);
  const verdicts = async (shard: string) =>
    Object.entries((await project.rulegate("check", "--json", "--shard", shard)).json().scenarios).map(
      ([name, { verdict }]) => `${name} ${verdict}`,
    );
  expect([await verdicts("1/2"), await verdicts("2/2")]).toEqual([["a same"], ["tower collapse"]]);
  expect(await rowsOf(project)).toEqual(["up: no longer legal where the state is 3"]);
});

test("vitest leads with the patch notes", async () => {
  const project = (await changed(TWO_CHANGES)).install("rulegate").install("vitest");
  project.write({
    "gate.test.js": 'import { gate } from "rulegate/vitest";\nawait gate({ scenarios: ["together"] });',
  });
  const { stdout, stderr } = await run(process.execPath, [join(REPOSITORY, "node_modules/vitest/vitest.mjs"), "run"], {
    cwd: project.root,
  });
  expect(stdout + stderr).toMatch(/Patch notes.*axe: foeHp −6 → −5.*bow: foeHp −3 → −30/s);
});

describe("messages name the cause", () => {
  test("of draws on import", async () => {
    const project = await changed(`
      const dice = (count) => Array.from({ length: count }, () => Math.floor(Math.random() * 20)).reduce((a, b) => a + b);
      const hp = { rat: dice(BUG ? 2 : 1), dragon: dice(8) };
      export default { scenarios: { dragon: { random: { seed: 1 }, rules: { initial: () => ({ hp: hp.dragon }), actions: () => [], apply: (s) => s } } } };`);
    expect((await project.rulegate("check")).stdout).toContain("Loading the rules now takes 10 random draws, not 9");
  });

  test("of a mutation, and of a start that differs, with no advice that fails", async () => {
    const project = await changed(`
      const spec = { power: 1 };
      const hit = (s) => ({ ...s, hp: s.hp - s.power, turn: (s.turn ?? 0) + 1 });
      const view = ({ hp, turn }) => ({ hp, turn });
      const initial = () => ({ hp: 9, power: BUG && spec.power++ > 1 ? 2 : 1 });
      const known = [{ check: "nondeterminism", label: "hit", reason: "on file" }];
      export default { scenarios: {
        aim: { maxDepth: 2, rules: { initial: () => ({ hp: 9, power: 1, card: { aim: 0 } }), actions: () => ["hit"], view, apply: (s) => ((s.card.aim += BUG), hit(s)) } },
        start: { maxDepth: 2, random: { seed: 1 }, known, rules: { initial, actions: () => ["hit"], apply: hit, view } },
      } };`);
    const [aim, start] = await Promise.all(
      ["aim", "start"].map(async (name) => (await project.rulegate("check", name)).stdout),
    );
    expect(aim).toContain("that it was given, at card.aim");
    expect(aim).not.toContain("9 → 8");
    expect(start).toContain("not deterministic");
    expect(start).not.toMatch(/random: |known: |no longer fires\. Remove/);
  });

  test("of nothing, if a program that the rules run is silent", async () => {
    const project = await changed(`import { execSync } from "node:child_process";
      export default { scenarios: { a: { rules: { initial: () => (execSync("exit 0"), 0), actions: () => [], apply: (s) => s } } } };`);
    expect((await project.rulegate("check")).stderr).toBe("");
  });
});

test("a gap in `covers` is one violation, and a grave finding is never folded into a group", async () => {
  const project = await changed(`
    const room = (hp, maxDepth) => ({ maxDepth, rules: {
      initial: () => ({ hp }), actions: () => ["hit"], apply: (s) => ({ hp: s.hp - 1 }),
      covers: { cards: { items: BUG ? ["hit", "lost"] : ["hit"], uses: () => "hit" } },
    } });
    export default { policy: { requireCoverage: true }, scenarios: { a: room(5, 2), b: room(6, 2), c: room(7, BUG ? 1 : 2) } };`);
  const { stdout } = await project.rulegate("check");
  expect(stdout.match(/no scenario uses these cards/g)).toHaveLength(1);
  expect(stdout).toMatch(/^✓ b .*^✗ a {2}violation.*^✗ c {2}weakened/ms);
});
