import { explore } from "rulegate";
import { expect, test } from "vitest";
import { baselineOf, judgeChange, said } from "./support/judging.js";
import { notesBetween } from "./support/notes.js";

const fair = (state, owner, player) => owner === player || owner === state.knocker;
const leaking = (state, owner, player) => owner === player || state.knocker !== null;

/** After a knock, the knocker's hand is shown to both. */
function rummy({ shows = fair, mask = () => null, pile = [3, 9, 4], more = () => ({}) } = {}) {
  const sentTo = (state, player) => ({
    hands: state.hands.map((hand, owner) => (shows(state, owner, player) ? hand : mask(hand))),
    ...more(state),
  });
  return {
    initial: () => ({
      hands: [
        [1, 5],
        [2, 7],
      ],
      pile,
      player: 0,
      knocker: null,
      isOver: false,
    }),
    actions: (state) =>
      state.knocker !== null ? ["lay off", "keep"] : ["knock", ...(state.pile.length ? ["swap"] : [])],
    apply(state, move) {
      const [player, hand] = [1 - state.player, state.hands[state.player]];
      if (move === "knock") return { ...state, player, knocker: state.player };
      if (move === "swap")
        return {
          ...state,
          player,
          pile: state.pile.slice(1),
          hands: state.hands.with(state.player, [hand[1], state.pile[0]]),
        };
      return {
        ...state,
        isOver: true,
        hands: move === "keep" ? state.hands : state.hands.with(state.player, hand.slice(1)),
      };
    },
    outcome: (state) => (state.isOver ? "over" : undefined),
    seenBy: (state) => ({ north: sentTo(state, 0), south: sentTo(state, 1) }),
  };
}
const judged = (before, after) => said(judgeChange({ rules: rummy(before) }, { rules: rummy(after) }));
const LEAKS = ["weakened: north now sees hands[1]", "weakened: south now sees hands[0]"];

test.each([() => null, () => undefined, () => [], (hand) => hand.map(() => "?")])(
  "a hand that was hidden by %s and is now sent needs approval",
  async (mask) => {
    expect(judged({ mask }, { mask, shows: leaking })).toEqual(LEAKS);
    expect((await notesBetween(rummy({ mask }), rummy({ mask, shows: leaking }))).texts).toEqual([
      "knock: north now sees hands[1]; on other lines south now sees hands[0]",
    ]);
  },
);

test("so it does beside a change in play, which alone needs none", () => {
  const pile = [3, 9, 4, 8];
  expect(judged({}, { pile, shows: leaking })).toEqual(expect.arrayContaining(LEAKS));
  expect(judged({}, { pile, more: (state) => ({ pile: state.pile }) })).toContain("weakened: north now sees pile");
  expect(judgeChange({ rules: rummy() }, { rules: rummy({ pile }) }).verdict).toBe("drift");
});

test("so does a hand that is sent as often as it was, but at other times", () => {
  const shows = (state, owner, player) => owner === player || player === state.knocker;
  expect(judged({}, { shows })).toEqual(LEAKS);
});

test("seeing less, or other values, is drift with a note", async () => {
  const drift = ["drift: the same play, but what players are sent differs"];
  expect(judged({ shows: leaking }, {})).toEqual(drift);
  const [before, after] = [0, 1].map((extra) => ({ more: ({ pile }) => ({ left: pile.length + extra }) }));
  expect(judged(before, after)).toEqual(drift);
  expect((await notesBetween(rummy(before), rummy(after))).texts).toEqual([
    "the start: north is sent left 3 → 4, south is sent left 3 → 4",
  ]);
  expect((await notesBetween(rummy({ shows: leaking }), rummy())).texts[0]).toMatch(
    /^knock: north no longer sees hands\[1\]/,
  );
});

test("it is no part of a state's identity, and counts after every move, merged or not", () => {
  const { seenBy: _, ...blind } = rummy();
  expect(baselineOf({ rules: rummy() }).states).toEqual(baselineOf({ rules: blind }).states);
  const walk = (tells) => ({
    initial: () => ({ at: 0 }),
    actions: ({ at }) => (at < 2 ? ["left", "right"] : []),
    apply: ({ at }, last) => ({ at: at + 1, last }),
    view: ({ at }) => at,
    seenBy: ({ at, last }) => ({ spy: { at, last: tells && last === "right" ? last : null } }),
  });
  expect(said(judgeChange({ rules: walk(false) }, { rules: walk(true) }))).toEqual(["weakened: spy now sees last"]);
});

test("what is no record of plain data is refused", () => {
  expect(explore({ ...rummy(), seenBy: () => 3 }).violations).toMatchObject([{ check: "bad-result" }]);
  expect(() => explore({ ...rummy(), seenBy: () => ({ north: () => {} }) })).toThrow(
    "What `seenBy` gives at the start holds",
  );
});

test("a pile that was shown only at the end, and now from the start, needs approval whatever else changes", () => {
  const [late, early] = [false, true].map((leaks) =>
    rummy({ more: ({ pile, isOver }) => ({ pile: leaks || isOver ? [0, ...pile] : null }) }),
  );
  const samples = (count) => ({ count, depth: 5, seed: 1 });
  const versioned = { ...early, view: (state) => ({ ...state, version: 2 }) };
  for (const rules of [early, versioned])
    expect(said(judgeChange({ rules: late, samples: samples(5) }, { rules, samples: samples(6) }))).toContain(
      "weakened: north now sees pile",
    );
});
