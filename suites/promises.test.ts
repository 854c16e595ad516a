import { choice, defineRules, explore, ILLEGAL, mutable, staged } from "rulegate";
import { describe, expect, test } from "vitest";
import { knownEntry } from "../engine/play/known.js";
import { counter, judgeChange, said } from "./support/judging.js";

const found = (rules, options?) =>
  explore(rules, options).violations.map(({ check, message, trace }) => [check, message, trace.join(" ")]);

/** `combo` is out of view, and doubles every third call. */
const poker = (parts = {}) =>
  mutable({
    create: () => ({ pot: 0, stage: 0, combo: 0, past: [] }),
    actions: () => ["bet", "call"],
    play(game, move) {
      game.past.push({ pot: game.pot, stage: game.stage, combo: game.combo });
      if (move === "bet") game.pot++;
      else game.stage += ++game.combo % 3 === 0 ? 2 : 1;
    },
    view: ({ pot, stage }) => ({ pot, stage }),
    outcome: ({ stage, pot }) => (stage >= 7 || pot === 6 ? "over" : undefined),
    ...parts,
  });
const undoing = (kept?) => (game) => void Object.assign(game, game.past.pop(), kept && { [kept]: game[kept] });
const loading =
  (lost = {}) =>
  (game) => ({ ...structuredClone(game), ...lost });

describe.each([[{}], [{ clone: structuredClone }]])("with %o", (parts) => {
  test("rules that keep their promises pass, with the figures that they had", () => {
    const options = { samples: { count: 5, depth: 20, seed: 1 } };
    const { promises, ...figures } = explore(poker({ ...parts, undo: undoing(), reload: loading() }), options);
    expect([promises, figures]).toEqual([["reload", "undo"], explore(poker(parts), options)]);
  });

  test("an undo that forgets a field is named with it, on the shortest line", () => {
    expect(found(poker({ ...parts, undo: undoing("stage") }))).toEqual([
      ["lossy-undo", "after `call` and undo, `stage` is 1, not 0", "call"],
    ]);
  });

  test("what no view shows comes out when the move is made again, or later", () => {
    expect(found(poker({ ...parts, undo: undoing("combo") }))).toEqual([
      ["lossy-undo", "in a game whose moves were each undone and made again, `stage` is 3, not 2", "call call"],
    ]);
    expect(found(poker({ ...parts, reload: loading({ combo: 0 }) }))).toEqual([
      ["lossy-reload", "in a game that was reloaded on the way, `stage` is 3, not 4", "call call call"],
    ]);
  });
});

test("a reload that loses a field, a move or the player, or that throws, is named", () => {
  expect(found(poker({ reload: loading({ pot: 0 }) }))).toEqual([
    ["lossy-reload", "after a reload, `pot` is 0, not 1", "bet"],
  ]);
  const actions = ({ combo }) => ["bet", "call", ...(combo === 1 ? ["raise"] : [])];
  expect(found(poker({ actions, reload: loading({ combo: 0 }) }))[0]).toEqual([
    "lossy-reload",
    "after a reload, `actions` lacks raise",
    "call",
  ]);
  expect(found(poker({ player: ({ combo }) => `p${combo % 2}`, reload: loading({ combo: 0 }) }))[0][1]).toBe(
    "after a reload, `player` is p0, not p1",
  );
  expect(found(poker({ reload: (game) => (game.pot === 2 ? game.save() : undefined) }))).toEqual([
    ["lossy-reload", expect.stringContaining("`reload` threw TypeError"), "bet bet"],
  ]);
  expect(found(poker({ reload: (game) => game }))[0][1]).toContain("`reload` returned the same game");
});

test("what players are sent must come back too", () => {
  const seenBy = ({ combo }) => ({ north: { combo } });
  expect(found(poker({ seenBy, reload: loading({ combo: 0 }) }))).toEqual([
    ["lossy-reload", "after a reload, `seenBy.north.combo` is 0, not 1", "call"],
  ]);
});

test("a promise that no longer finds anything to check is weakened, with a warning", () => {
  const [before, after] = [loading(), () => undefined].map((reload) => ({ rules: poker({ reload }) }));
  expect(said(judgeChange(before, after))).toEqual(["weakened: `reload` no longer finds anything to check"]);
  expect(explore(after.rules).warnings).toEqual([expect.stringContaining("`reload` was never put to the test")]);
});

