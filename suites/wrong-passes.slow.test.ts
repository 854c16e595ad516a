import { describe, expect, test } from "vitest";
import { explore, mutable } from "../engine/index.js";
import { extentOf } from "../engine/report/model/extent.js";
import { baselineOf, differenceOf, judgeChange, said } from "./support/judging.js";
import { TempProject } from "./support/project.js";

const once = (actions, apply, parts = {}) => ({
  initial: () => null,
  actions: (s) => (s ? [] : actions),
  apply: (_s, a) => apply(a),
  ...parts,
});
const reason = "on file";

describe("Sets", () => {
  test("who hunts whom is compared", () => {
    const ring = (by) => ({
      rules: once(["deal"], () =>
        Object.fromEntries([..."abc"].map((name, at) => [name, new Set(["abc"[(at + by) % 3]])])),
      ),
    });
    expect(judgeChange(ring(1), ring(2)).verdict).toBe("drift");
  });

  test("no state hides behind another, nor its violation", () => {
    const never = { eight: (chain) => chain?.has(8) };
    const { states, violations } = explore(
      once([0, 1, 2, 3, 4, 5, 6, 7, 8], (n) => new Map([[n, new Set([n])]]), { never }),
    );
    expect([states.total, violations[0].trace]).toEqual([10, ["8"]]);
  });
});

describe("results that say nothing are refused", () => {
  test.each([
    ["an object as the player", { player: () => ({ seat: 1 }) }],
    ["a list from `everyStep`", { everyStep: { alive: () => [false] } }],
    ["a function from `everyStep`", { everyStep: { alive: () => () => false } }],
    ["a Set from `sometimes`", { sometimes: { rich: () => new Set() } }],
    ["a generator from `apply`", { *apply() {}, view: () => 0 }],
  ])("%s", (_, parts) => {
    expect(explore(once(["go"], () => 1, parts)).violations[0].check).toBe("bad-result");
  });

  test("but a check may answer with what it found", () => {
    const sometimes = { card: () => [{ cost: 1 }].find(Boolean), word: () => "ab".match(/b/) };
    expect(explore(once(["go"], () => 1, { sometimes, player: () => 2 })).violations).toEqual([]);
  });
});

describe("code that never runs", () => {
  test("a generator as `play` is refused", () => {
    const { violations } = explore(mutable({ create: () => ({ hp: 3 }), actions: () => ["jab"], *play() {} }));
    expect(violations[0].message).toBe("`play` returned a generator, whose code never runs");
  });

  test("a game whose moves change nothing gets a word", () => {
    expect(explore({ initial: () => 1, actions: () => ["wait"], apply: (n) => n }).warnings[0]).toContain(
      "No move changes",
    );
  });

  test("an engine that waits is refused, also if a move shows at once, but not one that only reports later", async () => {
    const project = new TempProject({
      "rulegate.config.js": `import { mutable } from "rulegate";
        class Prompted {
          hp = 3; asked = 0;
          constructor() { void this.run(); }
          async run() { while (this.hp > 0) { await new Promise((resolve) => { this.answer = resolve; }); this.hp--; } }
        }
        const of = (play) => ({ maxDepth: 2, rules: mutable({ create: () => new Prompted(), actions: () => ["jab"], view: ({ hp, asked }) => ({ hp, asked }), play }) });
        export default { scenarios: {
          idle: of((game) => game.answer()),
          half: of((game) => { game.asked++; game.answer(); }),
          logs: of((game) => { game.hp--; Promise.resolve().then(() => {}); }),
        } };`,
    });
    const { scenarios } = (await project.rulegate("explore", "--json")).json();
    const checks = Object.values(scenarios).map(({ violations }) => violations.map(({ check }) => check));
    expect(checks).toEqual([["waits"], ["waits"], []]);
    const replayed = await project.rulegate("replay", "half", ...scenarios.half.violations[0].trace);
    expect([replayed.code, replayed.stdout]).toEqual([1, expect.stringContaining("waits for a promise")]);
  });
});

