import { firstEdge } from "../../search/details.js";
import type { Edges } from "./components.js";

/** The shortest paths from one state. Among equals, the first in the order of the edges. */
export class Paths {
  /** The states that were reached, nearest first. */
  readonly order: Int32Array;
  private readonly parents: Int32Array;
  private readonly edgesIn: Int32Array;

  constructor(
    graph: Edges,
    size: number,
    private readonly from: number,
    follows: (edge: number) => boolean,
  ) {
    const order = new Int32Array(size);
    this.parents = new Int32Array(size).fill(-1);
    this.edgesIn = new Int32Array(size);
    this.parents[from] = from;
    order[0] = from;
    let count = 1;
    for (let at = 0; at < count; at++) {
      const state = order[at];
      if (state >= graph.edgeEnds.length) continue;
      for (let edge = firstEdge(graph, state); edge < graph.edgeEnds[state]; edge++) {
        const target = graph.targets[edge];
        if (this.parents[target] >= 0 || !follows(edge)) continue;
        this.parents[target] = state;
        this.edgesIn[target] = edge;
        order[count++] = target;
      }
    }
    this.order = order.subarray(0, count);
  }

  reaches(state: number): boolean {
    return this.parents[state] >= 0;
  }

  edgesTo(state: number): number[] {
    const edges: number[] = [];
    for (let at = state; at !== this.from; at = this.parents[at]) edges.push(this.edgesIn[at]);
    return edges.reverse();
  }
}

export function* edgesOf(graph: Edges, state: number): Generator<number> {
  for (let edge = firstEdge(graph, state); edge < graph.edgeEnds[state]; edge++) yield edge;
}

/** The same edges turned round. It leaves out those that leave the first `size` states, and those of weight 0. */
export function reversed({ edgeEnds, targets, weights }: Edges & { weights: Float64Array }, size: number): Edges {
  const isWeighed = weights.length > 0;
  const ends = new Int32Array(size + 1);
  for (let edge = 0; edge < targets.length; edge++) {
    const target = targets[edge];
    if (target >= 0 && target < size && !(isWeighed && weights[edge] === 0)) ends[target + 1]++;
  }
  for (let state = 0; state < size; state++) ends[state + 1] += ends[state];
  const sources = new Int32Array(ends[size]);
  for (let state = 0, edge = 0; state < edgeEnds.length; state++) {
    for (; edge < edgeEnds[state]; edge++) {
      const target = targets[edge];
      if (target >= 0 && target < size && !(isWeighed && weights[edge] === 0)) sources[ends[target]++] = state;
    }
  }
  return { edgeEnds: ends.subarray(0, size), targets: sources };
}
