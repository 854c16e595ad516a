import fc from "fast-check";
import { playthroughs } from "rulegate/fast-check";
import { expect, test } from "vitest";
import { game2048 } from "../../games/2048/index.js";

const purse = {
  initial: () => 0,
  actions: (coins) => ["earn", "idle", ...(coins > 0 ? ["spend"] : [])],
  apply: (coins, action) => coins + { earn: 1, idle: 0, spend: -1 }[action],
};
const some = (arbitrary, numRuns = 20) => fc.sample(arbitrary, { seed: 1, numRuns });

test("every line is legal, and runs to the game's end", () => {
  const rules = game2048({ height: 2, width: 2 });
  const lines = some(playthroughs(rules));
  expect(new Set(lines.map(({ labels }) => labels.join())).size).toBeGreaterThan(15);
  for (const { labels, actions, states, outcome } of lines) {
    expect(states).toEqual([rules.initial(), ...actions.map((action, step) => rules.apply(states[step], action))]);
    for (const [step, action] of actions.entries()) expect(rules.actions(states[step])).toContain(action);
    expect(labels).toEqual(actions.map(({ label }) => label));
    expect(outcome).toBe("lost");
  }
});

test("`maxDepth` ends a line, `prefer` steers it, and chance keeps its own weights", () => {
  const prefer = (_coins, action) => Number(action === "earn");
  expect(some(playthroughs(purse, { maxDepth: 3, prefer }))[7].states).toEqual([0, 1, 2, 3]);
  const unlucky = { ...purse, chance: (_coins, action) => Number(action === "idle") };
  expect(some(playthroughs(unlucky, { maxDepth: 3, prefer }))[7].states).toEqual([0, 0, 0, 0]);
});

test("a failing property is shrunk to a short legal line, which is printed as labels", () => {
  const property = fc.property(
    playthroughs(purse),
    ({ labels, states }) => !labels.includes("spend") || !states.includes(3),
  );
  const [line] = fc.check(property, { seed: 1 }).counterexample;
  expect(line.labels).toEqual(["earn", "earn", "earn", "spend"]);
  expect(() => fc.assert(property, { seed: 1 })).toThrow('["earn","earn","earn","spend"]');
});

test("rules that roll their own dice repeat under `random`, and their states come back plain", () => {
  const rules = { initial: () => 0, actions: () => ["roll"], apply: () => Math.random() };
  const [first, second] = some(playthroughs(rules, { maxDepth: 3, random: { seed: 5 } }), 2);
  expect(first.states).toEqual(second.states);
  expect(new Set(first.states).size).toBe(4);
  expect(first.states[3]).toBeTypeOf("number");
});

test("rules that throw fail the property, with their line", () => {
  const apply = (coins) => (coins === 2 ? coins.no.such : coins + 1);
  expect(() => some(playthroughs({ ...purse, actions: () => ["earn"], apply }))).toThrow(
    /`apply` threw TypeError.*\["earn","earn","earn"\]/,
  );
});

test.each([{ maxDepth: -1 }, { maxDepth: Number.NaN }, { depth: 5 }, { prefer: 1 }, { random: { seed: "a" } }])(
  "the options %o are refused",
  (options) => {
    expect(() => playthroughs(purse, options)).toThrow(Object.keys(options)[0]);
  },
);
