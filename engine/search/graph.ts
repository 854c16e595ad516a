import type { Game } from "../play/game.js";
import { type Ints, ints } from "./column.js";
import type { DetailArrays } from "./details.js";
import type { FieldPrint } from "./field-prints.js";
import { SeenTable } from "./table.js";
import type { Tally } from "./tally.js";
import type { Tree } from "./tree.js";

/** Why a search did not see everything. "stopped" comes only with a violation that ended it. */
export type Truncation = "depth" | "states" | "branch" | "stopped";

export interface SearchLimits {
  maxDepth: number;
  maxStates: number;
  maxBranch: number;
  /** Edges are kept for the states nearer than this. With Infinity, views and players are kept too. */
  edgeDepth: number;
  /** Deeper edges are kept too, while there are no more than this many. */
  mostEdges: number;
  /** Hashes lists and records without asking what else they hold, until one does. */
  isQuick: boolean;
}

/** The states that a search has numbered so far. */
export interface Reached {
  tree: Tree & { parents: Ints; labels: Ints };
  table: SeenTable;
  /** The number of the first state of each recorded depth, and then the number of states. */
  starts: number[];
}

export function nothingReached({ labels }: Game, { maxStates }: SearchLimits): Reached {
  const tree = { parents: ints(maxStates), labels: ints(maxStates), names: labels.names };
  return { tree, table: new SeenTable(maxStates), starts: [0] };
}

/** What a search records a depth at a time. */
export interface Depths {
  statePrints: string[];
  movePrints: string[];
  linkPrints: string[];
  excusedPrints: string[];
  /** Draws from a seeded generator by the moves from each depth. Those of `initial` count at depth 0. */
  draws: number[];
  /** The depth of the first state that plays each label. */
  labelDepths: Map<string, number>;
  truncated: Truncation[];
  /** The first depth at which `maxBranch` or a large choice left a move out. */
  firstCutDepth?: number;
}

/** What a search found. */
export interface StateGraph extends Reached, Depths {
  size: number;
  /** The last recorded depth. */
  depth: number;
  /** How many states had their moves recorded. */
  expanded: number;
  total: Tally;
  details: DetailArrays;
  fields: Record<string, FieldPrint>;
}

/**
 * A search that could not go on: the rules failed at the start, `changed` is no longer the state that it was, or it was
 * quick and `needsCare`.
 */
export interface Stopped {
  isStopped: true;
  changed?: number;
  needsCare?: boolean;
}

export function depthOf({ starts }: Reached, id: number): number {
  return starts.findIndex((start) => start > id) - 1;
}
