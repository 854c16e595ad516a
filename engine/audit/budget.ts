import type { Work } from "../play/inspector.js";
import type { StateGraph } from "../search/graph.js";
import { sum } from "../util/data.js";

export const NO_LIMIT: Work = { lists: Infinity, moves: Infinity, views: Infinity };

const LEAST: Work = { lists: 500, moves: 500, views: 10_000 };
const LARGEST_SHARE = 0.07;
// Only fast rules reach millions of moves, and beside those the audit's own work counts. So its share falls with size.
const PER_SQUARE_ROOT: Work = { lists: 10, moves: 10, views: 40 };

/** Where the audit's work must stop. It counts calls, not time, so that the sample is the same on every machine. */
export function budgetFor({ size, total }: StateGraph, playedStates: number, spent: Work): Work {
  const ended = sum([...total.states.outcomes.values()].map(({ count }) => count));
  const searched: Work = {
    lists: playedStates * (1 - ended / size),
    moves: total.moves.count,
    views: total.moves.count + size,
  };
  const allow = (kind: keyof Work): number => {
    const share = Math.min(searched[kind] * LARGEST_SHARE, Math.sqrt(searched[kind]) * PER_SQUARE_ROOT[kind]);
    return spent[kind] + Math.max(LEAST[kind], share);
  };
  return { lists: allow("lists"), moves: allow("moves"), views: allow("views") };
}

/** Of the kind of call that will run out first. */
export function shareSpent(spent: Work, budget: Work): number {
  return Math.max(spent.lists / budget.lists, spent.moves / budget.moves, spent.views / budget.views);
}
