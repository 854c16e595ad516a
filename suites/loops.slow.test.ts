import fc from "fast-check";
import { explore } from "rulegate";
import { describe, expect, test } from "vitest";
import { weightedGames, weightedRulesOf } from "./support/graphs.js";
import { TempProject } from "./support/project.js";

const forbid = ["soft-lock", "endless-gain", "nan"];
const policy = { forbid };

const isPossible = (state, move) => state.player !== "chance" || move.weight > 0;

/** What a search with these limits may rely on, and every line through it that meets no state twice. */
function bruteForce(game, maxBranch, depth) {
  const kept = (at) => (game[at].outcome ? [] : game[at].moves.filter(({ isBroken }) => !isBroken).slice(0, maxBranch));
  const depths = new Map([[0, 0]]);
  for (const [at, steps] of depths)
    for (const { to } of steps < depth ? kept(at) : []) if (!depths.has(to)) depths.set(to, steps + 1);
  const movesOf = (at) => (depths.get(at) < depth ? kept(at).filter((move) => isPossible(game[at], move)) : []);
  const isOpen = (at) => !game[at].outcome && (depths.get(at) >= depth || kept(at).length < game[at].moves.length);
  const linesFrom = (at, met = []) => [
    { end: at, labels: [], sum: 0 },
    ...(met.includes(at) ? [] : movesOf(at)).flatMap(({ to, label, reward }) =>
      linesFrom(to, [...met, at]).map(({ end, labels, sum }) => ({
        end,
        labels: [label, ...labels],
        sum: sum + reward,
      })),
    ),
  ];
  const reaches = (at, holds) => linesFrom(at).some(({ end }) => holds(end));
  const play = (labels, from = 0) =>
    labels.reduce(
      ({ end, sum }, label) => {
        const { to, reward } = movesOf(end).find((move) => move.label === label);
        return { end: to, sum: sum + reward };
      },
      { end: from, sum: 0 },
    );
  return { states: [...depths.keys()], linesFrom, reaches, isOpen, play };
}

test("on random graphs with cuts, locks and gains are those of brute force", () => {
  const limits = fc.record(
    { maxDepth: fc.nat(4), maxStates: fc.integer({ min: 1, max: 7 }), maxBranch: fc.integer({ min: 1, max: 3 }) },
    { requiredKeys: [] },
  );
  const met = new Set();
  const property = fc.property(weightedGames, limits, (game, limits) => {
    const rules = {
      ...weightedRulesOf(game),
      everyStep: { whole: (_before, { isBroken }) => !isBroken },
      alwaysReachable: { goal: (at) => game[at].isGoal },
    };
    const result = explore(rules, { ...limits, sequenceDepth: 0, policy, known: [{ check: "whole", reason: "test" }] });
    const isCut = result.states.truncated.some((cause) => cause !== "branch");
    const depth = isCut ? result.states.perDepth.length - 1 : Infinity;
    const { states, linesFrom, reaches, isOpen, play } = bruteForce(game, limits.maxBranch, depth);
    for (const [check, isGoal, figures] of [
      ["soft-lock", (at) => game[at].outcome, result.softLock],
      ["goal", (at) => game[at].isGoal, result.alwaysReachable.goal],
    ]) {
      const isLost = (at) => !game[at].outcome && !reaches(at, isGoal);
      const isTrapped = (at) => isLost(at) && !reaches(at, isOpen);
      const [first] = linesFrom(0)
        .filter(({ end }) => isTrapped(end))
        .sort((a, b) => a.labels.length - b.labels.length);
      const violation = result.violations.find((violation) => violation.check === check);
      expect(violation?.trace).toEqual(first?.labels);
      expect(figures.undecided).toBe(states.filter((at) => isLost(at) && !isTrapped(at)).length);
      if (!violation) continue;
      met.add(`${check} ${isCut}`);
      if (check === "soft-lock") expect(violation.loop.length).toBeGreaterThan(0);
      const { end } = play([...violation.trace, ...(violation.toLoop ?? [])]);
      expect(play(violation.loop ?? [], end).end).toBe(end);
    }
    const gains = (at) => linesFrom(at).some(({ end, sum }) => end === at && sum > 0);
    const violation = result.violations.find(({ check }) => check === "endless-gain");
    expect(violation !== undefined).toBe(reaches(0, gains));
    if (!violation) return;
    met.add(`gain ${isCut}`);
    const { end } = play(violation.trace);
    expect(play(violation.loop, end)).toEqual({ end, sum: violation.gain });
    expect(violation.gain).toBeGreaterThan(0);
  });
  fc.assert(property, { numRuns: 2000, seed: 17 });
  expect(met.size).toBe(6);
});

