import { type DetailArrays, firstEdge } from "../../search/details.js";

/** Edges by state. A target below 0, or past the last state that has its edges here, lies outside. */
export type Edges = Pick<DetailArrays, "edgeEnds" | "targets">;

/** The strongly connected components, each after all that it leads to. */
export interface Components {
  /** The states, a component at a time. */
  states: Int32Array;
  /** Where in `states` each component ends. */
  ends: Int32Array;
  /** For each state. */
  component: Int32Array;
}

/** Tarjan's algorithm, with its calls on a stack of its own. */
export function componentsOf(graph: Edges, follows?: (edge: number) => boolean): Components {
  const { edgeEnds, targets } = graph;
  const size = edgeEnds.length;
  const [states, ends, numbers, lowest, nextEdges, calls, waiting] = Array.from(
    { length: 7 },
    () => new Int32Array(size),
  );
  const component = new Int32Array(size).fill(-1);
  let [numbered, depth, waitingCount, placed, count] = [0, 0, 0, 0, 0];
  const enter = (state: number): void => {
    numbers[state] = ++numbered;
    lowest[state] = numbered;
    nextEdges[state] = firstEdge(graph, state);
    calls[depth++] = state;
    waiting[waitingCount++] = state;
  };
  for (let root = 0; root < size; root++) {
    if (numbers[root] === 0) enter(root);
    while (depth > 0) {
      const state = calls[depth - 1];
      if (nextEdges[state] < edgeEnds[state]) {
        const edge = nextEdges[state]++;
        const target = targets[edge];
        if (target < 0 || target >= size || (follows && !follows(edge))) continue;
        if (numbers[target] === 0) enter(target);
        else if (component[target] < 0) lowest[state] = Math.min(lowest[state], numbers[target]);
        continue;
      }
      if (--depth > 0) lowest[calls[depth - 1]] = Math.min(lowest[calls[depth - 1]], lowest[state]);
      if (lowest[state] !== numbers[state]) continue;
      while (component[state] < 0) {
        states[placed] = waiting[--waitingCount];
        component[states[placed++]] = count;
      }
      ends[count++] = placed;
    }
  }
  return { states, ends: ends.subarray(0, count), component };
}

/** Whether some edge leads to the same state or an earlier one. Without one there is no cycle. */
export function goesBack({ edgeEnds, targets }: Edges): boolean {
  for (let state = 0, edge = 0; state < edgeEnds.length; state++) {
    for (; edge < edgeEnds[state]; edge++) if (targets[edge] <= state) return true;
  }
  return false;
}

export function hasCycle(graph: Edges, { component }: Components): boolean {
  for (let state = 0, edge = 0; state < component.length; state++) {
    for (; edge < graph.edgeEnds[state]; edge++) if (component[graph.targets[edge]] === component[state]) return true;
  }
  return false;
}
