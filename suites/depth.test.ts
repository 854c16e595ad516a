import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { corpusFindings } from "../engine/compare/corpus.js";
import { goalFindings } from "../engine/compare/goals.js";
import { lostWords } from "../engine/fuzz/corpus.js";
import { explore, ILLEGAL, mutable, shuffled, staged } from "../engine/index.js";
import { sidesOf } from "../engine/measure/depths.js";
import { fuzzed, repaired, rowOf } from "./support/fuzzing.js";
import { baselineOf } from "./support/judging.js";

/** A ladder that only the right one of eight moves climbs. */
const ladder = (more = {}) => ({
  create: () => ({ rung: 0, fell: false, rolls: 0 }),
  actions: () => [..."abcdefgh"],
  play(game, move) {
    game.rolls += Math.floor(Math.random() * 6);
    if (move === "abcdefgh"[(game.rung * 5) % 8]) game.rung++;
    else game.fell = true;
  },
  outcome: ({ rung, fell }) => (fell ? "fell" : rung === 40 ? "top" : undefined),
  ...more,
});
const climber = (game, actions) => actions[(game.rung * 5) % 8];
const random = { seed: 1 };

describe("going deep", () => {
  test("the first line is played to the game's end, however small the first task", async () => {
    const rules = {
      initial: () => 0,
      actions: () => ["a", "b"],
      apply: (day) => day + 1,
      outcome: (day) => (day === 900 ? "over" : undefined),
    };
    const { rows, pool } = await fuzzed({ rules }, 2000);
    expect([pool.steps, rows.filter(({ outcome }) => outcome).length > 0]).toEqual([2000, true]);
  });

  test.each([1, -1])("all of a large and deep view is read, in any order of keys (%i)", async (order) => {
    const filler = Array.from({ length: 510 }, (_, at) => [`field${at}`, 0]);
    const rules = {
      initial: () => 0,
      actions: () => ["up", "down"],
      apply: (height, move) => (move === "up" ? height + 1 : 0),
      view: (height) => {
        const entries = [
          ...filler,
          ["a", { b: { c: { d: { e: { f: { g: { floor: `floor ${Math.min(height, 5)}` } } } } } } }],
        ];
        return Object.fromEntries(order > 0 ? entries : entries.reverse());
      },
    };
    const { rows } = await fuzzed({ rules }, 250, { isHunt: true });
    expect(rows.some(({ labels }) => labels.join(" ").includes("up up up up up"))).toBe(true);
  });

  test("a rare ending is kept in many ways", async () => {
    const rules = {
      initial: () => ({ turn: 0, sum: 0 }),
      actions: () => ["1", "2", "3", "4"],
      apply: ({ turn, sum }, move) => ({ turn: turn + 1, sum: sum * 4 + Number(move) }),
      outcome: ({ turn, sum }) => (turn < 12 ? undefined : sum % 23 === 0 ? "rare" : "usual"),
    };
    const { rows } = await fuzzed({ rules }, 20_000);
    expect(rows.filter(({ outcome }) => outcome === "rare").length).toBeGreaterThanOrEqual(25);
  });

  test("a card that does something unusual after another is kept with it", async () => {
    const names = Array.from({ length: 30 }, (_, at) => `c${at}`);
    const waives = (first, second) => (names.indexOf(first) + 7) % 30 === names.indexOf(second);
    const rules = {
      initial: (hand = ["c0"]) => ({ hand, last: "", coins: 20 }),
      actions: ({ hand }) => hand,
      apply: ({ hand, last, coins }, name) => ({
        hand: hand.filter((held) => held !== name),
        last: name,
        coins: coins - (last && waives(last, name) ? 1 : 2),
      }),
      outcome: ({ hand }) => (hand.length > 0 ? undefined : "over"),
    };
    const { rows } = await fuzzed(
      { rules, starts: fc.shuffledSubarray(names, { minLength: 5, maxLength: 5 }) },
      15_000,
    );
    const firsts = rows.flatMap(({ labels }) => labels.filter((name, at) => waives(name, labels[at + 1])));
    expect(new Set(firsts).size).toBe(30);
    expect(rows.length).toBeLessThan(250);
  });
});

