import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "rulegate";
import { Starts } from "../../engine/play/starts.js";
import { seedAt } from "../../engine/rules/generator.js";
import type { JudgeRequest } from "./judge.js";
import { codeMutants, type Mutant, replacing, tableMutants } from "./mutants.js";

export interface Engine {
  /** Of its config in games/. */
  name: string;
  package: string;
  /** Rare faults of an older release, each put back alone, since its other faults would hide them. */
  pastFaults?(folder: string): Record<string, Mutant>;
  fuzzSeconds: number;
  /** How many mutants that change play are wanted. */
  wanted: number;
  mutants(folder: string): Promise<Mutant[]> | Mutant[];
  /** Of the random runs that tell whether a mutant changes play. */
  runSteps: number;
  longestRun: number;
  samples: JudgeRequest["samples"];
  /** Starts that hold the entry which a mutant edits. */
  startsFor?(mutant: Mutant, config: Config): unknown[];
}

const scriptsIn = (folder: string, path: string): string[] =>
  readdirSync(join(folder, path), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.m?js$/.test(name))
    .map((name) => join(path, name))
    .sort();

type Team = { moves: string[]; ability: string; item: string }[];

/** Random teams, in which one side all have the move, ability or item. None if no team could. */
function teamsWith({ file, entry = "" }: Mutant, { scenarios: { game } }: Config): unknown[] {
  const starts = new Starts(game.starts as NonNullable<typeof game.starts>);
  const part = file.includes("moves") ? "moves" : file.includes("items") ? "item" : "ability";
  const drawn = Array.from({ length: 3000 }, (_, seed) => starts.draw(seedAt(7, seed)) as Team[]);
  if (!drawn.flat(2).some((member) => [member[part]].flat().includes(entry))) return [];
  const holding = (member: Team[number]): Team[number] =>
    part === "moves"
      ? { ...member, moves: [...new Set([entry, ...member.moves.slice(1)])] }
      : { ...member, [part]: entry };
  return drawn.slice(0, 300).map(([one, other]) => [one.map(holding), other]);
}

export const ENGINES: Engine[] = [
  {
    name: "chess",
    package: "chess.js",
    fuzzSeconds: 60,
    wanted: 300,
    mutants: (folder) => codeMutants(folder, ["dist/cjs/chess.js"]),
    runSteps: 30_000,
    longestRun: 300,
    samples: { count: 10, depth: 200, seed: 1 },
  },
  {
    name: "js-chess",
    package: "js-chess-engine-0.6.2",
    fuzzSeconds: 60,
    wanted: 100,
    mutants: (folder) => codeMutants(folder, scriptsIn(folder, "lib")),
    runSteps: 8000,
    longestRun: 300,
    samples: { count: 3, depth: 150, seed: 1 },
  },
  {
    name: "poker",
    package: "poker-ts-1.4",
    pastFaults: (folder) => ({
      "1.0.0's split of a pot that all tie for": replacing(
        folder,
        "dist/lib/dealer.js",
        "? playerResults.length",
        "? 1",
      ),
    }),
    fuzzSeconds: 60,
    wanted: 300,
    mutants: (folder) => codeMutants(folder, scriptsIn(folder, "dist")),
    runSteps: 40_000,
    longestRun: 100,
    samples: { count: 100, depth: 100, seed: 1 },
  },
  {
    name: "showdown",
    package: "@pkmn/sim",
    fuzzSeconds: 240,
    wanted: 30,
    mutants: (folder) =>
      tableMutants(
        folder,
        ["moves", "abilities", "items"].map((table) => `build/esm/data/${table}.mjs`),
      ),
    runSteps: 3000,
    longestRun: 60,
    samples: { count: 30, depth: 60, seed: 1 },
    startsFor: teamsWith,
  },
];
