import { expect, test } from "vitest";
import { BONUS, COUNTER, counterConfig, NEVER_RUN, unrunText } from "./support/lines.js";
import { TempProject } from "./support/project.js";

const SHORT_OF_THE_BONUS = {
  "bonus.js": ["export function bonus(count) {", "return count + 10;"],
  "counter.ts": NEVER_RUN.toSpliced(4, 0, "return bonus(count);"),
  "rulegate.config.ts": [],
};

function counter(scenarios: string, files = {}, name?: string) {
  const config = counterConfig(scenarios);
  return new TempProject({ "counter.ts": COUNTER, "bonus.js": BONUS, "rulegate.config.ts": config, ...files }, name);
}

test("the look past maxDepth, and the depth that maxStates drops, run no line", async () => {
  const project = counter("a: { rules: rules(0), maxDepth: 2 }, b: { rules: rules(0), maxStates: 3 }", {}, "my gâme");
  const { code, stdout } = await project.rulegate("explore", "--coverage");
  expect(code).toBe(0);
  expect(stdout).toContain(
    [
      "Coverage: 6 of 14 lines ran (42%), in 3 files.",
      "  file         ran  lines not run",
      "  counter.ts   50%  12-16, 20, 22-24",
      "  bonus.js      0%  1-3",
    ].join("\n"),
  );
  expect(project.read("coverage/.gitignore")).toBe("*\n");
  expect(project.read("coverage/lcov.info")).toContain("TN:\nSF:bonus.js\nDA:1,0\nDA:3,0\nLF:2\nLH:0\nend_of_record\n");
  expect(project.has("baselines")).toBe(false);
});

test("a CommonJS project with CRLF has the same lines, and lcov goes where it is told", async () => {
  const project = counter("a: { rules: rules(0), maxDepth: 2 }, b: { rules: rules(1), maxDepth: 1 }", {
    "package.json": "{}",
    "counter.ts": COUNTER.replaceAll("\n", "\r\n"),
  });
  const { json } = await project.rulegate("check", "--json", "--coverage-dir", "out/lines");
  expect(unrunText(project, json())).toEqual(SHORT_OF_THE_BONUS);
  expect(project.read("out/lines/lcov.info")).toContain("SF:counter.ts\n");
  expect(project.has("coverage")).toBe(false);
});

test("a line that any one scenario runs has run, also in its samples", async () => {
  const sampled = "b: { rules: rules(0), maxDepth: 1, samples: { count: 1, depth: 3, seed: 1 }, random: { seed: 1 } }";
  const project = counter(`a: { rules: rules(0), maxDepth: 1 }, ${sampled}, c: { rules: rules(0), maxDepth: 1 }`);
  const { json } = await project.rulegate("explore", "--json", "--coverage");
  expect(unrunText(project, json())).toEqual({ "bonus.js": [], "counter.ts": NEVER_RUN, "rulegate.config.ts": [] });
});
