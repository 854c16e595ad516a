import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { suiteFor } from "../engine/project/templates.js";
import { CONFIG, found, withBug } from "./support/bug.js";
import { REPOSITORY, run, TempProject } from "./support/project.js";

const violations = (project, ...args) => found(project, "violation", ...args);
const checksOf = ({ code, findings }) => [code, findings.map(({ check }) => check).sort()];

test("a new NaN and a new soft-lock are violations, unless the policy forbids nothing", async () => {
  const project = await withBug(`export default { scenarios: { run: { rules: {
    initial: () => ({ floor: 0, gold: 0 }),
    actions: ({ floor }) => (floor < 0 ? ["wait"] : ["walk", "dig", "sell"]),
    apply: (s, a) => (a === "wait" ? s : { floor: BUG && a === "dig" ? -1 : s.floor + 1, gold: BUG && a === "sell" ? NaN : 0 }),
    outcome: ({ floor }) => (floor >= 3 ? "over" : undefined),
  } } } };`);
  expect(checksOf(await violations(project, "update"))).toEqual([1, ["nan", "soft-lock"]]);
  project.edit(CONFIG, "{ scenarios", "{ policy: { forbid: [] }, scenarios");
  const { findings, warnings } = await violations(project, "check");
  expect([findings, warnings.length]).toEqual([[], 2]);
  expect((await found(project, "weakened", "check")).findings).toMatchObject([{ message: /forbid/ }]);
});

test.each(["cursed", 'Symbol.for("cursed")'])("a list's own field %s counts in every state", async (name) => {
  const key = name === "cursed" ? '"cursed"' : name;
  const project = await withBug(`export default { scenarios: { run: { rules: {
    initial: () => ({ x: 0, y: 0, hand: ["axe"] }),
    actions: ({ x, y }) => [...(x < 45 ? ["east"] : []), ...(y < 45 ? ["north"] : []), ...(x === 40 && y === 40 ? ["shrine"] : [])],
    apply: (s, a) => a === "shrine" ? { ...s, hand: BUG ? Object.assign(["axe"], { [${key}]: true }) : ["axe"] }
      : a === "east" ? { ...s, x: s.x + 1 } : { ...s, y: s.y + 1 },
    outcome: ({ x, y, hand }) => (hand[${key}] ? "lost" : x + y === 90 ? "won" : undefined),
  } } } };`);
  expect((await project.rulegate("check")).code).not.toBe(0);
});

describe("`known` excuses one bug", () => {
  const town = (entry) => `export default { scenarios: { town: { maxDepth: 2,
    known: [{ check: "throws", label: "pay", ${entry} reason: "No tax table" }], rules: {
    initial: () => ({ day: 0, coins: 0 }),
    actions: () => ["work", "pay"],
    apply: ({ day, coins }, move) => {
      if (move === "pay" && day >= 17) throw new RangeError("no tax table for day " + day);
      if (move === "pay" && BUG && day === 9) throw new TypeError("purse is undefined");
      return { day: day + 1, coins: coins + (move === "work" ? 2 : -1) };
    },
    outcome: ({ day }) => (day >= 20 ? "over" : undefined),
  } } } };`;

  test.each([
    ["by its message", 'message: "*no tax table*",'],
    ["by the causes that were recorded", ""],
  ])("%s", async (_how, entry) => {
    const project = await withBug(town(entry), ["fuzz", "--steps", "2000"]);
    const { code, findings } = await violations(project, "update");
    expect([code, findings]).toMatchObject([1, [{ message: expect.stringContaining("purse is undefined") }]]);
  });
});

describe("a refused move that changes the game", () => {
  const cells = (parts, when = "BUG") => `import { ILLEGAL, mutable } from "rulegate";
    export default { scenarios: { cells: { rules: mutable({
      create: () => ({ cells: [null, null, null], player: 0 }), ${parts}
      actions: () => [0, 1, 2],
      play(game, cell) {
        const me = game.player;
        if (${when}) game.player = 1 - me;
        if (game.cells[cell] !== null) return ILLEGAL;
        game.cells[cell] = me;
        game.player = 1 - me;
      },
      outcome: ({ cells }) => (cells.includes(null) ? undefined : "full"),
    }) } } };`;

  test.each(["clone: (game) => structuredClone(game),", ""])(
    "is a violation where none was recorded (%#)",
    async (parts) => {
      const { code, findings } = await violations(await withBug(cells(parts)), "check");
      expect([code, findings]).toMatchObject([
        1,
        [{ message: "`0` was refused, yet it changed `player`", trace: ["0", "0"] }],
      ]);
    },
  );

  test("is one warning where it was there from the first", async () => {
    const { code, warnings } = await violations(await withBug(cells("", "true")), "check");
    expect([code, warnings]).toMatchObject([0, [{ message: expect.stringContaining("was refused") }]]);
  });
});

const AXE = `export default { scenarios: { duel: { maxDepth: 2, rules: {
  initial: () => ({ hp: 100 }), actions: () => ["axe"], apply: ({ hp }) => ({ hp: hp - damage }),
} } } };`;

test("a git-ignored .env.local does not mask the committed value", async () => {
  const project = new TempProject({
    "vite.config.js": "export default {};",
    ".gitignore": "node_modules\n*.local\n",
    ".env": "VITE_DAMAGE=6",
    [CONFIG]: `const damage = Number(import.meta.env.VITE_DAMAGE);\n${AXE}`,
  }).install("vite");
  (await project.record()).write({ ".env.local": "VITE_DAMAGE=6", ".env": "VITE_DAMAGE=60" });
  expect(await project.rulegate("check")).toMatchObject({ code: 1, stdout: expect.stringContaining("hp −6 → −60") });
});

test("vitest picks the gate by a change to the rules, and a suite that it would skip is told so", async () => {
  const project = new TempProject({
    "rules.ts": "export const damage = 6;",
    "rulegate.config.ts": `import { damage } from "./rules.js";\n${AXE}`,
    "rulegate.test.ts": suiteFor("rulegate.config.ts"),
  });
  (await project.install("rulegate").install("vitest").record()).edit("rules.ts", "6", "60");
  const vitest = (...words) =>
    run(process.execPath, [join(REPOSITORY, "node_modules/vitest/vitest.mjs"), ...words], { cwd: project.root });
  for (const words of [
    ["run", "--changed"],
    ["related", "--run", "rules.ts"],
  ]) {
    const { code, stderr } = await vitest(...words);
    expect([code, stderr.includes("hp −6 → −60"), stderr.includes("would skip")]).toEqual([1, true, false]);
  }
  project.write({ "rulegate.test.ts": 'import { gate } from "rulegate/vitest";\nawait gate();' });
  expect((await vitest("run")).stderr).toContain('void (() => import("./rulegate.config.js"));');
});
