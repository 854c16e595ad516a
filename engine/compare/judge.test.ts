import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { baselineOf, counter, judgeChange, said, storeOf } from "../../suites/support/judging.js";
import { asWritten } from "../baseline/baseline.js";
import { makeJson } from "../baseline/json.js";
import { judge } from "./judge.js";

const rules = counter();
const line = (length) => ({ rules: counter(length - 1, [1]) });
const endless = { initial: () => 0, actions: () => ["up"], apply: (n) => n + 1 };
const withParts = (parts, options = {}) => ({ rules: counter(10, [1, 2], parts), ...options });

test("the same rules are the same, and rules without a baseline are new", () => {
  expect(judgeChange({ rules }, { rules: counter() })).toMatchObject({ verdict: "same", findings: [] });
  expect(said(judge(undefined, baselineOf({ rules })))).toEqual(["new: the scenario has no baseline yet"]);
});

test("a baseline without a scenario is weakened", () => {
  expect(judge(storeOf({ game: baselineOf({ rules }) }).get("game"), undefined).verdict).toBe("weakened");
});

describe("violations", () => {
  test.each([
    ["never", { never: { three: ({ n }) => n === 3 } }, ["+1", "+2"]],
    ["everyStep", { everyStep: { slow: (before, _, after) => after.n - before.n < 2 } }, ["+2"]],
    ["sometimes", { sometimes: { eleven: ({ n }) => n === 11 } }, undefined],
    ["misbehaviour", { actions: ({ n }) => (n === 1 ? n.x.y : ["+1"]) }, ["+1"]],
  ])("%s", (kind, parts, trace) => {
    const { verdict, findings } = judgeChange({ rules }, withParts(parts));
    expect([verdict, findings[0].violation.kind, findings[0].trace]).toEqual(["violation", kind, trace]);
  });

  test("a run that was stopped is not taken for a smaller game", () => {
    const { findings } = judgeChange({ rules }, withParts({ initial: () => null.x }));
    expect(findings.map(({ verdict }) => verdict)).toEqual(["violation"]);
  });
});

describe("collapse", () => {
  test.each([
    [100, 76, undefined, "drift"],
    [100, 75, undefined, "collapse"],
    [100, 93, 0.07, "collapse"],
    [100, 94, 0.07, "drift"],
    [100, 101, 0, "drift"],
  ])("%i states to %i, with a threshold of %s, is %s", (before, after, collapse, verdict) => {
    const policy = { collapse };
    expect(judgeChange({ ...line(before), policy }, { ...line(after), policy }).verdict).toBe(verdict);
  });

  test("is judged by the older policy", () => {
    const { findings } = judgeChange(line(100), { ...line(50), policy: { collapse: 0.9 } });
    expect(findings.slice(0, 2).map(({ verdict }) => verdict)).toEqual(["collapse", "weakened"]);
  });

  test("a lost outcome comes with the old line to it", () => {
    const { findings } = judgeChange({ rules }, withParts({ outcome: ({ n }) => (n === 10 ? "drawn" : undefined) }));
    expect(findings[0]).toMatchObject({ verdict: "collapse", isOldTrace: true, trace: Array(5).fill("+2") });
    expect(findings[0].message).toBe('the outcome "won" is no longer reached; it took 5 steps');
  });

  test("a cut search says how far it looked", () => {
    const far = (n) => ({ rules: { ...endless, sometimes: { far: (at) => at === n } }, maxDepth: 6 });
    expect(said(judgeChange(far(5), far(7)))).toEqual([
      'collapse: the class "far" is no longer reached within 6 steps; it took 5 steps',
    ]);
  });

  test("is not hidden by a raised limit", () => {
    const wide = (steps) => ({ ...endless, actions: () => steps, apply: (n, step) => n + Number(step) });
    expect(judgeChange({ rules: wide(["1", "3"]), maxDepth: 4 }, { rules: wide(["1"]), maxDepth: 40 }).verdict).toBe(
      "collapse",
    );
  });

  test("is not hidden by a raised maxBranch", () => {
    const scenario = (goal, maxBranch, outcome) => ({
      rules: counter(goal, [1, 2, 3], { outcome: ({ n }) => (n === goal ? outcome : undefined) }),
      maxBranch,
    });
    expect(judgeChange(scenario(20, 1, "won"), scenario(10, 2, "won")).verdict).toBe("collapse");
    expect(judgeChange(scenario(20, 1, "won"), scenario(20, 2, "lost")).verdict).toBe("collapse");
    expect(judgeChange(scenario(20, 1, "won"), scenario(20, 2, "won")).verdict).toBe("drift");
  });

  test("an outcome that only samples reached is lost, unless that may be luck", () => {
    const sampled = (goal, count) => ({ rules: counter(goal), maxDepth: 2, samples: { count, depth: 12, seed: 1 } });
    expect(said(judgeChange(sampled(10, 50), sampled(90, 50)))[0]).toBe(
      'collapse: the outcome "won" is no longer reached in 50 samples within 12 steps; 100.0% of them met it',
    );
    expect(judgeChange(sampled(10, 2), sampled(90, 2)).verdict).toBe("drift");
  });

  test.each([
    ["more idle moves", { apply: (state, action) => (state.n > 2 ? state : rules.apply(state, action)) }],
    ["an action vanished (+1)", { actions: () => ["+2"] }],
    ["games end sooner", { outcome: ({ n }) => (n >= 3 ? "lost" : undefined) }],
  ])("points once to its likely cause: %s", (cause, parts) => {
    const causes = said(judgeChange({ rules }, withParts(parts))).filter((text) => text.includes("Likely cause"));
    expect(causes).toEqual([expect.stringContaining(`Likely cause: ${cause}`)]);
  });
});

