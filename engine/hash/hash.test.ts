import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { explore } from "../measure/explore.js";
import { LIMITS } from "../util/limits.js";
import { canonicalText } from "../util/values.js";
import { collisionChance, digest, hex, latestHash } from "./digest.js";
import { hash, hashText } from "./hash.js";
import { ParentView } from "./incremental.js";

class Strike {
  cost = 1;
}
class Guard {
  cost = 1;
}
class Pile extends Array {
  top = 0;
}

const anyView = fc.anything({
  withBigInt: true,
  withMap: true,
  withSet: true,
  withTypedArray: true,
  withDate: true,
  withNullPrototype: true,
  maxDepth: 3,
});

test("values that only look alike hash apart", () => {
  const values = [
    ...[
      1,
      "1",
      1n,
      true,
      [1],
      { 1: 1 },
      1.5,
      2 ** 32,
      2 ** 32 + 1,
      -1,
      Infinity,
      -Infinity,
      Number.NaN,
      Symbol.for("1"),
    ],
    ...[
      0,
      "",
      false,
      null,
      undefined,
      [],
      {},
      new Map(),
      new Set(),
      0n,
      [0],
      [0, 0],
      [[]],
      [undefined],
      [null],
      "\0",
      "\0\0",
    ],
    ...[[[1], [2]], [[1, 2]], [[2], [1]], [1, 2], [2, 1], ["ab", "c"], ["a", "bc"]],
    ...[{ a: undefined }, { a: "b" }, { b: "a" }, { a: 1, b: 2 }, { a: 2, b: 1 }, { a: { b: 1 } }, { a: 1 }],
    ...[
      new Map([["a", 1]]),
      new Map([[1, 2]]),
      new Map([[2, 1]]),
      new Set([1, 2]),
      new Set([[1, 2]]),
      new Set([{}, {}]),
      new Set([{}]),
    ],
    ...[
      Uint8Array.of(1, 2),
      Int8Array.of(1, 2),
      Int32Array.of(1, 2),
      Uint8Array.of(0, 1, 2),
      Uint8Array.of(1, 2, 0),
      Float64Array.of(1, 2),
    ],
    ...[new Strike(), new Guard(), { cost: 1 }, new Date(1), new Date(2), /a/, /a/g],
    ...[new Pile(), Object.assign(new Pile(), { top: 1 })],
  ];
  expect(new Set(values.map(hashText)).size).toBe(values.length);
});

test.each([
  ["the order of keys", { a: 1, b: [2] }, { b: [2], a: 1 }],
  ["the order of a Map", new Map(Object.entries({ a: 1, b: 2 })), new Map(Object.entries({ b: 2, a: 1 }))],
  ["the order of a Set", new Set([1, "x"]), new Set(["x", 1])],
  ["the sign of zero", [-0, { a: -0 }, Float64Array.of(-0)], [0, { a: 0 }, Float64Array.of(0)]],
  ["which NaN", Number.NaN, new Float64Array(Uint8Array.of(1, 0, 0, 0, 0, 0, 248, 255).buffer)[0]],
  ["a missing prototype", Object.assign(Object.create(null), { a: 1 }), { a: 1 }],
  ["the realm", runInNewContext("({ a: [1, { b: 2 }] })"), { a: [1, { b: 2 }] }],
  ["Buffer or Uint8Array", Buffer.of(1, 2), Uint8Array.of(1, 2)],
])("%s makes no difference", (_, a, b) => {
  expect(hashText(a)).toBe(hashText(b));
});

