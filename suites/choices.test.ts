import fc from "fast-check";
import { choice, explore, ILLEGAL, mutable } from "rulegate";
import { describe, expect, test } from "vitest";
import { lostWords } from "../engine/fuzz/corpus.js";
import { following, randomly } from "../engine/lines/choosers.js";
import { playLine } from "../engine/lines/stored-line.js";
import { Walker } from "../engine/lines/walker.js";
import { Game } from "../engine/play/game.js";
import { seededRandom } from "../engine/rules/generator.js";
import { differenceOf, judgeChange, said } from "./support/judging.js";
import { notesBetween } from "./support/notes.js";

/** One move, whose value is the ending's view. */
const once = (actions, parts = {}) => ({
  initial: () => ({ picked: null }),
  actions,
  apply: (_, { value }) => ({ picked: value }),
  outcome: ({ picked }) => (picked === null ? undefined : "picked"),
  ...parts,
});
const onceInPlace = (actions, parts = {}) =>
  mutable({
    create: () => ({ picked: null }),
    actions,
    play: (game, { value }) => void Object.assign(game, { picked: value }),
    outcome: ({ picked }) => (picked === null ? undefined : "picked"),
    ...parts,
  });
const cards = Array.from({ length: 60 }, (_, at) => `card${at + 10}`);
const bet = (max) => () => [choice.amount("bet", { min: 2, max })];
const labelsOf = (rules) => Object.keys(explore(rules).labels);

function walkerOf(rules) {
  const game = new Game(rules);
  return { game, walker: new Walker(game, { inPlace: true }) };
}

describe("on small choices, the search equals that over the listed values", () => {
  const range = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);
  const small = fc.nat(3);
  const amounts = fc.tuple(fc.integer({ min: -5, max: 5 }), fc.nat(15)).map(([min, width]) => ({
    listed: choice.amount("go", { min, max: min + width }),
    values: range(min, min + width),
  }));
  const subsets = fc
    .tuple(fc.array(fc.constantFrom("a", "b", "c", "d"), { maxLength: 4 }), small, small)
    .map(([items, min, more]) => ({
      listed: choice.subset("go", items, { min, max: min + more }),
      values: [
        ...new Set(
          range(0, 2 ** items.length - 1).map((bits) =>
            JSON.stringify(items.filter((_, at) => bits & (1 << at)).sort()),
          ),
        ),
      ]
        .map((text) => JSON.parse(text))
        .filter(({ length }) => length >= min && length <= min + more),
    }));
  const splits = fc.tuple(fc.nat(6), small, small, small).map(([total, a, b, c]) => ({
    listed: choice.split("go", total, { c, a, b }),
    values: range(0, a)
      .flatMap((a) => range(0, b).map((b) => ({ a, b, c: total - a - b })))
      .filter((one) => one.c >= 0 && one.c <= c),
  }));

  test.each(Object.entries({ amounts, subsets, splits }))("%s", (_, arbitrary) => {
    const game = (actions, label?) => ({
      initial: () => ({ turn: 0, total: 0 }),
      actions: () => ["pass", ...actions],
      apply: ({ turn, total }, action) => ({
        turn: turn + 1,
        total: total * 3 + JSON.stringify(action.value ?? 0).replace(/0/g, "").length,
      }),
      outcome: ({ turn }) => (turn === 2 ? "over" : undefined),
      label,
    });
    const label = (action) => (action === "pass" ? action : `go ${JSON.stringify(action.value)}`);
    const agrees = ({ listed, values }) =>
      void expect(explore(game([listed]))).toEqual(
        explore(
          game(
            values.map((value) => ({ value })),
            label,
          ),
        ),
      );
    fc.assert(fc.property(arbitrary, agrees), { seed: 1, numRuns: 40 });
  });
});

test("of a larger choice the search plays the edges and a few between, and says that it was cut", () => {
  const { labels, states, choices } = explore(once(bet(200)));
  expect(Object.keys(labels).sort()).toEqual([2, 3, 51, 101, 150, 199, 200].map((value) => `bet ${value}`).sort());
  expect(states).toMatchObject({ truncated: ["branch"], firstCutDepth: 0 });
  expect(choices).toEqual({ bet: { "at least": "2", "at most": "200" } });
  expect([17, 18].map((max) => explore(once(bet(max))).states.truncated)).toEqual([[], ["branch"]]);
});

