import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { codeBlock } from "./support/docs.js";
import { REPOSITORY, TempProject } from "./support/project.js";

const CLIENT = readFileSync(join(REPOSITORY, "clients/python/rulegate.py"), "utf8");
const explored = async (project) => (await project.rulegate("explore", "--json")).json().scenarios;

/** `scenarios` may use `python(…arguments)`. */
function pythonProject(engine: string, scenarios: string, files = {}) {
  return new TempProject({
    "rulegate.py": CLIENT,
    "engine.py": engine,
    "rulegate.config.js": `import { external } from "rulegate";
      const python = (...words) => external({ command: ["python3", "engine.py", ...words] });
      export default { scenarios: { ${scenarios} } };`,
    ...files,
  });
}

test("Ashdeck in Python has the baselines and the corpus of the TypeScript one", async () => {
  const project = new TempProject({
    "ashdeck/python/rulegate.py": CLIENT,
    "rulegate.config.ts": `import { pythonAshdeck } from "./ashdeck/python/index.js";
      export default { scenarios: { ashdeck: { rules: pythonAshdeck(), maxDepth: 12, maxStates: 200_000, maxBranch: 6 } } };`,
  });
  const { code, stdout } = await project.addGame("ashdeck").addBaselines("ashdeck").rulegate("check");
  expect([code, stdout]).toEqual([
    0,
    expect.stringContaining("7,637 states, to 12 steps, locks judged in 3,006 states, a corpus of"),
  ]);
});

test("a game without a view is audited for what JSON loses of it, such as the order of a dict's numbers", async () => {
  const engine = `import rulegate
def actions(s):
    return ["fight"] if s["queue"] else ["east"] * (s["x"] < 12) + ["north"] * (s["y"] < 12) + ["engage"]
def apply(s, action):
    if action == "engage":
        is_ambush = (s["x"], s["y"]) == (2, 3)
        return {**s, "x": 0, "y": 0, "queue": {2: 5, 1: 2} if is_ambush else {1: 2, 2: 5}}
    if action == "fight":
        return {**s, "hp": s["hp"] - next(iter(s["queue"].values()))}
    return {**s, "x": s["x"] + (action == "east"), "y": s["y"] + (action == "north")}
rulegate.serve(
    initial=lambda: {"x": 0, "y": 0, "hp": 9, "queue": {}}, actions=actions, apply=apply,
    outcome=lambda s: "done" if s["hp"] < 9 else None,
)`;
  const { game } = await explored(pythonProject(engine, "game: { rules: python() }"));
  expect(game.violations).toMatchObject([{ check: "coarse-key" }]);
});

test("init sets a Python project up, whose changes then get patch notes", async () => {
  const project = new TempProject().install("rulegate");
  expect((await project.rulegate("init", "--language", "python")).stdout).toContain(
    "Replace the example game in engine.py",
  );
  project.commit();
  expect((await project.rulegate("check")).code).toBe(0);
  project.edit("engine.py", "game.sticks -= count", "game.sticks -= min(count, 2)");
  expect(await project.rulegate("check")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("take3: sticks −3 → −2"),
  });
});

test("the manual's game must fix its luck, and each sample then has its own", async () => {
  const { loose, fixed } = await explored(
    pythonProject(
      codeBlock("docs/reference/external.md", "Python", "python"),
      "loose: { rules: python() }, fixed: { rules: python(), random: { seed: 1 }, samples: { count: 600, depth: 3, seed: 1 } }",
    ),
  );
  expect([loose.violations, fixed.violations]).toMatchObject([[{ check: "nondeterminism", trace: ["roll"] }], []]);
  // Of 12 equally likely throws, seven give 3, and the others 1, 2, 4, 5 and 6.
  const throws = [1, 2, 4, 5, 6, ...new Array(7).fill(3)];
  const wins = throws.flatMap((a) => throws.flatMap((b) => throws.filter((c) => a + b + c > 9))).length / 12 ** 3;
  expect(Math.abs(fixed.samples.rates.won.value - wins)).toBeLessThan(0.06);
});