test("two values hash alike exactly when their canonical texts are equal", () => {
  const small = fc.anything({
    key: fc.constantFrom("a", "b"),
    values: [fc.constantFrom(0, 1, "1", null)],
    maxDepth: 2,
    maxKeys: 2,
    withSet: true,
  });
  fc.assert(
    fc.property(fc.array(fc.oneof(anyView, small), { maxLength: 30 }), (values) => {
      const pairs = new Set(values.map((value) => `${hashText(value)} ${canonicalText(value)}`));
      expect(new Set(values.map(hashText)).size).toBe(pairs.size);
      expect(new Set(values.map((value) => canonicalText(value))).size).toBe(pairs.size);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a child's hash does not depend on the parent that it shares parts with", () => {
  const family = fc.array(anyView, { minLength: 1, maxLength: 4 }).chain((parts) => {
    const part = fc.constantFrom(...parts);
    const view = fc.oneof(
      part,
      fc.array(part),
      fc.dictionary(fc.constantFrom("a", "b", "c"), fc.oneof(part, fc.array(part))),
    );
    return fc.tuple(view, view);
  });
  const fields = new ParentView();
  fc.assert(
    fc.property(family, ([parent, child]) => {
      const expected = [hashText(parent), hashText(child)];
      fields.hashParent(parent);
      const first = hex(latestHash());
      fields.hashChild(child);
      expect([first, hex(latestHash())]).toEqual(expected);
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test.each([
  ["lists of small numbers", (n) => [n & 7, (n >> 3) & 7, (n >> 6) & 7, (n >> 9) & 7, (n >> 12) & 7, n >> 15]],
  ["lists of flags", (n) => Array.from({ length: 18 }, (_, bit) => ((n >> bit) & 1) === 1)],
  ["records", (n) => ({ a: n & 63, b: (n >> 6) & 63, c: n >> 12 })],
  ["bytes", (n) => Uint8Array.of(n & 7, (n >> 3) & 7, (n >> 6) & 7, (n >> 9) & 7, (n >> 12) & 7, n >> 15)],
  ["strings", (n) => n.toString(3)],
])("each half of the hash collides as seldom as chance on %s", (_, valueAt) => {
  const count = 2 ** 18;
  const halves = [new Int32Array(count), new Int32Array(count)];
  for (let n = 0; n < count; n++) {
    hash(valueAt(n));
    [halves[0][n], halves[1][n]] = digest;
  }
  // Chance gives 8 collisions in 32 bits, and more than 22 once in 100,000 tries.
  for (const half of halves)
    expect(half.sort().filter((word, at) => word === half[at - 1]).length).toBeLessThanOrEqual(22);
});

test("the chance of a collision follows the birthday bound", () => {
  expect(collisionChance(1)).toBe(0);
  expect(collisionChance(2 ** 32)).toBeCloseTo(1 - Math.exp(-0.5), 6);
});

describe("a state that cannot be compared asks for a view", () => {
  class Secret {
    #cards = 3;
    get cards() {
      return this.#cards;
    }
  }
  const cycle = { deck: { owner: {} } };
  cycle.deck.owner = cycle;
  const nested = Array.from({ length: LIMITS.viewNesting + 1 }).reduce((inner) => [inner], 0);

  test.each([
    ["an instance of Secret, which has no public fields to see at .hand[0]", { hand: [new Secret()] }],
    ["a cycle at .deck.owner", cycle],
    ["a function at .effect", { effect: () => 1 }],
    ["a symbol that is not from Symbol.for at .suit", { suit: Symbol("hearts") }],
    ["more than 1,000 levels of nesting", nested],
    ["more than 2,000,000 values", { cells: new Array(LIMITS.viewValues + 1) }],
  ])("%s", (problem, state) => {
    const rules = { initial: () => 0, actions: () => ["go"], apply: () => state };
    expect(() => explore(rules)).toThrow(`The state after go cannot be compared: it holds ${problem}`);
    expect(() => explore(rules)).toThrow("`view`");
    expect(explore({ ...rules, view: (value) => value === 0 }).states.total).toBe(2);
  });
});

test("containers of every kind, nested in every other over the same few atoms, never cancel", () => {
  const atoms = ["a", "b", 0, 1];
  const wrap = (inner, keys) =>
    inner.flatMap((value) => [
      [value],
      [0, value],
      new Set([value]),
      new Set([value, "a"]),
      Object.assign(new Strike(), { a: value }),
      ...["a", "b"].flatMap((name) => [
        { [name]: value },
        { [Symbol.for(name)]: value },
        Object.assign([], { [name]: value }),
        Object.assign(new Map([[name, value]]), { [name]: value }),
      ]),
      ...keys.flatMap((key) => [new Map([[key, value]]), new Map([[value, key]])]),
    ]);
  const once = wrap(atoms, atoms);
  const twice = wrap(once, [...atoms, ...once]);
  const values = [...atoms, ...once, ...twice, ...wrap(wrap(once, atoms), atoms)];
  const texts = new Set(values.map(canonicalText));
  expect(texts.size).toBeGreaterThan(35_000);
  expect(new Set(values.map(hashText)).size).toBe(texts.size);
});

test("all 65,536 directed graphs on four nodes, and all targets of six players, hash apart", () => {
  const nodes = [0, 1, 2, 3];
  const graph = (bits) =>
    new Map(nodes.map((from) => [from, new Set(nodes.filter((to) => (bits >> (from * 4 + to)) & 1))]));
  const players = [..."abcdef"];
  const targets = (n) =>
    Object.fromEntries(players.map((name, at) => [name, new Set([players[Math.floor(n / 6 ** at) % 6]])]));
  const distinct = (length, make) => new Set(Array.from({ length }, (_, n) => hashText(make(n)))).size;
  expect([distinct(65_536, graph), distinct(46_656, targets)]).toEqual([65_536, 46_656]);
});