describe("weakened, and drift when turned round", () => {
  const always = { fine: () => true };
  const three = { never: { three: ({ n }) => n === 3 } };
  const samples = { count: 8, depth: 8, seed: 1 };
  const steps = { covers: { steps: { items: ["+1", "+2"], uses: (_, action) => action } } };
  const pins = { opening: { labels: ["+1"], prints: ["0".repeat(16), "1".repeat(32), "2".repeat(16)] } };

  test.each([
    ["maxDepth was lowered: no limit → 2", {}, { maxDepth: 2 }],
    ["maxDepth was lowered: 90 → 80", { maxDepth: 90 }, { maxDepth: 80 }],
    ["as it hits maxStates (4)", {}, { maxStates: 4 }],
    ["maxBranch (1) now leaves moves out from depth 0", {}, { maxBranch: 1 }],
    ["sequenceDepth was lowered: 8 → 2", {}, { sequenceDepth: 2 }],
    ['removed from `never`: "a"', withParts({ never: { a: () => false } }), {}],
    ['removed from `everyStep`: "fine"', withParts({ everyStep: always }), {}],
    ['removed from `sometimes`: "fine"', withParts({ sometimes: always }), {}],
    ["`alphabet` was removed", withParts({ alphabet: ["+1", "+2"] }), {}],
    ['removed from the view: "odd"', withParts({ view: ({ n }) => ({ n, odd: n % 2 }) }), {}],
    ['removed from `covers`: "steps"', withParts(steps), {}],
    [
      'steps no longer used: "+2"',
      withParts(steps),
      withParts({ covers: { steps: { ...steps.covers.steps, uses: () => "+1" } } }),
    ],
    ["policy.collapse changed: 25.0% → 50.0%", {}, { policy: { collapse: 0.5 } }],
    ["policy.requireApproval changed", {}, { policy: { requireApproval: ["weakened"] } }],
    ["policy.requireCoverage was turned off", { policy: { requireCoverage: true } }, {}],
    ["odds were turned off", { odds: true }, {}],
    ["samples were turned off", { samples }, {}],
    ["samples.count changed: 8 → 4", { samples }, { samples: { ...samples, count: 4 } }],
    [
      'the required range of "won"',
      { samples: { ...samples, require: { rates: { won: [0.1, Infinity] } } } },
      { samples },
    ],
    ['the pinned line "opening" was removed', { pins }, {}],
  ])("%s", (message, before, after) => {
    const judgement = judgeChange({ rules, ...before }, { rules, ...after });
    expect(judgement.verdict).toBe("weakened");
    expect(
      said(judgement)
        .filter((text) => text.startsWith("weakened"))
        .join("\n"),
    ).toContain(message);
    expect(judgeChange({ rules, ...after }, { rules, ...before }).verdict).toBe("drift");
  });

  test("a new known entry, or a wider one", () => {
    const known = (entry) => withParts(three, { known: [{ check: "three", reason: "later", ...entry }] });
    expect(said(judgeChange(withParts({ never: { three: () => false } }), known({})))[0]).toMatch(
      /^weakened: a new `known` entry/,
    );
    const never = { never: { three: () => false } };
    const idle = (entry) => ({ ...known(entry), rules: counter(10, [1, 2], never) });
    expect(judgeChange(idle({ label: "+1" }), idle({})).verdict).toBe("weakened");
    expect(judgeChange(idle({}), idle({ label: "+1" })).verdict).toBe("drift");
  });

  test.each([{ maxDepth: 2 }, { maxBranch: 1 }, { maxStates: 4 }, { sequenceDepth: 2 }])(
    "%o says nothing about the rules",
    (limit) => {
      const topics = judgeChange({ rules }, { rules, ...limit }).findings.map(({ topic }) => topic);
      expect(topics.filter((topic) => topic !== "settings" && topic !== "truncation")).toEqual([]);
    },
  );
});

