import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { codeBlock } from "./support/docs.js";
import { CLIMB, externalProject } from "./support/external.js";
import { Hub } from "./support/github.js";
import { REPOSITORY, run, TempProject } from "./support/project.js";

const explored = async (project) => (await project.rulegate("explore", "--json")).json().scenarios;

test("each way to fail in the middle of a batch has its cause, its line and the engine's last words", async () => {
  const checks = {
    crash: "crash",
    hang: "timeout",
    text: "protocol",
    shape: "protocol",
    huge: "protocol",
    error: "throws",
  };
  const project = externalProject(
    Object.keys(checks)
      .map((name) => `${name}: { rules: engine("copy ${name}"), timeoutSeconds: 9, maxDepth: 5 }`)
      .join(),
  );
  const scenarios = await explored(project);
  for (const [name, check] of Object.entries(checks)) {
    const output = name === "error" ? {} : { output: expect.stringContaining("about to fail") };
    expect(scenarios[name].violations, name).toMatchObject([
      { check, trace: ["east", "east", "north", "north"], ...output },
    ]);
  }
  expect(Object.keys(checks).map((name) => scenarios[name].violations[0].message)).toEqual([
    "the engine ended with exit code 3",
    "the engine did not answer within 3 s",
    "the engine's reply is not JSON: {oops",
    expect.stringContaining("`actions` must be a list of strings"),
    "the engine wrote a line of more than 32 MiB",
    "the engine reported an error: no such ledge",
  ]);
  expect((await project.rulegate("check", "crash")).stdout).toMatch(
    /replay crash east east north north.*about to fail/s,
  );
  // A process that has ended stays listed until someone waits for it.
  const { code, stdout } = await run("ps", ["-A", "-o", "pid=,stat="], { cwd: project.root });
  const running = stdout.split("\n").flatMap((line) => /^\s*(\d+) +[^Z ]/.exec(line)?.[1] ?? []);
  const started = project.read("pids.txt").split(" ");
  expect([code, running.includes(String(process.pid)), started.length]).toEqual([0, true, 2]);
  expect(running.filter((pid) => started.includes(pid))).toEqual([]);
});

test("an engine holds the frontier and a fixed number of other games, not the whole search", {
  tags: ["heavy"],
}, async () => {
  const project = externalProject('game: { rules: engine("copy drop expand counts") }', CLIMB.replace("< 30", "< 200"));
  const { game } = await explored(project);
  expect(game.states.total).toBeGreaterThan(20_000);
  expect(Number(project.read("most.txt"))).toBeLessThan(4500);
});

test("with `start` and `play` alone: fuzz, patch notes from git, the report and vitest, and one build for each version", {
  tags: ["heavy"],
}, async () => {
  const build = `build: [process.execPath, "-e", "require('fs').appendFileSync(process.env.BUILDS, '.')"]`;
  const project = externalProject(
    `game: { rules: engine("", { ${build} }), maxDepth: 2 }, other: { rules: engine("", { ${build} }), maxDepth: 1 }`,
  );
  const builds = join(project.root, "..", "builds.txt");
  vi.stubEnv("BUILDS", builds);
  await project.install("rulegate").install("vitest").record();
  expect((await project.rulegate("fuzz", "game", "--steps", "2000")).code).toBe(0);
  project.commit();
  const passed = await project.rulegate("check", "--coverage");
  expect([passed.code, passed.stdout]).toEqual([0, expect.stringContaining("a corpus of")]);
  expect(passed.stdout).not.toContain("of the branches");

  const before = readFileSync(builds, "utf8").length;
  project.edit("rules.js", "x: x + 2,", "x: x + (y > 6 ? 3 : 2),");
  const { code, stdout } = await project.rulegate("check");
  expect([code, stdout, readFileSync(builds, "utf8").length - before]).toEqual([
    1,
    expect.stringContaining("jump: x +2 → +3"),
    2,
  ]);
  await project.rulegate("report", "--out", "report");
  expect(project.read("report/index.html")).toContain("x +2 → +3");
  project.write({ "gate.test.js": 'import { gate } from "rulegate/vitest";\nawait gate();' });
  const suite = await run(process.execPath, [join(REPOSITORY, "node_modules/vitest/vitest.mjs"), "run"], {
    cwd: project.root,
  });
  expect([suite.code, suite.stdout + suite.stderr]).toEqual([1, expect.stringContaining("x +2 → +3")]);
});