describe("known puzzles", () => {
  test("Sokoban: the first push that makes the level unwinnable", () => {
    const level = ["#######", "#     #", "#     #", "#@ $ .#", "#     #", "#     #", "#######"].join("");
    const steps = { left: -1, right: 1, up: -7, down: 7 };
    const isSolved = ({ box }) => level[box] === ".";
    const { violations } = explore({
      initial: () => ({ man: level.indexOf("@"), box: level.indexOf("$") }),
      actions: ({ man, box }) =>
        Object.keys(steps).filter((way) => level[man + steps[way] * (man + steps[way] === box ? 2 : 1)] !== "#"),
      apply: ({ man, box }, way) => ({ man: man + steps[way], box: man + steps[way] === box ? box + steps[way] : box }),
      alwaysReachable: { solved: isSolved },
      outcome: (state) => (isSolved(state) ? "won" : undefined),
    });
    // The box ends against the top wall, off the goal's row.
    expect(violations).toMatchObject([
      { check: "soft-lock", message: "no outcome can be reached after `up`" },
      {
        check: "solved",
        trace: ["down", "right", "right", "up", "up"],
        message: '"solved" cannot be reached after `up`',
      },
    ]);
  });

  test("the 8-puzzle has no soft-lock", () => {
    const near = (at) =>
      [at - 3, at + 3, at % 3 > 0 ? at - 1 : -1, at % 3 < 2 ? at + 1 : -1].filter((to) => to >= 0 && to < 9);
    const rules = {
      initial: () => "1234567_8",
      actions: (tiles) => near(tiles.indexOf("_")).map((at) => tiles[at]),
      apply: (tiles, tile) => tiles.replace("_", "x").replace(tile, "_").replace("x", tile),
      outcome: (tiles) => (tiles === "12345678_" ? "solved" : undefined),
    };
    const { states, softLock, violations } = explore(rules, { policy });
    expect([states.total, softLock, violations]).toEqual([181_440, { undecided: 0 }, []]);
  });
});

describe("what is proved", () => {
  const checksOf = (rules, options) => explore(rules, { policy, ...options }).violations.map(({ check }) => check);

  test("a state that only bad luck keeps from the end is no lock", () => {
    const rules = {
      initial: () => "jail",
      actions: () => ["roll"],
      apply: () => (Math.random() < 1e-9 ? "free" : "jail"),
      outcome: (at) => (at === "free" ? "won" : undefined),
    };
    expect(checksOf(rules, { random: { seed: 1 }, maxDepth: 9 })).toEqual([]);
  });

  test("rounding is no gain", () => {
    const rules = (last) => ({
      initial: () => 0,
      actions: () => ["on"],
      apply: (at) => (at + 1) % 3,
      reward: (at) => [0.1, 0.2, last][at],
    });
    expect([checksOf(rules(-0.3)), checksOf(rules(-0.299999))]).toEqual([[], ["endless-gain"]]);
  });

  test("with players or chance, a loop can repeat", () => {
    const rules = { initial: () => 0, actions: () => ["a", "b"], apply: () => 0, reward: () => 1 };
    const messageOf = (more) => explore({ ...rules, ...more }, { policy }).violations[0].message;
    expect([{}, { player: () => "x" }, { chance: () => 1 }].map(messageOf)).toEqual([
      "the loop `a` earns 1 each time, for ever",
      "the loop `a` can repeat without end, as far as the players let it, and earns 1 each time",
      "the loop `a` can repeat without end, as far as chance lets it, and earns 1 each time",
    ]);
  });

  test.each([
    [
      "soft-lock",
      { apply: () => "pit", outcome: () => undefined, actions: (at) => (at === "pit" ? ["wait"] : ["a", "b", "go"]) },
    ],
    ["endless-gain", { apply: (at) => at, reward: () => 1 }],
    ["nan", { apply: () => Number.NaN }],
  ])("`known` excuses %s for its own move only, and cuts nothing", (check, parts) => {
    const rules = { initial: () => "start", actions: () => ["a", "b"], ...parts };
    if (check === "soft-lock")
      Object.assign(rules, {
        apply: (_at, move) => (move === "go" ? "out" : "pit"),
        outcome: (at) => (at === "out" ? "won" : undefined),
      });
    const run = (...labels) =>
      explore(rules, { policy, known: labels.map((label) => ({ check, label, reason: "test" })) });
    expect(run("a").violations.map(({ trace, loop }) => trace.at(-1) ?? loop[0])).toEqual(["b"]);
    expect(run("a", "b")).toMatchObject({ violations: [], known: [{ count: 1 }, { count: 1 }], states: run().states });
  });

  test("a NaN is found at the start, in a collection, beside an older one, and in a sample", () => {
    const found = (initial, apply, options = {}) =>
      explore({ initial, actions: () => ["go"], apply }, { policy, maxDepth: 2, ...options }).violations.map(
        ({ message, trace }) => [message, trace.length],
      );
    expect(
      found(
        () => ({ foes: new Map([["orc", [1, Number.NaN]]]) }),
        (state) => state,
      ),
    ).toEqual([["`foes.orc[1]` is NaN", 0]]);
    const known = [{ check: "nan", label: "other", reason: "test" }];
    expect(
      found(
        () => ({ a: 0, b: 0 }),
        ({ a }) => ({ a: Number.NaN, b: a }),
        { known },
      ),
    ).toEqual([
      ["`a` is NaN", 1],
      ["`b` is NaN", 2],
    ]);
    const samples = { count: 1, depth: 9, seed: 1 };
    expect(
      found(
        () => ({ hp: 5 }),
        ({ hp }) => ({ hp: (hp - 1) * (hp / hp) }),
        { samples },
      ),
    ).toEqual([["`hp` is NaN, in a sample", 6]]);
  });

  test("a counter's loop is a warning, unless it ends or the turn passes", () => {
    const rules = (counter, most = Infinity) => ({
      initial: () => ({ [counter]: 0, isTapped: false }),
      actions: (state) => ["quit", ...(state.isTapped ? ["untap"] : state[counter] < most ? ["tap"] : [])],
      apply: (state, move) =>
        move === "quit"
          ? { isOver: true }
          : { [counter]: state[counter] + Number(move === "tap"), isTapped: move === "tap" },
      outcome: ({ isOver }) => (isOver ? "over" : undefined),
    });
    const run = (...args) => explore(rules(...args), { policy, maxDepth: 6 });
    expect(run("mana")).toMatchObject({
      violations: [],
      warnings: [
        "endless-gain, at the start: `tap untap` was repeated 1,000 times in one turn, while only mana grew. That it never stops is seen, not proved.",
      ],
    });
    expect([run("mana", 500), run("turnNumber"), run("moves")].flatMap(({ warnings }) => warnings)).toEqual([]);
  });
});