test("a part may decline", () => {
  const reload = (game) => (game.combo === 0 ? loading({ combo: 0 })(game) : undefined);
  expect(found(poker({ reload, undo: () => ILLEGAL }))).toEqual([]);
});

test("luck is the same after a reload and an undo, whatever they draw", () => {
  const dice = poker({
    play(game) {
      game.past.push({ pot: game.pot, stage: game.stage++ });
      game.pot += Math.floor(Math.random() * 2);
    },
    undo: (game) => undoing()(game) ?? Math.random(),
    reload: loading({
      get combo() {
        return Math.random();
      },
    }),
  });
  expect(found(dice, { random: { seed: 1 }, samples: { count: 5, depth: 9, seed: 1 } })).toEqual([]);
});

test("plain rules and staged ones return the state", () => {
  expect(found(counter(5, [1], { undo: ({ n }) => ({ n: n - 1 }), reload: structuredClone }))).toEqual([]);
  expect(found(counter(5, [1, 2], { undo: ({ n }) => ({ n: n - 1 }) }))).toEqual([
    ["lossy-undo", "after `+2` and undo, `n` is 1, not 0", "+2"],
  ]);
  expect(found(counter(5, [1], { undo: () => {} }))[0][0]).toBe("bad-result");
  const game = {
    ...{ initial: () => 0, begin: () => 0, picks: () => ["a"], pick: (_, draft) => draft + 1 },
    ...{
      isComplete: (_, draft) => draft === 2,
      commit: (board) => board + 1,
      outcome: (board) => (board === 3 ? "over" : undefined),
    },
    reload: (board) => board % 2,
  };
  for (const by of ["turn", "pick"])
    expect(found(staged({ ...game, by }))[0]).toEqual(["lossy-reload", expect.any(String), "a a a a"]);
  expect(() => staged({ ...game, refusesUnlisted: true })).toThrow("`guarded`");
});

describe("refusesUnlisted", () => {
  const shed = (onUnheld) =>
    defineRules({
      initial: () => ({ hand: [1, 2, 3], table: 0 }),
      actions: ({ hand }) => hand.map((card) => `play ${card}`),
      apply(state, move) {
        const card = Number(move.slice(5));
        const next = { hand: state.hand.filter((held) => held !== card), table: state.table + card };
        return state.hand.includes(card) ? next : onUnheld(next);
      },
      outcome: ({ hand }) => (hand.length ? undefined : "out"),
      refusesUnlisted: true,
    });

  test("a label that was met elsewhere must be refused, and not by throwing", () => {
    expect(found(shed(() => ILLEGAL))).toEqual([]);
    expect(found(shed((next) => next))).toEqual([
      ["accepts-unlisted", "`play 1` is not listed here, yet it is accepted", "play 1 play 1"],
    ]);
    expect(found(shed(() => null.card))).toEqual([
      ["accepts-unlisted", expect.stringContaining("`apply` threw TypeError"), "play 1 play 1"],
    ]);
    expect(found({ ...shed((next) => next), refusesUnlisted: false })).toEqual([]);
  });

  test.each([
    [
      choice.split("pay", 12, { coins: 10, ore: 10 }),
      ({ coins, ore }) => coins + ore === 12 && coins >= 0 && ore >= 0 && coins <= 11 && ore <= 10,
    ],
    [choice.split("pay", 5, { coins: 10, ore: 10 }), ({ coins, ore }) => coins + ore === 5 && coins <= 10 && ore <= 10],
    [choice.subset("drop", ["a", "b", "c"], { min: 2, max: 2 }), (cards) => cards.length === 2],
  ])("a part above its bound or below 0, and an item twice, are tried: %j", (listed, accepts) => {
    const rules = {
      initial: () => 0,
      actions: () => [listed],
      apply: (_, { value }) => (accepts(value) ? 1 : ILLEGAL),
      outcome: (n) => (n ? "over" : undefined),
    };
    expect(found({ ...rules, refusesUnlisted: true })).toEqual([
      ["accepts-unlisted", expect.any(String), expect.any(String)],
    ]);
  });

  const table = (play) =>
    mutable({
      create: () => ({ chips: 100, hand: ["ace", "king"], fines: 0 }),
      actions: ({ chips, hand }) => [choice.amount("bet", { min: 0, max: chips }), ...hand.map((card) => ({ card }))],
      label: ({ card }) => `show ${card}`,
      play: (game, { card, value }) => {
        if (card ? !game.hand.includes(card) : value < 0 || value > game.chips) return play(game, value);
        if (card) game.hand.splice(game.hand.indexOf(card), 1);
        else game.chips -= value;
      },
      refusesUnlisted: true,
    });

  test("values just out of range are tried, as are objects, and a refusal must change nothing", () => {
    const checks = (play) => found(table(play), { maxDepth: 2 });
    expect(checks(() => ILLEGAL)).toEqual([]);
    expect(checks((_, value) => (value === -1 ? undefined : ILLEGAL))).toEqual([
      ["accepts-unlisted", expect.any(String), "bet -1"],
    ]);
    const fining = (game, value) => {
      if (value === undefined) game.fines++;
      return ILLEGAL;
    };
    expect(checks(fining)).toEqual([
      [
        "accepts-unlisted",
        expect.stringMatching(/^`show \w+` is not listed here and is refused, yet after it `fines` is 1, not 0/),
        expect.stringMatching(/^(show \w+) \1$/),
      ],
    ]);
  });
});

