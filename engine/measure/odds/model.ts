import { firstEdge } from "../../search/details.js";
import { type Components, componentsOf, type Edges } from "../graph/components.js";

export type Aim = "random" | "most" | "least";

/** The target of an edge that leaves the model. Its gain then holds the value of where it leads. */
export const OUTSIDE = -1;

/** A game as numbers. The value of a state is the sum of the gains on the way from it, and that of where play ends. */
export interface Model extends Edges {
  /** NaN, or none at all, stands for 1. */
  weights: Float64Array;
  /** None at all stands for 0. */
  gains: Float64Array;
  aimOf(state: number): Aim;
  endValue(state: number): number;
}

/** The work that solving may still take. It is counted, not timed, so that every machine gives up alike. */
export class WorkLimit {
  constructor(private left: number) {}

  spend(work: number): void {
    this.left -= work;
    if (this.left < 0) throw this;
  }
}

function weightOf({ weights }: Model, edge: number): number {
  return weights.length === 0 || Number.isNaN(weights[edge]) ? 1 : weights[edge];
}

export function valueBy({ targets, gains }: Model, edge: number, values: Float64Array): number {
  return (targets[edge] === OUTSIDE ? 0 : values[targets[edge]]) + (gains.length > 0 ? gains[edge] : 0);
}

/** The value of a state, from those that it leads to. */
function stateValue(model: Model, state: number, values: Float64Array): number {
  const first = firstEdge(model, state);
  if (first === model.edgeEnds[state]) return model.endValue(state);
  const aim = model.aimOf(state);
  let result = aim === "random" ? 0 : aim === "most" ? -Infinity : Infinity;
  let totalWeight = 0;
  for (let edge = first; edge < model.edgeEnds[state]; edge++) {
    const [value, weight] = [valueBy(model, edge, values), weightOf(model, edge)];
    totalWeight += weight;
    if (aim !== "random") result = aim === "most" ? Math.max(result, value) : Math.min(result, value);
    else if (weight > 0) result += weight * value;
  }
  return aim === "random" ? result / totalWeight : result;
}

/** Some states as a model of their own, in which all others have their `values`. `placeOf` finds one among them. */
function partOf(model: Model, states: Int32Array, placeOf: (state: number) => number, values: Float64Array): Model {
  const [targets, weights, gains]: number[][] = [[], [], []];
  const edgeEnds = states.map((state) => {
    for (let edge = firstEdge(model, state); edge < model.edgeEnds[state]; edge++) {
      if (weightOf(model, edge) === 0) continue;
      const place = model.targets[edge] === OUTSIDE ? OUTSIDE : placeOf(model.targets[edge]);
      targets.push(place);
      weights.push(weightOf(model, edge));
      gains.push(place === OUTSIDE ? valueBy(model, edge, values) : (model.gains[edge] ?? 0));
    }
    return targets.length;
  });
  return {
    edgeEnds,
    targets: Int32Array.from(targets),
    weights: Float64Array.from(weights),
    gains: Float64Array.from(gains),
    aimOf: (place) => model.aimOf(states[place]),
    endValue: () => 0,
  };
}

/** The value of every state, a component at a time. `solveCycles` gets each one in which play can go round. */
export function valuesOf(
  model: Model,
  solveCycles: (part: Model) => Float64Array,
  { states, ends, component }: Components = componentsOf(model),
): Float64Array {
  const values = new Float64Array(states.length);
  const places = new Int32Array(states.length);
  const returnsTo = (state: number): boolean => {
    for (let edge = firstEdge(model, state); edge < model.edgeEnds[state]; edge++)
      if (model.targets[edge] === state) return true;
    return false;
  };
  for (let index = 0, from = 0; index < ends.length; from = ends[index++]) {
    if (ends[index] === from + 1 && !returnsTo(states[from])) {
      values[states[from]] = stateValue(model, states[from], values);
      continue;
    }
    const members = states.slice(from, ends[index]).sort();
    for (const [place, state] of members.entries()) places[state] = place;
    const placeOf = (state: number): number => (component[state] === index ? places[state] : OUTSIDE);
    for (const [place, value] of solveCycles(partOf(model, members, placeOf, values)).entries())
      values[members[place]] = value;
  }
  return values;
}