test("10 of 60 cards, or a vast amount, take no more moves than a small choice", () => {
  const choices = [
    choice.subset("keep", cards, { min: 10, max: 10 }),
    choice.subset("keep", cards),
    choice.amount("bet", { min: 0, max: 2 ** 50 }),
    choice.split("pay", 1e9, Object.fromEntries(cards.map((card) => [card, 1e9]))),
  ];
  for (const listed of choices)
    expect(explore(once(() => [listed])).moves.total).toSatisfy((moves) => moves > 3 && moves <= 16);
});

test("the order of items and of keys has no part in a label", () => {
  const labels = (items, bounds) =>
    labelsOf(once(() => [choice.subset("keep", items, { min: 3, max: 4 }), choice.split("pay", 30, bounds)]));
  expect(labels(cards.toReversed(), { ore: 20, coins: 30 })).toEqual(labels(cards, { coins: 30, ore: 20 }));
});

describe.each(
  Object.entries({ once, onceInPlace, cloned: (actions) => onceInPlace(actions, { clone: structuredClone }) }),
)("%s", (_, rulesOf) => {
  const all = () => [
    ...bet(200)(),
    choice.subset("keep", cards, { min: 2, max: 3 }),
    choice.split("pay", 40, { coins: 30, ore: 30 }),
  ];

  test.each([
    ["bet 137", 137],
    ['keep ["card33","card21"]', ["card21", "card33"]],
    ['pay {"ore":17,"coins":23}', { coins: 23, ore: 17 }],
    ...[
      "bet 201",
      "bet 1",
      "bet 2.5",
      'keep ["card21"]',
      'keep ["card21","card21"]',
      'keep ["card21","x"]',
      'pay {"coins":40}',
      'pay {"coins":20,"ore":19}',
      "bet",
    ].map((label) => [label, null]),
  ])("%s replays as %j", (label, picked) => {
    const { game, walker } = walkerOf(rulesOf(all));
    game.run(() => playLine(walker, { labels: [label] }));
    expect([walker.state, game.faults.violations()]).toEqual([{ picked }, []]);
  });

  test("a fault in a value that the search leaves out is found by samples, and shrunk", () => {
    const rules = { ...rulesOf(bet(1000)), never: { odd: ({ picked }) => picked >= 600 && picked < 700 } };
    expect(labelsOf(rules).filter((label) => /^bet 6..$/.test(label))).toEqual([]);
    expect(explore(rules, { samples: { count: 300, depth: 1, seed: 1 } }).violations).toMatchObject([
      { trace: ["bet 600"] },
    ]);
  });
});

test("lines draw from all of a large choice, favour its edges, and follow `prefer`", () => {
  const { game, walker } = walkerOf(once(bet(41)));
  const drawn = (prefer?) => {
    const choose = randomly(seededRandom(1), prefer);
    return game.run(() => Array.from({ length: 2000 }, () => walker.finish(choose) && walker.state.picked));
  };
  const values = drawn();
  expect(new Set(values).size).toBe(40);
  expect(values.filter((value) => value === 41).length).toBeGreaterThan(2 * (2000 / 40));
  expect(drawn((_, { value }) => Number(value <= 20)).filter((value) => value > 20)).toEqual([]);
});

test("a subset is shrunk to the items that matter", () => {
  const rules = once(() => [choice.subset("keep", cards, { min: 1, max: 20 })], {
    never: { pair: ({ picked }) => !!picked?.includes("card40") && picked.includes("card56") },
  });
  const { violations } = explore(rules, { samples: { count: 400, depth: 1, seed: 1 } });
  expect(violations).toMatchObject([{ trace: ['keep ["card40","card56"]'] }]);
});

test("a copy of a game gets its own items", () => {
  const rules = mutable({
    create: () => ({ hand: [{ rank: 1 }, { rank: 1 }, { rank: 2 }] }),
    clone: structuredClone,
    actions: ({ hand }) => [choice.subset("discard", hand, { min: 1, max: 1 })],
    play: (game, { value }) => void Object.assign(game, { hand: game.hand.filter((card) => !value.includes(card)) }),
    outcome: ({ hand }) => (hand.length === 0 ? "out" : undefined),
  });
  expect(explore(rules)).toMatchObject({ violations: [], states: { perDepth: [1, 2, 2, 1] } });
});

test("a refused value is not legal, and a choice without values offers nothing", () => {
  expect(labelsOf(once(bet(5), { apply: (_, { value }) => (value % 2 ? ILLEGAL : { picked: value }) }))).toEqual([
    "bet 2",
    "bet 4",
  ]);
  const stuck = once(() => [choice.split("pay", 5, { coins: 4 }), choice.subset("discard", ["a"], { min: 2, max: 2 })]);
  expect(explore(stuck).violations).toMatchObject([{ check: "dead-end" }]);
});