test("checks in Python, errors, prints, odd values and states that change behind rulegate's back", async () => {
  const engine = `import copy, enum, sys
import rulegate
Mood = enum.Enum("Mood", "CALM")
def play(game, action):
    print({"a": "dict that looks like a reply"})
    game["bag"].append(action)
    if sys.argv[1] == "raises" and game["bag"] == ["b", "b"]:
        raise KeyError("ghost")
    return game
parts = {
    "checks": dict(play=play, never={"two": lambda game: game["bag"] == ["a", "b"]}, sometimes={"full": lambda game: len(game["bag"]) == 2},
                   every_step={"no b first": lambda before, action, after: bool(before["bag"]) or action != "b"},
                   covers={"letters": (["a", "b", "c"], lambda before, action, after: action)}),
    "raises": dict(play=play), "replayed": dict(play=play, clone=None), "mutates": dict(apply=play), "shallow": dict(play=play, clone=copy.copy),
}[sys.argv[1]]
rulegate.serve(initial=lambda: {"bag": [], "set": {"y", "x"}, "mood": Mood.CALM, "big": 2**70}, actions=lambda game: ["a", "b"], **parts)
`;
  const names = ["checks", "raises", "replayed", "mutates", "shallow"];
  const all = await explored(
    pythonProject(engine, names.map((name) => `${name}: { rules: python("${name}"), maxDepth: 3 }`).join()),
  );
  const found = (name) => all[name].violations.map(({ message, trace }) => `${trace.join(" ")}: ${message}`).sort();
  expect(found("checks")).toEqual(['a b: "two" was reached', 'b: "no b first" failed']);
  expect(all.checks).toMatchObject({
    sometimes: { full: { count: 4 } },
    covers: { letters: { used: ["a", "b"], unused: ["c"] } },
  });
  expect(found("raises")).toEqual(["b b: the engine reported an error: KeyError: 'ghost', at engine.py:8"]);
  expect([found("replayed"), all.replayed.fingerprints]).toEqual([[], all.checks.fingerprints]);
  expect(found("mutates").join()).toContain("`apply` changed the state");
  expect(found("shallow").join()).toContain("`clone` shares a part with the game");
});

test("fuzz and the warnings go by the Python source", { tags: ["heavy"] }, async () => {
  const game = `def step(state, action):
    floor, gold = state
    if action == "dig":
        if floor == 7 and gold % 3 == 2:
            return (floor, gold + 50)
        if floor == 99:
            return (floor, 0)
        return (floor, gold + 1)
    return (floor + 1, gold)
`;
  const engine = `import game, rulegate
rulegate.serve(initial=lambda: (0, 0), actions=lambda state: ["dig", "down"], apply=game.step,
               outcome=lambda state: "out" if state[0] == 9 or state[1] > 80 else None)
`;
  const project = await pythonProject(engine, "mine: { rules: python(), maxDepth: 2 }", { "game.py": game }).record();
  // Of its 7 branches, only the one for floor 99 cannot run.
  expect((await project.rulegate("fuzz", "--steps", "3000")).stdout).toContain("85% of the branches");
  project.commit();
  const { coverage } = (await project.rulegate("check", "--coverage", "--json")).json();
  expect(coverage.find(({ file }) => file === "game.py").unrun).toEqual([7]);
  project.edit("game.py", "(floor, 0)", "(floor, 1)");
  const { passed, warnings } = (await project.rulegate("check", "--base", "main", "--json")).json();
  expect([passed, warnings[0]]).toMatchObject([true, { file: "game.py", line: 7 }]);
  project.edit("game.py", "+ 50", "+ 51");
  expect(await project.rulegate("check")).toMatchObject({ code: 1, stdout: expect.stringContaining("dig") });
});

test("Gymnasium: Taxi has the 404 states of its documentation, and FrozenLake the odds of value iteration", async () => {
  const engine = `import json, sys
import gymnasium, rulegate
if sys.argv[1] == "taxi":
    env = gymnasium.make(max(name for name in gymnasium.registry if name.startswith("Taxi-"))).unwrapped
    starts = [state for state, chance in enumerate(env.initial_state_distrib) if chance > 0]
    def drive(state, action):
        if state == "deal":
            return (action, False)
        env.s = state[0]
        after, _, is_over, _, _ = env.step(action)
        return (after, is_over)
    rulegate.serve(initial=lambda: "deal", actions=lambda state: starts if state == "deal" else range(6), apply=drive,
                   outcome=lambda state: "delivered" if state[1] is True else None)
else:
    env = gymnasium.make("FrozenLake-v1").unwrapped
    tiles = env.desc.flatten()
    values = [0.0] * 16
    for _ in range(5000):
        values = [max(sum(chance * (reward if is_over else values[to]) for chance, to, reward, is_over in env.P[at][way]) for way in range(4)) for at in range(16)]
    json.dump(values[0], open("value.json", "w"))
    rulegate.serve(
        initial=lambda: (0, None),
        actions=lambda state: range(4 if state[1] is None else len(env.P[state[0]][state[1]])),
        apply=lambda state, pick: (state[0], pick) if state[1] is None else (env.P[state[0]][state[1]][pick][1], None),
        chance=lambda state, pick: None if state[1] is None else env.P[state[0]][state[1]][pick][0],
        outcome=lambda state: {b"G": "won", b"H": "lost"}.get(bytes(tiles[state[0]])),
    )
`;
  const project = pythonProject(engine, 'taxi: { rules: python("taxi") }, lake: { rules: python("lake"), odds: true }');
  const { taxi, lake } = await explored(project);
  // The first state only chooses among the starts.
  expect([taxi.states.total - 1, taxi.outcomes.delivered.count, taxi.violations]).toEqual([404, 4, []]);
  expect(lake.odds.best.won).toBeCloseTo(JSON.parse(project.read("value.json")), 6);
});