describe("drift says what moved", () => {
  test.each([
    ['added to the view: "odd"', { view: ({ n }) => ({ n, odd: n % 2 }) }],
    ['the view\'s field "n" was renamed to "count"', { view: ({ n }) => ({ count: n }) }],
    ["the states differ from depth 2; fields whose values changed: n", { view: ({ n }) => ({ n: n === 4 ? 40 : n }) }],
    ["the same states, but the moves from depth 0 differ in label, target, chance or reward", { reward: () => 1 }],
  ])("%s", (message, parts) => {
    expect(said(judgeChange({ rules }, withParts(parts)))).toEqual([`drift: ${message}`]);
  });

  test("counts, entropies, the shortest win and new actions", () => {
    const text = said(judgeChange({ rules }, { rules: counter(12, [1, 2, 3]) })).join("\n");
    expect(text).toContain("reachable states: 11 → 13 (+18.2%), from depth 1");
    expect(text).toContain('the shortest line to the outcome "won": 5 → 4 steps');
    expect(text).toContain("new actions: +3");
    expect(text).toContain("prior is wider (1.000 → 1.584 bits)");
  });

  test("a field added to a view of over 200 pushes no other out", () => {
    const wide = Object.fromEntries(Array.from({ length: 250 }, (_, at) => [`cell${at}`, at]));
    const viewing = (more) => withParts({ view: ({ n }) => ({ ...wide, n, ...more }) });
    expect(said(judgeChange(viewing({}), viewing({ added: "x" })))).toEqual(['drift: added to the view: "added"']);
  });
});

describe("past depth 128, where depths are recorded in bands", () => {
  const deep = (maxDepth, view = (n) => n) => ({ rules: { ...endless, view }, maxDepth });

  test("the file stays short", () => {
    const { depths } = baselineOf(deep(5000)).states;
    expect(depths).toHaveLength(128 + 5 * 8 + 2);
    expect(depths[128]).toMatchObject({ depth: 128, through: 143, states: 16 });
    expect(depths.at(-1).through).toBe(5000);
  });

  test("one changed state shows, as do two that trade places", () => {
    const changed = deep(300, (n) => (n === 200 ? -1 : n));
    const traded = deep(300, (n) => (n === 200 || n === 201 ? 401 - n : n));
    for (const after of [changed, traded])
      expect(said(judgeChange(deep(300), after))[0]).toMatch(/^drift: the states differ from depth 192/);
  });

  test.each([127, 128, 135, 143, 144, 299])("a limit of %i is no change of the rules", (limit) => {
    for (const [from, to] of [
      [300, limit],
      [limit, 300],
    ]) {
      expect(judgeChange(deep(from), deep(to)).findings.map(({ topic }) => topic)).toEqual(["settings", "truncation"]);
    }
  });

  test("a collapse is seen", () => expect(judgeChange(line(1000), line(700)).verdict).toBe("collapse"));
});

test("two baselines that differ anywhere are never the same", () => {
  const parts = {
    never: { a: () => false },
    sometimes: { b: ({ n }) => n === 2 },
    alphabet: ["+1", "+2", "+3"],
    domains: { n: 11 },
    metrics: { n: ({ n }) => n },
    reward: () => 1,
    covers: { steps: { items: ["+1", "+3"], uses: (_, action) => (action === "+1" ? action : undefined) } },
  };
  const options = {
    odds: true,
    random: { seed: 1 },
    samples: { count: 8, depth: 8, seed: 1 },
    known: [{ check: "a", reason: "r" }],
  };
  const baseline = asWritten(baselineOf(withParts(parts, options)));
  const stored = storeOf({ game: baseline }).get("game");
  const paths = (value, path) =>
    typeof value === "object" && value !== null
      ? Object.keys(value).flatMap((key) => paths(value[key], [...path, key]))
      : value === null
        ? []
        : [path];
  const nudged = (edits) => {
    const copy = structuredClone(baseline);
    for (const [path, by] of edits) {
      const [owner, key] = [path.slice(0, -1).reduce((value, step) => value[step], copy), path.at(-1)];
      owner[key] = typeof owner[key] === "boolean" ? !owner[key] : owner[key] + by;
    }
    return copy;
  };
  const leaves = paths(baseline, []);
  expect(judge(stored, baseline).verdict).toBe("same");
  expect(leaves.filter((path) => judge(stored, nudged([[path, 1]])).verdict === "same")).toEqual([]);
  const edits = fc.array(fc.tuple(fc.constantFrom(...leaves), fc.integer({ min: 0, max: 3 })), { maxLength: 4 });
  fc.assert(
    fc.property(edits, edits, (first, second) => {
      const [before, after] = [nudged(first), nudged(second)];
      expect(judge({ baseline: before, pins: {} }, after).verdict === "same").toBe(
        makeJson(before) === makeJson(after),
      );
    }),
    { seed: 3, numRuns: 300 },
  );
});
