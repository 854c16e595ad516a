import { describe, expect, test } from "vitest";
import { compareGraphs } from "../engine/compare/graphs.js";
import { ashdeck, readSpec } from "../games/ashdeck/index.js";
import { pathogen, positions } from "../games/pathogen/index.js";
import { baselineOf, differenceOf, judgeChange, judgeRun, measured, said, textOf } from "./support/judging.js";

const spec = readSpec(new URL("../games/ashdeck/spec.json", import.meta.url));
const rules = ashdeck(spec);
const limits = { maxDepth: 12, maxStates: 200_000, maxBranch: 6 };
const published = baselineOf({ rules, ...limits });

const withSpec = (change) => ashdeck({ ...spec, ...change });
const withCards = (changes) =>
  withSpec({
    cards: Object.fromEntries(Object.entries(spec.cards).map(([name, card]) => [name, { ...card, ...changes[name] }])),
  });
const withResult = (change) => ({
  ...rules,
  apply: (state, action) => ({ ...rules.apply(state, action), ...change(state, action) }),
});
const cardOf = (state, action) => (action === "e" ? undefined : spec.cards[state.hand[Number(action.slice(1))]]);

// From a separate plain model of Ashdeck: figures at depth 12, and the lengths of the whole game's state and play traces.
const CHANGES = [
  {
    change: "spark deals 4 and heavy 13",
    changed: withCards({ spark: { damage: 4 }, heavy: { damage: 13 } }),
    verdict: "drift",
    states: 7637,
    perDepth: [1, 5, 16, 45, 110, 208, 326, 477, 689, 950, 1254, 1622, 1934],
    sequences: "181166",
    shortestWin: 8,
    never: {},
    traces: [1, null],
  },
  {
    change: "enemyAttack is 5",
    changed: withSpec({ enemyAttack: 5 }),
    verdict: "drift",
    states: 7654,
    perDepth: [1, 5, 16, 45, 110, 208, 326, 477, 689, 950, 1254, 1624, 1949],
    sequences: "181166",
    shortestWin: 8,
    never: {},
    traces: [1, 10],
  },
  {
    change: "guard blocks 4",
    changed: withCards({ guard: { block: 4 } }),
    verdict: "drift",
    states: 7637,
    perDepth: [1, 5, 16, 45, 110, 208, 326, 477, 689, 950, 1254, 1622, 1934],
    sequences: "181166",
    shortestWin: 8,
    never: {},
    traces: [1, null],
  },
  {
    change: "heavy costs 4",
    changed: withCards({ heavy: { cost: 4 } }),
    verdict: "collapse",
    states: 2218,
    perDepth: [1, 4, 11, 28, 59, 99, 143, 192, 245, 298, 349, 390, 399],
    sequences: "57601",
    shortestWin: null,
    never: {},
    traces: [0, 0],
  },
  {
    change: "energyMax is 1",
    changed: withSpec({ energyMax: 1 }),
    verdict: "collapse",
    states: 913,
    perDepth: [1, 4, 9, 21, 36, 52, 69, 85, 102, 115, 129, 139, 151],
    sequences: "10621",
    shortestWin: null,
    never: {},
    traces: [0, 0],
  },
  {
    change: "energyMax is 4",
    changed: withSpec({ energyMax: 4 }),
    verdict: "drift",
    states: 8857,
    perDepth: [1, 5, 16, 47, 116, 227, 364, 537, 782, 1103, 1496, 1928, 2235],
    sequences: "249422",
    shortestWin: 8,
    never: {},
    traces: [0, 2],
  },
  {
    change: "enemyHp is 79",
    changed: withSpec({ enemyHp: 79 }),
    verdict: "collapse",
    states: 7820,
    perDepth: [1, 5, 16, 45, 110, 208, 326, 477, 689, 951, 1262, 1662, 2068],
    sequences: "181166",
    shortestWin: null,
    never: {},
    traces: [0, 8],
  },
  {
    change: "cards that cost energy stay legal but leave the state as it is",
    changed: {
      ...rules,
      apply: (state, action) => (cardOf(state, action)?.cost > 0 ? state : rules.apply(state, action)),
    },
    verdict: "collapse",
    states: 32,
    perDepth: [1, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2],
    sequences: "1452360",
    shortestWin: null,
    never: {},
    traces: [1, 1],
  },
  {
    change: "energy is not refilled at the end of a turn",
    changed: withResult((state, action) => (action === "e" ? { energy: state.energy } : {})),
    verdict: "collapse",
    states: 1108,
    perDepth: [1, 5, 16, 42, 81, 109, 122, 124, 125, 125, 125, 123, 110],
    sequences: "23911",
    shortestWin: null,
    never: {},
    traces: [2, 3],
  },
  {
    change: "a card may cost one more than the energy left, while energy is not negative",
    changed: {
      ...rules,
      actions: (state) => rules.actions({ ...state, energy: state.energy < 0 ? -1 : state.energy + 1 }),
    },
    verdict: "violation",
    states: 8857,
    perDepth: [1, 5, 16, 47, 116, 227, 364, 537, 782, 1103, 1496, 1928, 2235],
    sequences: "243530",
    shortestWin: 8,
    never: { "energy<0": 3 },
    traces: [2, 2],
  },
  {
    change: "damage is not capped at the enemy's remaining hit points",
    changed: withResult((state, action) => ({ dealt: state.dealt + (cardOf(state, action)?.damage ?? 0) })),
    verdict: "violation",
    states: 7637,
    perDepth: [1, 5, 16, 45, 110, 208, 326, 477, 689, 950, 1254, 1622, 1934],
    sequences: "181166",
    shortestWin: 8,
    never: { "dealt>enemyHp0": 8 },
    traces: [8, null],
  },
];