describe("known", () => {
  const duel = (sweep, known, hit = (state, by) => ({ hp: state.hp - by })) => ({
    maxDepth: 2,
    known: [{ reason, ...known }],
    rules: {
      initial: () => ({ hp: 20 }),
      actions: () => ["jab", "sweep left"],
      apply: (state, action) => (action === "jab" ? { hp: state.hp - 1 } : hit(state, sweep)),
      everyStep:
        known.check === "mutation" ? {} : { "one damage": (before, _action, after) => before.hp - after.hp === 1 },
    },
  });

  test.each([
    ["a check", { check: "one damage", label: "sweep *" }, undefined],
    [
      "a mutation",
      { check: "mutation", label: "sweep ????" },
      (state, by) => Object.assign(state, { hp: state.hp - by }),
    ],
  ])("a move that breaks %s still has its result held", (_, known, hit) => {
    const [before, after] = [2, 7].map((sweep) => duel(sweep, known, hit));
    expect(judgeChange(before, before).verdict).toBe("same");
    expect(said(judgeChange(before, after))).toEqual([
      "drift: moves that `known` excuses give other results, from depth 0",
    ]);
    expect(differenceOf(before, after).state.trace).toEqual(["sweep left"]);
  });

  test("a glob excuses only what it matches, and a wider one is weakened", () => {
    const labelled = (label) => duel(2, { check: "one damage", label });
    for (const label of ["sweep", "s?", "[s]weep*", "jab*"])
      expect(judgeChange(labelled("sweep*"), labelled(label)).verdict).toBe("violation");
    expect(judgeChange(labelled("sweep *"), labelled("s*")).verdict).toBe("weakened");
    expect(judgeChange(labelled("s*"), labelled("sweep *")).verdict).toBe("drift");
  });

  test("a game that it cuts is never called whole", () => {
    const rules = { initial: () => 0, actions: () => ["roll"], apply: () => Math.random() };
    const cut = baselineOf({ rules, known: [{ check: "nondeterminism", label: "roll", reason }] });
    expect(extentOf([cut])).toBe("1 state, every depth (cut by known)");
  });

  test("one list serves the whole config, and an entry is stale only if it fires nowhere", async () => {
    const project = new TempProject({
      "rulegate.config.js": `const upTo = (top, never) => ({ rules: { initial: () => 0, actions: (n) => (n < top ? ["up"] : []), apply: (n) => n + 1, never } });
        const never = { high: (n) => n > 2, low: (n) => n < 0 };
        const known = ["high", "low"].map((check) => ({ check, reason: "on file" }));
        export default { known, scenarios: { far: upTo(5, never), near: upTo(1, never), unchecked: upTo(5) } };`,
    });
    await project.record();
    for (const selection of [[], ["near"]]) {
      const { passed, warnings } = (await project.rulegate("check", "--json", ...selection)).json();
      expect([passed, [...new Set(warnings.map(({ message }) => message))]]).toEqual([
        true,
        [expect.stringContaining('"low" no longer')],
      ]);
    }
    project.edit("rulegate.config.js", '["high"', '["hihg"');
    expect((await project.rulegate("check")).stderr).toContain('known[0]: unknown check "hihg". Did you mean "high"?');
  });
});

test("samples hold the moves that they try and do not take, and name the step", () => {
  const road = (loot) => ({
    maxDepth: 2,
    samples: { count: 3, depth: 9, seed: 1, prefer: (_state, action) => Number(action === "walk") },
    rules: {
      initial: () => ({ turn: 0, gold: 0 }),
      actions: () => ["walk", "rob"],
      apply: ({ turn, gold }, action) => ({
        turn: turn + 1,
        gold: gold + (action === "walk" ? 0 : turn === 5 ? loot : 1),
      }),
    },
  });
  expect(said(judgeChange(road(1), road(99)))).toEqual(["drift: the sampled playthroughs differ, first at step 6"]);
});

