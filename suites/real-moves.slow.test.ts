import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CONFIG, found, withBug } from "./support/bug.js";
import { codeBlock } from "./support/docs.js";
import { measured } from "./support/engines.js";
import { REPOSITORY, TempProject } from "./support/project.js";

// Choices, `seenBy` and the three promises, through the commands: beyond the search, and in Python.

const FUZZ = ["fuzz", "--steps", "300"];

/** `late` holds only far beyond the search. */
const deepGame = (bug: string) => `import { choice, ILLEGAL, mutable } from "rulegate";
  const isBroken = (part, game) => BUG && part === "${bug}" && game.turn >= 12;
  const most = (game) => (isBroken("bounds", game) ? 150 : 200);
  const rules = mutable({
    create: () => ({ turn: 0, pot: 0, secret: 7, past: [] }),
    actions: (game) => (game.turn >= 16 ? [] : [game.turn % 2 ? "check" : "wait", choice.amount("bet", { min: 2, max: most(game) })]),
    play(game, action) {
      const isListed = game.turn < 16 && (action.name ? action.value >= 2 && action.value <= most(game) : action === (game.turn % 2 ? "check" : "wait"));
      if (!isListed && !(isBroken("unlisted", game) && action === "wait")) return ILLEGAL;
      game.past.push(game.pot);
      Object.assign(game, { turn: game.turn + 1, pot: (game.pot + (action.value ?? 0)) % 5 });
    },
    view: ({ turn, pot }) => ({ turn, pot }),
    outcome: ({ turn }) => (turn >= 16 ? "over" : undefined),
    seenBy: (game) => ({ north: { secret: game.secret }, south: { secret: isBroken("leak", game) ? game.secret : null, turn: game.turn } }),
    reload: (game) => ({ ...structuredClone(game), ...(isBroken("reload", game) && { pot: 9 }) }),
    undo: (game) => void Object.assign(game, { pot: game.past.pop() + Number(isBroken("undo", game)), turn: game.turn - 1 }),
    refusesUnlisted: true,
  });
  export default { scenarios: { table: { rules, maxDepth: 1 } } };`;

test.each([
  ["reload", "lossy-reload", 12],
  ["undo", "lossy-undo", 12],
  ["unlisted", "accepts-unlisted", 14],
])("a broken %s is a violation on a short line, which replays", async (bug, check, steps) => {
  const project = await withBug(deepGame(bug), FUZZ);
  const { code, findings } = await found(project, "violation", "check");
  expect([code, findings.map((finding) => [finding.violation?.check ?? finding.check, finding.trace.length])]).toEqual([
    1,
    [[check, steps]],
  ]);
  const replayed = await project.rulegate("replay", "table", ...findings[0].trace, "--json");
  expect(replayed.json().violations).toMatchObject([{ check }]);
});

test("a leak that only the corpus reaches has its note, and needs approval", async () => {
  const project = await withBug(deepGame("leak"), FUZZ);
  const { stdout } = await project.rulegate("check");
  expect(stdout).toMatch(/: south now sees secret/);
  expect(stdout).toMatch(/weakened +south now sees fields that were hidden, on \d+ stored lines/);
  expect((await project.rulegate("update")).code).toBe(1);
  expect((await project.rulegate("update", "--accept", "weakened")).code).toBe(0);
  expect((await project.rulegate("check")).code).toBe(0);
});

test("a limit that only the corpus reaches is one note, and drift", async () => {
  const project = await withBug(deepGame("bounds"), FUZZ);
  const { stdout } = await project.rulegate("check");
  expect(stdout).toMatch(/^Patch notes\n {2}bet: at most 200 → 150\n.*\n\n/);
  expect((await project.rulegate("update")).code).toBe(0);
  expect((await project.rulegate("check")).code).toBe(0);
});

test("an awaited import() plays like any other move", async () => {
  const project = new TempProject({
    "meteor.js": "export const damage = 9;",
    [CONFIG]: `import { mutable } from "rulegate";
      class Duel {
        turn = 0; hp = 200;
        async run() {
          while (this.turn < 9) {
            const card = await new Promise((resolve) => (this.answer = resolve));
            this.turn++;
            this.hp -= card === "meteor" ? (await import("./meteor.js")).damage : 1;
          }
        }
      }
      export default { scenarios: { duel: { maxDepth: 3, rules: mutable({
        create: () => { const duel = new Duel(); void duel.run(); return duel; },
        actions: ({ turn }) => ["jab", ...(turn >= 7 ? ["meteor"] : [])],
        play: async (duel, card) => duel.answer(card),
        view: ({ turn, hp }) => ({ turn, hp }),
        outcome: ({ turn }) => (turn >= 9 ? "over" : undefined),
      }) } } };`,
  });
  await project.record();
  expect((await project.rulegate("fuzz", "--steps", "300")).code).toBe(0);
  project.commit();
  project.edit("meteor.js", "9", "90");
  expect((await project.rulegate("check")).stdout).toContain("meteor: hp −9 → −90");
});

const python = (engine: string, scenarios: string) =>
  new TempProject({
    "rulegate.py": readFileSync(join(REPOSITORY, "clients/python/rulegate.py"), "utf8"),
    "engine.py": engine,
    [CONFIG]: `import { external } from "rulegate";
      const python = (...words) => external({ command: ["python3", "engine.py", ...words] });
      export default { scenarios: { ${scenarios} } };`,
  });