test("a view keeps the classes, the fields and the flags that JSON would drop", async () => {
  const engine = `import enum, sys, typing, rulegate
from dataclasses import dataclass
Attack, Block = (dataclass(frozen=True)(type(name, (), {"__annotations__": {"amount": int}})) for name in ("Attack", "Block"))
Hit, Heal = (typing.NamedTuple(name, [("amount", int)]) for name in ("Hit", "Heal"))
@dataclass
class Deck:
    cards: list
    trump: str
    def __iter__(self):
        return iter(self.cards)
class Pile:
    def __init__(self, top):
        self.cards, self.top = [1], top
    def __iter__(self):
        return iter(self.cards)
Status = enum.Flag("Status", "WET HOT COLD")
PAIRS = [(Attack(6), Block(6)), (Hit(6), Heal(6)), (Deck([1], "a"), Deck([1], "b")), (Pile(0), Pile(1)),
         (Status.WET | Status.HOT, Status.WET | Status.COLD), ({Attack(6)}, {Block(6)})]
VALUES = [value for pair in PAIRS for value in pair]
rulegate.serve(initial=lambda: {}, actions=lambda s: [] if s else range(len(VALUES)), apply=lambda s, at: {"got": [VALUES[at]]})
`;
  const { all } = await explored(pythonProject(engine, "all: { rules: python() }"));
  expect([all.states.perDepth, all.violations]).toEqual([[1, 12], []]);
});

test("a shuffle on import takes the scenario's seed, and is luck without one", async () => {
  const engine = `import random, sys, rulegate
if "own" in sys.argv:
    random.seed(7)
DECK = random.sample(range(1000), 20)
rulegate.serve(initial=lambda: DECK, actions=lambda deck: [], apply=lambda deck, move: deck)
`;
  const seeded = (seed) => `{ rules: python(), random: { seed: ${seed} } }`;
  const { one, again, other, loose, own } = await explored(
    pythonProject(
      engine,
      `one: ${seeded(5)}, again: ${seeded(5)}, other: ${seeded(6)}, loose: { rules: python() }, own: { rules: python("own") }`,
    ),
  );
  expect([one.violations, own.violations, loose.violations]).toMatchObject([[], [], [{ check: "nondeterminism" }]]);
  expect(again.fingerprints).toEqual(one.fingerprints);
  expect(other.fingerprints).not.toEqual(one.fingerprints);
});

const WELL = `import rulegate, well
def draw(game, move):
    if move == "dig":
        game["dug"] = well.DIGS
        return rulegate.ILLEGAL
    game["level"] -= well.SIP
rulegate.serve(initial=lambda: {"level": 6, "dug": False}, actions=lambda s: ["draw", "dig"], play=draw,
               never={"flood": lambda s: s["level"] > 6})
`;
const WELL_VALUES = "SIP = 1\nDIGS = False\n";

test("a stale .pyc is not read; a refusal, a rewritten check and an old client are told", async () => {
  const project = await pythonProject(WELL, "well: { maxDepth: 2, rules: python() }", {
    "well.py": WELL_VALUES,
  }).record();
  execFileSync("python3", ["-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash", "well.py"], {
    cwd: project.root,
  });
  project.edit("well.py", "SIP = 1", "SIP = 2").edit("engine.py", "> 6", "> 60").edit("rulegate.py", "MIT", "The MIT");
  const { stdout } = await project.rulegate("check", "--base", "HEAD");
  for (const text of ["level −1 → −2", 'the code of never "flood"', "rulegate.py is not the Python client"])
    expect(stdout).toContain(text);
  project.edit("well.py", "False", "True");
  expect((await project.rulegate("check")).stdout).toContain("`dig` was refused, yet it changed `dug`");
});

test("the old engine takes an editable install from its own copy, and no file from the work tree", async () => {
  const project = pythonProject(WELL, "well: { maxDepth: 2, rules: python() }", { "src/well.py": WELL_VALUES });
  const env = { PYTHONPATH: project.path("src") };
  await project.rulegate("update", { env });
  project.commit();
  project.edit("src/well.py", "SIP = 1", "SIP = 2");
  expect(await project.rulegate("diff", { env })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("level −1 → −2"),
  });
  project.edit("engine.py", "def draw", `open(${JSON.stringify(project.path("src/well.py"))})\ndef draw`).commit();
  project.edit("src/well.py", "SIP = 2", "SIP = 3");
  expect(await project.rulegate("diff", { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("from the work tree"),
  });
});
