import { firstEdge } from "../../search/details.js";
import { sum } from "../../util/data.js";
import { type Model, OUTSIDE, type WorkLimit } from "./model.js";

const PRECISION = 1e-12;
/** Most chains settle in so many sweeps. Long thin ones do not, and those are the ones that elimination is quick on. */
const FIRST_SWEEPS = 60;
const ELIMINATION_WORK = 5_000_000;

/** Solves a strongly connected Markov chain. If play cannot leave it, its value is 0, or NaN where that has gains. */
export function solveChain(chain: Model, budget: WorkLimit): Float64Array {
  const { edgeEnds, targets, gains } = chain;
  if (!targets.includes(OUTSIDE))
    return new Float64Array(edgeEnds.length).fill(gains.some((gain) => gain !== 0) ? Number.NaN : 0);
  if (gains.some((gain) => !Number.isFinite(gain))) return new Float64Array(edgeEnds.length).fill(Number.NaN);
  return (
    iterate(chain, FIRST_SWEEPS, budget) ??
    eliminate(chain, budget) ??
    (iterate(chain, Infinity, budget) as Float64Array)
  );
}

/**
 * Sound value iteration (Quatmann and Katoen, 2018). Beside the gain so far it follows the chance of having left, and
 * the least and most of their ratio bound what is still to come. So it stops on a proof, not on slow change.
 */
function iterate(
  { edgeEnds, targets, weights, gains }: Model,
  sweeps: number,
  budget: WorkLimit,
): Float64Array | undefined {
  const size = edgeEnds.length;
  const [gained, left] = [new Float64Array(size), new Float64Array(size)];
  for (let sweep = 0; sweep < sweeps; sweep++) {
    budget.spend(targets.length);
    let [least, most, leastLeft] = [Infinity, -Infinity, 1];
    for (let step = 0; step < size; step++) {
      const state = sweep % 2 === 0 ? size - 1 - step : step;
      let [gain, leaving, total] = [0, 0, 0];
      for (let edge = state === 0 ? 0 : edgeEnds[state - 1]; edge < edgeEnds[state]; edge++) {
        const target = targets[edge];
        gain += weights[edge] * (gains[edge] + (target === OUTSIDE || target === state ? 0 : gained[target]));
        if (target === state) continue;
        leaving += weights[edge] * (target === OUTSIDE ? 1 : left[target]);
        total += weights[edge];
      }
      gained[state] = gain / total;
      left[state] = leaving / total;
      least = Math.min(least, gain / leaving);
      most = Math.max(most, gain / leaving);
      leastLeft = Math.min(leastLeft, left[state]);
    }
    const doubt = (1 - leastLeft) * (most - least);
    if (leastLeft > 1e-200 && doubt <= PRECISION * Math.max(1, Math.min(Math.abs(least), Math.abs(most))))
      return gained.map((gain, state) => gain + ((1 - left[state]) * (least + most)) / 2);
  }
  return undefined;
}

/** Takes the states out one by one. It never subtracts chances, so it keeps its precision. Undefined if rows fill up. */
function eliminate(chain: Model, budget: WorkLimit): Float64Array | undefined {
  const { edgeEnds, targets, weights, gains } = chain;
  const rows = Array.from(edgeEnds, () => new Map<number, number>());
  const sources = Array.from(edgeEnds, () => new Set<number>());
  const values = new Float64Array(edgeEnds.length);
  const link = (state: number, target: number, weight: number): void => {
    if (target === state) return;
    rows[state].set(target, (rows[state].get(target) ?? 0) + weight);
    if (target !== OUTSIDE) sources[target].add(state);
  };
  for (const [state, end] of edgeEnds.entries()) {
    for (let edge = firstEdge(chain, state); edge < end; edge++) {
      link(state, targets[edge], weights[edge]);
      values[state] += weights[edge] * gains[edge];
    }
  }
  let workLeft = ELIMINATION_WORK + 4 * targets.length;
  for (let state = rows.length - 1; state >= 0; state--) {
    const row = rows[state];
    const total = sum([...row.values()]);
    if (!(total > 0)) return undefined;
    values[state] /= total;
    for (const [target, weight] of row) row.set(target, weight / total);
    for (const source of sources[state]) {
      if (source > state) continue;
      const weight = rows[source].get(state) as number;
      rows[source].delete(state);
      values[source] += weight * values[state];
      for (const [target, chance] of row) link(source, target, weight * chance);
      // A step in a Map costs about this many in a typed array.
      budget.spend(10 * row.size);
      workLeft -= row.size;
    }
    if (workLeft < 0) return undefined;
  }
  for (const [state, row] of rows.entries()) {
    for (const [target, chance] of row) if (target !== OUTSIDE) values[state] += chance * values[target];
  }
  return values;
}
