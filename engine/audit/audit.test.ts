import { randomInt, randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { explore } from "../measure/explore.js";
import { ILLEGAL } from "../rules/rules.js";

/** A walk on a square grid, where most states are reached by many lines. */
function grid(size, step = (_state, _action, next) => next, entry = {}) {
  return {
    initial: () => ({ x: 0, y: 0 }),
    actions: (state) => ["x", "y"].filter((axis) => state[axis] < size),
    apply: (state, axis) => step(state, axis, { ...state, [axis]: state[axis] + 1 }),
    ...entry,
  };
}
const position = ({ x, y }) => ({ x, y });

function onlyViolation(rules, options = {}) {
  const { violations } = explore(rules, options);
  expect(violations).toHaveLength(1);
  return violations[0];
}

describe("mutation", () => {
  const scribble = (isDue) => (state, _axis, next) => {
    if (isDue(state)) state.notes = (state.notes ?? 0) + 1;
    return next;
  };

  test("of the view is found at any state, without sampling", () => {
    const rules = grid(
      200,
      scribble(({ x, y }) => x === 77 && y === 131),
    );
    const { check, trace } = onlyViolation(rules);
    expect([check, trace.length]).toEqual(["mutation", 77 + 131 + 1]);
  });

  test("of a hidden part is traced to the nearest state, though the sample met a deep one", () => {
    const rules = grid(
      60,
      scribble(({ x }) => x >= 20),
      { view: position },
    );
    expect(onlyViolation(rules)).toMatchObject({ check: "mutation", trace: Array(21).fill("x") });
  });

  test("of a hidden part at one state escapes the sample, but not a thorough run", () => {
    const rules = grid(
      60,
      scribble(({ x, y }) => x === 41 && y === 17),
      { view: position },
    );
    expect(explore(rules).violations).toEqual([]);
    expect(onlyViolation(rules, { thorough: true }).check).toBe("mutation");
  });

  test("by `actions` is named as that", () => {
    const rules = { initial: () => ({ hand: [2, 1] }), actions: ({ hand }) => hand.sort(), apply: (state) => state };
    expect(onlyViolation(rules)).toMatchObject({ message: expect.stringContaining("`actions`"), trace: [] });
  });

  test("met while two merged states are compared is not taken for a coarse key", () => {
    const rules = {
      initial: () => ({ at: 0, deck: [] }),
      actions: ({ at }) => [["a", "b"], ["draw", "look"], []][at],
      apply: (state, action) => {
        if (state.at === 0) return { at: 1, deck: [1, 2, 3], via: action };
        return { at: 2, card: action === "draw" && state.via === "b" ? state.deck.pop() : state.deck.at(-1) };
      },
      view: ({ at, card }) => ({ at, card }),
    };
    expect(onlyViolation(rules)).toMatchObject({ check: "mutation", trace: ["b", "draw"] });
  });
});

describe("nondeterminism", () => {
  test.each([
    ["Math.random", () => Math.random()],
    ["Date.now", () => Date.now()],
    ["new Date", () => new Date().getFullYear()],
    ["performance.now", () => performance.now()],
    ["crypto.randomInt", () => randomInt(1000)],
    ["crypto.randomUUID", () => randomUUID()],
    ["crypto.getRandomValues", () => crypto.getRandomValues(new Uint32Array(1))[0]],
  ])("names %s, and where it is called", (source, roll) => {
    const rules = grid(2, (state, _axis, next) => (state.x === 1 ? { ...next, roll: roll() } : next));
    expect(onlyViolation(rules)).toMatchObject({
      check: "nondeterminism",
      message: expect.stringContaining(`they call ${source}`),
      where: expect.stringContaining("audit.test.ts:"),
      trace: ["x", "x"],
    });
  });

  test("finds a one-in-ten-thousand branch 2,000 steps deep", () => {
    const rules = {
      initial: () => 0,
      actions: (at) => (at >= 0 && at < 3000 ? ["on"] : []),
      apply: (at) => (at === 2000 && Math.random() < 1e-4 ? -1 : at + 1),
    };
    const { check, trace } = onlyViolation(rules);
    expect([check, trace.length]).toEqual(["nondeterminism", 2001]);
  });

  test("finds a module-level counter", () => {
    let serial = 0;
    const { message, trace } = onlyViolation(grid(2, (_state, _axis, next) => ({ ...next, serial: serial++ })));
    expect(message).toContain("module-level counter");
    expect(trace).toEqual(["x"]);
  });

  test.each([
    ["reward", { reward: () => Math.random() }],
    ["chance", { chance: () => 1 + Math.random() }],
    ["player", { player: () => (Math.random() < 0.5 ? "a" : "b") }],
    ["view beside a key", { key: position, view: (state) => ({ ...state, now: Date.now() }) }],
    ["actions", { actions: ({ x }) => (x > 0 ? [] : Math.random() < 1e-4 ? ["y"] : ["x"]) }],
  ])("finds luck in %s", (_part, entry) => {
    expect(onlyViolation(grid(2, undefined, entry)).check).toBe("nondeterminism");
  });

  test("names a shuffle that the view hides, and does not blame the key", () => {
    for (let run = 0; run < 20; run++) {
      const rules = {
        initial: () => ({ at: 0, top: Math.random() < 0.5 ? "ace" : "two" }),
        actions: ({ at }) => (at < 3 ? ["a", "b"] : []),
        apply: (state) => ({ ...state, at: state.at + 1 }),
        view: ({ at, top }) => (at < 3 ? at : top),
      };
      const { check, message } = onlyViolation(rules);
      expect([check, message]).toEqual(["nondeterminism", expect.stringContaining("Math.random")]);
    }
  });

  test("lets ids and stamps pass that the view leaves out", () => {
    const stamp = (_state, _axis, next) => ({ ...next, id: Math.random(), at: Date.now() });
    const { violations, states } = explore(grid(4, stamp, { view: position }), { thorough: true });
    expect([violations, states.total]).toEqual([[], 25]);
  });
});

describe("a coarse key", () => {
  const remember = (state, axis, next) => ({ ...next, first: state.first ?? axis });

  test.each([
    ["only one allows z", { actions: (s) => (s.x + s.y < 2 ? ["x", "y"] : s.first === "y" ? ["z"] : []), maxDepth: 2 }],
    ["one is y and the other x", { outcome: ({ x, y, first }) => (x + y === 2 ? first : undefined) }],
    ["they differ in late", { sometimes: { late: ({ first }) => first === "y" } }],
    ["x has a different chance or reward", { reward: ({ first }) => (first === "y" ? 1 : 0) }],
  ])("shows both lines where %s", (difference, entry) => {
    const { maxDepth, ...parts } = entry;
    expect(onlyViolation(grid(2, remember, { view: position, ...parts }), { maxDepth })).toMatchObject({
      check: "coarse-key",
      message: expect.stringContaining(difference),
      trace: ["y", "x"],
      otherTrace: ["x", "y"],
    });
  });

  test("is found in a small game when the hidden part matters 20 steps later", () => {
    const rules = {
      initial: () => ({ isOn: false, turns: 0 }),
      actions: () => ["flip"],
      apply: ({ isOn, turns }) => ({ isOn: !isOn, turns: turns + 1 }),
      outcome: ({ turns }) => (turns === 20 ? "worn out" : undefined),
      view: ({ isOn }) => isOn,
    };
    expect(onlyViolation(rules)).toMatchObject({ check: "coarse-key", trace: ["flip", "flip"], otherTrace: [] });
  });

  test("is found behind private fields", () => {
    class Coin {
      #side;
      constructor(
        readonly at,
        side,
      ) {
        this.#side = side;
      }
      next(action) {
        return new Coin(this.at + 1, this.#side ?? action);
      }
      get result() {
        return this.at === 2 ? this.#side : undefined;
      }
    }
    const rules = {
      initial: () => new Coin(0, undefined),
      actions: () => ["heads", "tails"],
      apply: (coin, action) => coin.next(action),
      outcome: (coin) => coin.result,
    };
    expect(onlyViolation(rules).check).toBe("coarse-key");
  });

  const FUSE = Symbol("fuse");
  const fuses = new WeakMap();
  const [UNLIT, LIT] = [{}, {}];
  class Pile extends Set {
    #isLit;
    constructor(isLit) {
      super();
      this.#isLit = isLit;
    }
    get isLit() {
      return this.#isLit;
    }
  }
  const withField = (make) => [(isLit) => Object.assign(make(), { isLit }), ({ isLit }) => isLit];
  const inWeakMap = (isLit) => {
    const key = {};
    fuses.set(key, isLit);
    return key;
  };
  const inReflection = [
    ["a symbol key", (isLit) => ({ [FUSE]: isLit }), (part) => part[FUSE]],
    ["a field that is not enumerable", (value) => Object.defineProperty({}, "isLit", { value }), ({ isLit }) => isLit],
    ["a field of a list", ...withField(() => [1])],
    ["a field of a Map", ...withField(() => new Map())],
    ["a field of a typed array", ...withField(() => new Uint8Array(2))],
    ["a private field of a kind of Set", (isLit) => new Pile(isLit), ({ isLit }) => isLit],
    ["the sign of a zero", (isLit) => (isLit ? -0 : 0), (part) => 1 / part < 0],
    ["a hole in a list", (isLit) => (isLit ? Array(1) : [undefined]), (part) => !(0 in part)],
    ["being frozen", (isLit) => (isLit ? Object.freeze({}) : {}), Object.isFrozen],
    [
      "bytes beside a subarray",
      (isLit) => Uint8Array.of(0, isLit).subarray(0, 1),
      (part) => new Uint8Array(part.buffer)[1],
    ],
  ];
  const inIdentity = [
    ["a WeakMap", inWeakMap, (part) => fuses.get(part)],
    ["the identity of an object", (isLit) => (isLit ? LIT : UNLIT), (part) => part === LIT],
  ];

  /** Every move merges. Only `b` at this step lights the fuse, which ends the game two steps later. */
  const fuseAt = (step, hide, isLit) => ({
    initial: () => ({ at: 0, part: hide(false) }),
    actions: () => ["a", "b"],
    apply: ({ at, part }, action) => ({ at: at + 1, part: hide(isLit(part) || (at === step && action === "b")) }),
    view: ({ at }) => at,
    outcome: ({ at, part }) => (at < step + 3 ? undefined : isLit(part) ? "lost" : "won"),
  });

  test.each([...inReflection, ...inIdentity])("is found behind %s", (_what, hide, isLit) => {
    for (const thorough of [false, true])
      expect(onlyViolation(fuseAt(5, hide, isLit), { thorough }).check).toBe("coarse-key");
  });

  test.each(inReflection)("is found behind %s at any depth", (_what, hide, isLit) => {
    const rules = fuseAt(400, hide, isLit);
    // Here it shows at the very next move.
    const apply = (state, action) => (isLit(state.part) ? { ...state, at: 500 } : rules.apply(state, action));
    expect(onlyViolation({ ...rules, apply }).check).toBe("coarse-key");
  });

  test("is found by a thorough audit where the sign of a zero matters two steps after a merge", () => {
    const rules = {
      initial: () => ({ at: 0, lane: 0, dust: 0, speed: 0 }),
      actions: ({ at }) => (at === 0 ? ["0", "1", "2"] : ["a", "b"]),
      apply: ({ at, lane, speed }, move) => ({
        at: at + 1,
        lane: at === 0 ? Number(move) : lane,
        // Harmless merges in the first lane are the ones that an ordinary audit follows.
        dust: Number(lane === 0 && move === "b"),
        speed: at === 5 && lane === 2 && move === "b" ? -0 : speed,
      }),
      view: ({ at, lane }) => ({ at, lane }),
      outcome: ({ at, speed }) => (at < 8 ? undefined : 1 / speed < 0 ? "lost" : "won"),
    };
    expect(explore(rules, { thorough: true }).violations.map(({ check }) => check)).toEqual(["coarse-key"]);
  });

  test("is not claimed where such a difference has no effect, and freezing a state is no mutation", () => {
    const apply = (state, action) => {
      Object.freeze(state);
      return { at: state.at + 1, part: action === "a" ? [0, undefined] : Object.seal(Object.assign(Array(2), [-0])) };
    };
    const rules = { ...fuseAt(5, Number, () => false), apply };
    for (const thorough of [false, true]) expect(explore(rules, { thorough }).violations).toEqual([]);
  });

  test("is looked for among legal moves when `maxBranch` cuts a list with illegal ones", () => {
    const step = (state, axis, next) => (axis < "x" ? ILLEGAL : remember(state, axis, next));
    const entry = {
      view: position,
      actions: () => ["a", "b", "x", "y"],
      outcome: ({ x, y, first }) => (x + y === 3 ? first : undefined),
    };
    expect(onlyViolation(grid(3, step, entry), { maxBranch: 2 }).check).toBe("coarse-key");
  });

  test("is not claimed for a hidden part that never matters", () => {
    expect(explore(grid(5, remember, { view: position }), { thorough: true }).violations).toEqual([]);
  });
});

describe("the sample", () => {
  function countCalls(rules, options) {
    const calls = { actions: 0, apply: 0, view: 0 };
    const counting = Object.keys(calls).map((part) => [
      part,
      (...args) => {
        calls[part]++;
        return rules[part](...args);
      },
    ]);
    return { calls, ...explore({ ...rules, ...Object.fromEntries(counting) }, options) };
  }
  const dials = (count, size, hides) => ({
    initial: () => ({ dials: Array(count).fill(0), turns: 0 }),
    actions: ({ dials }) => [...dials.keys()],
    apply: ({ dials, turns }, at) => ({ dials: dials.with(at, (dials[at] + 1) % size), turns: hides ? turns + at : 0 }),
    view: ({ dials }) => dials,
  });

  test.each([
    ["narrow and deep", dials(2, 200, false)],
    ["wide", dials(14, 2, false)],
  ])(
    "plays each move once more, and adds at most a tenth to the views, where merged states are equal: %s",
    (_shape, rules) => {
      const { calls, states, moves, auditedStates, violations } = countCalls(rules, {});
      expect(calls.actions).toBeLessThanOrEqual(states.total * 2.1);
      expect(calls.apply).toBeLessThanOrEqual(moves.total * 2.1);
      expect(calls.view).toBeLessThanOrEqual((states.total + moves.total) * 1.1);
      expect(auditedStates).toBeGreaterThan(10);
      expect(violations).toEqual([]);
    },
  );

  test("tells what share of the merges it checked, once a search is too large for all", () => {
    expect(explore(dials(5, 7, true)).auditedMerges).toBeUndefined();
    const { moves, auditedMerges, violations } = explore(dials(15, 2, false));
    expect([moves.total, violations]).toEqual([491_520, []]);
    expect(auditedMerges).toBeGreaterThan(0.3);
    expect(auditedMerges).toBeLessThan(200_000 / 491_520);
  });

  test("is the same every time, and a thorough run takes every state", () => {
    const rules = dials(4, 6, true);
    expect(countCalls(rules, {}).calls).toEqual(countCalls(rules, {}).calls);
    expect(explore(rules, { thorough: true }).auditedStates).toBe(6 ** 4);
  });
});

test.each(["view", "key"])("a coarse %s is found where states are numbers", (part) => {
  const rules = { initial: () => 0, actions: () => ["up"], apply: (n) => n + 1, never: { five: (n) => n === 5 } };
  // Playing on from the merged states also reaches what the merge hid from the search.
  const { violations } = explore({ ...rules, [part]: (n) => n % 3 });
  expect(violations.map(({ check, trace }) => [check, trace.length])).toEqual([
    ["coarse-key", 3],
    ["five", 5],
  ]);
});

test("a view that fills one list again is not taken for a game of one state", () => {
  const cells = [0, 0];
  const view = ({ x, y }) => ({ cells: Object.assign(cells, [x, y]) });
  expect(onlyViolation(grid(3, undefined, { view }))).toMatchObject({ check: "mutation", trace: ["x"] });
  const flat = {};
  expect(explore(grid(3, undefined, { view: (state) => Object.assign(flat, state) }))).toMatchObject({
    states: { total: 16 },
    violations: [],
  });
});

describe("every merge", () => {
  // One move of 8,000 lights a fuse that the view leaves out.
  const dungeon = (delay) => ({
    initial: () => ({ floor: 0, hp: 100, gold: 0, fuse: 0, log: "" }),
    actions: ({ floor, gold }) => ["fight", "loot", "rest", ...(floor === 18 && gold === 43 ? ["shrine"] : [])],
    apply: ({ floor, hp, gold, fuse, log }, move) => ({
      floor: floor + 1,
      hp: hp - (move === "fight" ? 3 : 0) - (fuse === 1 ? 1 : 0),
      gold: gold + ({ loot: 2, fight: 5 }[move] ?? 0),
      fuse: move === "shrine" ? delay : Math.max(0, fuse - 1),
      log: log + move[0],
    }),
    view: ({ floor, hp, gold }) => ({ floor, hp, gold }),
    outcome: ({ floor }) => (floor >= 24 ? "won" : undefined),
  });

  test.each([1, 4])("is checked, beside a harmless log, for what shows %i steps later", (delay) => {
    expect(onlyViolation(dungeon(delay))).toMatchObject({
      check: "coarse-key",
      trace: expect.arrayContaining(["shrine"]),
    });
  });

  test("is let be if nothing shows", () => {
    expect(explore(dungeon(0)).violations).toEqual([]);
  });
});
