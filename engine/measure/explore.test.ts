import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rulesOf, smallGames, smallLimits } from "../../suites/support/graphs.js";
import { ILLEGAL } from "../rules/rules.js";
import { entropyOf } from "./entropy.js";
import { explore } from "./explore.js";

const tally = (keys) => {
  const counts = {};
  for (const key of keys) counts[key] = String(Number(counts[key] ?? 0) + 1);
  return counts;
};

/** Every measure, by listing lines one by one. It shares nothing with the search. */
function bruteForce(game, { maxDepth = Infinity, maxStates = Infinity, maxBranch = Infinity, sequenceDepth }) {
  const listed = (at) => (game[at].outcome ? [] : game[at].moves.toSorted((a, b) => (a.label < b.label ? -1 : 1)));
  const movesOf = (at) => listed(at).slice(0, maxBranch);
  const longer = (lines) =>
    lines.flatMap(({ at, line }) =>
      movesOf(at).map((move) => ({ at: move.to, line: [...line, move.label], move, from: at })),
    );

  const levels = [[{ at: 0, line: [] }]];
  const truncated = [];

  while (truncated.length === 0) {
    const next = longer(levels.at(-1)).filter(
      ({ at }, index, all) =>
        !levels.flat().some((seen) => seen.at === at) && all.findIndex((other) => other.at === at) === index,
    );
    if (next.length === 0) break;
    if (levels.length > maxDepth) truncated.push("depth");
    else if (levels.flat().length + next.length > maxStates) truncated.push("states");
    else levels.push(next);
  }
  const states = levels.flat();
  const expanded = (truncated.length > 0 ? levels.slice(0, -1) : levels).flat();
  const checked = longer(truncated[0] === "depth" ? expanded : states);

  const wanted = Math.min(sequenceDepth, maxDepth);
  const counted = truncated.length > 0 ? Math.min(wanted, levels.length - 1) : wanted;
  const lines = [levels[0]];
  while (lines.length <= counted && longer(lines.at(-1)).length > 0) lines.push(longer(lines.at(-1)));
  const isCut = ({ at }) => listed(at).length > maxBranch;
  const sequenceCuts = [
    ...(counted < wanted ? truncated : []),
    ...(expanded.some((state) => isCut(state) && state.line.length < wanted) ? ["branch"] : []),
  ];
  if (expanded.some(isCut)) truncated.push("branch");

  const reach = (hits) => ({ count: hits.length, firstDepth: hits[0]?.line.length ?? null });
  const forbidden = states.filter(({ at }) => game[at].isForbidden);
  // To learn that the game goes on, the search plays states of its last depth until one leads further. To learn that
  // maxBranch left a move out, it plays one more. Those moves are judged, but not counted.
  const last = levels.at(-1);
  const leadsFurther = ({ at }) => movesOf(at).some(({ to }) => !states.some((state) => state.at === to));
  const tried = (
    truncated[0] === "depth" ? [...expanded, ...last.slice(0, last.findIndex(leadsFurther) + 1)] : states
  ).flatMap(({ at, line }) =>
    listed(at)
      .slice(0, maxBranch + 1)
      .map((move) => ({ at: move.to, line: [...line, move.label], move })),
  );
  const firstForbidden = [levels[0][0], ...tried].filter(({ at }) => game[at].isForbidden).slice(0, 1);
  const firstBroken = tried.filter(({ move }) => move.breaksRule).slice(0, 1);
  const broken = checked.filter(({ move }) => move.breaksRule);
  const failures = (counted, first) => ({ ...reach(first), count: counted.length || first.length });
  const ending = (outcome) => states.filter(({ at }) => game[at].outcome === outcome);
  const labels = new Set(longer(expanded).map(({ move }) => move.label));
  const histograms = {
    fanOut: tally(
      lines
        .slice(0, counted)
        .flat()
        .map(({ at }) => movesOf(at).length),
    ),
    actions: tally(
      lines
        .slice(1)
        .flat()
        .map(({ line }) => line.at(-1)),
    ),
    outcomes: tally(lines.at(-1).map(({ at }) => game[at].outcome ?? "ongoing")),
  };
  const naive = labels.size ** counted;
  return {
    figures: {
      states: { total: states.length, perDepth: levels.map((level) => level.length), truncated },
      sequences: {
        total: String(lines.flat().length),
        perDepth: lines.map((level) => String(level.length)),
        truncated: sequenceCuts,
        statesAtExactDepth: lines.map((level) => new Set(level.map(({ at }) => at)).size),
        ...histograms,
        finished: tally(lines.flat().flatMap(({ at }) => game[at].outcome ?? [])),
        legalPermille: naive === 0 ? 0 : Math.floor((1000 * lines.flat().length) / naive),
      },
      entropy: {
        prior: entropyOf([...labels].map(() => 1)),
        action: entropyOf(Object.values(histograms.actions)),
        branch: entropyOf(Object.values(histograms.fanOut)),
        outcome: entropyOf(Object.values(histograms.outcomes)),
      },
      bound: { size: String(game.length), reachedPpb: Math.floor((1e9 * states.length) / game.length) },
      moves: { total: longer(expanded).length, idle: longer(expanded).filter(({ at, from }) => at === from).length },
      never: { forbidden: failures(forbidden, firstForbidden) },
      everyStep: { rule: failures(broken, firstBroken) },
      sometimes: { wanted: reach(states.filter(({ at }) => game[at].isWanted)) },
      outcomes: Object.fromEntries(
        ["lost", "won"].flatMap((name) =>
          ending(name).length > 0 ? [[name, { ...reach(ending(name)), line: ending(name)[0].line }]] : [],
        ),
      ),
    },
    traces: {
      ...(firstForbidden.length > 0 && { forbidden: firstForbidden[0].line }),
      ...(firstBroken.length > 0 && { rule: firstBroken[0].line }),
      ...(truncated.length === 0 && !states.some(({ at }) => game[at].isWanted) && { wanted: "unreached" }),
    },
  };
}

