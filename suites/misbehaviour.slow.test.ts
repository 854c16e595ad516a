import { beforeAll, describe, expect, test } from "vitest";
import { codeBlock } from "./support/docs.js";
import { TempProject } from "./support/project.js";

// Each scenario is one small game, which goes wrong on the move "b" after "a".
const GAME = `export const game = (wrong, extra = {}) => ({
  initial: () => ({ line: "" }),
  actions: () => ["a", "b"],
  apply: (state, action) => (state.line === "a" && action === "b" ? wrong(state) : { line: state.line + action }),
  outcome: ({ line }) => (line.length >= 3 ? "over" : undefined),
  ...extra,
});
export const sound = () => ({ line: "ab" });
`;

const CONFIG = `import { randomInt } from "node:crypto";
import { game, sound } from "./game";
interface Unused { shifts: "the lines, unless source maps are read" }

let serial = 0;
const rules = {
  throws: game(() => { throw new RangeError("no such card"); }),
  undefined: game(() => {}),
  promise: game(async () => { throw new Error("late"); }),
  duplicate: game(sound, { label: (action, { line }) => (line === "ab" ? "same" : action) }),
  alphabet: game(sound, { alphabet: ["a", "b"], actions: ({ line }) => (line === "ab" ? ["c"] : ["a", "b"]) }),
  mutation: game((state) => Object.assign(state, sound())),
  random: game(() => ({ ...sound(), isLucky: Math.random() < 0.001 })),
  clock: game(() => ({ ...sound(), at: Date.now() })),
  crypto: game(() => ({ ...sound(), roll: randomInt(6) })),
  counter: game(() => ({ ...sound(), id: serial++ })),
  coarse: game(sound, { view: ({ line }) => line.length, outcome: ({ line }) => (line.length > 1 ? line : undefined) }),
  stuck: game(sound, { actions: ({ line }) => (line === "ab" ? [] : ["a", "b"]) }),
  exit: game(() => process.exit(0)),
  "caught-exit": game(() => { try { process.exit(3); } catch { return Symbol.for("rulegate.illegal"); } }),
  memory: game(() => { for (const hoard = []; ; ) hoard.push(new Array(1e5).fill(0.5)); }),
  sound: game(sound),
};
export default {
  scenarios: {
    ...Object.fromEntries(Object.entries(rules).map(([name, rules]) => [name, { rules }])),
    loop: { rules: game(() => { for (;;); }), timeoutSeconds: 1 },
  },
};
`;

const lineOf = (scenario) => CONFIG.split("\n").findIndex((line) => line.startsWith(`  ${scenario}:`)) + 1;

describe("one run of rules that misbehave in every way", () => {
  const project = new TempProject({ "game.ts": GAME, "rulegate.config.ts": CONFIG });
  let result: Awaited<ReturnType<TempProject["rulegate"]>>;
  beforeAll(async () => {
    result = await project.rulegate("update", "--json", "--jobs", "1", {
      env: { NODE_OPTIONS: "--max-old-space-size=96" },
    });
  });
  const violationsOf = (name) =>
    result.json().scenarios[name].findings.filter(({ verdict }) => verdict === "violation");

  test.each([
    ["throws", "throws", "`apply` threw RangeError: no such card", "a b"],
    ["undefined", "bad-result", "`apply` returned undefined", "a b"],
    ["promise", "bad-result", "`apply` returned a promise", "a b"],
    ["duplicate", "duplicate-label", "two actions of one state have the label same", "a b same"],
    ["alphabet", "unknown-label", "the label c is not in `alphabet`", "a b c"],
    ["mutation", "mutation", "`apply` changed the state", "a b"],
    ["random", "nondeterminism", "they call Math.random", "a b"],
    ["clock", "nondeterminism", "they call Date.now", "a b"],
    ["crypto", "nondeterminism", "they call crypto.randomInt", "a b"],
    ["counter", "nondeterminism", "module-level counter", "a b"],
    ["coarse", "coarse-key", "different futures", "b"],
    ["stuck", "dead-end", "no legal action and no outcome", "a b"],
    ["exit", "exit", "called process.exit(0)", "a b"],
    ["caught-exit", "exit", "called process.exit(3)", "a b"],
    ["memory", "crash", "ran out of memory, in or after a call to `apply`", "a b"],
    ["loop", "timeout", "the time ran out after 1 s, in or after a call to `apply`", "a b"],
  ])("%s: says what happened, after which line, and how to fix it", (name, check, message, trace) => {
    expect(violationsOf(name)).toMatchObject([
      { check, message: expect.stringContaining(message), trace: trace.split(" "), fix: expect.stringMatching(/\w/) },
    ]);
  });

  test.each(["throws", "random", "clock", "crypto", "exit"])("%s: names the line of the source", (name) => {
    expect(violationsOf(name)[0].where).toMatch(new RegExp(`^rulegate.config.ts:${lineOf(name)}:\\d+$`));
  });

  test("a coarse key shows the other line too", () => {
    expect(violationsOf("coarse")[0].otherTrace).toEqual(["a"]);
  });

  test("the gate goes on with the other scenarios, and records nothing", () => {
    expect(result.json().scenarios.sound.verdict).toBe("new");
    expect(result.code).toBe(1);
    expect(project.has("baselines")).toBe(false);
  });
});

test("the guide's known violation is counted in the baseline, and is reported once it no longer fires", async () => {
  const project = new TempProject({
    "rulegate.config.ts": codeBlock("docs/reference/misbehaviour.md", "Known violations"),
    "rules.ts": `export const rules = {
      initial: () => ({ hand: [] }),
      actions: ({ hand }) => (hand.length < 2 ? ["draw", "play"] : []),
      apply: ({ hand }, action) => ({ hand: action === "draw" ? [...hand, { cost: 1 }] : hand.slice(hand[0].cost) }),
    };`,
  });
  expect((await project.rulegate("update")).code).toBe(0);
  expect(JSON.parse(project.read("baselines/duel.json"))).toMatchObject({
    known: [{ check: "throws", label: "play", count: 1 }],
    states: { total: 3 },
    moves: { total: 3 },
  });

  const { code, stdout } = await project.edit("rules.ts", "hand[0].cost", "1").rulegate("check");
  expect(stdout).toMatch(/The known violation .*throws.* no longer fires/);
  expect(code).toBe(1);
});

test("what the rules print stays out of --json, and a hidden slip at one state needs --thorough", async () => {
  const project = new TempProject({
    "rulegate.config.ts": `import { writeSync } from "node:fs";
      await new Promise((done) => process.stdout.write("{ loading\\n", done));
      const apply = (state, axis) => {
        if (state.x === 0 && state.y === 0) console.log("}"), console.error("oops"), writeSync(1, "]");
        if (state.x === 41 && state.y === 17) state.isSeen = {};
        return { x: state.x, y: state.y, [axis]: state[axis] + 1 };
      };
      const actions = (state) => ["x", "y"].filter((axis) => state[axis] < 60);
      const rules = { initial: () => ({ x: 0, y: 0 }), actions, apply, view: ({ x, y }) => [x, y] };
      export default { scenarios: { noisy: { rules } } };`,
  });
  const { code, json, stderr } = await project.rulegate("explore", "--json", "--thorough");
  expect(json().scenarios.noisy.violations).toMatchObject([{ check: "mutation" }]);
  expect(stderr).toMatch(/noisy: the rules printed \d+ times.*\{ loading.*oops/s);
  expect(code).toBe(1);
});
