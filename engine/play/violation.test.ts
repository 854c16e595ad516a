import { describe, expect, test } from "vitest";
import { explore } from "../measure/explore.js";
import { Misbehaviour } from "../rules/misbehaviour.js";
import { ILLEGAL } from "../rules/rules.js";
import { staged } from "../rules/staged.js";
import { sourceOf } from "./violation.js";

/** Three steps of "good", with "bad" on offer at each. `bad` says what that move does. */
function game(bad, entry = {}) {
  return {
    initial: () => ({ at: 0, notes: [] }),
    actions: () => ["bad", "good"],
    apply: (state, action) => (action === "bad" ? bad(state) : { ...state, at: state.at + 1 }),
    outcome: ({ at }) => (at === 3 ? "done" : undefined),
    view: ({ at }) => at,
    ...entry,
  };
}
const fail = () => {
  throw new Error("boom");
};
const sink = (state) => ({ ...state, at: -1 - Math.abs(state.at) });
const stuckBelowZero = { actions: ({ at }) => (at < 0 ? [] : ["bad", "good"]) };
const endsBelowZero = { outcome: ({ at }) => (at === 3 || at < 0 ? "done" : undefined) };
const twice = { actions: () => ["bad", "good", "bad"] };

describe.each([
  ["below zero", game(sink, { ...endsBelowZero, never: { "below zero": ({ at }) => at < 0 } }), 4],
  ["forward", game(sink, { ...endsBelowZero, everyStep: { forward: (a, _, b) => b.at > a.at } }), 4],
  ["throws", game(fail), 4],
  ["bad-result", game(() => undefined), 4],
  ["duplicate-label", game((state) => state, twice), 4],
  ["unknown-label", game((state) => state, { alphabet: ["good"] }), 4],
  ["mutation", game((state) => Object.assign(state, { at: 3 })), 4],
  ["nondeterminism", game((state) => ({ ...state, at: Math.random() < 0.5 ? 3 : state.at })), 4],
  [
    "coarse-key",
    game((state) => ({ ...state, isCursed: true }), {
      outcome: ({ at, isCursed }) => (at < 3 ? undefined : isCursed ? "lost" : "done"),
    }),
    4,
  ],
  // The move into a dead end is sound, so that state stays in the graph.
  ["dead-end", game(sink, stuckBelowZero), 7],
])("a known %s", (check, rules, states) => {
  const reason = "on the list";

  test("fails while it is not listed", () => {
    expect(explore(rules).violations.map((violation) => violation.check)).toEqual([check]);
  });

  test.each([undefined, "bad"])("is counted and leads nowhere, with the label %s", (label) => {
    for (const thorough of [false, true]) {
      const measurement = explore(rules, { known: [{ check, label, reason }], thorough });
      expect(measurement.violations).toEqual([]);
      expect(measurement.known).toEqual([{ check, label, count: 3 }]);
      expect(measurement.states).toMatchObject({ total: states, truncated: [] });
    }
  });

  test("still fails if it is listed for another label", () => {
    const { violations } = explore(rules, { known: [{ check, label: "good", reason }] });
    expect(violations.map((violation) => [violation.check, violation.trace])).toEqual([[check, ["bad"]]]);
  });

  test("does not excuse another violation", () => {
    const stricter = { ...rules, never: { ...rules.never, two: ({ at }) => at === 2 } };
    const { violations } = explore(stricter, { known: [{ check, reason }] });
    expect(violations).toMatchObject([{ check: "two", trace: ["good", "good"] }]);
  });
});

const unguarded = staged({
  initial: () => 0,
  begin: () => [],
  picks: () => ["step"],
  pick: (_board, draft, choice) => [...draft, choice],
  isComplete: (_board, draft) => draft.length === 1,
  commit: (board, draft) => (draft.length === 1 ? board + 1 : ILLEGAL),
  outcome: (board) => (board >= 2 ? "done" : undefined),
  guarded: true,
});

test.each([
  ["unguarded-commit", "step", unguarded, 1],
  [
    "exit",
    "bad",
    game(() => {
      throw new Misbehaviour("exit", "as a confined process.exit does");
    }),
    3,
  ],
])("a known %s is counted, with and without its label", (check, ownLabel, rules, count) => {
  expect(explore(rules).violations).toMatchObject([{ check }]);
  for (const label of [undefined, ownLabel]) {
    const { violations, known } = explore(rules, { known: [{ check, label, reason: "old" }] });
    expect([violations, known]).toEqual([[], [{ check, label, count }]]);
  }
});

test("a known `sometimes` class may stay unreached", () => {
  const rules = game((state) => state, { sometimes: { far: ({ at }) => at > 3 } });
  expect(explore(rules).violations).toMatchObject([{ check: "far" }]);
  expect(explore(rules, { known: [{ check: "far", reason: "later" }] })).toMatchObject({
    violations: [],
    known: [{ check: "far", count: 1 }],
  });
});

test.each([
  ["nondeterminism", (state) => ({ ...state, at: Math.floor(Math.random() * 1e9) })],
  ["mutation", (state) => ({ ...state, at: 10 + state.notes.push("bad") })],
])("a known %s does not make merged states seem to part", (check, bad) => {
  const rules = game(bad, {
    actions: () => ["bad", "good", "fine"],
    apply: (state, action) => (action === "bad" ? bad(state) : { ...state, at: state.at + 1, via: action }),
  });
  for (const label of [undefined, "bad"]) {
    const { violations, states } = explore(rules, { known: [{ check, label, reason: "old" }] });
    expect([violations, states.total]).toEqual([[], 4]);
  }
});

test("the state behind a known violation is not held against the one that it looks like", () => {
  const rules = game((state) => ({ ...state, isBroken: true }), { never: { broken: ({ isBroken }) => isBroken } });
  expect(explore(rules, { known: [{ check: "broken", reason: "old" }] }).violations).toEqual([]);
});

test.each([
  [{ check: "throw", reason: "x" }, 'unknown check "throw". Did you mean "throws"?'],
  [{ check: "timeout", reason: "x" }, "cannot be known"],
  [{ check: "throws" }, "known[0].reason"],
])("the entry %j is refused", (entry, message) => {
  expect(() => explore(game(fail), { known: [entry] })).toThrow(message);
});

test.each([
  [null, "null"],
  [{ code: "E_MOVE" }, '{"code":"E_MOVE"}'],
  [Object.create(null), "{}"],
])("rules that throw %j are told so", (thrown, text) => {
  const { violations } = explore(
    game(() => {
      throw thrown;
    }),
  );
  expect(violations).toMatchObject([{ check: "throws", message: `\`apply\` threw ${text}` }]);
});

test("a place in the project is preferred to one in a package", () => {
  const at = (...files) => ({ stack: files.map((file) => `    at f (${process.cwd()}/${file})`).join("\n") });
  expect(sourceOf(at("node_modules/a/index.js:1:2", "my game/rules.ts?rulegate=3:4:5"))).toBe("my game/rules.ts:4:5");
  expect(sourceOf(at("node_modules/a/index.js:1:2"))).toBe("node_modules/a/index.js:1:2");
  expect(sourceOf("not an error")).toBeUndefined();
});
