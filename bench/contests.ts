import { readFileSync } from "node:fs";
import { join } from "node:path";
import { counted } from "../engine/util/text.js";
import { compileModel, puzzleModel, twoPhaseModel } from "./peers/spin.js";
import type { Command, Run } from "./process.js";
import { ashdeckProject, chessProject, largeEngine, largeViewProject, shuffles } from "./projects.js";
import type { WorkloadName } from "./workloads.js";

export interface Contestant {
  name: string;
  /** It is not rulegate. */
  isPeer?: boolean;
  needsSpin?: boolean;
  prepare(scratch: string): Command;
  /** The number of states that a run found. */
  count?(run: Run): number;
  /** A figure of its own. */
  remark?(run: Run, scratch: string): string;
  /** What is compared, if that is not the time of the whole process. */
  seconds?(run: Run): number;
}

export interface Contest {
  name: string;
  /** What every contestant must find. */
  states?: number;
  /** It takes minutes, so it runs once, and only when it is named. */
  isLong?: boolean;
  /** The first is what the others are compared with. */
  contestants: Contestant[];
}

const NODE = process.execPath;

function rulegate(
  workload: WorkloadName,
  jobs: number,
  name = `rulegate, ${jobs} ${jobs === 1 ? "job" : "jobs"}`,
): Contestant {
  const words = [
    NODE,
    "dist/cli.js",
    "explore",
    "--json",
    "--config",
    "bench/rulegate.config.ts",
    "--jobs",
    String(jobs),
  ];
  return {
    name,
    prepare: () => ({ words, env: { WORKLOAD: workload } }),
    count: ({ output }) => JSON.parse(output).scenarios.workload.states.total,
  };
}

function withStopwatch(workload: WorkloadName): Contestant {
  const plain = rulegate(workload, 1, "rulegate, 1 job, rules timed");
  return {
    ...plain,
    prepare: (scratch) => ({
      ...plain.prepare(scratch),
      env: { WORKLOAD: workload, RULES_TIME_FILE: join(scratch, "time") },
    }),
    remark: ({ seconds }, scratch) =>
      `${(100 * (1 - Number(readFileSync(join(scratch, "time"), "utf8")) / seconds)).toFixed(1)}% outside the rules`,
  };
}

function peer(name: string, file: string, workload: WorkloadName): Contestant {
  return {
    name,
    isPeer: true,
    // Without a tsconfig, "rulegate" is the built package, as it is for the command.
    prepare: () => ({
      words: [NODE, "--import", "tsx", `bench/peers/${file}.ts`],
      env: { WORKLOAD: workload, TSX_TSCONFIG_PATH: "bench/peers/tsconfig.json" },
    }),
    count: ({ output }) => Number.parseInt(output, 10),
  };
}

const jsonSet = (workload: WorkloadName): Contestant => peer("Set of JSON strings", "json-set", workload);

const inPython = (...words: string[]): Contestant => ({
  name: "Python alone",
  isPeer: true,
  prepare: () => ({ words: ["python3", "-B", "bench/peers/json_set.py", ...words] }),
  count: ({ output }) => Number.parseInt(output, 10),
});

const checking = (name: string, configIn: (scratch: string) => string, exitCode = 0): Contestant => ({
  name,
  prepare: (scratch) => ({ words: [NODE, "dist/cli.js", "check", "--config", configIn(scratch)], exitCode }),
});

/** Its times are for 1,000 steps. */
function fuzzContest(engine: "chess" | "large-view", seconds: number): Contest {
  const perThousand = (steps: number): number => (1000 * seconds) / steps;
  const fuzzing = (jobs: number): Contestant => ({
    name: `fuzz, ${counted(jobs, "job")}`,
    prepare: (scratch) => {
      const flags = ["--json", "--seconds", String(seconds), "--jobs", String(jobs)];
      const config = engine === "chess" ? chessProject(scratch, false) : largeViewProject(scratch);
      return { words: [NODE, "dist/cli.js", "fuzz", ...flags, "--config", config] };
    },
    seconds: ({ output }) => perThousand(JSON.parse(output).scenarios[engine].steps),
  });
  const bare: Contestant = {
    name: "a bare loop",
    isPeer: true,
    prepare: () => ({
      words: [NODE, "--import", "tsx", "bench/peers/bare-loop.ts", engine, String(seconds)],
      env: { TSX_TSCONFIG_PATH: "bench/peers/tsconfig.json" },
    }),
    seconds: ({ output }) => perThousand(Number(output)),
  };
  return { name: `fuzz-${engine}-${seconds}s`, contestants: [bare, fuzzing(1), fuzzing(2)] };
}

/** `slotBits` sizes SPIN's hash table to the model. */
function spin(model: string, slotBits: number): Contestant {
  return {
    name: "SPIN, breadth first",
    isPeer: true,
    needsSpin: true,
    prepare: (scratch) => ({ words: [compileModel(model, join(scratch, "spin")), `-w${slotBits}`] }),
    count: ({ output }) => Number(/(\d+) states, stored/.exec(output)?.[1]),
  };
}