test("the command warns of all three, fails once they are forbidden, and wants approval to allow one again", async () => {
  const project = new TempProject({
    "rulegate.config.js": `
      const routes = {
        initial: () => ({ pile: 4, hand: 0, built: 0, player: 0 }),
        actions: ({ pile, hand }) => ["pass", ...(pile ? ["draw"] : []), ...(hand ? ["build", "discard"] : [])],
        apply: (s, action) => ({
          pass: { ...s, player: 1 - s.player },
          draw: { ...s, pile: s.pile - 1, hand: s.hand + 1 },
          build: { ...s, hand: s.hand - 1, built: s.built + 1 },
          discard: { ...s, hand: s.hand - 1, pile: s.pile + (BUG ? 0 : 1) },
        })[action],
        outcome: ({ built }) => (built === 3 ? "finished" : undefined),
      };
      const combo = {
        initial: () => ({ turn: 0, energy: 2, inHand: true }),
        actions: ({ energy, inHand }) => ["end", ...(!inHand ? ["recall"] : energy > 0 ? ["echo"] : [])],
        apply: (s, action) => ({
          end: { ...s, turn: s.turn + 1, energy: 2 },
          recall: { ...s, inHand: true },
          echo: { ...s, inHand: false, energy: s.energy - (BUG && s.turn > 0 ? 0 : 1) },
        })[action],
        reward: (_before, action) => (action === "echo" ? 1 : 0),
        outcome: ({ turn }) => (turn === 2 ? "over" : undefined),
        alwaysReachable: { late: ({ turn }) => turn > 0 },
      };
      const duel = { initial: () => ({ hp: 9 }), actions: () => ["hit"], apply: ({ hp }) => ({ hp: hp - (BUG ? undefined : 3) }) };
      const BUG = false;
      export default {
        policy: { forbid: ${JSON.stringify(forbid)} },
        scenarios: { routes: { rules: routes }, combo: { rules: combo }, duel: { rules: duel, maxDepth: 3 } },
      };`,
  });
  await project.record();
  project.edit("rulegate.config.js", "BUG = false", "BUG = true");
  const { code, stdout } = await project.rulegate("check");
  expect(code).toBe(1);
  for (const text of [
    "soft-lock: no outcome can be reached after `discard`",
    "replay routes draw discard draw discard pass pass",
    "play is left in the loop `pass pass`",
    "endless-gain: the loop `echo recall` earns 1 each time, for ever",
    'known: [{ check: "endless-gain", label: "echo", reason: "…" }]',
    "nan: `hp` is NaN",
  ])
    expect(stdout).toContain(text);
  expect(stdout).not.toContain("games end sooner");

  project.edit("rulegate.config.js", JSON.stringify(forbid), "[]").edit("rulegate.config.js", "late:", "later:");
  const { scenarios, warnings } = (await project.rulegate("check", "--json")).json();
  expect(warnings.map(({ scenario, trace }) => [scenario, trace.join(" ")])).toEqual([
    ["combo", "end"],
    ["duel", "hit"],
    ["routes", "draw discard draw discard"],
  ]);
  expect(
    scenarios.combo.findings.filter(({ verdict }) => verdict === "weakened").map(({ message }) => message),
  ).toEqual([
    'removed from `policy.forbid`: "soft-lock", "endless-gain", "nan"',
    'removed from `alwaysReachable`: "late"',
  ]);
});
