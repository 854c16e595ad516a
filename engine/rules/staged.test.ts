import { describe, expect, test } from "vitest";
import { codeBlock } from "../../suites/support/docs.js";
import { judgeChange, said } from "../../suites/support/judging.js";
import { TempProject } from "../../suites/support/project.js";
import { explore } from "../measure/explore.js";
import { ILLEGAL } from "./rules.js";
import { staged } from "./staged.js";

/** A turn takes two of the four coins, in either order. */
const coins = {
  initial: () => ({ left: ["a", "b", "c", "d"] }),
  begin: () => [],
  picks: ({ left }, draft) => left.filter((coin) => !draft.includes(coin)),
  pick: (_, draft, coin) => [...draft, coin],
  isComplete: (_, draft) => draft.length === 2,
  commit: ({ left }, draft) => ({ left: left.filter((coin) => !draft.includes(coin)) }),
  draftKey: (draft) => draft.toSorted(),
  outcome: ({ left }) => (left.length === 0 ? "won" : undefined),
};
const game = (parts = {}, by = "turn") => staged({ ...coins, ...parts, by });
const faults = (rules) =>
  explore(rules)
    .violations.map(({ check, message }) => `${check}: ${message}`)
    .join("\n");

test("by turn, pick orders are one action", () => {
  const { states, sequences, labels, drafts, violations } = explore(game());
  expect([states.perDepth, sequences.perDepth, violations]).toEqual([[1, 6, 1], ["1", "6", "6"], []]);
  expect(Object.keys(labels)).toEqual(["a b", "a c", "a d", "b c", "b d", "c d"]);
  expect(drafts).toMatchObject({ total: "16", deadEnds: "0", pickOrders: "24", picksPerTurn: { 2: 12 } });
  expect(explore(game({ draftKey: undefined })).sequences.perDepth).toEqual(["1", "12", "24"]);
});

test("by pick, a state is the board and the draft", () => {
  const { states, sequences, drafts, violations } = explore(game({}, "pick"));
  expect([states.perDepth, sequences.perDepth, violations]).toEqual([
    [1, 4, 6, 12, 1],
    ["1", "4", "12", "24", "24"],
    [],
  ]);
  expect(drafts).toMatchObject({ total: "16", deadEnds: "0" });
});

test("orders are merged while searching: 12! of them cost one visit to each subset", () => {
  let visits = 0;
  const picks = (board, draft) => ++visits && coins.picks(board, draft);
  const rules = game({
    initial: () => ({ left: [..."abcdefghijkl"] }),
    picks,
    isComplete: (_, draft) => draft.length === 12,
  });
  expect(rules.actions(rules.initial())).toHaveLength(1);
  expect(visits).toBe(2 ** 12 - 1);
});

test("a finished board is tried with one turn, not with all", () => {
  const tried = new Set();
  const commit = (_, draft) => tried.add(String(draft)) && ILLEGAL;
  expect(faults(game({ guarded: true, outcome: () => "won", commit }))).toBe("");
  expect([...tried]).toEqual(["a,b"]);
});