describe("eleven changes to Ashdeck", () => {
  const whole = measured({ rules, sequenceDepth: 40 }, true);

  test.each(CHANGES)("$change", ({ changed, verdict, traces, change: _, ...figures }) => {
    const run = measured({ rules: changed, ...limits });
    const { states, sequences, outcomes, never } = run.measurement;
    const hits = Object.entries(never).filter(([, { count }]) => count > 0);
    expect({
      states: states.total,
      perDepth: states.perDepth,
      sequences: sequences.total,
      shortestWin: outcomes.won?.firstDepth ?? null,
      never: Object.fromEntries(hits.map(([name, { firstDepth }]) => [name, firstDepth])),
    }).toEqual(figures);
    expect(judgeRun(published, run).verdict).toBe(verdict);

    const wholeRun = measured({ rules: changed, sequenceDepth: 40 }, true);
    const { state, play } = compareGraphs(whole.graph, wholeRun.graph).difference;
    expect([state.trace.length, play?.trace.length ?? null]).toEqual(traces);
    expect(judgeRun(whole.baseline, wholeRun).verdict).toBe(verdict);
  });

  test("a guard that blocks 4 moves no count, and is named by its fields", () => {
    const run = measured({ rules: { ...CHANGES[2].changed, domains: rules.domains }, ...limits });
    expect(said(judgeRun(published, run))).toEqual([
      "drift: the states differ from depth 1; fields whose values changed: block, playerHp",
    ]);
  });

  test("cards that do nothing are blamed on idle moves", () => {
    expect(said(judgeRun(published, measured({ rules: CHANGES[7].changed, ...limits })))[0]).toContain(
      "Likely cause: more idle moves",
    );
  });
});

describe("a gate that sees less of Ashdeck is weakened, and no collapse", () => {
  test("maxDepth 9", () => {
    expect(said(judgeRun(published, measured({ rules, ...limits, maxDepth: 9 })))).toEqual([
      "weakened: maxDepth was lowered: 12 → 9",
      "weakened: the search covered 12 steps and now covers 9 steps, 3 depths fewer",
    ]);
  });

  test("handSize 6 under maxStates 10,000", () => {
    const tight = { maxStates: 10_000 };
    const judgement = judgeChange({ rules, ...tight }, { rules: withSpec({ handSize: 6 }), ...tight });
    expect(judgement.verdict).toBe("weakened");
    expect(said(judgement)[0]).toContain("now covers 10 steps, 3 depths fewer, as it hits maxStates (10,000)");
  });
});

describe("a refactor leaves the baseline byte for byte", () => {
  const reversed = (record) => Object.fromEntries(Object.entries(record).reverse());
  class Fight {
    #state;
    constructor(state) {
      this.#state = state;
    }
    get state() {
      return this.#state;
    }
  }
  const behind = (wrap, open) => ({
    ...rules,
    initial: () => wrap(rules.initial()),
    actions: (held) => rules.actions(open(held)),
    apply: (held, action) => wrap(rules.apply(open(held), action)),
    outcome: (held) => rules.outcome(open(held)),
    view: (held) => rules.view(open(held)),
    never: Object.fromEntries(Object.entries(rules.never).map(([name, holds]) => [name, (held) => holds(open(held))])),
    covers: { cards: { ...rules.covers.cards, uses: (held, action) => rules.covers.cards.uses(open(held), action) } },
  });

  test.each([
    [
      "reordered actions",
      { ...rules, actions: (state) => rules.actions(state).toReversed(), alphabet: rules.alphabet.toReversed() },
    ],
    [
      "reordered keys",
      { ...rules, view: (state) => (state.turn % 2 ? reversed(rules.view(state)) : rules.view(state)) },
    ],
    ["reordered functions", reversed({ ...rules, never: reversed(rules.never), domains: reversed(rules.domains) })],
    [
      "state in a class",
      behind(
        (state) => new Fight(state),
        (fight) => fight.state,
      ),
    ],
    ["state in a Map", behind((state) => new Map(Object.entries(state)), Object.fromEntries)],
  ])("%s", (_, refactored) => {
    const { baseline, measurement } = measured({ rules: refactored, ...limits });
    expect([textOf(baseline), measurement.violations]).toEqual([textOf(published), []]);
  });
});

describe("Pathogen", () => {
  const scenario = (position, options) => ({ rules: pathogen(positions[position], options), maxDepth: 2 });

  test("without look-ahead the turns are the same, and dead ends appear", () => {
    const judgement = judgeChange(scenario("lockdown-choice"), scenario("lockdown-choice", { lookAhead: false }));
    expect(said(judgement)).toMatchInlineSnapshot(`
      [
        "drift: dead ends, where a half-built turn cannot be finished: 0 → 371. The shortest is at the start, by the picks: e e6 e5",
        "drift: drafts: 5,494 → 6,286",
      ]
    `);
  });

  test("the two skip rules part at the first board with a skip that is not forced", () => {
    const { state, play } = differenceOf(scenario("opening"), scenario("opening", { skip: "forced" }));
    expect({ state: state.trace, play }).toMatchInlineSnapshot(`
      {
        "play": {
          "onlyAfter": [],
          "onlyBefore": [
            "skip",
          ],
          "terms": [],
          "trace": [
            "ne a6 c6 +a6 +a6 +a6 +a6",
          ],
        },
        "state": [
          "ne a6 c6 +a6 +a6 +a6 +a6",
        ],
      }
    `);
  });
});
