import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CONFIG } from "./support/bug.js";
import { codeBlock } from "./support/docs.js";
import { CORPUS, dungeon, fuzzedDungeon } from "./support/dungeon.js";
import { Hub } from "./support/github.js";
import { ONE_JOB, REPOSITORY, TempProject } from "./support/project.js";

const rowsIn = (project, name) =>
  project
    .read(`baselines/${name}.corpus.jsonl`)
    .split("\n")
    .filter(Boolean)
    .slice(1)
    .map((row) => JSON.parse(row));

/** Records and fuzzes a config in which `BUG` is false, and then makes it true. */
async function changedAfterFuzz(config: string, steps: number) {
  const project = new TempProject({ [CONFIG]: `const BUG = false;\n${config}` })
    .install("fast-check")
    .install("rulegate");
  await project.record();
  expect(await project.rulegate("fuzz", "--steps", String(steps), ...ONE_JOB)).toMatchObject({ code: 0 });
  project.commit();
  return project.edit(CONFIG, "BUG = false", "BUG = true");
}

describe("going deep", () => {
  test("a line outlives a task", async () => {
    const project = await new TempProject({
      [CONFIG]: `const nap = (ms) => process.env.SLOW && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
        export default { scenarios: { year: { maxDepth: 1, rules: {
          initial: () => ({ day: 0, trail: "" }), actions: () => ["mine", "rest"],
          apply: ({ day, trail }, move) => (nap(10), { day: day + 1, trail: trail + move[0] }),
          outcome: ({ day }) => (day >= 150 ? "over" : undefined), never: { cursed: ({ day }) => day === 120 },
        } } } };`,
    }).record();
    const { code, json } = await project.rulegate("fuzz", "--seconds", "5", "--json", { env: { SLOW: "1" } });
    expect([code, json().scenarios.year.violations[0].trace.length]).toEqual([1, 120]);
  });

  test("150 cards: the corpus holds 95% of the 450 pairs in which one waives the other's cost", {
    tags: ["heavy"],
  }, async () => {
    const project = await changedAfterFuzz(
      `import fc from "fast-check";
      const names = Array.from({ length: 150 }, (_, at) => "c" + at);
      const rules = {
        initial: (hand = ["c0", "c1", "c2"]) => ({ hand, last: null, coins: 20 }),
        actions: ({ hand }) => hand,
        apply({ hand, last, coins }, name) {
          const card = Number(name.slice(1));
          const isFree = last !== null && (last + 25) % 50 === card % 50 && !(BUG && card === 17 && last === 92);
          return { hand: hand.filter((held) => held !== name), last: card, coins: coins + (card % 5) - (isFree ? 0 : 1 + (card % 3)) };
        },
        outcome: ({ hand }) => (hand.length ? undefined : "over"),
      };
      export default { scenarios: { deck: { rules, maxDepth: 2, starts: fc.shuffledSubarray(names, { minLength: 6, maxLength: 6 }) } } };`,
      200_000,
    );
    const pairs = rowsIn(project, "deck").flatMap(({ labels }) =>
      labels.flatMap((name, at) =>
        at > 0 && (+labels[at - 1].slice(1) + 25) % 50 === name.slice(1) % 50 ? [labels[at - 1] + name] : [],
      ),
    );
    expect(new Set(pairs).size).toBeGreaterThanOrEqual(0.95 * 450);
    const { code, json } = await project.rulegate("check", "--json");
    expect([code, json().patchNotes[0].trace]).toEqual([1, ["c92", "c17"]]);
  });

  test("it says how good the corpus is, and a run that played nothing exits 2", async () => {
    const project = await dungeon().record();
    expect((await project.rulegate("fuzz", "--steps", "20")).stdout).toMatch(/Run it longer\./);
    const { stdout } = await project.rulegate("fuzz", "--steps", "5000");
    expect(stdout).toMatch(
      /It holds \d+ finished games, and plays (\d) of \1 cards\.\n +Near the end, 0 of \d+ fresh lines still found something new\.\n/,
    );
    const still = await new TempProject({
      [CONFIG]:
        "export default { scenarios: { still: { rules: { initial: () => 0, actions: () => [], apply: () => 0 } } } };",
    }).record();
    expect(await still.rulegate("fuzz", "still", "--steps", "50")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("not one move was played"),
    });
  });

  test("a bot in Python gets a copy and luck of its own, and its errors name it", async () => {
    const project = new TempProject({
      "rulegate.py": readFileSync(`${REPOSITORY}/clients/python/rulegate.py`),
      "engine.py": `import os, random, rulegate
assert "".join(rulegate.shuffled("abcdef", 7)) == "cbfaed"
def play(game, move):
    game["rolls"] += random.randrange(6)
    game["rung"] = game["rung"] + 1 if move == game["rung"] * 5 % 8 else -1
def climber(game, moves):
    game["rolls"] += random.randrange(6)
    return moves[game["rung"] * 5 % 8] if "BROKEN" not in os.environ else game["plan"]
rulegate.serve(initial=lambda: {"rung": 0, "rolls": 0}, actions=lambda game: range(8), play=play,
    outcome=lambda game: {-1: "fell", 30: "top"}.get(game["rung"]), bots={"climber": climber})
`,
      [CONFIG]: `import { external } from "rulegate";
        export default { scenarios: { ladder: { rules: external({ command: ["python3", "engine.py"] }), maxDepth: 1, random: { seed: 1 } } } };`,
    }).install("rulegate");
    await project.record();
    expect(await project.rulegate("fuzz", "--steps", "200", { env: { BROKEN: "1" } })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/The bot "climber", at the start, threw .*KeyError: 'plan', at engine.py:8/),
    });
    expect((await project.rulegate("fuzz", "--steps", "600")).code).toBe(0);
    expect(rowsIn(project, "ladder").map(({ outcome }) => outcome)).toContain("top");
    expect((await project.rulegate("check")).code).toBe(0);
  });
});

