import { type DetailArrays, firstEdge, NONE } from "../../search/details.js";
import { type Components, componentsOf, hasCycle } from "../graph/components.js";
import { type Aim, type Model, valuesOf, WorkLimit } from "./model.js";
import { solvePolicies } from "./policies.js";

/** In steps along an edge, for all of a game's figures. It is some tens of seconds. */
const MOST_WORK = 4e9;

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

/** Solves one game for several figures. It throws its `budget` when that runs out. */
export class Solver {
  readonly budget = new WorkLimit(MOST_WORK);
  readonly hasCycle: boolean;
  private readonly components: Components;

  constructor(private readonly details: DetailArrays) {
    this.components = componentsOf(details);
    this.hasCycle = hasCycle(details, this.components);
  }

  /** The chance that play ends in such a state. */
  chanceOf(isGoal: (state: number) => boolean, aimOf: Model["aimOf"]): number {
    return this.solve({ aimOf, endValue: (state) => Number(isGoal(state)), gains: new Float64Array() }, true);
  }

  /** In random play. */
  chanceOfNoEnd(): number {
    const ends = this.solve({ aimOf: () => "random", endValue: () => 1, gains: new Float64Array() }, true);
    return Math.max(0, 1 - ends);
  }

  /** NaN if it has no bound. */
  bestReward(): number {
    return this.solve({ aimOf: () => "most", endValue: () => 0, gains: this.details.rewards }, false);
  }

  private solve(question: Pick<Model, "aimOf" | "endValue" | "gains">, isChance: boolean): number {
    const { details, budget, components } = this;
    const aimOf = (state: number): Aim => (isChanceAt(details, state) ? "random" : question.aimOf(state));
    const model = { ...details, ...question, aimOf };
    return valuesOf(model, (part) => solvePolicies(part, isChance, budget), components)[0];
  }
}