function contest(name: WorkloadName, states: number, ...others: Contestant[]): Contest {
  return { name, states, contestants: [rulegate(name, 1), ...others] };
}

const againstJson = (name: WorkloadName, states: number, ...others: Contestant[]): Contest =>
  contest(name, states, jsonSet(name), ...others);

export const CONTESTS: Contest[] = [
  againstJson("two-phase-4-objects", 1568, peer("xstate/graph", "xstate", "two-phase-4-objects")),
  againstJson("two-phase-7-objects", 296_448),
  againstJson("two-phase-7-numbers", 296_448, spin(twoPhaseModel(7), 20)),
  contest("two-phase-9-numbers", 10_340_352, rulegate("two-phase-9-numbers", 2), spin(twoPhaseModel(9), 24)),
  againstJson("puzzle-objects", 181_440),
  againstJson("puzzle-arrays", 181_440, spin(puzzleModel(), 19)),
  againstJson("ashdeck", 18_695),
  contest("python-ashdeck", 18_695, inPython()),
  contest("python-start-up", 1, inPython("no search")),
  againstJson("pathogen-depth-3", 82_971, rulegate("pathogen-depth-3", 2)),
  { name: "2048-2x3", contestants: [rulegate("2048-2x3", 1), jsonSet("2048-2x3")] },
  againstJson("chess-depth-4", 77_796, rulegate("chess-depth-4", 2), withStopwatch("chess-depth-4")),
  contest("lattice-1m", 1_000_000),
  contest("lattice-10m", 10_000_000),
  contest("ring-300k", 300_000, rulegate("ring-300k-unasked", 1, "soft-locks, unasked")),
  contest("ring-1m", 1_000_000, rulegate("ring-1m-asked", 1, "soft-locks forbidden")),
  contest(
    "ring-10m",
    10_000_000,
    rulegate("ring-10m-unasked", 1, "soft-locks, unasked"),
    rulegate("ring-10m-asked", 1, "soft-locks forbidden"),
  ),
  { name: "2048-long", contestants: [rulegate("2048-long", 2), rulegate("2048-long", 1), jsonSet("2048-long")] },
  {
    name: "puzzle-long",
    contestants: [rulegate("puzzle-long", 2), rulegate("puzzle-long", 1), jsonSet("puzzle-long")],
  },
  {
    name: "wide",
    contestants: (["wide-50k", "wide-200k"] as const).map((name) => ({
      ...rulegate(name, 1, `${name.slice(5)} actions`),
      count: undefined,
    })),
  },
  {
    name: "large-engine",
    contestants: [1, 40].map((count) =>
      checking(`check, ${counted(count, "scenario")}`, (scratch) => largeEngine(scratch, count)),
    ),
  },
  {
    name: "many-scenarios",
    contestants: [
      checking("check, 50 scenarios", (scratch) => shuffles(scratch, 50)),
      checking("check, 500 scenarios", (scratch) => shuffles(scratch, 500)),
      checking("check, 500 with `get rules()`", (scratch) => shuffles(scratch, 500, true)),
    ],
  },
  {
    name: "failing-ashdeck",
    contestants: [
      checking("a passing check", (scratch) => ashdeckProject(scratch, false)),
      checking("a failing check", (scratch) => ashdeckProject(scratch, true), 1),
      {
        name: "--watch, from a save to its notes",
        prepare: (scratch) => ({
          words: [NODE, "--import", "tsx", "bench/peers/watching.ts", ashdeckProject(scratch, false)],
        }),
        seconds: ({ output }) => Number(output),
      },
    ],
  },
  {
    name: "failing-chess",
    contestants: [
      checking("a passing check", (scratch) => chessProject(scratch, false)),
      checking("a failing check", (scratch) => chessProject(scratch, true), 1),
    ],
  },
  fuzzContest("chess", 10),
  { ...fuzzContest("chess", 60), isLong: true },
  { ...fuzzContest("large-view", 60), isLong: true },
  {
    name: "start-up",
    contestants: [
      {
        name: "tsx empty.ts",
        isPeer: true,
        prepare: () => ({ words: [NODE, "node_modules/tsx/dist/cli.mjs", "bench/peers/empty.ts"] }),
      },
      { name: "rulegate check ashdeck", prepare: () => ({ words: [NODE, "dist/cli.js", "check", "ashdeck"] }) },
    ],
  },
  { name: "2048-3x3-to-128", states: 4_260_914, isLong: true, contestants: [rulegate("2048-3x3-to-128", 2)] },
  { name: "2048-3x3-folded", states: 80_144_898, isLong: true, contestants: [rulegate("2048-3x3-folded", 2)] },
];