describe("bots", () => {
  test("reach what random play does not, and their lines replay without them", async () => {
    const noisy = (game, actions) => [Math.random(), Date.now(), climber(game, actions)][2];
    const outcomesOf = async (bots) =>
      (await fuzzed({ rules: mutable(ladder({ bots })), random }, 1500)).rows.map(({ outcome }) => outcome);
    expect(await outcomesOf({})).not.toContain("top");
    expect(await outcomesOf({ noisy })).toContain("top");
  });

  test("fuzz strays from a bot's line, and finds what lies beside it", async () => {
    const never = { "fell from the top": ({ rung, fell }) => fell && rung > 35 };
    const { violations } = await fuzzed({ rules: mutable(ladder({ never, bots: { climber } })), random }, 4000);
    expect(violations.map(({ check }) => check)).toContain("fell from the top");
  });

  const sampled = (bot, more = {}) =>
    explore(mutable(ladder({ bots: { bot }, ...more })), {
      maxDepth: 1,
      random,
      samples: { count: 5, depth: 50, seed: 1, bot: "bot" },
    }).samples;

  test("play the samples, and their draws do not move the luck", () => {
    const quiet = sampled(climber);
    expect([quiet.bot, quiet.rates.top.value, quiet.estimatedSequences.isLowerBound]).toEqual(["bot", 1, true]);
    expect(sampled((game, actions) => [Math.random(), climber(game, actions)][1]).fingerprint).toBe(quiet.fingerprint);
  });

  test("one that changes the game gets a copy, or else an error", () => {
    const meddler = (game, actions) => [game.rolls++, climber(game, actions)][1];
    const clone = (game) => ({ ...game });
    expect(sampled(meddler, { clone }).fingerprint).toBe(sampled(climber, { clone }).fingerprint);
    expect(() => sampled(meddler)).toThrow('The bot "bot" changes the game that it is given');
    expect(() =>
      sampled(meddler, { view: ({ rung }) => rung, outcome: ({ rolls }) => (rolls > 9 ? `${rolls}` : undefined) }),
    ).toThrow("changes the game");
    const pure = {
      initial: () => ({ gold: 0 }),
      actions: () => ["a"],
      apply: (state) => ({ ...state }),
      bots: { bot: (state) => [state.gold++, "a"][1] },
    };
    expect(() => explore(pure, { maxDepth: 1, samples: { count: 1, depth: 3, seed: 1, bot: "bot" } })).toThrow(
      "changes the game",
    );
  });

  test.each([
    [() => "jump", 'The bot "bot", at the start, answered "jump", which is none of its actions: a, b'],
    [() => undefined, "answered undefined"],
    [async () => "a", "answered a promise"],
    [(game) => (game.rung < 1 ? "a" : game.plan.next), 'The bot "bot", after 1 step (… a), threw TypeError'],
  ])("a bad answer is an error that names the bot (%#)", (bot, message) => {
    expect(() => sampled(bot)).toThrow(message);
  });

  test("`samples.bot` must name one", () => {
    const samples = { count: 1, depth: 1, seed: 1, bot: "climbr" };
    expect(() => explore(mutable(ladder({ bots: { climber } })), { samples })).toThrow('Did you mean "climber"');
  });

  test.each(["turn", "pick"])("in a staged game they choose among drafts (by %s)", (by) => {
    const rules = staged({
      by,
      initial: () => ({ total: 0 }),
      begin: () => [],
      picks: () => ["1", "5"],
      pick: (_board, draft, pick) => [...draft, pick],
      isComplete: (_board, draft) => draft.length === 2,
      commit: ({ total }, draft) => ({ total: total + Number(draft[0]) + Number(draft[1]) }),
      outcome: ({ total }) => (total >= 20 ? `${total}` : undefined),
      bots: { greedy: (_board, drafts) => drafts.find((draft) => !draft.includes("1")) },
    });
    const { samples } = explore(rules, { maxDepth: 1, samples: { count: 9, depth: 9, seed: 1, bot: "greedy" } });
    expect(Object.keys(samples.rates)).toEqual(["20"]);
  });
});

