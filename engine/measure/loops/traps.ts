import { type DetailArrays, firstEdge, NONE } from "../../search/details.js";
import { componentsOf, type Edges } from "../graph/components.js";
import { edgesOf, Paths, reversed } from "../graph/paths.js";

/** What is known of a state: that no goal can be reached from it, that one can, or neither. */
const [TRAPPED, FREE, UNDECIDED] = [0, 1, 2];

/** A move into a trap, and what is left to play there. All are edges. */
export interface Crossing {
  line: number[];
  toLoop: number[];
  loop: number[];
}

/** Which states can no longer reach a goal. It takes time in proportion to the edges. */
export class Traps {
  /** States that may or may not reach one, by moves that the search did not follow. */
  readonly undecided: number;
  readonly count: number;
  private readonly marks: Uint8Array;

  constructor(
    private readonly details: DetailArrays,
    private readonly size: number,
    isGoal: (state: number) => boolean,
    back: Edges = reversed(details, size),
  ) {
    const { outcomes, edgeEnds, open } = details;
    const marks = new Uint8Array(size);
    const queue = new Int32Array(size);
    let [marked, done] = [0, 0];
    const mark = (state: number, value: number): void => {
      if (marks[state] !== TRAPPED) return;
      marks[state] = value;
      queue[marked++] = state;
    };
    const spread = (value: number): void => {
      for (; done < marked; done++) {
        const state = queue[done];
        for (let edge = firstEdge(back, state); edge < back.edgeEnds[state]; edge++) mark(back.targets[edge], value);
      }
    };
    for (let state = 0; state < outcomes.length; state++) if (isGoal(state)) mark(state, FREE);
    spread(FREE);
    // An ending need reach nothing, and frees no other state.
    for (let state = 0; state < outcomes.length; state++) if (outcomes[state] !== NONE) mark(state, FREE);
    done = marked;
    const decided = marked;
    for (const state of open) mark(state, UNDECIDED);
    for (let state = edgeEnds.length; state < size; state++) mark(state, UNDECIDED);
    spread(UNDECIDED);
    this.marks = marks;
    this.undecided = marked - decided;
    this.count = size - marked;
  }

  /** The nearest way into a trap. `isExcused` is asked of every way, with no edge if play starts in one. */
  firstCrossing(isExcused: (edge?: number) => boolean): Crossing | undefined {
    const { details, marks, size } = this;
    if (this.count === 0) return undefined;
    if (marks[0] === TRAPPED) return isExcused() ? undefined : { line: [], ...this.loopFrom(0) };
    const { targets } = details;
    const paths = new Paths(details, size, 0, (edge) => this.isPossible(edge) && marks[targets[edge]] !== TRAPPED);
    let first: number[] | undefined;
    for (const state of paths.order) {
      for (let edge = firstEdge(details, state); edge < details.edgeEnds[state]; edge++) {
        if (marks[targets[edge]] === TRAPPED && this.isPossible(edge) && !isExcused(edge))
          first ??= [...paths.edgesTo(state), edge];
      }
    }
    return first && { line: first, ...this.loopFrom(targets[first[first.length - 1]]) };
  }

  private isPossible(edge: number): boolean {
    return this.details.weights[edge] !== 0;
  }

  /** The shortest loop through the nearest state that lies on one. Moves that change nothing are a last resort. */
  private loopFrom(trapped: number): Omit<Crossing, "line"> {
    const { details, size } = this;
    const { targets } = details;
    const follows = (edge: number): boolean => this.isPossible(edge);
    const paths = new Paths(details, size, trapped, follows);
    const { component } = componentsOf(details, (edge) => follows(edge) && paths.reaches(targets[edge]));
    const edgeFrom = (state: number, leadsTo: (target: number) => boolean): number | undefined =>
      [...edgesOf(details, state)].find((edge) => follows(edge) && leadsTo(targets[edge]));
    const start = paths.order.find(
      (state) => edgeFrom(state, (target) => target !== state && component[target] === component[state]) !== undefined,
    );
    if (start === undefined) {
      const still = paths.order.find((state) => edgeFrom(state, (target) => target === state) !== undefined);
      if (still === undefined) return { toLoop: [], loop: [] };
      return { toLoop: paths.edgesTo(still), loop: [edgeFrom(still, (target) => target === still) as number] };
    }
    const around = new Paths(details, size, start, follows);
    const closes = (state: number): number | undefined => edgeFrom(state, (target) => target === start);
    const last = around.order.find((state) => state !== start && closes(state) !== undefined) as number;
    return { toLoop: paths.edgesTo(start), loop: [...around.edgesTo(last), closes(last) as number] };
  }
}