describe("staying deep", () => {
  test("a known violation that only fuzz meets keeps its line, until it is mended", async () => {
    const project = await changedAfterFuzz(
      `import fc from "fast-check";
      import { mutable } from "rulegate";
      const rules = mutable({
        create: (chips = 20) => ({ chips, round: 0 }),
        actions: () => ["bet", "fold"],
        play(game, move) {
          if (!BUG && move === "fold" && game.chips === 3 && game.round === 7) throw new TypeError("an empty side pot");
          game.round++;
          if (move === "bet") game.chips--;
        },
        outcome: ({ chips, round }) => (chips === 0 || round === 10 ? "over" : undefined),
      });
      const known = [{ check: "throws", label: "fold", reason: "An empty side pot crashes" }];
      export default { scenarios: { pot: { rules, known, starts: fc.integer({ min: 4, max: 40 }), maxDepth: 3 } } };`,
      5000,
    );
    expect((await project.rulegate("check")).stdout).toContain("no longer fires");
    project.git("restore", ".");
    const { code, json } = await project.rulegate("check", "--json");
    expect([code, json().warnings]).toEqual([0, []]);
    const knownIn = () => rowsIn(project, "pot").flatMap(({ known = [] }) => known);
    expect(knownIn()).toEqual(["fold"]);
    project.git("mv", "baselines/pot.corpus.jsonl", "other.jsonl");
    await project.rulegate("fuzz", "--from", "other.jsonl", "--steps", "1");
    expect(knownIn()).toEqual(["fold"]);
  });

  test("a new card that reshuffles the deck is drift, is named, and leaves every card played", async () => {
    const project = await changedAfterFuzz(
      `import fc from "fast-check";
      import { mutable } from "rulegate";
      const cards = Array.from({ length: BUG ? 121 : 120 }, (_, at) => "c" + at);
      export default { scenarios: { table: { maxDepth: 1, starts: fc.nat(9999), rules: mutable({
        create(seed = 1) {
          const deck = [];
          for (const card of cards.toReversed()) deck.splice((seed = (seed * 48271 + 11) % 2147483647) % (deck.length + 1), 0, card);
          return { hand: deck.splice(0, 3), deck, score: 0, turn: 0 };
        },
        actions: ({ hand }) => hand,
        play(game, card) {
          game.hand = [...game.hand.filter((held) => held !== card), game.deck.pop()];
          game.score += BUG && card === "c7" ? 700 : Number(card.slice(1));
          game.turn++;
        },
        outcome: ({ turn }) => (turn === 12 ? "over" : undefined),
        covers: { cards: { items: cards, uses: (_before, card) => card } },
      }) } } };`,
      5000,
    );
    const { code, stdout } = await project.rulegate("update");
    expect([code, stdout]).toEqual([0, expect.stringMatching(/c120.*c7: score \+7 → \+700.*● table {2}drift/s)]);
    expect(new Set(rowsIn(project, "table").flatMap(({ uses }) => uses?.cards ?? [])).size).toBe(121);
  });

  test("the guide's deck grows by a card, which one update plays and names, and few rows change", {
    tags: ["heavy"],
  }, async () => {
    const project = new TempProject({
      "rulegate.config.ts": codeBlock("docs/guide/large-game.md", "A large card game, step by step", "ts"),
    });
    await project.install("fast-check").install("rulegate").record();
    await project.rulegate("fuzz", "--steps", "4000");
    project.commit();
    const before = rowsIn(project, "table").map(({ print }) => print);
    project.edit("rulegate.config.ts", "length: 200", "length: 201");
    const { code, stdout } = await project.rulegate("update", "--thorough");
    expect([code, stdout]).toEqual([0, expect.stringContaining("card200")]);
    const after = rowsIn(project, "table");
    expect(after.some(({ uses }) => uses?.cards.includes("card200"))).toBe(true);
    expect(before.filter((print) => !after.some((row) => row.print === print)).length).toBeLessThan(before.length / 10);
    expect((await project.rulegate("check")).code).toBe(0);
  });

  test("a move that repair cannot reach again is weakened, and the share of branches is dropped", async () => {
    const project = await changedAfterFuzz(
      `export default { scenarios: { run: { maxDepth: 2, rules: {
        initial: () => ({ turn: 0, gold: 0 }),
        actions: ({ gold }) => ["mine", "rest", ...(gold >= (BUG ? 99 : 6) ? ["vault"] : [])],
        apply: ({ turn, gold }, move) => ({ turn: turn + 1, gold: move === "vault" ? 0 : gold + Number(move === "mine") }),
        outcome: ({ turn }) => (turn >= 12 ? "over" : undefined),
      } } } };`,
      2000,
    );
    expect(await project.rulegate("update")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/weakened +the corpus no longer meets a move with "vault"/),
    });
    await project.record();
    expect(await project.rulegate("check")).toMatchObject({
      code: 0,
      stdout: expect.not.stringContaining("of the branches"),
    });
  });

  test("update adds a line for changed code that none runs, which then guards it", async () => {
    const project = await changedAfterFuzz(
      `function apply({ turn, trail }, move) {
        let next = (trail * 7 + move.charCodeAt(0)) % 1009;
        // here
        return { turn: turn + 1, trail: next };
      }
      export default { scenarios: { walk: { maxDepth: 1, rules: {
        initial: () => ({ turn: 0, trail: 0 }), actions: () => ["a", "b", "c"], apply, outcome: ({ turn }) => (turn >= 9 ? "over" : undefined),
      } } } };`,
      40,
    );
    project.edit(CONFIG, "// here", "if (turn > 5 && trail % 200 === 7) {\n next = 1;\n }");
    expect((await project.rulegate("check")).code).toBe(0);
    await project.record();
    expect((await project.rulegate("update")).stdout).not.toContain("Recorded");
    project.edit(CONFIG, "next = 1;", "next = 2;");
    expect((await project.rulegate("check")).code).toBe(1);
  });

  test("a new card that crashes fails `check --base`, though no stored line plays it", async () => {
    const project = (await fuzzedDungeon()).edit("cards.js", "  bow:", "  bomb: null,\n  bow:");
    expect(await project.rulegate("check", "--base", "HEAD")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/violation.*bomb/s),
    });
  });

  test("`/rulegate update` commits a line for a new card, though the check is green without it", async () => {
    const [hub, recorded] = [await Hub.start(), await fuzzedDungeon()];
    const files = ["cards.js", "rules.js", CONFIG, CORPUS, "baselines/dungeon.json"];
    hub.origin.git("switch", "main");
    hub.origin.remove("baselines").write(Object.fromEntries(files.map((file) => [file, recorded.read(file)])));
    hub.api.pull.base.sha = hub.origin.commit("The dungeon");
    hub.origin.git("switch", "--force-create", "change");
    hub.origin.edit("cards.js", "  bow:", "  bomb: { damage: 9 },\n  bow:");
    hub.push().workspace.install("rulegate").install("fast-check");
    const { code, outputs, summary } = await hub.run();
    expect([code, summary]).toEqual([0, expect.stringMatching(/bomb.*An update adds lines/s)]);

    hub.api.addRun();
    const payload = {
      action: "created",
      issue: { number: 1, pull_request: {} },
      comment: hub.api.comment("writer", "/rulegate update"),
    };
    const inputs = { mode: "commit", measurements: outputs["measurement-path"] };
    hub.origin.git("switch", "main");
    expect((await hub.checkOut("main").run({ event: "issue_comment", payload, inputs })).code).toBe(0);
    expect(hub.origin.git("show", `change:${CORPUS}`)).toContain('"uses":{"cards":["bomb"]}');
  });
});
