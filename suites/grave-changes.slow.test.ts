import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CONFIG, found, withBug } from "./support/bug.js";
import { CLI, run, TempProject } from "./support/project.js";

const said = ({ findings }) => findings.map(({ message }) => message);

/** A duel of five turns, which four hits win. */
const duel = (parts = "", options = "") => `const hit = 4;


const foe = 15;
export default { scenarios: { duel: { ${options} rules: {
  initial: () => ({ turn: 0, foe }),
  actions: () => ["hit", "wait"],
  apply: (s, a) => ({ turn: s.turn + 1, foe: s.foe - (a === "hit" ? hit : 0) }),
  outcome: (s) => (s.foe <= 0 ? "won" : s.turn >= 5 ? "lost" : undefined),
  ${parts}
} } } };`;

/** What the base's policy wants approved, once the change is recorded. */
async function againstBase(project, options = {}) {
  await project.rulegate("update", "--accept", "collapse,weakened", options);
  return (await project.rulegate("check", "--base", "HEAD", "--json", options)).json();
}

describe("a change that is grave", () => {
  test.each([
    ["nested", "({ turn, foe }) => ({ turn, hero: { foe, ...(BUG ? {} : { block: turn }) } })", "hero.block"],
    [
      "past the 200th",
      "(s) => ({ ...s, ...Object.fromEntries(Array.from({ length: BUG ? 299 : 300 }, (_, at) => ['z' + (100 + at), s.turn])) })",
      "z399",
    ],
  ])("a field leaves the view: %s", async (_where, view, field) => {
    const update = await found(await withBug(duel(`view: ${view},`)), "weakened", "update");
    expect([update.code, said(update)]).toEqual([1, [expect.stringContaining(`"${field}"`)]]);
  });

  test("only a pin won, and it no longer does", async () => {
    const config = duel("", "maxDepth: 1,").replace("foe = 15", "foe = BUG ? 17 : 15");
    const project = await withBug(config, ["replay", "duel", "hit", "hit", "hit", "hit", "--pin"]);
    expect(said(await found(project, "weakened", "update"))).toEqual([expect.stringContaining('the outcome "won"')]);
    expect((await againstBase(project)).base.needsApproval).toEqual(["weakened"]);
  });

  test("a weight of 0 puts an outcome and a class out of reach", async () => {
    const project = await withBug(
      duel(`chance: (s, a) => (s.turn === 2 || s.turn === 3 ? Number(a === "wait" || !BUG) : undefined),
        sometimes: { low: ({ foe }) => foe < 0 },`),
    );
    expect(said(await found(project, "collapse", "update"))).toEqual([
      expect.stringMatching(/"won" is no longer reached, but by a move of weight 0/),
      expect.stringMatching(/"low" is no longer reached/),
    ]);
  });

  test("a check is rewritten together with the rules", async () => {
    const project = await withBug(duel("never: { overkill: ({ foe }) => foe < -1 },"));
    project.edit(CONFIG, "({ foe }) => foe < -1", "({foe}) => /* as before */\n (foe < -1)");
    expect(await againstBase(project)).toMatchObject({
      passed: true,
      warnings: [{ message: expect.stringContaining("a refactor or a blind spot") }],
    });
    project.edit(CONFIG, "foe < -1", "foe < -9");
    const { passed, warnings } = await againstBase(project);
    expect([passed, warnings[0].message]).toEqual([true, expect.stringContaining('never "overkill" changed')]);
    project.edit(CONFIG, "hit = 4", "hit = 7");
    expect((await againstBase(project)).scenarios.duel.findings).toContainEqual(
      expect.objectContaining({ verdict: "weakened", message: expect.stringContaining('never "overkill"') }),
    );
  });

  test("losing `clone` is, and adding one is no change", async () => {
    const config = `import { mutable } from "rulegate";
      export default { scenarios: { run: { maxDepth: 1, rules: mutable({
        create: () => ({ n: 0 }), actions: () => [1, 2], play: (game, by) => { game.n += by; },
        ...(BUG && { clone: (game) => ({ ...game }) }),
      }) } } };`;
    const project = await withBug(config, ["replay", "run", "1", "2", "1", "--pin"]);
    expect((await project.rulegate("check", "--base", "HEAD")).code).toBe(0);
    (await project.record()).edit(CONFIG, "BUG = true", "BUG = false");
    expect(said(await found(project, "weakened", "update"))).toEqual([
      expect.stringContaining("no longer has `clone`"),
    ]);
  });

  test("two branches that are each drift lose an outcome together, behind conflict markers", async () => {
    const project = await new TempProject({ [CONFIG]: duel() }).record();
    project.git("switch", "--create", "nerf");
    await project.edit(CONFIG, "hit = 4", "hit = 3").record();
    project.git("switch", "main");
    await project.edit(CONFIG, "foe = 15", "foe = 16").record();
    expect(() => project.git("merge", "nerf")).toThrow();
    const update = await found(project, "collapse", "update");
    expect([update.code, said(update)]).toEqual([1, [expect.stringContaining('"won" is no longer reached')]]);
  });

  test("the config is moved, and its scenario renamed", async () => {
    const project = new TempProject({ [`gate/${CONFIG}`]: duel() });
    await project.rulegate("update", { cwd: "gate" });
    project.commit();
    project.git("mv", "gate", "rules");
    project.edit(`rules/${CONFIG}`, "duel:", "fight:").edit(`rules/${CONFIG}`, "foe = 15", "foe = 99");
    const { passed, base } = await againstBase(project, { cwd: "rules" });
    expect([passed, base.needsApproval.length > 0]).toEqual([false, true]);
  });
});

