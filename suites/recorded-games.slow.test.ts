import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { CONFIG } from "./support/bug.js";
import { CORPUS, dungeon, rowsOf } from "./support/dungeon.js";
import { CLI, REPOSITORY, run, TempProject } from "./support/project.js";

describe("recorded games", () => {
  const VAULT = `const code = [..."cabbacbcab"];
    export default { scenarios: { vault: { maxDepth: 1, rules: {
      initial: () => ({ at: 0, gold: 0 }),
      actions: ({ at }) => (at < 0 ? [] : at < code.length ? ["a", "b", "c"] : ["take", ...(BUG ? [] : ["burn"]), "leave"]),
      apply: ({ at, gold }, move) => (at < code.length ? { at: move === code[at] ? at + 1 : -1, gold } : { at, gold: move === "take" ? gold + (BUG ? 9 : 5) : gold }),
      outcome: ({ at }) => (at < 0 ? "alarm" : undefined),
      never: { greedy: ({ gold }) => gold === Number(process.env.TOO_MUCH) },
    } } } };`;
  const game = (...labels) => JSON.stringify({ labels: [..."cabbacbcab", ...labels] });
  const GAMES = `\ufeff${[game("take"), "{oops", game("leave", "take"), "", game("burn"), '{"labels":["z"],"name":"final"}', game("leave"), '{"labels":"a"}'].join("\r\n")}`;

  test("fuzz keeps them and goes on from them, and diff counts them by note", async () => {
    const project = await new TempProject({
      [CONFIG]: `const BUG = false;\n${VAULT}`,
      "games.jsonl": GAMES,
      "none.jsonl": "[]",
    }).record();
    const from = ["--from", "games.jsonl"];
    const beyond = await project.rulegate("fuzz", ...from, "--steps", "2000", "--json", { env: { TOO_MUCH: "15" } });
    expect([beyond.code, beyond.json().scenarios.vault.violations[0].check]).toEqual([1, "greedy"]);
    const { code, stdout } = await project.rulegate("fuzz", ...from, "--steps", "50");
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(
        /4 recorded games.*3 bad rows.*games.jsonl:2: it is not valid JSON.*games.jsonl:8: labels.*games.jsonl:6 \(final\): the rules do not allow its step 1, z/s,
      ),
    ]);
    expect(project.read("baselines/vault.corpus.jsonl")).toContain('"burn"');
    for (const file of ["none.jsonl", "absent.jsonl"])
      expect(await project.rulegate("fuzz", "--from", file)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(file),
      });

    expect(await project.rulegate("diff", ...from)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("No difference in 4 recorded games"),
    });
    project.edit(CONFIG, "BUG = false", "BUG = true");
    expect(await project.rulegate("diff", ...from)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /Of 4 recorded games, 2 play otherwise and 1 breaks\.\n +2 play otherwise, as games.jsonl:1 does\. take: gold \+5 → \+9\n +1 breaks, as games.jsonl:5 does\. burn: no longer legal/,
      ),
    });
  });

  test("diff counts a game whose reward, player or chance is another", async () => {
    const project = await new TempProject({
      [CONFIG]: `const BUG = false;
        const game = (part) => ({ rules: { initial: () => 0, actions: (at) => (at < 3 ? ["a", "b"] : []), apply: (at) => at + 1, ...part } });
        export default { scenarios: {
          reward: game({ reward: (at) => (BUG && at === 2 ? -9 : 1) }),
          player: game({ player: (at) => (BUG && at === 2 ? "bob" : "ann") }),
          chance: game({ chance: (at, move) => (BUG && at === 2 && move === "a" ? 0 : 1) }),
        } };`,
    }).record();
    const files = ["reward", "player", "chance"].map((name) => `old/${name}.corpus.jsonl`);
    project
      .write(Object.fromEntries(files.map((file) => [file, '{"labels":["a","a","a"]}'])))
      .edit(CONFIG, "BUG = false", "BUG = true");
    const { code, json } = await project.rulegate("diff", ...files.map((file) => `--from=${file}`), "--json");
    expect([code, json().scenarios]).toMatchObject([
      1,
      {
        reward: { recorded: { changed: 1 } },
        player: { recorded: { changed: 1 } },
        chance: { recorded: { broken: 1 } },
      },
    ]);
  });

  test("the nightly workflow, step by step, ends with one corpus that has what each machine found", async () => {
    const workflow = readFileSync(`${REPOSITORY}/examples/workflows/nightly/rulegate.fuzz.yml`, "utf8");
    // Budgets in steps give the same corpora however busy the machine is.
    const { jobs } = parse(
      workflow.replace('--seconds "$FUZZ_SECONDS"', "--steps 200").replace('--seconds "$MERGE_SECONDS"', "--steps 40"),
    );
    const origin = await dungeon().record();
    const artifacts = new TempProject();
    const runJob = async ({ steps }, machine?: number) => {
      const [workspace, temp] = [
        dungeon({ "baselines/dungeon.json": origin.read("baselines/dungeon.json") }),
        new TempProject(),
      ];
      mkdirSync(workspace.path("node_modules/.bin"));
      symlinkSync(CLI, workspace.path("node_modules/.bin/rulegate"));
      const filled = (text) =>
        text.replace(/\$\{\{ (\S+) \}\}/, (_, name) => ({ "matrix.machine": machine, "runner.temp": temp.root })[name]);
      for (const step of steps.filter(({ run }) => run !== "npm ci")) {
        const env = {
          GITHUB_RUN_NUMBER: "3",
          RUNNER_TEMP: temp.root,
          MACHINE: filled(step.env?.MACHINE ?? ""),
        };
        if (step.run)
          expect(await run("bash", ["-e", "-c", step.run], { cwd: workspace.root, env })).toMatchObject({ code: 0 });
        else if (step.uses.includes("upload"))
          cpSync(workspace.path(step.with.path), artifacts.path(filled(step.with.name)), { recursive: true });
        else if (step.uses.includes("download")) cpSync(artifacts.root, filled(step.with.path), { recursive: true });
      }
      return workspace;
    };
    const machines = await Promise.all([1, 2].map((machine) => runJob(jobs.fuzz, machine)));
    const merged = await runJob(jobs.merge);
    expect(artifacts.read("rulegate-corpus/dungeon.corpus.jsonl")).toBe(merged.read(CORPUS));
    const goalsOf = (project) =>
      rowsOf(project)
        .map((row) => JSON.parse(row))
        .flatMap(({ outcome, uses }) => [outcome ?? [], uses?.cards ?? []].flat());
    // The merge plays a little too, and may find more.
    expect(goalsOf(merged)).toEqual(expect.arrayContaining(machines.flatMap(goalsOf)));
    const startsOf = (project) =>
      rowsOf(project)
        .map((row) => JSON.parse(row))
        .map(({ start }) => String(start));
    for (const [own, other] of [machines, machines.toReversed()].map((both) => both.map(startsOf)))
      expect(startsOf(merged).some((start) => own.includes(start) && !other.includes(start))).toBe(true);
    expect((await merged.rulegate("check")).code).toBe(0);
  });
});
