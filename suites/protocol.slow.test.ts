import { expect, test } from "vitest";
import { externalProject } from "./support/external.js";

const explored = async (project) => (await project.rulegate("explore", "--json")).json().scenarios;

test("an engine measures as the same rules do in TypeScript, whichever requests it knows", async () => {
  const options = "odds: true, samples: { count: 5, depth: 40, seed: 1 }";
  const scenarios = await explored(
    externalProject(`plain: { rules, ${options} }, bare: { rules: engine(""), odds: true },
      copies: { rules: engine("copy"), ${options} }, all: { rules: engine("copy drop expand"), ${options} }`),
  );
  const { auditedStates: _, samples, ...figures } = scenarios.plain;
  expect(figures.states.total).toBeGreaterThan(500);
  expect(scenarios).toMatchObject({ bare: figures, copies: { ...figures, samples }, all: { ...figures, samples } });
});

test("checks see the view, and an integer past 2^53 is not rounded", async () => {
  const rules = `export const rules = { initial: () => "BIG9007199254740992BIG", actions: () => ["up"],
    apply: () => "BIG9007199254740993BIG", outcome: (n) => (n.endsWith("3BIG") ? "over" : undefined) };`;
  const { big } = await explored(
    externalProject(`big: { rules: engine("", { never: { odd: (view) => view % 2n === 1n } }) }`, rules),
  );
  expect([big.states.total, big.violations]).toMatchObject([2, [{ check: "odd", trace: ["up"] }]]);
});

test("a program that is missing, never flushes or cannot be built is an error with its cause", async () => {
  const errorOf = async (scenario) => {
    const { code, stderr } = await externalProject(`game: { ${scenario} }`).rulegate("check");
    return `${code} ${stderr}`;
  };
  const errors = await Promise.all(
    [
      'rules: external({ command: ["no-such-engine"] })',
      'rules: engine("unflushed"), timeoutSeconds: 2',
      `rules: engine("", { build: [process.execPath, "-e", "console.error('line 3: no such type'); process.exit(1)"] })`,
      'rules: external({ command: "python3 engine.py" })',
    ].map(errorOf),
  );
  expect(errors).toEqual([
    expect.stringMatching(/^2 .*"no-such-engine" could not be started: there is no such program/),
    expect.stringMatching(/^2 .*did not answer within 2 s.*Flush the output.*Starting up/s),
    expect.stringMatching(/^2 .*the build .* ended with exit code 1.*line 3: no such type/s),
    expect.stringMatching(/^2 .*must list the program and its arguments/),
  ]);
});

test("an engine runs in UTC, and in a locale that needs no installing", async () => {
  const script = "console.error(process.env.TZ, process.env.LC_ALL); process.exit(1)";
  const project = externalProject(`game: { rules: external({ command: [process.execPath, "-e", "${script}"] }) }`);
  expect((await project.rulegate("check")).stderr).toContain("UTC C.UTF-8");
});