test("the Action shows an external engine's change", async () => {
  const hub = await Hub.start();
  const { origin } = hub;
  const game = externalProject('game: { rules: engine("copy"), maxDepth: 2 }');
  origin.git("switch", "main");
  origin
    .remove("baselines")
    .write(Object.fromEntries(["rules.js", "engine.js", "rulegate.config.js"].map((file) => [file, game.read(file)])));
  await origin.record();
  origin.git("switch", "--force-create", "change");
  origin.edit("rules.js", "x: x + 2,", "x: x + 3,");
  hub.push().workspace.install("rulegate");
  expect(await hub.run()).toMatchObject({ code: 1, summary: expect.stringContaining("x +2 → +3") });
});

test("the protocol's example in C# is built and solved", async () => {
  const [engine, config] = ["csharp", "ts"].map((language) =>
    codeBlock("docs/reference/protocol.md", "An example in C#", language),
  );
  const { sticks } = await explored(new TempProject({ "Engine.cs": engine, "rulegate.config.ts": config }));
  // Ten is no multiple of four, so the first player can force a win.
  expect([sticks.violations, sticks.odds.best]).toEqual([[], { first: 1, second: 0 }]);
});

test("Showdown gives the same lines through its async BattleStream as through its synchronous interface", async () => {
  const project = new TempProject({
    "rulegate.config.js": `import { Battle, BattleStreams } from "@pkmn/sim";
      import { mutable } from "rulegate";
      const team = [
        { species: "pikachu", moves: ["thunderbolt", "quickattack"] },
        { species: "gengar", moves: ["hypnosis", "shadowball"] },
      ];
      const options = () => ({ formatid: "gen9customgame", seed: [1, 2, 3, Math.floor(Math.random() * 65536)].join() });
      const side = ({ battle }) => battle.sides.find((side) => !side.isChoiceDone()) ?? battle.p1;
      const parts = {
        actions: (game) => {
          const { activeRequest: { active }, pokemon } = side(game);
          return [...(active?.[0].moves ?? []).map(({ id }) => "move " + id), ...(pokemon[1].fainted ? [] : ["switch 2"])];
        },
        view: ({ battle }) => ({
          luck: battle.prng.getSeed(),
          sides: battle.sides.map((side) => [side.getChoice(), side.pokemon.map(({ name, hp, status, moveSlots }) => [name, hp, status, moveSlots.map(({ pp }) => pp)])]),
        }),
        outcome: ({ battle }) => (battle.ended ? battle.winner || "tie" : undefined),
      };
      const sync = mutable({
        ...parts,
        create: () => {
          const battle = new Battle({ ...options(), p1: { team: structuredClone(team) }, p2: { team: structuredClone(team) } });
          battle.makeChoices();
          return { battle };
        },
        play: (game, choice) => game.battle.choose(side(game).id, choice),
      });
      const stream = mutable({
        ...parts,
        create: async () => {
          const game = new BattleStreams.BattleStream();
          const players = BattleStreams.getPlayerStreams(game);
          const lines = [">start " + JSON.stringify(options()), ...["p1", "p2"].map((id) => ">player " + id + " " + JSON.stringify({ team }))];
          await players.omniscient.write(lines.join("\\n"));
          for (const id of ["p1", "p2"]) {
            await players[id].read();
            await players[id].write("default");
          }
          return { players, battle: game.battle };
        },
        play: (game, choice) => game.players[side(game).id].write(choice),
      });
      const shared = { maxDepth: 2, random: { seed: 1 }, samples: { count: 12, depth: 40, seed: 1 } };
      export default { scenarios: { sync: { rules: sync, ...shared }, stream: { rules: stream, ...shared } } };`,
  }).install("@pkmn/sim");
  await project.record();
  expect(project.read("baselines/stream.json")).toBe(project.read("baselines/sync.json"));
  expect(project.read("baselines/sync.json")).toContain("Player 1");
});
