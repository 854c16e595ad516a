import * as Immutable from "immutable";
import { expect, test } from "vitest";
import { explore } from "../measure/explore.js";
import { fieldsOf } from "../util/fields.js";

class Refusal extends Error {
  code = "move";
}
const secret = Symbol("secret");
const SHAPES = {
  "a registered symbol key": (n) => ({ [Symbol.for("hp")]: n }),
  "another symbol key": (n) => ({ a: 1, [secret]: n }),
  "a list's field": (n) => Object.assign(["a"], { top: n }),
  "a field of a list with a hole": (n) => Object.assign(new Array(1), { top: n }),
  "a byte array's field": (n) => Object.assign(Uint8Array.of(1), { top: n }),
  "a date's field": (n) => Object.assign(new Date(0), { top: n }),
  "a Set's symbol key": (n) => Object.assign(new Set(), { [secret]: n }),
  "an error's message": (n) => new Refusal(`costs ${n}`),
  "a plain error's cause": (n) => new Error("no", { cause: n }),
  "a list's field inside a Map": (n) => new Map([[0, Object.assign([], { top: n })]]),
};

test.each(Object.entries(SHAPES))("%s tells states apart, and shows in their text", (_, make) => {
  const rules = {
    initial: () => ({ part: make(0) }),
    actions: () => [0, 1, 2],
    apply: (_state, n) => ({ part: make(n) }),
  };
  expect(explore(rules)).toMatchObject({ states: { total: 3 }, violations: [] });
  expect(fieldsOf({ part: make(1) })).not.toEqual(fieldsOf({ part: make(2) }));
});

test("a field that is all that sets a state apart from the start is seen", () => {
  const rules = { initial: () => [], actions: () => ["mark"], apply: () => Object.assign([], { top: 1 }) };
  expect(explore(rules).states.total).toBe(2);
});

test("a field that first shows deep in a search is fingerprinted", () => {
  const walk = (top) => ({
    initial: () => 0,
    actions: (n) => (n < 3000 ? ["on"] : []),
    apply: (n) => n + 1,
    view: (n) => ({ n, pile: n === 2500 ? Object.assign([], { top }) : [] }),
  });
  const [one, other] = [1, 2].map((top) => explore(walk(top)).fingerprints.states);
  expect(one.flatMap((print, depth) => (print === other[depth] ? [] : [depth]))).toEqual([2500]);
});

test.each([
  ["a Map's values", () => new Map([[0, 1]]).values()],
  ["a list's entries", () => [1].entries()],
  ["a generator", () => (function* () {})()],
])("%s in a view is refused", (_, make) => {
  const rules = { initial: () => 0, actions: () => ["go"], apply: () => 1, view: (n) => ({ hand: n ? make() : [] }) };
  expect(() => explore(rules)).toThrow("The view after go cannot be compared: it holds an iterator at .hand");
});

test.each([
  ["Set", Immutable.Set(), (set, key) => set.add(key)],
  ["Map", Immutable.Map(), (map, key) => map.set(key, 1)],
  ["Record", Immutable.Record({ a: 0, b: 0, c: 0 })(), (record, key) => record.set(key, 1)],
  ["List", Immutable.List(), (list, key) => (list.includes(key) ? list : list.unshift(key).sort())],
])("an Immutable.js %s is compared by its content", (_, empty, add) => {
  const rules = { initial: () => empty, actions: () => ["a", "b", "c"], apply: add };
  expect(explore(rules).states.total).toBe(8);
});

test("another library's collection, whose insides keep equal states apart, asks for a view", () => {
  class Bag {
    constructor(_slots) {
      this._slots = _slots;
    }
    get size() {
      return this._slots.length;
    }
    [Symbol.iterator]() {
      return this._slots.toSorted().values();
    }
  }
  const rules = {
    initial: () => ({ bag: new Bag([]) }),
    actions: ({ bag }) => ["a", "b", "c"].filter((key) => !bag._slots.includes(key)),
    apply: ({ bag }, key) => ({ bag: new Bag([...bag._slots, key]) }),
  };
  expect(explore(rules).warnings).toEqual([expect.stringMatching(/insides of "bag \(a Bag\)".*`view`/)]);
});