describe("known", () => {
  test.each([
    poker({
      undo: undoing("stage"),
      outcome: undefined,
      actions: ({ pot, stage }) => (pot + stage < 2 ? ["bet", "call"] : []),
    }),
    poker({ reload: loading({ pot: 0 }) }),
  ])("takes the entry that is printed, and the search stays whole", (rules) => {
    const { known } = new Function(`return { ${knownEntry(explore(rules).violations[0])} }`)();
    expect(explore(rules, { known })).toMatchObject({ violations: [], states: explore(rules).states });
  });

  test("excuses one field, and hides no other", () => {
    const known = [{ check: "lossy-reload", message: "*, `pot` *", reason: "old" }];
    expect(found(poker({ reload: loading({ pot: 0, stage: 0 }) }), { known })).toEqual([
      ["lossy-reload", "after a reload, `stage` is 0, not 1", "call"],
    ]);
  });
});

test.each([
  { undo: undoing() },
  { reload: loading() },
  { refusesUnlisted: true },
  { seenBy: ({ pot }) => ({ north: pot }) },
])("removing %o is weakened", (part) => {
  expect(said(judgeChange({ rules: poker(part) }, { rules: poker() }))).toEqual([
    expect.stringMatching(`^weakened: \`${Object.keys(part)}\` was removed`),
  ]);
  expect(judgeChange({ rules: poker() }, { rules: poker(part) }).verdict).toBe("drift");
});

test("a misspelt promise is refused, and a helper with a like name is not", () => {
  expect(() => poker({ refuseUnlisted: true })).toThrow('Did you mean "refusesUnlisted"?');
  expect(() => poker({ seen_by: () => ({}) })).toThrow('Did you mean "seenBy"?');
  expect(found(poker({ redo: () => {}, load: () => {} }))).toEqual([]);
});

describe("two games that share an object", () => {
  const nim = (isShared, parts) => {
    const blank = { history: [], log: [] };
    const setup = (stones = 5) => ({ stones, ...blank, ...(!isShared && { history: [] }) });
    return mutable({
      create: () => setup(),
      actions: ({ stones }) => [1, 2].filter((take) => take <= stones),
      play(game, take) {
        game.history.push(take);
        game.stones -= take;
      },
      outcome: ({ stones }) => (stones ? undefined : "over"),
      ...parts(setup),
    });
  };
  const shared = [["shared-state", "two games from `create` share `history`: playing one changes the other", "1"]];

  test("are reported as that, with or without `clone`", () => {
    expect(
      found(nim(true, (setup) => ({ clone: ({ stones }) => setup(stones), view: ({ stones }) => stones }))),
    ).toEqual(shared);
    expect(found(nim(true, () => ({})))).toEqual(shared);
  });

  test("are not blamed for a shallow clone, or for luck, where they share only a log", () => {
    const play = (game, take) => {
      game.log.push(take);
      game.stones -= Math.random() < 0.5 ? 1 : take;
    };
    expect(found(nim(false, () => ({ play, view: ({ stones }) => stones })))[0][0]).toBe("nondeterminism");
    expect(found(nim(false, () => ({ clone: (game) => ({ ...game }) })))[0][0]).toBe("mutation");
  });
});
