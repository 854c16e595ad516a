import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { finish, gameOf, notesBetween, rowsOfEdit } from "../../../suites/support/notes.js";
import { ILLEGAL, mutable } from "../../index.js";
import { Game } from "../../play/game.js";
import { answer } from "../answer.js";

const hit = (damage) => (s) => ({ foeHp: s.foeHp - damage });

test("a move that throws on a sample is marked as a fault, and so is not taken for illegal", () => {
  const game = new Game(
    gameOf(
      { n: 0 },
      { rest: (s) => s, jump: () => ({}) },
      { apply: (s, move) => (move === "jump" ? expect.fail() : s) },
    ),
  );
  const question = { lines: [{ sample: 0 }], onRefusal: "end", mostMoves: 100 };
  const { transcripts } = game.run(() => finish(answer(game, question, { count: 1, depth: 1, seed: 1 })));
  expect(transcripts[0].states[0]).toMatchObject({ offered: ["rest"], hasFault: true });
});

describe("behind another change", () => {
  const shop = (cost, bomb, start = {}) =>
    gameOf(
      { gold: 5, bombs: 0, foeHp: 200, ...start },
      {
        hit: hit(2),
        buy: (s) => s.gold >= cost && { gold: s.gold - cost, bombs: 1 },
        bomb: (s) => s.bombs && { bombs: 0, foeHp: s.foeHp - bomb(s) },
      },
    );

  test("an edit has its row, marked as inferred", async () => {
    expect(await rowsOfEdit((is) => (is ? shop(4, () => 90) : shop(3, () => 9)))).toEqual([
      "bomb: foeHp −9 → −90 (inferred)",
      "buy: gold −3 → −4",
    ]);
  });

  test("so has one that holds only in some states", async () => {
    const game = (is) => shop(3, (s) => (is && s.foeHp % 4 === 0 ? 50 : 9), is && { gold: 4 });
    expect(await rowsOfEdit(game, { maxDepth: 6 })).toEqual([
      "the start: gold 5 → 4",
      "bomb: foeHp −9 → −50 (inferred)",
    ]);
  });

  test("what follows from a row has none, and is named apart", async () => {
    const game = (block) =>
      gameOf(
        { hp: 40, block: 0 },
        {
          guard: (s) => ({ block: s.block + block }),
          end: (s) => ({ hp: s.hp - Math.max(0, 12 - s.block), block: 0 }),
        },
      );
    const { texts, patch } = await notesBetween(game(5), game(4));
    expect([texts, patch.consequences]).toEqual([["guard: block +5 → +4"], expect.arrayContaining(["what end does"])]);
  });

  test("a changed start hides neither a cost, nor what a move sets, nor a move that is gone", async () => {
    const game = (is) =>
      gameOf(
        { hp: is ? 25 : 20, energy: 3 },
        {
          jab: (s) => s.energy > 0 && { energy: s.energy - 1, hp: s.hp - 1 },
          rest: () => ({ energy: is ? 5 : 3 }),
          pray: (s) => !is && { hp: s.hp - 2 },
        },
      );
    expect(await rowsOfEdit(game)).toEqual([
      "the start: hp 20 → 25",
      "rest: energy 3 → 5 (inferred)",
      "pray: no longer legal where it was (inferred)",
    ]);
  });

  test("after a reshuffle, each card is held against what it was seen to do", async () => {
    const game = (is) => {
      const deck = [..."abcabcabc"].map((card, at, all) => (is ? all[(at + 1) % 9] : card));
      const damage = { a: 1, b: is ? 7 : 2, c: 3 };
      return {
        initial: () => ({ drawn: 0, foeHp: 99 }),
        actions: ({ drawn }) => deck.slice(drawn, drawn + 1),
        apply: ({ drawn, foeHp }, card) => ({ drawn: drawn + 1, foeHp: foeHp - damage[card] }),
      };
    };
    for (const options of [{ maxDepth: 9 }, { maxDepth: 0, lines: 1 }])
      expect((await rowsOfEdit(game, options)).filter((row) => row.includes("→"))).toEqual([
        "b: foeHp −2 → −7 (inferred)",
      ]);
  });
});