describe("on random small graphs", () => {
  test("every measure equals a brute-force count", () => {
    const causes = new Set();
    fc.assert(
      fc.property(smallGames(), smallLimits, (game, limits) => {
        const { figures, traces } = bruteForce(game, limits);
        const { states, moves, violations, ...rest } = explore(rulesOf(game), { ...limits, policy: { forbid: [] } });
        const { total, perDepth, truncated } = states;
        const measured = {
          ...rest,
          states: { total, perDepth, truncated },
          moves: { total: moves.total, idle: moves.idle },
        };
        for (const [name, expected] of Object.entries(figures)) expect(measured[name], name).toEqual(expected);
        expect(Object.fromEntries(violations.map(({ check, trace }) => [check, trace ?? "unreached"]))).toEqual(traces);
        causes.add(truncated.join());
      }),
      { seed: 4, numRuns: 1000 },
    );
    expect([...causes].sort()).toEqual(["", "branch", "depth", "depth,branch", "states", "states,branch"]);
  });

  test("the order in which actions are listed changes nothing", () => {
    fc.assert(
      fc.property(smallGames(), smallLimits, (game, limits) => {
        const reversed = game.map((state) => ({ ...state, moves: state.moves.toReversed() }));
        expect(JSON.stringify(explore(rulesOf(reversed), limits))).toBe(JSON.stringify(explore(rulesOf(game), limits)));
      }),
      { seed: 5, numRuns: 200 },
    );
  });

  test("sending a reachable move elsewhere changes a fingerprint", () => {
    fc.assert(
      fc.property(smallGames(), fc.nat(), (game, shift) => {
        fc.pre(game.length > 1 && !game[0].outcome);
        const changed = structuredClone(game);
        changed[0].moves[0].to = (game[0].moves[0].to + 1 + (shift % (game.length - 1))) % game.length;
        expect(explore(rulesOf(changed)).fingerprints.moves[0]).not.toBe(explore(rulesOf(game)).fingerprints.moves[0]);
      }),
      { seed: 6 },
    );
  });
});

describe("a limit that is hit exactly", () => {
  // Three steps up, with a way back: 4 states, the last at depth 3, and 2 actions each.
  const ladder = {
    initial: () => 0,
    actions: () => ["up", "down"],
    apply: (rung, way) => (way === "up" ? Math.min(rung + 1, 3) : 0),
  };

  test.each([
    ["maxDepth", 3, "depth"],
    ["maxStates", 4, "states"],
    ["maxBranch", 2, "branch"],
  ])("%s %i is no truncation, and one less is", (limit, value, cause) => {
    const exact = explore(ladder, { [limit]: value });
    expect(exact.states.truncated).toEqual([]);
    expect(exact.fingerprints).toEqual(explore(ladder).fingerprints);
    expect(explore(ladder, { [limit]: value - 1 }).states.truncated).toEqual([cause]);
  });

  test("an ILLEGAL move does not count towards maxBranch", () => {
    const tried = {
      ...ladder,
      actions: () => ["a", "down", "up", "z"],
      apply: (rung, way) => (way.length === 1 ? ILLEGAL : ladder.apply(rung, way)),
    };
    expect(explore(tried, { maxBranch: 2 })).toMatchObject({
      states: { truncated: [] },
      fingerprints: explore(ladder).fingerprints,
    });
  });
});

test("sequences stay exact far beyond 2^53", () => {
  const climb = {
    initial: () => 0,
    actions: (state) => (state === 0 ? ["stay", "up"] : ["down"]),
    apply: (_, move) => Number(move === "up"),
  };
  const fibonacci = [1n, 2n];
  while (fibonacci.length <= 200) fibonacci.push(fibonacci.at(-1) + fibonacci.at(-2));
  expect(explore(climb, { sequenceDepth: 200 }).sequences.perDepth).toEqual(fibonacci.map(String));
});

test("an action that is not a string is labelled by its canonical text", () => {
  const rules = { initial: () => 0, actions: () => [2, { to: 1, card: "ace" }, [1n]], apply: () => 0 };
  expect(Object.keys(explore(rules).labels).sort()).toEqual(["2", "[1n]", '{"card":"ace","to":1}']);
});

test("a key keeps apart states that the view hides, and stays out of the fingerprints", () => {
  const rules = {
    initial: () => ({ shown: 0, hidden: 0 }),
    actions: () => ["flip"],
    apply: ({ hidden }) => ({ shown: 0, hidden: 1 - hidden }),
    view: ({ shown }) => shown,
  };
  const keyed = explore({ ...rules, key: (state) => state });
  expect([explore(rules).states.total, keyed.states.total]).toEqual([1, 2]);
  expect(explore({ ...rules, key: ({ hidden }) => hidden }).fingerprints).toEqual(keyed.fingerprints);
});

test("a misspelt option is refused", () => {
  const rules = { initial: () => 0, actions: () => [], apply: () => 0 };
  expect(() => explore(rules, { maxDeph: 3 })).toThrow('unknown key "maxDeph". Did you mean "maxDepth"?');
});

test("checks in a Map are refused, since they would never run", () => {
  const rules = { initial: () => 0, actions: () => [], apply: () => 0, never: new Map([["always", () => true]]) };
  expect(() => explore(rules)).toThrow("rules.never must be an object");
});