describe("repair", () => {
  const way = [..."lrrlrllr"];
  /** After the doors in `asks` it wants these answers, one after the other. */
  const corridor = (asks: number[], answers = ["confirm"], left = "l") => ({
    rules: {
      initial: () => ({ door: 0, asking: [], lost: false }),
      actions: ({ asking }) => (asking.length > 0 ? [asking[0]] : [left, "r", "up"]),
      apply: ({ door, asking }, move) =>
        asking.length > 0
          ? { door, asking: asking.slice(1), lost: false }
          : { door: door + 1, asking: asks.includes(door) ? answers : [], lost: move !== way[door].replace("l", left) },
      outcome: ({ door, lost }) => (lost ? "lost" : door === way.length ? "out" : undefined),
    },
  });
  const through = (asks: number[], answers = ["confirm"]) =>
    way.flatMap((move, door) => [move, ...(asks.includes(door) ? answers : [])]);

  test("any prompts may come and go, and the line still gets out", () => {
    const doors = fc.subarray([0, 1, 2, 3, 4, 5, 6]);
    const prompt = fc.constantFrom(["confirm"], ["pay", "confirm"]);
    fc.assert(
      fc.property(doors, doors, prompt, (before, after, answers) => {
        const row = repaired(corridor(after, answers), rowOf(corridor(before, answers), through(before, answers)));
        expect([row.labels, row.outcome]).toEqual([through(after, answers), "out"]);
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  test("a prompt that is gone loses no word and no steps, and neither does a renamed move", () => {
    const asks = [0, 1, 2, 3, 4];
    const old = rowOf(corridor(asks), through(asks));
    const row = repaired(corridor([]), old);
    expect(lostWords([[old, row]], row.labels)).toEqual([]);
    expect(corpusFindings({ corpus: [old] }, { corpus: [row] }, 0.25).map(({ subject }) => subject)).toEqual([
      expect.stringMatching(/changed|illegal/),
    ]);

    const before = rowOf(
      corridor([], [], "left"),
      way.map((move) => move.replace("l", "left")),
    );
    const renamed = repaired(corridor([], [], "west"), before, [before, { labels: ["up"] }]);
    expect([renamed.outcome, lostWords([[before, renamed]], renamed.labels, () => true)]).toEqual(["out", []]);
  });

  test("a move that is out of reach is a lost word", () => {
    const mine = (price) => ({
      rules: {
        initial: () => ({ gold: 0, hp: 0 }),
        actions: ({ gold }) => ["mine", ...(gold >= price ? ["vault"] : [])],
        apply: ({ gold, hp }, move) => (move === "mine" ? { gold: gold + 1, hp } : { gold: 0, hp: hp + 5 }),
      },
    });
    const old = rowOf(mine(2), ["mine", "mine", "vault", "mine", "mine"]);
    const row = repaired(mine(9), old);
    expect(lostWords([[old, row]], row.labels)).toEqual(["vault"]);
  });

  test.each([
    ["buy sword", "resign", ["buy", "sword"]],
    ["card17", "card18", ["card17"]],
    ["♞", "♜", ["♞"]],
  ])("%s is lost, though %s takes its place", (gone, other, words) => {
    const game = (move, gain) => ({
      rules: { initial: () => 0, actions: () => ["card0", move], apply: (hp, made) => hp + (made === move ? gain : 1) },
    });
    const old = rowOf(game(gone, 7), ["card0", gone, "card0", "card0"]);
    const row = repaired(game(other, -100), old);
    expect([row.labels[1], lostWords([[old, row]], row.labels)]).toEqual([other, words]);
  });

  test.each(["abort", "quit"])("a new prompt gets the answer that lets the line go on, and not %s", (stop) => {
    const game = (asks) => ({
      rules: {
        initial: () => ({ at: 0, isAsking: false }),
        actions: ({ isAsking }) => (isAsking ? [stop, "confirm"] : ["on", "back"]),
        apply: ({ at, isAsking }, move) =>
          isAsking ? { at: move === stop ? -1 : at, isAsking: false } : { at: at + 1, isAsking: asks },
        outcome: ({ at }) => (at < 0 ? "gave up" : undefined),
      },
    });
    const row = repaired(game(true), rowOf(game(false), Array(6).fill("on")));
    expect(row.labels.join(" ")).toBe(Array(6).fill("on").join(" confirm "));
  });

  const shortened = [
    ["lists no move", (last) => ({ actions: (at) => (at < last ? ["on"] : []), apply: (at) => at + 1 })],
    ["refuses every move", (last) => ({ actions: () => ["on"], apply: (at) => (at < last ? at + 1 : ILLEGAL) })],
  ];

  test.each(shortened)("a row that now stops at a state that %s has the fingerprints of its replay", (_what, parts) => {
    const [before, after] = [9, 4].map((last) => ({ rules: { initial: () => 0, ...parts(last) } }));
    const row = repaired(after, rowOf(before, Array(6).fill("on")));
    expect(row).toEqual(rowOf(after, Array(4).fill("on")));
  });

  test.each(shortened)("so has a line of a hunt that stops at a state that %s", async (_what, parts) => {
    const scenario = { rules: { initial: () => 0, ...parts(4) } };
    const lines = [];
    await fuzzed(scenario, 50, { isHunt: true, onLines: async (some) => lines.push(...some) < 0 });
    expect(lines.find(({ labels }) => labels.length === 4).print).toBe(rowOf(scenario, Array(4).fill("on")).print);
  });

  test("rows that were fuzzed anew are not taken for repaired ones", () => {
    const game = {
      rules: {
        initial: () => 0,
        actions: () => ["a", "b", "c"],
        apply: (at, move) => (at * 3 + move.charCodeAt(0)) % 1009,
      },
    };
    const [old, row] = ["abcabcabcabc", "cbbaacbbcaab"].map((labels) => rowOf(game, [...labels]));
    expect(corpusFindings({ corpus: [old] }, { corpus: [row] }, 0.25).map(({ subject }) => subject)).toEqual([
      "removed",
      "added",
    ]);
  });
});

describe("shuffled", () => {
  test("adding or removing an item leaves the others in their order", () => {
    fc.assert(
      fc.property(fc.array(fc.string({ maxLength: 2 })), fc.string({ minLength: 3 }), fc.nat(), (deck, card, seed) => {
        const grown = shuffled([card, ...deck.toReversed()], seed);
        expect(grown.filter((other) => other !== card)).toEqual(shuffled(deck, seed));
        expect(grown.toSorted()).toEqual([card, ...deck].sort());
      }),
      { seed: 1 },
    );
  });

  test("every order is about as likely, and copies of a card part", () => {
    const counts = new Map();
    for (let seed = 0; seed < 3000; seed++) {
      const order = shuffled([..."aab"], seed).join("");
      counts.set(order, (counts.get(order) ?? 0) + 1);
    }
    expect([...counts.values()].map((count) => Math.abs(count - 1000) < 100)).toEqual([true, true, true]);
  });

  test("its order is fixed, and it takes only a real seed and real names", () => {
    const cards = [..."abcdef"].map((name) => ({ name }));
    expect(
      shuffled(cards, 7, ({ name }) => name)
        .map(({ name }) => name)
        .join(""),
    ).toBe("cbfaed");
    expect(() => shuffled(cards, undefined)).toThrow("as its seed");
    expect(() => shuffled(cards, 1, ({ id }) => id)).toThrow("a name for each item");
  });
});

describe("a rare card that the corpus no longer plays", () => {
  const cards = Array.from({ length: 200 }, (_, at) => `card${at}`);
  const row = (seed, labels) => ({
    seed,
    labels,
    uses: { cards: labels },
    prints: ["", ...labels, ""],
    print: labels.join(),
  });
  const verdictOf = (repairedRow, count = 199) => {
    const baseline = (last) => ({
      ...baselineOf({
        rules: {
          initial: () => 0,
          actions: () => [],
          apply: () => 0,
          covers: { cards: { items: [...cards, "fresh"], uses: () => undefined } },
        },
      }),
      corpus: [row(1, cards.slice(0, count)), row(2, last)],
    });
    const findings = goalFindings(sidesOf(baseline(["card0", "card1", "card199"]), baseline(repairedRow)));
    return findings.map(({ verdict, message }) => [verdict, message.includes("card199")]);
  };

  test("is drift if a new card changed its deal", () => {
    expect(verdictOf(["card0", "fresh", "card2"])).toEqual([["drift", true]]);
  });

  test("is weakened if its own move is refused, if no card is new, or in a small game", () => {
    const losses = [
      verdictOf(["card0", "card1", "fresh"]),
      verdictOf(["card0", "card3", "card2"]),
      verdictOf(["card0", "fresh", "card2"], 50),
    ];
    expect(losses).toEqual(Array(3).fill([["weakened", true]]));
  });
});