describe("when the versions meet again", () => {
  const smithy = (isLate) =>
    gameOf(
      { ore: 6, axe: 0, asking: false },
      {
        forge: (s) => !s.asking && s.ore > 0 && { ore: s.ore - (isLate ? 0 : 2), asking: true },
        axe: (s) => s.asking && { axe: s.axe + 1, ore: s.ore - (isLate ? 2 : 0), asking: false },
      },
    );

  test("the effect comes later, or sooner", async () => {
    expect(await rowsOfEdit(smithy)).toEqual(["forge: the same effect now comes 1 step later: ore −2"]);
    expect(await rowsOfEdit((is) => smithy(!is))).toEqual(["forge: the same effect now comes 1 step sooner: ore −2"]);
  });

  test("but not if the field is merely reset", async () => {
    const game = (is) =>
      gameOf(
        { block: 0, isUp: false },
        { guard: (s) => !s.isUp && { block: is ? 0 : 5, isUp: true }, end: (s) => s.isUp && { block: 0, isUp: false } },
      );
    expect(await rowsOfEdit(game)).toEqual(["guard: block +5 → ±0"]);
  });
});

describe("a move that became legal or illegal", () => {
  const roads = (isOffered) => ({
    initial: () => ({ turn: 0, wood: 1, brick: 1, roads: 0 }),
    actions: (s) => [
      "chop",
      "dig",
      ...["burn", "drop"].filter((_, at) => [s.wood, s.brick][at] > 0),
      ...(isOffered(s) ? ["survey"] : []),
    ],
    apply: (s, a) => ({
      turn: s.turn + 1,
      wood: s.wood + (a === "chop") - (a === "burn"),
      brick: s.brick + (a === "dig") - (a === "drop"),
      roads: s.roads + (a === "survey"),
    }),
  });

  test.each([
    [(s) => s.wood > 0, () => true, "now legal where wood is 0: roads +1"],
    [(s) => s.wood > 0 && s.brick > 0, () => true, "now legal where wood is 0 or brick is 0: roads +1"],
    [() => true, (s) => s.wood < 3, "no longer legal where wood is at least 3"],
    [() => true, (s) => s.wood > 0 || s.brick > 0, "no longer legal where wood is 0 and brick is 0"],
    [() => true, (s) => (s.wood + s.brick + s.roads) % 2 === 0, "no longer legal where it was"],
  ])("says where: %s to %s", async (before, after, news) => {
    expect((await notesBetween(roads(before), roads(after), { maxDepth: 6 })).texts).toEqual([`survey: ${news}`]);
  });

  test("is named by its first word if all such labels went together, and by the fields of whoever is to move", async () => {
    const game = (is) => ({
      initial: () => ({ at: 0, players: [{ ore: 1 }, { ore: 0 }] }),
      player: ({ at }) => at,
      actions: ({ at, players }) => [
        "dig",
        "wait",
        ...(is && players[at].ore === 0 ? [] : ["trade wood", "trade wool"]),
      ],
      apply: ({ at, players }, move) => ({
        at: 1 - at,
        players: players.with(at, {
          ore: move === "dig" ? 1 + players[at].ore : move === "wait" ? players[at].ore : 0,
        }),
      }),
    });
    expect(await rowsOfEdit(game, { maxDepth: 8 })).toEqual(["trade …: no longer legal where players[mover].ore is 0"]);
  });

  test("is played on a line where it was only listed, and has no row if the engine refuses it", async () => {
    const game = (is) =>
      mutable({
        create: () => ({ day: 0, gold: 0 }),
        actions: ({ day }) => ["work", ...(is && day === 6 ? ["loot", "fake"] : [])],
        play: (s, move) =>
          move === "fake" ? ILLEGAL : Object.assign(s, move === "loot" ? { gold: 9 } : { day: s.day + 1 }),
      });
    expect(await rowsOfEdit(game, { maxDepth: 1, lines: 1, steps: 9 })).toEqual([
      "loot: now legal where day is 6: gold +9",
    ]);
  });

  test("is renamed only if its chance and its reward are as they were", async () => {
    const game = (parts) => (is) => gameOf({ n: 0 }, { [is ? "rest" : "wait"]: (s) => ({ n: s.n + 1 }) }, parts(is));
    expect(await rowsOfEdit(game(() => ({})))).toEqual(["wait: is now called rest"]);
    for (const term of ["chance", "reward"])
      expect((await rowsOfEdit(game((is) => ({ [term]: () => (is ? 2 : 1) })))).join()).not.toContain("called");
  });
});

