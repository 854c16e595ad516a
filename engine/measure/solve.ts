import { type DetailArrays, firstEdge, NONE } from "../search/details.js";
import { rounded } from "./statistics.js";

export type Aim = "random" | "most" | "least";

/** Whoever is named where chance chooses, a dealer say, is a player only if they choose elsewhere, or win. */
export function playersOf(details: DetailArrays, outcomes: readonly number[]): Set<number> {
  const players = details.players.filter(
    (player, state) => player !== NONE && (!isChanceAt(details, state) || outcomes.includes(player)),
  );
  return new Set(players);
}

function isChanceAt(details: DetailArrays, state: number): boolean {
  const first = firstEdge(details, state);
  return details.weights.length > 0 && first < details.edgeEnds[state] && !Number.isNaN(details.weights[first]);
}

/** The states, each before all that it leads to. Undefined if there is a cycle. */
export function playOrder(details: DetailArrays): Int32Array | undefined {
  const { edgeEnds, targets } = details;
  const waysIn = new Int32Array(edgeEnds.length);
  for (const target of targets) waysIn[target]++;
  if (waysIn[0] > 0) return undefined;
  const order = new Int32Array(edgeEnds.length);
  let ordered = 1;
  for (let at = 0; at < ordered; at++) {
    for (let edge = firstEdge(details, order[at]); edge < edgeEnds[order[at]]; edge++) {
      if (--waysIn[targets[edge]] === 0) order[ordered++] = targets[edge];
    }
  }
  return ordered === order.length ? order : undefined;
}

export function expectation(
  details: DetailArrays,
  order: Int32Array,
  aimOf: (state: number) => Aim,
  endValue: (state: number) => number,
  addsRewards: boolean,
): number {
  const { edgeEnds, targets, weights, rewards } = details;
  const values = new Float64Array(order.length);
  for (let at = order.length - 1; at >= 0; at--) {
    const state = order[at];
    const first = firstEdge(details, state);
    if (first === edgeEnds[state]) {
      values[state] = endValue(state);
      continue;
    }
    const isChance = isChanceAt(details, state);
    const aim = isChance ? "random" : aimOf(state);
    let result = aim === "random" ? 0 : aim === "most" ? -Infinity : Infinity;
    let totalWeight = 0;
    for (let edge = first; edge < edgeEnds[state]; edge++) {
      const value = values[targets[edge]] + (addsRewards ? rewards[edge] : 0);
      const weight = isChance ? weights[edge] : 1;
      totalWeight += weight;
      if (aim === "random") result += weight * value;
      else result = aim === "most" ? Math.max(result, value) : Math.min(result, value);
    }
    values[state] = aim === "random" ? result / totalWeight : result;
  }
  return rounded(values[0]);
}
