import { ROUNDING } from "../../lines/revisits.js";
import { type DetailArrays, firstEdge } from "../../search/details.js";
import { componentsOf } from "../graph/components.js";
import { edgesOf, Paths } from "../graph/paths.js";

/** A cycle whose rewards add up to more than 0, and the shortest line to it, as edges. */
export interface GainingLoop {
  line: number[];
  loop: number[];
}

/** Of the moves that `mayUse` allows. It gives up after following `budget` edges in cycles that also have costs. */
export function gainingLoop(
  details: DetailArrays,
  size: number,
  mayUse: (edge: number) => boolean,
  budget: number,
): GainingLoop | undefined {
  const { targets, rewards, weights, edgeEnds } = details;
  const isPossible = (edge: number): boolean => weights.length === 0 || weights[edge] !== 0;
  const follows = (edge: number): boolean => isPossible(edge) && mayUse(edge);
  const { component, states, ends } = componentsOf(details, follows);
  const isInside = (edge: number, of: number): boolean =>
    targets[edge] < component.length && component[targets[edge]] === of && follows(edge);
  const [gains, costs] = [new Uint8Array(ends.length), new Uint8Array(ends.length)];
  for (let state = 0, edge = 0; state < edgeEnds.length; state++) {
    for (; edge < edgeEnds[state]; edge++) {
      if (rewards[edge] !== 0 && isInside(edge, component[state]))
        (rewards[edge] > 0 ? gains : costs)[component[state]] = 1;
    }
  }
  if (!gains.includes(1)) return undefined;

  const paths = new Paths(details, size, 0, isPossible);
  const longest = new LongestPaths(details, budget);
  for (const state of paths.order) {
    const of = component[state];
    if (!gains[of]) continue;
    const follows = (edge: number): boolean => isInside(edge, of);
    let loop: number[] | undefined;
    if (costs[of]) {
      gains[of] = 0;
      loop = longest.cycleAmong(states.slice(ends[of - 1] ?? 0, ends[of]).sort(), follows);
    } else {
      const paying = [...edgesOf(details, state)].find((edge) => rewards[edge] > 0 && follows(edge));
      if (paying !== undefined) loop = [paying, ...new Paths(details, size, targets[paying], follows).edgesTo(state)];
    }
    if (loop) return fromNearest(loop, details, paths);
  }
  return undefined;
}

function fromNearest(loop: number[], { targets }: DetailArrays, paths: Paths): GainingLoop {
  const places = new Map(loop.map((edge, at) => [targets[edge], at + 1]));
  const nearest = paths.order.find((state) => places.has(state)) as number;
  const at = places.get(nearest);
  return { line: paths.edgesTo(nearest), loop: [...loop.slice(at), ...loop.slice(0, at)] };
}

/** Bellman–Ford with a queue. A cycle among the best edges into each state is one that gains. */
class LongestPaths {
  private readonly sums: Float64Array;
  private readonly parents: Int32Array;
  private readonly edgesIn: Int32Array;
  private readonly isQueued: Uint8Array;
  private readonly stamps: Float64Array;
  private stamp = 0;

  constructor(
    private readonly details: DetailArrays,
    private budget: number,
  ) {
    const size = details.edgeEnds.length;
    this.sums = new Float64Array(size);
    this.parents = new Int32Array(size).fill(-1);
    this.edgesIn = new Int32Array(size);
    this.isQueued = new Uint8Array(size);
    this.stamps = new Float64Array(size);
  }

  cycleAmong(states: Int32Array, follows: (edge: number) => boolean): number[] | undefined {
    const { details, sums, parents, edgesIn, isQueued } = this;
    const { targets, rewards, edgeEnds } = details;
    const queue = states.slice();
    for (const state of states) isQueued[state] = 1;
    for (let taken = 0, added = states.length; taken < added && this.budget > 0; ) {
      const state = queue[taken++ % queue.length];
      isQueued[state] = 0;
      for (let edge = firstEdge(details, state); edge < edgeEnds[state]; edge++, this.budget--) {
        const [target, sum] = [targets[edge], sums[state] + rewards[edge]];
        if (!follows(edge) || sum <= sums[target] + ROUNDING * (sums[state] + Math.abs(rewards[edge]))) continue;
        sums[target] = sum;
        parents[target] = state;
        edgesIn[target] = edge;
        if (!isQueued[target]) queue[added++ % queue.length] = target;
        isQueued[target] = 1;
      }
      const cycle = taken % queue.length === 0 ? this.cycleOfParents(states) : undefined;
      if (cycle) return cycle;
    }
    return undefined;
  }

  private cycleOfParents(states: Int32Array): number[] | undefined {
    const { parents, edgesIn, stamps } = this;
    const first = this.stamp + 1;
    for (const from of states) {
      const stamp = ++this.stamp;
      let state = from;
      for (; state >= 0 && stamps[state] < first; state = parents[state]) stamps[state] = stamp;
      if (state < 0 || stamps[state] !== stamp) continue;
      const edges = [edgesIn[state]];
      for (let at = parents[state]; at !== state; at = parents[at]) edges.push(edgesIn[at]);
      return edges.reverse();
    }
    return undefined;
  }
}