describe("a row", () => {
  const withMoves = (names, move, start) => (is) =>
    gameOf(start, Object.fromEntries(names.map((name, at) => [name, (s) => move(s, is, at)])));

  test("is shared only by moves with equal values", async () => {
    const game = withMoves([..."abcdefghi"], ({ hp }, is, at) => ({ hp: [hp[0], hp[1] - (at + 1) * (is ? 2 : 1)] }), {
      hp: [99, 99],
    });
    expect(await rowsOfEdit(game, { maxDepth: 1 })).toEqual(
      [..."abcdefghi"].map((card, at) => `${card}: hp[1] −${at + 1} → −${2 * at + 2}`),
    );
  });

  test("is headed by the cause", async () => {
    const roads = Array.from({ length: 8 }, (_, at) => `road (${at}, ${at + 1})`);
    const others = { wait: (s) => s, pass: (s) => s, sing: (s) => s };
    const built = (is) =>
      gameOf(
        { wood: 9 },
        { ...others, ...Object.fromEntries(roads.map((road) => [road, (s) => ({ wood: s.wood - 1 - is })])) },
      );
    expect(await rowsOfEdit(built, { maxDepth: 1 })).toEqual(["road (…) (8 moves): wood −1 → −2"]);

    const cards = [..."abcde"];
    const poisoned = withMoves(cards, (s, is, at) => ({ hp: s.hp - (s.isSick ? 1 + is : 0), isSick: at === 0 }), {
      hp: 30,
      isSick: false,
    });
    expect(await rowsOfEdit(poisoned)).toEqual(["every move: hp −1 → −2, where isSick is true"]);

    const covers = {
      cards: { items: cards, uses: (_s, card) => card },
      relics: { items: ["idol"], uses: (_s, card) => (card < "d" ? "idol" : undefined) },
    };
    const idol = (is) => ({
      ...withMoves(cards, (s, is, at) => ({ gold: s.gold + (at < 3 ? 1 + is : 0) }), { gold: 0 })(is),
      covers,
    });
    expect(await rowsOfEdit(idol, { maxDepth: 1 })).toEqual(["idol (3 moves): gold +1 → +2"]);
  });

  test("leads with what few moves change", async () => {
    const game = withMoves(
      [..."abcd"],
      (s, is, at) => ({ energy: s.energy - at - 1 - (is && at === 0), burn: at === 0 ? 1 + is : 0 }),
      { energy: 9, burn: 0 },
    );
    expect(await rowsOfEdit(game, { maxDepth: 1 })).toEqual(["a: burn +1 → +2, energy −1 → −2"]);
  });

  test("keeps a board whole, and says that a list was only reordered", async () => {
    const board = (is) =>
      gameOf(
        {
          tiles: [
            [0, 0],
            [0, 0],
          ],
        },
        { drop: () => ({ tiles: [[0, 0], is ? [0, 2] : [2, 0]] }) },
      );
    const { rows } = await notesBetween(board(false), board(true));
    expect(rows[0].effects).toMatchObject([{ field: "tiles", before: "[[0,0],[2,0]]", after: "[[0,0],[0,2]]" }]);
    for (const card of [(name) => name, (name) => ({ name })]) {
      const game = (is) => gameOf({ hand: [] }, { draw: () => ({ hand: [...(is ? "cab" : "abc")].map(card) }) });
      expect(await rowsOfEdit(game)).toEqual(["draw: hand is only reordered"]);
    }
  });
});