describe.each(["turn", "pick"])("by %s", (by) => {
  const guard = (isRefused) => ({
    guarded: true,
    outcome: ({ left }) => (left.length <= 2 ? "won" : undefined),
    commit: (board, draft) => (isRefused(board, draft) ? ILLEGAL : coins.commit(board, draft)),
  });

  test.each([
    [
      "a pick that changes the board",
      { pick: (board, draft, coin) => board.left.push("x") && [...draft, coin] },
      /^mutation/m,
    ],
    ["a commit that changes the board", { commit: (board) => ({ left: board.left.splice(2) }) }, /^mutation/m],
    [
      "a pick that returns its draft",
      { pick: (_, draft, coin) => draft.push(coin) && draft },
      /^mutation: `pick` returned the draft/,
    ],
    [
      "a pick that changes its draft and copies it",
      { pick: (_, draft, coin) => draft.push(coin) && [...draft] },
      /^mutation: .* changed the draft/,
    ],
    ["a pick that returns nothing", { pick: () => {} }, /^bad-result: `pick` returned undefined/],
    [
      "a commit that takes an unfinished draft",
      guard(({ left }, draft) => left.length <= 2 || draft.length === 0),
      /^unguarded-commit: .*unfinished draft "a"/,
    ],
    [
      "a commit after the end",
      guard((_, draft) => draft.length < 2),
      /^unguarded-commit: .*"c d" after the game's end/,
    ],
    ["a board with no turn and no outcome", { outcome: () => undefined }, /^dead-end/],
  ])("%s is a violation", (_, parts, fault) => expect(faults(game(parts, by))).toMatch(fault));

  test("a commit that guards itself passes", () => {
    expect(
      faults(
        game(
          guard(({ left }, draft) => left.length <= 2 || draft.length < 2),
          by,
        ),
      ),
    ).toBe("");
  });

  test("checks and rewards see whole turns", () => {
    const everyStep = {
      "takes two": (before, draft, after) =>
        before.left.length - after.left.length === draft.length && draft.length === 2,
    };
    const { violations, odds } = explore(game({ everyStep, reward: () => 5 }, by), { odds: true });
    expect([violations, odds.bestReward]).toEqual([[], 10]);
  });

  test("a pick that strands the player is flagged, with the shortest dead end", () => {
    const picks = (board, draft) => (draft[0] === "d" && board.left.length === 2 ? [] : coins.picks(board, draft));
    const judgement = judgeChange({ rules: game({}, by) }, { rules: game({ picks }, by) });
    const { message, trace } = judgement.findings.find(({ subject }) => subject === "dead ends");
    expect(judgement.verdict).toBe("drift");
    expect(message).toContain(
      by === "turn" ? "0 → 3. The shortest is after 1 step, by the picks: d" : "0 → 3. The shortest is after 3 steps",
    );
    expect(trace).toEqual(by === "turn" ? ["a b"] : ["a", "b", "d"]);
  });

  test("dropping `guarded` is weakened", () => {
    const parts = guard(({ left }, draft) => left.length <= 2 || draft.length < 2);
    expect(said(judgeChange({ rules: game(parts, by) }, { rules: game({ ...parts, guarded: false }, by) }))).toEqual([
      "weakened: `commit` is no longer held to its guards",
    ]);
  });
});

test("a draftKey that cannot tell drafts apart is a violation", () => {
  expect(faults(game({ draftKey: () => 0 }))).toMatch(/^bad-result: a turn can go on forever/);
  const isComplete = (_, draft) => draft.length === 2 || draft[0] === "a";
  expect(faults(game({ isComplete, draftKey: (draft) => draft.length }))).toMatch(/^coarse-key: `draftKey`/);
});

test.each([
  [{ commit: undefined }, /commit/],
  [{ by: "move" }, /"turn" or "pick"/],
  [{ chance: () => 1 }, /no `chance`/],
  [{ draftKey: undefined, draftkey: () => 1 }, /draftKey/],
])("%o is refused", (parts, message) => expect(() => staged({ ...coins, ...parts })).toThrow(message));

test("the example in the docs plays as they say", async () => {
  const project = new TempProject({ "coins.ts": codeBlock("docs/reference/turns.md", "An example") });
  const { labels, drafts, violations } = explore((await import(project.path("coins.ts"))).rules);
  expect(Object.keys(labels)).toEqual(["1 2", "1 3", "1 4", "2 3"]);
  expect([drafts.shortestDeadEnd, violations]).toEqual([{ line: [], picks: ["5"] }, []]);
});

test.each(["turn", "pick"])("by %s, a game keeps the parts that it inherits, as a class instance does", (by) => {
  const inherited = Object.assign(Object.create(coins), { by });
  expect(explore(staged(inherited)).outcomes.won.count).toBe(1);
});

test("more turns of the same length are reported as that", () => {
  const findings = said(judgeChange({ rules: game() }, { rules: game({ draftKey: undefined }) }));
  expect(findings).toContain("drift: turns that can be played: 12 → 24");
});