test("a pinned line holds all that is played on it, and counts for `covers`", async () => {
  const edits = ["move", "reward", "player", "sibling", "end", "nan", "twice"];
  const project = new TempProject({
    "rulegate.config.js": `const EDITED = false;
      const road = (edit) => { const at = (kind, turn, when = 3) => EDITED && edit === kind && turn === when; return { maxDepth: 1, rules: {
        initial: () => ({ turn: 0, gold: 0 }),
        actions: ({ turn }) => ["walk", "rob", ...(at("move", turn) || at("end", turn, 5) ? ["fly"] : at("twice", turn) ? ["rob"] : [])],
        apply: ({ turn, gold }, action) => ({ turn: turn + 1, gold: gold + (action === "walk" ? 0 : at("sibling", turn) ? 9 : 1) }),
        reward: ({ turn }, action) => (action !== "walk" ? 0 : at("reward", turn) ? 2 : at("nan", turn) ? NaN : 1),
        player: ({ turn }) => (at("player", turn) ? "b" : "a"),
        covers: { places: { items: ["gate", "inn"], uses: ({ turn }) => (turn === 4 ? "inn" : "gate") } },
      } }; };
      export default { scenarios: Object.fromEntries(${JSON.stringify(edits)}.map((edit) => [edit, road(edit)])) };`,
  });
  await project.record();
  await project.rulegate("replay", "move", ...Array(5).fill("walk"), "--pin", "--name", "road");
  for (const edit of edits)
    project.write({ [`baselines/${edit}.pins.json`]: project.read("baselines/move.pins.json") });
  expect((await project.rulegate("check", "--json")).json()).toMatchObject({
    passed: true,
    gaps: expect.toSatisfy((gaps) => !gaps.places),
  });

  const { scenarios } = (
    await project.edit("rulegate.config.js", "= false", "= true").rulegate("check", "--json")
  ).json();
  const found = edits
    .map((edit) => scenarios[edit].findings[0])
    .map(({ verdict, check, trace }) => `${check ?? verdict} ${trace.length}`);
  expect(found).toEqual(["drift 4", "drift 4", "drift 4", "drift 4", "drift 5", "bad-result 4", "duplicate-label 4"]);
});

test("`replay` shows each violation that was reported", async () => {
  const project = new TempProject({
    "rulegate.config.js": `import { mutable } from "rulegate";
      const game = (parts) => ({ maxDepth: 3, rules: { initial: () => ({ n: 0, secret: 0 }), actions: () => ["a", "b"], apply: (s) => ({ ...s, n: s.n + 1 }), view: ({ n }) => ({ n }), ...parts } });
      export default { scenarios: {
        mutation: game({ apply: (s) => { if (s.n === 1) s.secret++; return { ...s, n: s.n + 1 }; } }),
        nondeterminism: game({ apply: (s) => ({ ...s, n: s.n + 1 + (s.n === 1 ? Math.random() : 0) }) }),
        "coarse-key": game({ apply: (s, a) => ({ n: s.n + 1 + s.secret, secret: Number(a === "b") }) }),
        "bad-result": game({ reward: ({ n }) => (n === 1 ? NaN : 0) }),
        "duplicate-label": game({ actions: ({ n }) => (n === 1 ? ["a", "a"] : ["a"]) }),
        "unknown-label": game({ alphabet: ["a"] }),
        "lossy-clone": { maxDepth: 3, rules: mutable({ create: () => ({ n: 0 }), clone: () => ({ n: 0 }), actions: () => ["a"], play: (g) => void g.n++ }) },
      } };`,
  });
  const { scenarios } = (await project.rulegate("explore", "--json")).json();
  const replays = Object.entries(scenarios).map(async ([name, { violations }]) => {
    const { trace } = violations.find(({ check }) => check === name);
    const { code, json } = await project.rulegate("replay", name, ...trace, "--json");
    expect([name, code, json().violations.map(({ check }) => check)]).toEqual([
      name,
      1,
      expect.arrayContaining([name]),
    ]);
  });
  await Promise.all(replays);
});
