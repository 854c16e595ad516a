import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY, run } from "./support/project.js";
import { RACE, raceProject } from "./support/race.js";

const FIGURES = ["states per depth", "legal sequences per depth", "entropies", "truncation flags", "fingerprints"];
const LOGGED = `import { appendFileSync } from "node:fs";
  ${RACE.replace("initial: () => (", 'initial: () => (appendFileSync("starts.log", "."), ')}`;
const config = (scenarios: string) =>
  `import { rules } from "./race.js";\nexport default { scenarios: { ${scenarios} } };`;

/** The game lies below the folder that vitest starts in, as in a monorepo. */
function gated(scenarios: string) {
  return raceProject({
    "game/race.js": LOGGED,
    "game/rulegate.config.js": config(scenarios),
    "game/test/gate.test.js": 'import { gate } from "rulegate/vitest";\nawait gate();',
  })
    .install("rulegate")
    .install("vitest");
}

async function vitest(project, words = [], env = {}) {
  const args = [join(REPOSITORY, "node_modules/vitest/vitest.mjs"), "run", "--reporter=json", ...words];
  const { code, json } = await run(process.execPath, args, { cwd: project.root, env });
  const tests = json().testResults[0].assertionResults;
  const failed = tests.filter(({ status }) => status === "failed");
  return { code, tests, failed, failedIn: [...new Set(failed.map(({ ancestorTitles }) => ancestorTitles.at(-1)))] };
}

test("a missing baseline fails, even with -u in CI, and all the tests share one search", async () => {
  const project = gated("race: { rules }");
  const { code, tests, failed } = await vitest(project, ["-u"], { CI: "true" });
  expect([code, project.has("game/baselines")]).toEqual([1, false]);
  expect(tests.map(({ title }) => title)).toEqual([
    "never past the goal",
    ...FIGURES,
    "every other check and figure",
    "every baseline has a scenario",
  ]);
  expect(failed[0].failureMessages[0]).toContain("npx rulegate update --config game/rulegate.config.js race");

  const starts = project.read("game/starts.log");
  await project.remove("game/starts.log").rulegate("check", { cwd: "game" });
  expect(starts).toBe(project.read("game/starts.log"));
});

test("only -u writes, and only drift or a new baseline", async () => {
  const project = gated(
    "collapsed: { rules }, drifted: { rules }, gone: { rules: { ...rules, initial: () => ({ n: 1 }) } }, kept: { rules }, weakened: { rules }",
  );
  await project.rulegate("update", { cwd: "game" });
  project.commit();
  project.write({
    "game/rulegate.config.js": config(`kept: { rules }, added: { rules }, weakened: { rules, maxDepth: 3 },
      drifted: { rules: { ...rules, reward: () => 1 } },
      collapsed: { rules: { ...rules, outcome: ({ n }) => (n > 2 ? "won" : undefined) } },
      broken: { rules: { ...rules, never: { three: ({ n }) => n === 3 } } }`),
  });
  const written = () => project.git("status", "--porcelain", "game/baselines").match(/\w+(?=\.json)/g);

  const plain = await vitest(project);
  expect([plain.code, plain.failedIn, written()]).toEqual([
    1,
    ["added", "broken", "collapsed", "drifted", "weakened", "rulegate"],
    null,
  ]);
  const titles = (name) =>
    plain.failed.filter(({ ancestorTitles }) => ancestorTitles.includes(name)).map(({ title }) => title);
  expect([titles("drifted"), titles("broken")[0]]).toEqual([["fingerprints"], "never three"]);

  const one = await vitest(project, ["-t", "drifted", "-u"]);
  expect([one.code, written()]).toEqual([0, ["drifted"]]);
  const all = await vitest(project, ["-u"]);
  expect([all.failedIn, written()]).toEqual([
    ["broken", "collapsed", "weakened", "rulegate"],
    ["drifted", "added"],
  ]);
});