describe("stored lines", () => {
  const PIN = ["replay", "duel", "hit", "wait", "hit", "--pin", "--name", "mine"];

  test("that one branch added outlive a rename on another", async () => {
    const project = await new TempProject({ [CONFIG]: duel("", "maxDepth: 1,") }).record();
    project.git("switch", "--create", "rename");
    await project.edit(CONFIG, "duel:", "fight:").record();
    project.git("switch", "main");
    await project.rulegate(...PIN);
    await project.rulegate("fuzz", "--steps", "500");
    const rows = project.read("baselines/duel.corpus.jsonl");
    project.commit();
    project.git("merge", "rename");
    expect((await project.rulegate("update")).code).toBe(0);
    expect(project.read("baselines/fight.pins.json")).toContain('"mine"');
    expect(project.read("baselines/fight.corpus.jsonl")).toBe(rows);
    expect(readdirSync(project.path("baselines")).filter((name) => name.startsWith("duel"))).toEqual([]);
  });

  test("that no scenario can play are named before they go", async () => {
    const project = await withBug(duel(), PIN);
    project.write({
      [CONFIG]: `export default { scenarios: { walk: { maxDepth: 1, rules: { initial: () => 0, actions: () => ["on"], apply: (n) => n + 1 } } } };`,
    });
    const update = await found(project, "weakened", "update");
    expect([update.code, said(update)]).toEqual([1, expect.arrayContaining([expect.stringContaining('"mine"')])]);
    expect(project.has("baselines/duel.pins.json")).toBe(true);
  });

  test.each(["renameSync", "rmSync"])("outlive a kill at the first %s of a rename", async (call) => {
    const project = (await withBug(duel(), PIN)).edit(CONFIG, "duel:", "fight:").write({
      "kill.cjs": `const fs = require("fs"), real = fs.${call};
        fs.${call} = (...args) => (/baselines.(duel|fight)/.test(args) ? process.kill(process.pid, "SIGKILL") : real(...args));
        require("module").syncBuiltinESMExports();`,
    });
    expect((await run(process.execPath, ["-r", "./kill.cjs", CLI, "update"], { cwd: project.root })).code).toBeNull();
    await project.rulegate("update", "--accept", "weakened");
    expect(project.read("baselines/fight.pins.json")).toContain('"mine"');
  });
});
