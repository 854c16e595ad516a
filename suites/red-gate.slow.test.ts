import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { CLI, ONE_JOB, TempProject, userEnvironment } from "./support/project.js";
import { changed, rowsOf } from "./support/review.js";

const CONFIG = "rulegate.config.js";

describe("the moves that a red check asks", () => {
  const port = (clone: string) => `import { appendFileSync } from "node:fs";
    import { mutable } from "rulegate";
    const sail = 1;
    const late = 2;
    const lastRest = 99;
    const hoard = 999;
    const unused = 1;
    export default { scenarios: { port: { maxDepth: 2, rules: mutable({
      create: () => ({ day: 0, gold: 0, trail: 0 }), ${clone}
      actions: ({ day }) => ["mine", "farm", "sail", ...(day < lastRest ? ["rest"] : [])],
      play(game, move) {
        if (process.env.COUNT) appendFileSync(process.env.COUNT, ".");
        game.day++;
        game.trail = (game.trail * 5 + move.charCodeAt(0)) % 1009;
        if (move === "sail") game.gold += game.day > 45 ? late : sail;
        if (game.day > 500) {
          game.gold = 0;
        }
      },
      never: { rich: ({ gold }) => gold > hoard },
      outcome: ({ day }) => (day >= 60 ? "over" : undefined),
    }) } } };`;

  test.concurrent.each(["", "clone: (game) => ({ ...game }),"])(
    "are in step with a green one's (%s)",
    { tags: ["heavy"] },
    async (clone) => {
      const project = await new TempProject({ [CONFIG]: port(clone) }).install("rulegate").record();
      await project.rulegate("fuzz", "--steps", "3000", ...ONE_JOB);
      const days = Array.from({ length: 60 }, (_, day) => ["sail", "rest", "mine"][day % 3]);
      await project.rulegate("replay", "port", ...days, "--pin");
      project.commit();
      const COUNT = project.path(".git/count");
      const movesOf = async (code: number, ...words: string[]) => {
        rmSync(COUNT, { force: true });
        const { stdout, ...result } = await project.rulegate("check", ...words, { env: { COUNT } });
        expect(result.code).toBe(code);
        for (const command of stdout.match(/npx rulegate replay.*/g) ?? [])
          expect(command.length).toBeLessThanOrEqual(200);
        return statSync(COUNT).size;
      };
      const green = await movesOf(0);
      for (const [from, to] of [
        ["late = 2", "late = 3"],
        ["sail = 1", "sail = 4"],
        ["lastRest = 99", "lastRest = 20"],
        ["hoard = 999", "hoard = 18"],
      ]) {
        project.git("restore", ".");
        project.edit(CONFIG, from, to);
        expect(await movesOf(1), to).toBeLessThanOrEqual(4 * green + 3000);
      }
      project.git("restore", ".");
      project.edit(CONFIG, "game.gold = 0", "game.gold = 1");
      expect(await movesOf(0, "--base", "HEAD")).toBeLessThanOrEqual(6 * green + 8000);
      project.edit(CONFIG, "late = 2", "late = 3").edit(CONFIG, "unused = 1", "unused = 2");
      expect(await movesOf(1, "--base", "HEAD")).toBeLessThanOrEqual(6 * green + 8000);
      await project.rulegate("update");
      expect(await movesOf(0, "--base", "HEAD")).toBeLessThanOrEqual(6 * green + 8000);
    },
  );
});

test("the notes of a recorded change have a budget that counts the stored lines", async () => {
  const moves = ["dig", "farm", "sail"];
  const rules = `const late = 1;
    const apply = (game, move) => ({ ...game, [move]: game[move] + 1, gold: game.gold + (game[move] === 1500 ? late : 0) });
    const actions = () => ${JSON.stringify(moves)};
    export default { scenarios: { s: { maxDepth: 1, rules: { initial: () => ({ dig: 0, farm: 0, sail: 0, gold: 0 }), actions, apply } } } };`;
  const project = await new TempProject({ [CONFIG]: rules }).record();
  for (const move of moves)
    await project.rulegate("replay", "s", "--trace", "-", "--pin", {
      input: JSON.stringify(new Array(1510).fill(move)),
    });
  project.commit();
  await project.edit(CONFIG, "late = 1", "late = 2").rulegate("update");
  const { patchNotes } = (await project.rulegate("check", "--base", "HEAD", "--json")).json();
  expect(patchNotes.flatMap((note) => note.moves).sort()).toEqual(moves);
});

