import fc from "fast-check";
import { expect, test } from "vitest";
import { TempProject } from "./support/project.js";

/** Rules that write down each fault which they really produce, whoever asked for the move. */
const RULES = `import { appendFileSync } from "node:fs";
import { mutable } from "rulegate";
const BUG = false;

export function scenario(name, { kind, style, width, length, depth, label, maxDepth, maxBranch, samples, isRare }) {
  const note = () => appendFileSync(process.env.NOTES, name + "\\n");
  const usual = ["a", "b", "c"].slice(0, width);
  const isThere = (game) => BUG && game.turn === depth && (!isRare || game.sum % 5 === 0);
  const play = (game, move, old) => {
    const isDue = isThere(game) && move === (kind === "new label" ? "new" : usual[label % width]);
    game.turn++;
    game.sum = (game.sum * 3 + move.charCodeAt(0)) % 101;
    // FAULT
    return game;
  };
  const create = () => ({ turn: 0, sum: 0, hp: 5, gold: 0 });
  const parts = {
    actions: (game) => (kind === "new label" && isThere(game) ? [...usual, "new"] : usual),
    outcome: ({ turn }) => (turn >= length ? "over" : undefined),
    never: { "hp<0": ({ hp }) => hp < 0 },
    everyStep: kind === "everyStep" ? { "no healing": (before, _move, after) => after.hp <= before.hp } : {},
  };
  const rules = style === "plain" || kind === "mutation"
    ? { ...parts, initial: create, apply: (game, move) => play({ ...game }, move, game) }
    : mutable({ ...parts, create, play, ...(style === "clone" && { clone: (game) => ({ ...game }) }) });
  return { rules, maxDepth, maxBranch, ...(samples && { samples: { count: 2, depth: length, seed: 1 } }) };
}`;

const FAULT = `if (isDue) {
      note();
      if (kind === "throws" || kind === "new label") throw new Error("broken");
      if (kind === "never") game.hp = -1;
      if (kind === "everyStep") game.hp = 99;
      if (kind === "nan") game.gold = NaN;
      if (kind === "mutation") old.gold++;
    }`;

const games = fc
  .record({
    kind: fc.constantFrom("throws", "new label", "never", "everyStep", "nan", "mutation"),
    style: fc.constantFrom("plain", "clone", "replay"),
    width: fc.integer({ min: 2, max: 3 }),
    length: fc.integer({ min: 4, max: 12 }),
    depth: fc.nat(11),
    label: fc.nat(2),
    maxDepth: fc.nat(3),
    maxBranch: fc.constantFrom(Infinity, 1, 2).map((most) => (most === Infinity ? undefined : most)),
    samples: fc.boolean(),
    isRare: fc.boolean(),
    hasCorpus: fc.boolean(),
  })
  .map((game) => ({ ...game, depth: game.depth % game.length }));

test("a fault that the rules produce fails the command, and nothing else does", async () => {
  const seed = Number(process.env.SEED ?? 1);
  const specs = Object.fromEntries(
    fc.sample(games, { seed, numRuns: 30, unbiased: true }).map((game, at) => [`g${at}`, game]),
  );
  const project = new TempProject({
    "rules.js": RULES,
    "rulegate.config.js": `import { scenario } from "./rules.js";
      const scenarios = Object.entries(${JSON.stringify(specs)}).map(([name, spec]) => [name, scenario(name, spec)]);
      export default { policy: { forbid: ["nan"] }, scenarios: Object.fromEntries(scenarios) };`,
  });
  const names = Object.keys(specs);
  await project.record();
  const fuzzed = names.filter((name) => specs[name].hasCorpus);
  expect((await project.rulegate("fuzz", ...fuzzed, "--steps", String(40 * fuzzed.length))).code).toBe(0);
  project.commit();
  project.edit("rules.js", "BUG = false", "BUG = true").edit("rules.js", "// FAULT", FAULT);

  const noted = async (...args: string[]) => {
    project.write({ ".git/notes": "" });
    const { code, json } = await project.rulegate(...args, "--json", { env: { NOTES: project.path(".git/notes") } });
    const faulty = [...new Set(project.read(".git/notes").split("\n").filter(Boolean))].sort();
    const failed = Object.entries(json().scenarios).filter(
      ([, one]) => one.verdict === "violation" || one.violations?.length,
    );
    expect(failed.map(([name]) => name).sort(), args[0]).toEqual(faulty);
    expect([code, faulty.length > 0], args[0]).toEqual([1, true]);
    return json().scenarios;
  };
  const checked = await noted("check");
  await noted("update");
  const unmoved = names.filter((name) => checked[name].verdict === "same");
  // Among those that a plain check passes, the hunt and `fuzz` are the only ones to meet the fault.
  await noted("check", ...unmoved, "--base", "HEAD");
  await noted("check", "--base", "HEAD");
  await noted("fuzz", ...unmoved, "--steps", String(300 * unmoved.length));
  expect(project.git("status", "--porcelain", "--", "baselines/*.json")).toBe("");
});
