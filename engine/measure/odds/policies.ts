import { firstEdge } from "../../search/details.js";
import { edgesOf, reversed } from "../graph/paths.js";
import { solveChain } from "./chain.js";
import { type Aim, type Model, OUTSIDE, valueBy, valuesOf, type WorkLimit } from "./model.js";

/** A move must be better by this much, or rounding could send a player round in circles. */
const BETTER = 1e-10;
/** In place of an edge: the state's player cannot make play leave. */
const STAYS = -1;

/**
 * Solves a part of a game in which play can go round, by policy iteration. A chance counts play that never leaves as 0.
 * A sum of rewards is the best for play that leaves wherever it can, and NaN if it has no bound.
 */
export function solvePolicies(part: Model, isChance: boolean, budget: WorkLimit): Float64Array {
  const choices = waysOut(part, (edge) => !isChance || part.gains[edge] > 0);
  for (;;) {
    budget.spend(50 * part.targets.length);
    const values = valuesOf(chainOf(part, choices, isChance), (chain) => solveChain(chain, budget));
    if (values.some(Number.isNaN) || part.gains.some(Number.isNaN)) return values.fill(Number.NaN);
    // The opponents answer each of the player's policies in full before it changes.
    if (!improve(part, choices, values, "least") && !improve(part, choices, values, "most")) return values;
  }
}

/** For each state, a move towards a wanted way out, which no opponent can prevent. Better moves keep that true. */
function waysOut(part: Model, isWanted: (edge: number) => boolean): Int32Array {
  const { edgeEnds, targets } = part;
  const back = reversed(part, edgeEnds.length);
  const choices = new Int32Array(edgeEnds.length).fill(STAYS);
  const needed = edgeEnds.map((end, state) => (part.aimOf(state) === "least" ? end - firstEdge(part, state) : 1));
  const leadsOut = (edge: number): boolean =>
    targets[edge] === OUTSIDE ? isWanted(edge) : choices[targets[edge]] !== STAYS;
  const found: number[] = [];
  const gainEdge = (state: number): void => {
    if (--needed[state] !== 0) return;
    choices[state] = [...edgesOf(part, state)].find(leadsOut) as number;
    found.push(state);
  };
  for (let state = 0; state < edgeEnds.length; state++) {
    for (const edge of edgesOf(part, state)) if (targets[edge] === OUTSIDE && isWanted(edge)) gainEdge(state);
  }
  for (const state of found) for (const edge of edgesOf(back, state)) gainEdge(back.targets[edge]);
  return choices;
}

/** The part with only the chosen moves. */
function chainOf(part: Model, choices: Int32Array, isChance: boolean): Model {
  const edges: number[] = [];
  const edgeEnds = choices.map((choice, state) => {
    if (choice === STAYS ? !isChance : part.aimOf(state) === "random")
      for (const edge of edgesOf(part, state)) edges.push(edge);
    else if (choice !== STAYS) edges.push(choice);
    return edges.length;
  });
  return {
    edgeEnds,
    targets: Int32Array.from(edges, (edge) => part.targets[edge]),
    weights: Float64Array.from(edges, (edge) => part.weights[edge]),
    gains: Float64Array.from(edges, (edge) => part.gains[edge]),
    aimOf: () => "random",
    endValue: () => 0,
  };
}

/** Switches to better moves for those with this aim, and says whether there were any. */
function improve(part: Model, choices: Int32Array, values: Float64Array, aim: Aim): boolean {
  const sign = aim === "most" ? 1 : -1;
  let hasSwitched = false;
  for (let state = 0; state < choices.length; state++) {
    if (choices[state] === STAYS || part.aimOf(state) !== aim) continue;
    let best = sign * valueBy(part, choices[state], values);
    for (let edge = firstEdge(part, state); edge < part.edgeEnds[state]; edge++) {
      const value = sign * valueBy(part, edge, values);
      if (value <= best + BETTER * Math.max(1, Math.abs(best))) continue;
      [choices[state], best, hasSwitched] = [edge, value, true];
    }
  }
  return hasSwitched;
}