test("a change on a long line is shown on a short one, which is the trace too", async () => {
  const game = (is) =>
    gameOf(
      { keys: 0, gold: 0, day: 0 },
      {
        find: (s) => ({ keys: s.keys + 1 }),
        wait: (s) => ({ day: s.day + 1 }),
        open: (s) => ({ gold: s.gold + (is && s.keys > 4 ? 2 : 1) }),
      },
    );
  const { rows, state } = await notesBetween(game(false), game(true), { lines: 3, steps: 60 });
  const line = [...new Array(5).fill("find"), "open"];
  expect([rows.map(({ trace }) => trace), state?.trace]).toEqual([[line], line]);
});

describe("up to five edits to a generated card game", () => {
  const [PARTS, FIELDS] = [
    ["damage", "gold", "heal"],
    ["foeHp", "gold", "hp"],
  ];
  const card = fc.record({
    damage: fc.integer({ min: 0, max: 9 }),
    gold: fc.integer({ min: -3, max: 3 }),
    heal: fc.integer({ min: 0, max: 4 }),
  });
  const edit = fc.record({
    card: fc.integer({ min: -2, max: 7 }),
    part: fc.nat(2),
    by: fc.integer({ min: 1, max: 6 }),
  });
  const design = fc.record({
    cards: fc.array(card, { minLength: 8, maxLength: 8 }),
    edits: fc.uniqueArray(edit, { minLength: 1, maxLength: 5, selector: ({ card }) => Math.max(-1, card) }),
    hasSlots: fc.boolean(),
    isOnLines: fc.boolean(),
  });

  /** A hand of three, from a deck that goes round. Health and the foe's stop at their limits. */
  function rulesOf(cards, start, hasSlots) {
    const cardOf = ({ hand }, action) => (hasSlots ? hand[action.slice(1)] : action);
    return {
      initial: () => ({ ...start, hand: ["c0", "c1", "c2"], pile: ["c3", "c4", "c5", "c6", "c7"] }),
      actions: ({ hand }) => hand.map((name, slot) => (hasSlots ? `p${slot}` : name)),
      apply(state, action) {
        const name = cardOf(state, action);
        const { damage, gold, heal } = cards[name.slice(1)];
        return {
          foeHp: Math.max(0, state.foeHp - damage),
          gold: state.gold + gold,
          hp: Math.min(60, state.hp + heal),
          hand: [...state.hand.filter((other) => other !== name), state.pile[0]],
          pile: [...state.pile.slice(1), name],
        };
      },
      outcome: ({ foeHp }) => (foeHp === 0 ? "won" : undefined),
      ...(hasSlots && { covers: { cards: { items: cards.map((_, at) => `c${at}`), uses: cardOf } } }),
    };
  }

  const signed = (number) => (number === 0 ? "±0" : `${number > 0 ? "+" : "−"}${Math.abs(number)}`);

  test("each has a row with its values, and no other card has one", async () => {
    await fc.assert(
      fc.asyncProperty(design, async ({ cards, edits, hasSlots, isOnLines }) => {
        const start = { foeHp: 90, gold: 10, hp: 10 };
        const [newCards, newStart] = structuredClone([cards, start]);
        const wanted = edits.map(({ card, part, by }) => {
          const field = FIELDS[part];
          if (card < 0) newStart[field] += by;
          if (card < 0) return `: ${field} ${start[field]} → ${newStart[field]}`;
          newCards[card][PARTS[part]] += by;
          const [was, is] = [cards, newCards].map((all) => signed(all[card][PARTS[part]] * (part === 0 ? -1 : 1)));
          return `c${card}: ${field} ${was} → ${is}`;
        });
        const options = isOnLines ? { maxDepth: 1, lines: 8, steps: 25 } : { maxDepth: 6 };
        const { rows, texts } = await notesBetween(
          rulesOf(cards, start, hasSlots),
          rulesOf(newCards, newStart, hasSlots),
          options,
        );
        const told = rows.flatMap(({ moves }, at) =>
          moves.map((move) => `${move}: ${texts[at].replace(/^.*?: |(;| \(inf).*/g, "")}`),
        );
        expect(told.sort()).toEqual(wanted.sort());
      }),
      { seed: 26, numRuns: 20 },
    );
  });
});