test("Python has choices, `seen_by` and the promises, with its own items and keys", async () => {
  const engine = `import copy, enum, sys
from rulegate import ILLEGAL, choice, serve
BUG = sys.argv[1]
Good = enum.Enum("Good", "COIN ORE")
def actions(g):
    return [] if g["turn"] == 2 else [
        ["wait", "check"][g["turn"]], choice.amount("bet", min=2, max=200),
        choice.subset("drop", g["hand"], min=1, max=1), choice.split("pay", 1, g["goods"])]
def is_listed(g, a):
    if g["turn"] == 2 or isinstance(a, str): return a in actions(g)
    if a.name == "bet": return 2 <= a.value <= 200 + (BUG == "unlisted")
    if a.name == "drop": return len(a.value) == 1 and a.value[0] in g["hand"]
    return sum(a.value.values()) == 1 and all(count <= g["goods"][good] for good, count in a.value.items())
def play(g, a):
    if not is_listed(g, a): return ILLEGAL
    g["past"] = copy.deepcopy(g)
    g["turn"] += 1
    if isinstance(a, str): return
    if a.name == "bet": g["pot"] += a["value"]
    if a.name == "drop": g["hand"].remove(a.value[0])
    if a.name == "pay": g["goods"] = {good: g["goods"][good] - count for good, count in a.value.items()}
serve(
    initial=lambda: {"turn": 0, "pot": 0, "hand": [(1, "♠"), (2, "♥")], "goods": {Good.COIN: 1, Good.ORE: 1}},
    actions=actions, play=play, clone=None if BUG == "no-clone" else copy.deepcopy,
    view=lambda g: {**g, "past": None, "roads": {(0, 1): "red"}},
    outcome=lambda g: "over" if g["turn"] == 2 else None,
    seen_by=lambda g: {"north": g["hand"], "south": None},
    reload=lambda g: {**copy.deepcopy(g), **({"pot": 0} if BUG == "reload" else {})},
    undo=lambda g: g.update(g["past"], **({"hand": g["hand"]} if BUG == "undo" else {})),
    refuses_unlisted=True,
    bots={"shrewd": lambda g, actions: {"name": "bet", "value": 77}}, metrics={"pot": lambda g: g["pot"]},
)`;
  const names = ["right", "no-clone", "reload", "undo", "unlisted"];
  const scenarios = names.map(
    (name) =>
      `"${name}": { rules: python("${name}"), maxDepth: 1, samples: { count: 2, depth: 2, seed: 1, bot: "shrewd" } }`,
  );
  const all = (await python(engine, scenarios.join()).rulegate("explore", "--json")).json().scenarios;
  expect(names.map((name) => all[name].violations.map(({ message }) => message))).toEqual([
    [],
    [],
    ["after a reload, `pot` is 0, not 2"],
    [expect.stringMatching(/^after `drop .*` and undo, `hand` is /)],
    ["`bet 201` is not listed here, yet it is accepted"],
  ]);
  expect(all.right.labels).toMatchObject({ 'drop [[1,"♠"]]': 0, 'pay {"Good.COIN":0,"Good.ORE":1}': 0, "bet 200": 0 });
  expect(all.right.paths).toHaveProperty(["roads.(0, 1)"]);
  expect(all.right.samples.means.pot.value).toBe(154);
  expect(all.right.seenBy.search.players.south[""]).toMatchObject({ count: 0 });
  expect(all["no-clone"].fingerprints).toEqual(all.right.fingerprints);
});

test("a value that Python cannot send is named by its path", async () => {
  const engine = `import rulegate
rulegate.serve(initial=lambda: {"seats": [{"timer": object()}]}, actions=lambda s: [], apply=lambda s, a: s)`;
  const { stdout } = await python(engine, "g: { rules: python() }").rulegate("explore");
  expect(stdout).toContain("`view.seats[0].timer` cannot be sent");
});

test.each([
  ["choices", "Choices", { states: { truncated: ["branch"] } }],
  ["promises", "What players see, saves, undo and refusals", { promises: ["refusesUnlisted", "reload", "undo"] }],
])("the manual's example of %s runs", async (page, heading, figures) => {
  const project = new TempProject({ "rulegate.config.ts": codeBlock(`docs/reference/${page}.md`, heading) });
  expect(await measured(project)).toMatchObject(figures);
});

test("Python tells items of two classes apart, gives stale ones their class, and is told what its games share", async () => {
  const engine = `import dataclasses, sys
from rulegate import ILLEGAL, choice, serve
Attack, Block = (dataclasses.make_dataclass(name, ["power"]) for name in ("Attack", "Block"))
LOG = []
def play(g, a):
    if len(a.value) != 1 or not a.value[0].power or a.value[0] not in g["hand"]: return ILLEGAL
    g["hand"].remove(a.value[0])
    g["log"].append(1)
serve(initial=lambda: {"hand": [Attack(6), Block(6.0)], "log": LOG if sys.argv[1] == "shared" else []}, play=play, refuses_unlisted=True,
    actions=lambda g: [choice.subset("drop", g["hand"], min=1, max=1)], outcome=lambda g: None if g["hand"] else "out")`;
  const project = python(engine, 'own: { rules: python("own") }, shared: { rules: python("shared") }');
  const { own, shared } = (await project.rulegate("explore", "--json")).json().scenarios;
  expect([own.violations, own.states.perDepth]).toEqual([[], [1, 2, 1]]);
  expect(shared.violations).toMatchObject([
    { message: "two games from `initial` share `log`: playing one changes the other" },
  ]);
});