test.each([
  choice.amount("x", { min: 3, max: 2 }),
  choice.amount("x", { min: 0.5, max: 2 }),
  choice.amount("x", { min: 0, max: Infinity }),
  choice.amount("x", { min: 0, max: undefined }),
  choice.amount("", { min: 0, max: 1 }),
  choice.subset("x", ["a"], { min: 2, max: 1 }),
  choice.subset("x", ["a"], { min: -1 }),
  choice.subset("x", undefined),
  choice.subset("x", [new Map()]),
  choice.split("x", -1, { a: 1 }),
  choice.split("x", 1, { a: Number.NaN }),
])("bounds that make no sense are a bad result: %j", (listed) => {
  expect(explore(once(() => [listed])).violations).toMatchObject([
    { check: "bad-result", message: expect.stringContaining("lists the choice") },
  ]);
});

test("chance may weigh a small choice, and not a large one", () => {
  const rolled = (max) => explore(once(bet(max), { chance: () => 1 })).violations.map(({ check }) => check);
  expect([rolled(7), rolled(100)]).toEqual([[], ["bad-result"]]);
});

test("a choice's name stands for its values in `alphabet`, and a bot may answer with any of them", () => {
  const rules = once(bet(200), {
    alphabet: ["bet"],
    bots: { shrewd: () => ({ name: "bet", value: 77 }) },
    metrics: { bet: ({ picked }) => picked },
  });
  const { violations, alphabet, samples } = explore(rules, { samples: { count: 3, depth: 1, seed: 1, bot: "shrewd" } });
  expect([violations, alphabet.unmet, samples.means.bet.value]).toEqual([[], [], 77]);
});

describe("a changed bound", () => {
  test("reads as that, with or without the old rules", async () => {
    const [before, after] = [200, 150].map((max) => once(bet(max)));
    const findings = said(judgeChange({ rules: before }, { rules: after }));
    expect(findings).toContain("drift: bet: at most 200 → 150");
    expect(findings.join()).not.toMatch(/vanished|new actions/);
    expect((await notesBetween(before, after, { lines: 20 })).texts).toEqual(["bet: at most 200 → 150"]);
    expect(differenceOf({ rules: before }, { rules: after }).play).toMatchObject({
      onlyBefore: [],
      bounds: [{ after: "150" }],
    });
    expect((await notesBetween(once(bet(9)), once(bet(7)))).texts).toEqual(["bet: at most 9 → 7"]);
  });

  test("that makes a choice large is weakened, and no collapse", () => {
    expect(judgeChange({ rules: once(bet(17)) }, { rules: once(bet(18)) }).verdict).toBe("weakened");
  });

  test("shows even if no value that is played has changed", async () => {
    const keep = (items) => once(() => [choice.subset("keep", items, { min: 1, max: 1 })]);
    const unplayed = cards.findIndex((card) => !labelsOf(keep(cards)).join().includes(card));
    const [before, after] = [cards, cards.with(unplayed, `${cards[unplayed]}b`)].map(keep);
    expect(labelsOf(after)).toEqual(labelsOf(before));
    expect(judgeChange({ rules: before }, { rules: after }).verdict).toBe("drift");
    expect((await notesBetween(before, after)).texts).toEqual([expect.stringMatching(/^keep: of 60 items/)]);
  });

  test("loses no word of the corpus with an amount that was drawn", () => {
    const { game, walker } = walkerOf(once(bet(200)));
    const [old, now] = ["bet 180", "bet 20"].map((label) =>
      game.run(() => playLine(walker, { labels: [] }, following([label]))),
    );
    expect(lostWords([[old, now]], now.labels)).toEqual([]);
  });
});

test("a change to what a choice does is one note, and a drawn value that is now refused has its own", async () => {
  const paying = (fee) => once(bet(200), { apply: (_, { value }) => ({ picked: value + fee }) });
  expect((await notesBetween(paying(0), paying(1))).texts).toEqual([expect.stringMatching(/^bet: picked/)]);
  const picky = once(bet(200), { apply: (_, { value }) => (value > 10 && value < 40 ? ILLEGAL : { picked: value }) });
  expect((await notesBetween(paying(0), picky, { lines: 60 })).texts).toEqual([
    expect.stringMatching(/^bet .*no longer legal/),
  ]);
});
