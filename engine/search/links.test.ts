import { expect, test } from "vitest";
import { makeBaseline } from "../baseline/baseline.js";
import { judge } from "../compare/judge.js";
import { explore } from "../measure/explore.js";
import { policyOf } from "../measure/policy.js";

/** The player picks a door, may walk back to another one, and opens it. The view never says which door that is. */
function doors({ winners = "ac", backTo = "a", key = (state) => state }) {
  const rules = {
    initial: () => ({ room: "hall" }),
    actions: ({ room }) => (room === "hall" ? ["a", "b", "c", "d"] : ["open", "back"]),
    apply: ({ room, door }, action) => {
      if (room === "hall") return { room: "door", door: action };
      return action === "back" ? { room, door: backTo } : { room: winners.includes(door) ? "won" : "lost" };
    },
    outcome: ({ room }) => (room === "won" || room === "lost" ? room : undefined),
    view: ({ room }) => ({ room }),
    key,
  };
  // With no sequences counted, nothing but a fingerprint can tell.
  return makeBaseline(explore(rules, { sequenceDepth: 0 }), policyOf());
}

const findingsFor = (change) =>
  judge({ baseline: doors({}), pins: {} }, doors(change)).findings.map(({ message }) => message);

test.each([
  ["trade futures", { winners: "ad" }],
  ["be led to by other moves", { backTo: "b" }],
])("states with one view cannot %s unseen", (_, change) => {
  expect(findingsFor(change)).toEqual([expect.stringContaining("moves from depth 1 lead to other states")]);
});

test("a refactored key changes nothing", () => {
  expect(findingsFor({ key: ({ room, door }) => `${door} ${room}` })).toEqual([]);
});
