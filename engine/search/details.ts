import { type Floats, floats, type Ints, ints } from "./column.js";

export const NONE = -1;

/** What is kept of the graph beyond its tree, for the first so many states. Names are ids among the labels. */
export class Details {
  /** For each state. */
  readonly outcomes = ints();
  readonly players = ints();
  /** Two words for each state. */
  readonly views = ints();
  /** A bit for each class of `alwaysReachable`, in as many words for each state as that takes. */
  readonly classes = ints();
  /** The expanded states that may have moves besides their edges. */
  readonly open = ints();
  /** For each expanded state, where its edges end. */
  readonly edgeEnds = ints();
  /** For each edge. Weights and rewards stay empty for rules without them, and a player's move weighs NaN. */
  readonly targets = ints();
  readonly labels = ints();
  readonly weights = floats();
  readonly rewards = floats();
  /** For each edge of a whole graph, under `seenBy`: a print of what is sent after it. */
  readonly sent = ints();

  /** Keeps the edges of the first so many states only. */
  cutEdges(states: number): void {
    if (states >= this.edgeEnds.length) return;
    const edges = states === 0 ? 0 : this.edgeEnds.data[states - 1];
    this.edgeEnds.length = states;
    this.open.length = this.open.values().findLastIndex((state) => state < states) + 1;
    for (const column of [this.targets, this.labels, this.weights, this.rewards, this.sent]) {
      column.length = Math.min(column.length, edges);
    }
  }

  clear(): void {
    for (const column of Object.values(this)) column.length = 0;
  }

  arrays(): DetailArrays {
    const columns = Object.entries(this).map(([name, column]) => [name, column.values()]);
    return Object.fromEntries(columns);
  }

  /** Adds another thread's details, given what its names and states are called here. */
  append(part: DetailArrays, names: readonly number[], states: Int32Array): void {
    const firstEdge = this.targets.length;
    for (const name of part.outcomes) this.outcomes.push(name === NONE ? NONE : names[name]);
    for (const name of part.players) this.players.push(name === NONE ? NONE : names[name]);
    for (const word of part.views) this.views.push(word);
    for (const word of part.classes) this.classes.push(word);
    for (const state of part.open) this.open.push(state);
    for (const end of part.edgeEnds) this.edgeEnds.push(firstEdge + end);
    for (const target of part.targets) this.targets.push(states[target]);
    for (const name of part.labels) this.labels.push(names[name]);
    for (const weight of part.weights) this.weights.push(weight);
    for (const reward of part.rewards) this.rewards.push(reward);
    for (const print of part.sent) this.sent.push(print);
  }
}

export type DetailArrays = {
  [Name in keyof Details as Details[Name] extends Ints | Floats ? Name : never]: Details[Name] extends Ints
    ? Int32Array
    : Float64Array;
};

export function firstEdge({ edgeEnds }: Pick<DetailArrays, "edgeEnds">, state: number): number {
  return state === 0 ? 0 : edgeEnds[state - 1];
}