describe("what lies behind a rename or a changed start", () => {
  test("a renamed move that does something else in other states is named", async () => {
    const game = (isNew) =>
      gameOf(
        { gold: 5, sword: 0, foe: 500 },
        {
          [isNew ? "strike" : "hit"]: ({ foe, sword }) => ({ foe: foe - (sword ? (isNew ? 90 : 9) : 2) }),
          buy: ({ gold, sword }) => !sword && { sword: 1, gold: gold - (isNew ? 4 : 3) },
        },
      );
    const { texts, patch } = await notesBetween(game(false), game(true));
    expect([texts, patch.consequences]).toEqual([
      ["buy: gold −3 → −4", "hit: is now called strike"],
      ["what strike does"],
    ]);
  });

  test("a move that lost its price has a row", async () => {
    const game = (isNew) =>
      gameOf(
        { gold: isNew ? 6 : 3, foe: 100 },
        {
          mine: ({ gold }) => ({ gold: gold + 1 }),
          nuke: ({ gold, foe }) => (isNew || gold >= 7) && { foe: foe - 20 },
        },
      );
    expect(await rowsOfEdit(game, { maxDepth: 6 })).toContainEqual(expect.stringMatching(/^nuke: now legal.*inferred/));
  });

  test.each([
    [
      (isNew) => ({ player: ({ turn }) => (isNew || turn % 2 === 0 ? "ann" : "bob") }),
      "go: next player bob → ann (inferred)",
    ],
    [
      (isNew) => ({ outcome: ({ turn }) => (turn < 3 ? undefined : isNew ? "lost" : "won") }),
      "go: outcome won → lost (inferred)",
    ],
  ])("so has another player or ending (%#)", async (parts, row) => {
    const game = (isNew) =>
      gameOf({ gold: isNew ? 6 : 5, turn: 0 }, { go: ({ turn }) => ({ turn: turn + 1 }) }, parts(isNew));
    expect(await rowsOfEdit(game)).toEqual(["the start: gold 5 → 6", row]);
  });

  test("an effect that in some states never comes is not called late", async () => {
    const game = (isNew) =>
      gameOf(
        { turn: 0, gold: 10, asks: "" },
        {
          buy: ({ turn, gold, asks }) => !asks && { turn: turn + 1, asks: "buy", gold: isNew ? gold : gold - 3 },
          wait: ({ turn, asks }) => !asks && { turn: turn + 1, asks: "wait" },
          ok: ({ turn, gold, asks }) =>
            asks && { turn: turn + 1, asks: "", gold: isNew && asks === "buy" && turn < 5 ? gold - 3 : gold },
        },
      );
    expect(await rowsOfEdit(game, { maxDepth: 6 })).toEqual(["buy: gold −3 → ±0"]);
  });

  test("moves with other symbols or lists do not share a row", async () => {
    const game = (isNew) =>
      gameOf(
        { trump: "-", deck: ["x"] },
        {
          a: () => ({ trump: isNew ? "♠" : "♥" }),
          b: () => ({ trump: isNew ? "♦" : "♣" }),
          c: () => ({ deck: isNew ? ["fire", "curse"] : ["fire"] }),
          d: () => ({ deck: isNew ? ["curse", "ice"] : ["ice"] }),
        },
      );
    expect((await rowsOfEdit(game, { maxDepth: 1 })).map((row) => row.split(":")[0])).toEqual(["a", "b", "c", "d"]);
  });
});

test.each([
  [9, 9],
  [30, 1],
])("%i moves that each leave another long text take %i rows", async (count, rows) => {
  const game = (isNew) => {
    const moves = Array.from({ length: count }, (_, at) => [
      `write ${"x".repeat(at + 1)}`,
      () => ({ page: `${"lorem ipsum ".repeat(5)}${isNew ? at : "none"}` }),
    ]);
    return gameOf({ page: "" }, Object.fromEntries(moves));
  };
  expect(await rowsOfEdit(game, { maxDepth: 1 })).toHaveLength(rows);
});
