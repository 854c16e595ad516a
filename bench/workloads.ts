import { fileURLToPath } from "node:url";
import type { Scenario } from "rulegate";

const WHOLE = { maxStates: 100_000_000 };

const twoPhase = (form: "twoPhaseObjects" | "twoPhaseNumbers", managers: number) => async (): Promise<Scenario> => ({
  rules: (await import("./models/two-phase.js"))[form](managers),
  ...WHOLE,
});
const puzzle = (form: "puzzleObjects" | "puzzleArrays") => async (): Promise<Scenario> => ({
  rules: (await import("./models/puzzle.js"))[form],
});
const lattice = (height: number) => async (): Promise<Scenario> => ({
  rules: (await import("./models/lattice.js")).lattice(height),
  ...WHOLE,
});
const ring = (height: number, check: "none" | "unasked" | "asked") => async (): Promise<Scenario> => ({
  rules: (await import("./models/lattice.js")).ring(height, check !== "none"),
  policy: { forbid: check === "asked" ? ["soft-lock"] : [] },
  ...WHOLE,
});
const game2048 = (height: number, width: number, fold: boolean, target?: number) => async (): Promise<Scenario> => ({
  rules: (await import("../games/2048/index.js")).game2048({ height, width, fold, target }),
  ...WHOLE,
});
const bundled = (name: string, maxDepth: number | undefined) => async (): Promise<Scenario> => {
  const scenarios: Record<string, Scenario> = (await import("../games/scenarios.js")).scenarios;
  return { rules: scenarios[name].rules, maxDepth };
};

const python = (maxDepth: number | undefined) => async (): Promise<Scenario> => {
  process.env.PYTHONPATH = fileURLToPath(new URL("../clients/python", import.meta.url));
  return { rules: (await import("../games/ashdeck/python/index.js")).pythonAshdeck(), maxDepth };
};

const wide = (width: number) => async (): Promise<Scenario> => ({
  rules: { initial: () => -1, actions: (at) => (at < 0 ? [...new Array(width).keys()] : []), apply: (_at, to) => to },
});

/** Each is loaded only when it is run, so that no process pays for another's imports. */
const WORKLOADS = {
  "two-phase-4-objects": twoPhase("twoPhaseObjects", 4),
  "two-phase-7-objects": twoPhase("twoPhaseObjects", 7),
  "two-phase-7-numbers": twoPhase("twoPhaseNumbers", 7),
  "two-phase-9-numbers": twoPhase("twoPhaseNumbers", 9),
  "puzzle-objects": puzzle("puzzleObjects"),
  "puzzle-arrays": puzzle("puzzleArrays"),
  ashdeck: bundled("ashdeck-whole", undefined),
  "python-ashdeck": python(undefined),
  "python-start-up": python(0),
  "pathogen-depth-3": bundled("pathogen/opening", 3),
  "2048-2x3": game2048(2, 3, false),
  "2048-3x3-folded": game2048(3, 3, true),
  "2048-3x3-to-128": game2048(3, 3, true, 128),
  "chess-depth-4": async (): Promise<Scenario> => ({ rules: (await import("./models/chess.js")).chess, maxDepth: 4 }),
  "2048-long": async (): Promise<Scenario> => ({ ...(await game2048(3, 3, false)()), maxDepth: 32 }),
  "puzzle-long": async (): Promise<Scenario> => ({
    rules: (await import("./models/puzzle.js")).puzzleFifteen,
    maxDepth: 19,
    ...WHOLE,
  }),
  "wide-50k": wide(50_000),
  "wide-200k": wide(200_000),
  "lattice-1m": lattice(100),
  "lattice-10m": lattice(1000),
  "ring-300k": ring(30, "none"),
  "ring-300k-unasked": ring(30, "unasked"),
  "ring-1m": ring(100, "none"),
  "ring-1m-asked": ring(100, "asked"),
  "ring-10m": ring(1000, "none"),
  "ring-10m-unasked": ring(1000, "unasked"),
  "ring-10m-asked": ring(1000, "asked"),
};

export type WorkloadName = keyof typeof WORKLOADS;

/** The workload that the benchmark named for this process. */
export function loadWorkload(): Promise<Scenario> {
  return WORKLOADS[process.env.WORKLOAD as WorkloadName]();
}
