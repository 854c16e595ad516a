import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Starts } from "../engine/play/starts.js";
import { CONFIG, found, withBug } from "./support/bug.js";
import { TempProject } from "./support/project.js";

const FUZZ = ["fuzz", "--steps", "600"];
const violations = (project, ...args) => found(project, "violation", ...args);
const checksOf = ({ code, findings }) => [code, findings.map(({ check }) => check)];

/** Ten floors, of which the search sees two. */
const tower = (parts: string, options = "") => `export default { scenarios: { run: { maxDepth: 2, ${options} rules: {
  initial: () => ({ floor: 0, hp: 30 }),
  actions: () => ["fight", "rest"],
  apply: (s, a) => ({ floor: s.floor + 1, hp: s.hp + (a === "rest" ? 1 : -2) }),
  outcome: ({ floor }) => (floor >= 10 ? "over" : undefined),
  never: { "hp<0": ({ hp }) => hp < 0 },
  ${parts}
} } } };`;

test("a new late card that throws is tried where it is offered, also without git", async () => {
  const project = await withBug(
    tower(`actions: ({ floor }) => ["fight", "rest", ...(BUG && floor === 6 ? ["meteor"] : [])],
      apply: (s, a) => ({ floor: s.floor + 1, hp: s.hp + { fight: [-2], rest: [1] }[a][0] }),`),
    FUZZ,
  );
  const expected = {
    code: 1,
    findings: [{ check: "throws", trace: [...Array(6).fill(expect.any(String)), "meteor"] }],
  };
  expect(await violations(project, "check", "--base", "HEAD")).toMatchObject(expected);
  expect(await violations(project, "diff")).toMatchObject(expected);
  expect(await violations(project.remove(".git"), "update")).toMatchObject(expected);
});