describe("a long line", () => {
  const walk = `const apply = ({ day, gold }, move) => ({ day: day + 1, gold: gold + (move === "dig" ? (BUG && day === 150 ? 3 : 2) : 0) });
    export default { scenarios: { s: { maxDepth: 1, rules: { initial: () => ({ day: 0, gold: 0 }), actions: () => ["dig", "wander"], apply } } } };`;
  async function pinned(steps: number, config = walk) {
    const project = await new TempProject({ [CONFIG]: `const BUG = false;\n${config}` }).record();
    const input = JSON.stringify(new Array(steps).fill("wander"));
    expect((await project.rulegate("replay", "s", "--trace", "-", "--pin", "--name", "far", { input })).code).toBe(0);
    project.commit();
    return project.edit(CONFIG, "BUG = false", "BUG = true");
  }

  test.concurrent("that is stored is replayed by its name, after a verdict that comes first", async () => {
    const project = await pinned(200);
    const { stdout, stderr } = await project.rulegate("check");
    expect(stderr).toBe("Failed. 1 scenario: 1 drift. Working out what changed…\n");
    expect(stdout).toContain("after 151 steps: npx rulegate replay s --line far --steps 150 dig\n");
    const { steps } = (
      await project.rulegate("replay", "s", "--line", "far", "--steps", "150", "dig", "--json")
    ).json();
    expect([steps.length, steps.at(-1).fields.gold]).toEqual([152, "3"]);
    for (const [words, message] of [
      [["--line", "near"], 'no stored line "near"'],
      [["--line", "far", "--steps", "201"], "has only 200 steps"],
      [["--steps", "1"], "--steps goes with --line"],
      [["--trace", "missing.json"], "missing.json"],
    ])
      expect(await project.rulegate("replay", "s", ...words)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(message as string),
      });
  });

  test.concurrent("that is not is written to a file, or folded in Markdown", async () => {
    const project = await changed(
      walk.replace("maxDepth: 1", "maxDepth: 1, samples: { count: 2, depth: 160, seed: 1 }"),
    );
    const [, file] = /npx rulegate replay s --trace (\S+)/.exec((await project.rulegate("check")).stdout);
    const { steps } = (await project.rulegate("replay", "s", "--trace", file, "--json")).json();
    expect([steps.length, project.git("status", "--porcelain")]).toEqual([152, `M ${CONFIG}`]);
    expect((await project.rulegate("check", "--format", "markdown")).stdout).toMatch(
      /<details><summary>.*?\s+```sh\s+npx rulegate replay s( dig| wander){151}\s/,
    );
  });

  test.concurrent("takes memory in step with its length", async () => {
    const project = await pinned(12_000, walk.replace("day === 150", "day > 0"));
    const env = { NODE_OPTIONS: "--max-old-space-size=250" };
    expect((await project.rulegate("check", "--json", { env })).json().patchNotes).toMatchObject([
      { text: "dig: gold +2 → +3" },
    ]);
  });

  test.concurrent("may come from a pipe that is slow", async () => {
    const project = new TempProject({ [CONFIG]: `const BUG = false;\n${walk}` });
    const child = spawn(process.execPath, [CLI, "replay", "s", "--trace", "-"], {
      cwd: project.root,
      env: userEnvironment(),
      stdio: ["pipe", "ignore", "inherit"],
    });
    const closed = once(child, "close");
    child.stdin.write('["dig",');
    await setTimeout(2000);
    child.stdin.end('"dig"]');
    expect((await closed)[0]).toBe(0);
  });
});

test.concurrent("the old rules are those that last wrote any of the scenario's files", async () => {
  const project = await new TempProject({
    [CONFIG]: `const prize = 5;
      export default { scenarios: { g: { maxDepth: 1, rules: { initial: () => ({ turn: 0, coins: 0 }), actions: () => ["hop"],
        apply: ({ turn, coins }) => ({ turn: turn + 1, coins: coins + (turn === 5 ? prize : 0) }), outcome: ({ turn }) => (turn === 8 ? "home" : undefined) } } } };`,
  }).record();
  await project.rulegate("fuzz", "--steps", "200");
  project.commit();
  await project.edit(CONFIG, "prize = 5", "prize = 6").record();
  project.edit(CONFIG, "prize = 6", "prize = 7").commit();
  expect(await rowsOf(project)).toEqual(["hop: coins +6 → +7"]);
});

test.concurrent("a table in another order only draws other starts", async () => {
  const project = new TempProject({
    [CONFIG]: `import fc from "fast-check";
      const damage = { axe: 6, bow: 3, club: 4, dart: 1 };
      const rules = { initial: (deck = ["axe"]) => ({ deck, foeHp: 40 }), actions: ({ deck }) => deck,
        apply: ({ deck, foeHp }, card) => ({ deck, foeHp: foeHp - damage[card] }), outcome: ({ foeHp }) => (foeHp <= 0 ? "won" : undefined) };
      const starts = fc.shuffledSubarray(Object.keys(damage), { minLength: 1, maxLength: 3 });
      export default { scenarios: { duel: { rules, starts, maxDepth: 2, samples: { count: 50, depth: 40, seed: 1 } } } };`,
  }).install("fast-check");
  await project.record();
  project.edit(CONFIG, "axe: 6, bow: 3, club: 4, dart: 1", "dart: 1, club: 4, bow: 3, axe: 6");
  expect(await rowsOf(project)).toEqual([expect.stringMatching(/^the starts: .* the old ones play as before$/)]);
  expect(await rowsOf(project.edit(CONFIG, "dart: 1", "dart: 2"))).toEqual(["dart: foeHp −1 → −2"]);
});

test.concurrent("a row on what is legal is never followed by the claim that the same moves are", async () => {
  const project = await changed(`
    const actions = ({ day }) => ["work", ...(BUG && day === 9 ? ["rest"] : [])];
    const rules = { initial: () => ({ day: 0, pay: BUG ? 2 : 1 }), actions, apply: (s) => ({ ...s, day: s.day + 1 }) };
    export default { scenarios: { s: { rules, maxDepth: 2, samples: { count: 9, depth: 12, seed: 1 } } } };`);
  const { stdout } = await project.rulegate("check");
  expect(stdout).toContain("rest: now legal where day is 9");
  expect(stdout).not.toContain("The same moves are legal");
});
