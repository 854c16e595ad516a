import { beforeAll, expect, test } from "vitest";
import { TempProject } from "./support/project.js";

// The exhaustive search sees 2 steps, so only a pinned line can show a later change.
const CONFIG = `
  const rules = {
    initial: () => ({ turn: 0, sum: 0 }),
    actions: ({ turn }) => ["0", "1", "2"],
    apply: ({ turn, sum }, action) => ({ turn: turn + 1, sum: sum + Number(action) }),
    outcome: ({ turn }) => (turn === 6 ? "done" : undefined),
    never: { negative: ({ sum }) => sum < 0 },
    metrics: { sum: ({ sum }) => sum },
  };
  export default { scenarios: { add: { rules, maxDepth: 2 } } };
`;
const project = new TempProject({ "rulegate.config.js": CONFIG });
const pinning = {};

beforeAll(async () => {
  await project.record();
  pinning.replay = await project.rulegate("replay", "add", "1", "1", "1", "1", "1", "--pin", "--name", "ones");
  pinning.search = await project.rulegate("search", "add", "--maximize", "sum", "--steps", "1000", "--pin", "--json");
});

async function findingsAfter(...edits) {
  project.write({ "rulegate.config.js": CONFIG });
  for (const [from, to] of edits) project.edit("rulegate.config.js", from, to);
  const { code, json } = await project.rulegate("check", "--json");
  expect(code).toBe(1);
  return json().scenarios.add.findings.map(({ verdict, message, trace }) => [verdict, message, trace?.join("")]);
}

test("replay and search pin their lines in one file, which is all there is to commit", () => {
  expect([pinning.replay.code, pinning.search.code]).toEqual([0, 0]);
  const [, file] = /Pinned as "ones" in (\S+)\. Commit that file\./.exec(pinning.replay.stdout);
  expect(project.git("status", "--porcelain")).toBe(`?? ${file}`);
  expect(project.read(file)).toContain(pinning.search.json().pinned);
});

test("check passes without the book, and without libsql", async () => {
  project.remove(".rulegate").write({
    "no-libsql.cjs": `
      const { dlopen } = process;
      process.dlopen = (module, file, ...rest) => {
        if (file.includes("@libsql")) throw new Error("not built for this machine");
        return dlopen(module, file, ...rest);
      };`,
  });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(project.path("no-libsql.cjs"))}` };
  expect((await project.rulegate("check", { env })).code).toBe(0);
  expect(project.has(".rulegate")).toBe(false);
  const { code, stderr } = await project.rulegate("search", "add", "--maximize", "sum", { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining("needs the package libsql")]);
});

test("check reports the first step that turned illegal, and the first that led somewhere else", async () => {
  const findings = await findingsAfter(
    ['=> ["0", "1", "2"]', '=> (turn >= 4 ? ["0", "1"] : ["0", "1", "2"])'],
    ["sum + Number(action)", 'sum + (turn >= 3 && action === "1" ? 5 : Number(action))'],
  );
  expect(findings).toEqual([
    ["weakened", expect.stringContaining("no stored line meets the outcome"), undefined],
    [
      "weakened",
      expect.stringContaining(`"${pinning.search.json().pinned}" turned illegal at step 5 of 6 (2)`),
      "22222",
    ],
    ["drift", 'the pinned line "ones" leads somewhere else at step 4 (1)', "1111"],
  ]);
});

test("check runs the rules' checks along a pinned line", async () => {
  const findings = await findingsAfter(["sum < 0", "sum < 0 || sum === 10"]);
  expect(findings).toEqual([
    ["violation", expect.stringContaining('"negative" was reached, on the pinned line'), "22222"],
  ]);
});