describe("a violation that the hunt meets", () => {
  const trap = (oldTrap = "false") =>
    tower(`apply: (s, a) => {
      if (${oldTrap}) return { floor: 10, hp: -1 };
      // NEW
      return { floor: s.floor + 1, hp: s.hp + (a === "rest" ? 1 : -2) };
    },`);
  const edited = async (config, hp) =>
    (await withBug(config)).edit(CONFIG, "// NEW", `if (s.floor === 6) {\n return { floor: 7, hp: ${hp} };\n}`);
  const OLD_TRAP = 's.floor === 4 && a === "fight"';

  test("fails the check", async () => {
    const result = await violations(await edited(trap(), "s.hp - 99"), "check", "--base", "HEAD");
    expect(result).toMatchObject({ code: 1, findings: [{ check: "hp<0", trace: { length: 7 } }] });
  });

  test("is a warning with its `known` entry, if the base shows it on the same line", async () => {
    const project = await edited(trap(OLD_TRAP), 's.hp + (a === "rest" ? 1 : -2)');
    const { code, warnings } = await violations(project, "check", "--base", "HEAD");
    expect(code).toBe(0);
    expect(warnings.map(({ message }) => message).join()).toMatch(/old rules have too.*known: \[\{ check: "hp<0"/);
  });

  test("does not hide behind an older one of the same check", async () => {
    const result = await violations(await edited(trap(OLD_TRAP), "-5"), "check", "--base", "HEAD");
    expect(checksOf(result)).toEqual([1, ["hp<0"]]);
  });
});

test("a repair that meets an older bug warns, and records only what passes", async () => {
  const KNOWN = 'known: [{ check: "hp<0", reason: "-" }],';
  const project = await withBug(
    `import { mutable } from "rulegate";
    export default { scenarios: { run: { maxDepth: 1, ${KNOWN} rules: mutable({
      create: () => ({ floor: 0, hp: 1 }),
      actions: ({ floor }) => (floor !== 5 ? ["walk"] : BUG ? ["jump"] : ["walk", "jump"]),
      play: (game, move) => void Object.assign(game, { floor: game.floor + 1, hp: move === "jump" ? -1 : 1 }),
      never: { "hp<0": ({ hp }) => hp < 0 },
      outcome: ({ floor }) => (floor === 8 ? "over" : undefined),
    }) } } };`,
    FUZZ,
  );
  // Without its row for the known bug, the corpus passes the bug by, and then nothing excuses it.
  const corpus = "baselines/run.corpus.jsonl";
  project.write({ [corpus]: project.read(corpus).replace(/^.*"jump".*\n/m, "") });
  await project.edit(CONFIG, KNOWN, "").edit(CONFIG, "BUG = true", "BUG = false").record();
  project.edit(CONFIG, "BUG = false", "BUG = true");
  const { code, warnings } = await violations(project, "update", "--accept", "weakened");
  expect([code, warnings.map(({ message }) => message).join()]).toEqual([
    0,
    expect.stringContaining("old rules have too"),
  ]);
  expect((await project.rulegate("check")).code).toBe(0);
});

test("every distinct violation of a run is reported", async () => {
  const project = await withBug(
    tower(`apply: (s, a) => {
      if (BUG && s.floor === 5 && a === "rest") throw new Error("no bed");
      if (BUG && s.floor === 8) throw new Error("no stairs on floor " + s.hp);
      return { floor: s.floor + 1, hp: BUG && s.floor === 6 && a === "rest" ? -1 : s.hp - 1 };
    },`),
  );
  const { findings } = await violations(project, ...FUZZ);
  expect(findings.map(({ message }) => /no bed|no stairs|hp<0/.exec(message)[0])).toEqual([
    "no bed",
    "hp<0",
    "no stairs",
  ]);
});

test("a late card that resolves after an await is refused, on a line as in the search", async () => {
  const duel = (maxDepth) => `import { mutable } from "rulegate";
    class Duel {
      turn = 0; hp = 200;
      play(card) { this.turn++; Promise.resolve(); if (card === "meteor" && BUG) void this.meteor(); else this.hp -= card.length + this.turn; }
      async meteor() { await 0; this.hp -= 9; }
    }
    export default { scenarios: { duel: { maxDepth: ${maxDepth}, rules: mutable({
      create: () => new Duel(), play: (game, card) => game.play(card), view: ({ turn, hp }) => ({ turn, hp }),
      actions: ({ turn }) => (turn === 6 ? ["meteor"] : ["jab"]), outcome: ({ turn }) => (turn >= 9 ? "over" : undefined),
    }) } } };`;
  const expected = { code: 1, findings: [{ check: "waits", trace: [...Array(6).fill("jab"), "meteor"] }] };
  expect(await violations(await withBug(duel(2), FUZZ), "update")).toMatchObject(expected);
  for (const [maxDepth, args] of [
    [2, FUZZ],
    [Infinity, ["check"]],
  ])
    expect(await violations(await withBug(duel(maxDepth)), ...args)).toMatchObject(expected);
});

test.each([
  ["shows in the view", ""],
  [
    "the view hides",
    "view: ({ floor }) => floor, key: ({ floor }) => floor, everyStep: {}, label: (a) => (BUG && a === 'drain' ? 'sap' : a),",
  ],
])("a late move that changes its state is refused where the change %s", async (_, parts) => {
  const project = await withBug(
    tower(`initial: () => ({ floor: 0, hero: { hp: 30 } }),
      actions: ({ floor }) => (floor >= 6 ? ["walk", "drain"] : ["walk"]),
      apply: (s, a) => {
        if (a === "drain" && BUG) s.hero.hp += 5;
        return { floor: s.floor + 1, hero: s.hero };
      }, ${parts}`),
    FUZZ,
  );
  const result = await violations(project, "update");
  expect(result).toMatchObject({
    code: 1,
    findings: [{ check: "mutation", message: expect.stringContaining("hero.hp") }],
  });
});

test("an object that all games share is named with both lines, and never recorded", async () => {
  const project = await withBug(
    `import { mutable } from "rulegate";
    const balloon = { gas: 0 };
    export default { scenarios: { colony: { maxDepth: 1, rules: mutable({
      create: () => ({ round: 0, coins: 0, card: null }),
      actions: ({ round, card }) => ["work", "rest", ...(card ? ["fill"] : round >= 6 ? ["buy"] : [])],
      play(game, move) {
        game.round++;
        if (move === "work") game.coins++;
        if (move === "buy") game.card = BUG ? balloon : { gas: 0 };
        if (move === "fill") game.card.gas = Math.min(3, game.card.gas + 1);
      },
      view: (game) => structuredClone(game),
      outcome: ({ round }) => (round === 12 ? "over" : undefined),
    }) } } };`,
    FUZZ,
  );
  const finding = {
    check: "shared-state",
    trace: expect.arrayContaining(["buy"]),
    otherTrace: expect.arrayContaining(["fill"]),
  };
  expect(await violations(project, "update")).toMatchObject({ code: 1, findings: [finding] });
  expect(await violations(project.remove("baselines/colony.corpus.jsonl"), ...FUZZ)).toMatchObject({
    code: 1,
    findings: [finding],
  });
  expect(project.has("baselines/colony.corpus.jsonl")).toBe(false);
});

test("a `clone` that loses something late is found on the line that changed", async () => {
  const project = await withBug(
    `import { mutable } from "rulegate";
    export default { scenarios: { run: { maxDepth: 1, rules: mutable({
      create: () => ({ turn: 0, gold: 0, charm: 0 }),
      clone: ({ turn, gold }) => ({ turn, gold, charm: 0 }),
      actions: () => ["walk"],
      play: (game) => { game.gold += game.charm; if (++game.turn === 7 && BUG) game.charm = 2; },
      view: ({ turn, gold }) => ({ turn, gold }),
      outcome: ({ turn }) => (turn === 10 ? "over" : undefined),
    }) } } };`,
    FUZZ,
  );
  const { code, findings } = await violations(project, "update");
  expect([code, findings]).toMatchObject([1, [{ check: "lossy-clone", message: expect.stringContaining("`charm`") }]]);
});

describe("a trap beyond the search", () => {
  const cave = (wait = "s", options = "") =>
    tower(
      `actions: ({ stuck }) => (stuck ? ["wait"] : ["walk", "dig"]),
      apply: (s, a) => (a === "wait" ? ${wait} : a === "dig" && BUG && s.floor === 6 ? { ...s, stuck: true, timer: 0 } : { floor: s.floor + 1, hp: s.hp - (a === "dig") }),
      view: ({ floor, hp, stuck }) => ({ floor, hp, stuck }),
      reward: (_before, a) => (a === "wait" ? 1 : 0),`,
      `policy: { forbid: ["soft-lock", "endless-gain"] }, ${options}`,
    );

  test.each(["", "random: { seed: 1 },"])("is proved by a line that goes round in it (%s)", async (options) => {
    const project = await withBug(cave("s", options), ["fuzz", "--steps", "3000"]);
    expect(project.read("baselines/run.corpus.jsonl")).toMatch(/"labels":\[("\w+",){6}"dig",/);
    const shown = { trace: [...Array(6).fill(expect.any(String)), "dig"], loop: ["wait"] };
    const expected = {
      code: 1,
      findings: [
        { check: "endless-gain", gain: 1, ...shown },
        { check: "soft-lock", ...shown },
      ],
    };
    const sorted = (result) => ({
      ...result,
      findings: result.findings.toSorted((a, b) => a.check.localeCompare(b.check)),
    });

    expect(sorted(await violations(project, "update"))).toMatchObject(expected);
    expect(sorted(await violations(project.remove("baselines/run.corpus.jsonl"), ...FUZZ))).toMatchObject(expected);
  });

  test.each([
    ["a hidden timer opens it", "{ ...s, timer: s.timer + 1, stuck: s.timer < 40 }", ""],
    ["luck opens it", "{ ...s, stuck: Math.random() > 0.001 }", "random: { seed: 1 },"],
    [
      "it is known",
      "s",
      'known: [{ check: "soft-lock", label: "dig", reason: "-" }, { check: "endless-gain", label: "wait", reason: "-" }],',
    ],
  ])("is none if %s", async (_, wait, options) => {
    expect(checksOf(await violations(await withBug(cave(wait, options)), ...FUZZ))).toEqual([0, []]);
  });
});

describe("a stored start that fails", () => {
  const relics = (starts) => `import fc from "fast-check";
    import { gains } from "./relics.js";
    export default { scenarios: { run: { starts: ${starts}, maxDepth: 1, rules: {
      initial: ({ relic } = { relic: "ring" }) => ({ relic, gold: 0 }),
      actions: () => ["loot"],
      apply: ({ relic }) => ({ relic, gold: gains[relic][0] }),
      outcome: ({ gold }) => (gold === 0 ? undefined : "over"),
      never: { "gold<0": ({ gold }) => gold < 0 },
    } } } };`;
  const ALL = "Object.keys(gains)";
  const fuzzed = async (starts) => {
    const project = new TempProject({
      [CONFIG]: relics(`fc.constantFrom(...${ALL}).map((relic) => ({ relic }))`),
      "relics.js": "export const gains = { ring: [1], cape: [2], crown: [9] };",
    }).install("fast-check");
    await project.record();
    await project.rulegate("fuzz", "--steps", "100");
    project.write({ [CONFIG]: relics(starts) }).commit();
    return project;
  };

  test.each([
    `fc.integer({ min: 0, max: 99999 }).map((roll) => ({ relic: ${ALL}[roll === 4321 ? 2 : roll % 2] }))`,
    `fc.record({ relic: fc.oneof({ weight: 99999, arbitrary: fc.constantFrom("ring", "cape") }, { weight: 1, arbitrary: fc.constant(2).map((at) => ${ALL}[at]) }) })`,
  ])("is a violation, however seldom it is drawn (%#)", async (starts) => {
    const project = (await fuzzed(starts)).edit("relics.js", "[9]", "[-1]");
    const expected = { code: 1, findings: [{ check: "gold<0", start: { relic: "crown" } }] };
    expect(await violations(project, "update")).toMatchObject(expected);
  });

  test.each([
    ["the arbitrary rejects it", `fc.record({ relic: fc.constantFrom(...${ALL}) })`, "/* crown */"],
    ["no file spells its name", `fc.nat(999).map((roll) => ({ relic: ${ALL}[roll % ${ALL}.length] }))`, ""],
  ])("is drawn anew if %s any more", async (_, starts, left) => {
    const project = (await fuzzed(starts)).edit("relics.js", "crown: [9]", left);

    expect(checksOf(await violations(project, "update", "--accept", "weakened"))).toEqual([0, []]);
    expect(project.read("baselines/run.corpus.jsonl")).not.toContain("crown");
    expect((await project.rulegate("check", "--base", "HEAD", "--accept", "weakened")).code).toBe(0);
  });
});

describe("a new late card is audited, and played on from", () => {
  const withMeteor = (effect) =>
    `let casts = 0;\n${tower(`initial: () => ({ floor: 0, hp: 30, hidden: { n: 0 } }), view: ({ hidden, ...shown }) => shown,
      actions: (s) => s.pit ? [] : s.stuck ? ["wait"] : ["fight", "rest", ...(BUG && s.floor === 6 ? ["meteor"] : [])],
      apply: (s, a) => a === "wait" ? s : { ...s, floor: s.floor + 1, hp: s.hp - (a === "fight" ? 2 : 1), ...(a === "meteor" && ${effect}) },`)}`;

  test.each([
    ["nondeterminism", "{ hp: 9 + Math.floor(Math.random() * 9) }"],
    ["nondeterminism", "{ hp: ++casts }"],
    ["mutation", "s.hidden.n++"],
    ["dead-end", "{ pit: true }"],
    ["soft-lock", "{ stuck: true }"],
  ])("%s: %s", async (check, effect) => {
    expect(await violations(await withBug(withMeteor(effect), FUZZ), "update")).toMatchObject({
      code: 1,
      findings: [{ check, trace: [...Array(6).fill(expect.any(String)), "meteor"] }],
    });
  });
});

test.each([
  ["mutation", "s.hidden.n++"],
  ["nondeterminism", "{ hp: Math.random() < 0.01 ? 5 : 6 }"],
  ["nondeterminism", "{ hp: 5 + Math.random() }"],
])("a known %s of one move does not hide that of another: %s", async (check, effect) => {
  const config = tower(
    `initial: () => ({ floor: 0, hp: 30, hidden: { n: 0 } }), view: ({ hidden, ...shown }) => shown,
    actions: ({ floor }) => (floor >= 6 ? ["fight", "old", "young"] : ["fight", "rest"]),
    apply: (s, a) => ({ ...s, floor: s.floor + 1, hp: s.hp - Number(BUG && a === "fight"), ...((a === "old" || (BUG && a === "young")) && ${effect}) }),`,
    `known: [{ check: "${check}", label: "old", reason: "Old" }],`,
  );
  const { findings } = await violations(await withBug(config, FUZZ), "update");
  expect(findings.map(({ check, trace }) => [check, trace.at(-1)])).toContainEqual([check, "young"]);
});

test.each(["s.hidden.at = [s.hidden.at[1], s.hidden.at[0]]", "s.hidden.isSorted = true"])(
  "listing the moves may tidy what play does not depend on: %s",
  async (tidy) => {
    const config = tower(`initial: () => ({ floor: 0, hidden: { at: [1, 2] } }), view: ({ floor }) => ({ floor }),
      actions: (s) => (${tidy}, ["fight", "rest"]), apply: (s) => ({ floor: s.floor + 1, hidden: { at: [1, 2] } }),`);
    expect((await (await withBug(config)).rulegate(...FUZZ)).code).toBe(0);
  },
);

test("a door that counts pushes out of view is no soft-lock", async () => {
  const config = tower(`initial: () => ({ floor: 0, pushes: 0 }), view: ({ floor }) => ({ floor }),
    actions: ({ floor }) => (floor === 6 ? ["wait", "push"] : ["walk", "run"]),
    apply: (s, a) => a === "wait" ? s : a === "push" && s.pushes < 3 ? { ...s, pushes: s.pushes + 1 } : { floor: s.floor + 1, pushes: 0 },`);
  expect((await (await withBug(config)).rulegate(...FUZZ)).code).toBe(0);
});

test("a rare start that is a constant list is not taken for outdated", () => {
  const [usual, rare] = [fc.array(fc.constantFrom("ring")), fc.constant(["crown"])];
  const starts = fc.oneof({ weight: 9999, arbitrary: usual }, { weight: 1, arbitrary: rare });
  expect([starts, usual].map((arbitrary) => new Starts(arbitrary).isOutdated(["crown"]))).toEqual([false, true]);
});

test("a hang that the old rules have too, in a move that is only tried, is a warning", async () => {
  const config = `import { mutable } from "rulegate";
    export default { scenarios: { run: { maxDepth: 1, timeoutSeconds: 2, rules: mutable({
      create: () => ({ floor: 0, foe: 100 }),
      actions: ({ floor }) => (floor === 3 ? ["smite", "shuffle"] : ["walk"]),
      play: (s, a) => { s.floor++; while (a === "shuffle"); if (a === "smite") s.foe -= BUG ? 90 : 9; },
    }) } } };`;
  const project = await withBug(config, ["replay", "run", "walk", "walk", "walk", "smite", "walk", "--pin"]);
  const { code, findings, warnings } = await found(project, "drift", "update");
  expect([code, findings.length, warnings[0].message]).toEqual([
    0,
    1,
    expect.stringContaining("the old rules have too"),
  ]);
});
