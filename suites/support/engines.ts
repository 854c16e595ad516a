import { expect } from "vitest";
import { codeBlock } from "./docs.js";
import { TempProject } from "./project.js";

/** A project whose config is the guide's recipe for an engine, with that package or another version of it installed. */
export function recipeProject(engine: string, files = {}, version = engine): TempProject {
  const config = codeBlock("docs/reference/engines.md", engine);
  return new TempProject({ "rulegate.config.ts": config, ...files }).install(version, engine);
}

/** The measurement of the project's one scenario, which must have no violation. */
export async function measured(project) {
  const { code, json } = await project.rulegate("explore", "--json", "--jobs", "1");
  const [measurement] = Object.values(json().scenarios);
  expect([code, measurement.violations]).toEqual([0, []]);
  return measurement;
}

export const TIC_TAC_TOE = `import { INVALID_MOVE } from "boardgame.io/core";
const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"];
export const game = {
  setup: () => ({ cells: Array(9).fill(null) }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    clickCell: ({ G, playerID }, cell) => {
      if (G.cells[cell] !== null) return INVALID_MOVE;
      G.cells[cell] = playerID;
    },
  },
  endIf: ({ G, ctx: { currentPlayer } }) => {
    if (LINES.some((line) => [...line].every((cell) => G.cells[cell] === currentPlayer))) return { winner: currentPlayer };
    if (!G.cells.includes(null)) return { draw: true };
  },
};
`;
