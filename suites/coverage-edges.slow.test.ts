import { expect, test } from "vitest";
import { BONUS, COUNTER, counterConfig, unrunText } from "./support/lines.js";
import { TempProject } from "./support/project.js";

test("a line that only a helper thread runs has run", async () => {
  const project = new TempProject({
    "rulegate.config.ts": `import { isMainThread } from "node:worker_threads";
const gate = new Int32Array(new SharedArrayBuffer(4));
const rules = {
  initial: () => 1,
  actions: () => [0, 1],
  apply(state: number, action: number) {
    Atomics.wait(gate, 0, 0, 1);
    if (!isMainThread) Atomics.load(gate, 0);
    if (state < 0) return 0;
    return state * 2 + action;
  },
};
export default { scenarios: { slow: { rules, maxDepth: 11 } } };`,
  });
  const { json } = await project.rulegate("explore", "--json", "--coverage", "--jobs", "2");
  expect(unrunText(project, json())).toEqual({ "rulegate.config.ts": ["if (state < 0) return 0;"] });
});

test("the audit's look-ahead runs no line", async () => {
  const project = new TempProject({
    "rulegate.config.ts": `const rules = {
  initial: () => ({ count: 0, log: "" }),
  actions: () => ["a", "b"],
  view: ({ count }) => count,
  apply({ count, log }, action) {
    if (count === 2) return { count: 9, log };
    return { count: count + 1, log: log + action };
  },
};
export default { scenarios: { cut: { rules, maxDepth: 1, samples: { count: 1, depth: 1, seed: 1 } } } };`,
  });
  const { json } = await project.rulegate("explore", "--json", "--coverage", "--thorough");
  expect(unrunText(project, json())).toEqual({ "rulegate.config.ts": ["if (count === 2) return { count: 9, log };"] });
});

test("after a crash, the warnings speak only of the scenarios that ended", async () => {
  const crashing = 'b: { rules: { ...rules(2), apply: () => process.kill(process.pid, "SIGKILL") } }';
  const project = new TempProject({ "counter.ts": COUNTER, "bonus.js": BONUS });
  project.write({ "rulegate.config.ts": counterConfig(`a: { rules: rules(0), maxDepth: 1 },\n${crashing}`) }).commit();
  project.edit("bonus.js", "10", "11");
  const { json } = await project.rulegate("check", "--base", "main", "--json");
  expect(json().warnings).toEqual([
    { file: "bonus.js", line: 3, endLine: 3, message: expect.stringContaining("the 1 scenario played here, of 2") },
    { scenario: "a", trace: ["up", "up", "up"], message: expect.stringContaining("count 12 → 13") },
    { message: expect.stringContaining("The base has no baselines") },
  ]);
});

test("a folder that cannot hold lcov is an error", async () => {
  const config = counterConfig("a: { rules: rules(0), maxDepth: 1 }");
  const project = new TempProject({ "counter.ts": COUNTER, "bonus.js": BONUS, "rulegate.config.ts": config });
  const { code, stderr } = await project.rulegate("explore", "--coverage-dir", "bonus.js");
  expect(code).toBe(2);
  expect(stderr).toContain("lcov.info cannot be written");
  expect(project.read("bonus.js")).toBe(BONUS);
});
