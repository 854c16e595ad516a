import type { Replay } from "../lines/replay.js";
import type { Origin } from "../play/line.js";
import type { Violation } from "../play/violation.js";
import { type DetailArrays, firstEdge, NONE } from "../search/details.js";
import type { StateGraph } from "../search/graph.js";
import type { ScenarioNotes } from "./notes/note.js";
import { Pairs } from "./pairs.js";

/** Why a search that ran out of states has still not seen the whole game. */
interface Caveats {
  isCutByKnown?: boolean;
  /** There are other runs of luck, or other starts. */
  isOneOfMany?: boolean;
}

/** One version's graph, with every edge and view. */
export interface PlayGraph extends DetailArrays, Caveats {
  names: string[];
  /** Whether `maxBranch` left moves out. */
  isBranchCut: boolean;
  /** The limit that did so. Without it, a cut list of moves is compared as if it were whole. */
  maxBranch?: number;
  /** The results of the moves that `known` excuses, by state and label. */
  excused: Map<number, Map<string, string>>;
}

/** Copies, since shared memory cannot be sent to another process. */
export function playGraphOf(
  { details, tree, firstCutDepth, total }: StateGraph,
  maxBranch?: number,
  caveats: Caveats = {},
): PlayGraph {
  const arrays = Object.entries(details).map(([name, array]) => [name, array.slice()]);
  const excused: PlayGraph["excused"] = new Map();
  for (const { state, label, result } of total.moves.excusedMoves)
    excused.set(state, (excused.get(state) ?? new Map()).set(label, result));
  const isBranchCut = firstCutDepth !== undefined;
  return { ...Object.fromEntries(arrays), names: tree.names, isBranchCut, maxBranch, excused, ...caveats };
}

/** A move that both sides allow, on other terms. */
export interface ChangedTerm {
  label: string;
  term: "chance" | "reward";
  before: number | null;
  after: number | null;
}

/** A state at which the two versions differ. */
export interface Divergence extends Origin {
  trace: string[];
  /** Actions that only one side allows there. */
  onlyBefore: string[];
  onlyAfter: string[];
  terms: ChangedTerm[];
  /** Who chooses there, if that differs. */
  players?: { before: string | null; after: string | null };
  /** The trace under each version of the rules. */
  before?: Replay;
  after?: Replay;
}

export interface Difference extends Caveats {
  /** The first state whose view or play differs, and the first whose play does. Null: none within the limits. */
  state: Divergence | null;
  play: Divergence | null;
  /** Pairs of states compared. */
  pairs: number;
  /** Every line of up to so many steps was compared. Null: no limit on depth was met. */
  depth: number | null;
  isBranchCut: boolean;
  /** Beyond the search: how many samples, pins and rows of the corpus were compared, and how many further steps. */
  lines?: number;
  huntedSteps?: number;
  /** Whether `state` was found there, and so need not be the shortest. */
  isOnLine?: boolean;
  /** What `diff` met in the new rules. */
  violations?: Violation[];
  warnings?: string[];
  patch?: ScenarioNotes;
}

export const NO_DIFFERENCE: Difference = { state: null, play: null, pairs: 0, depth: null, isBranchCut: false };

/** Walks two graphs together, matched by label, breadth first. */
export function findDifference(before: PlayGraph, after: PlayGraph): Difference {
  const idsAfter = new Map(after.names.map((name, id) => [name, id]));
  // A name that the new rules lack gets an id that matches nothing.
  const translated = before.names.map((name) => idsAfter.get(name) ?? NONE - 1);
  const translate = (name: number): number => (name === NONE ? NONE : translated[name]);
  const pairs = new Pairs(before.names);
  const result: Difference = {
    ...NO_DIFFERENCE,
    isBranchCut: before.isBranchCut || after.isBranchCut,
    ...((before.isCutByKnown || after.isCutByKnown) && { isCutByKnown: true }),
    ...((before.isOneOfMany || after.isOneOfMany) && { isOneOfMany: true }),
  };
  const width = Math.min(cutOf(before), cutOf(after));
  for (const [pair, old, now, depth] of pairs) {
    if (result.play) break;
    const isExpanded = old < before.edgeEnds.length && now < after.edgeEnds.length;
    let playsAlike = translate(before.outcomes[old]) === after.outcomes[now];
    result.pairs++;
    if (isExpanded) {
      const [first, firstNow] = [firstEdge(before, old), firstEdge(after, now)];
      const count = Math.min(before.edgeEnds[old] - first, width);
      playsAlike &&= count === Math.min(after.edgeEnds[now] - firstNow, width);
      for (let edge = first, other = firstNow; playsAlike && edge < first + count; edge++, other++) {
        playsAlike =
          translated[before.labels[edge]] === after.labels[other] &&
          weightOf(before, edge) === weightOf(after, other) &&
          rewardOf(before, edge) === rewardOf(after, other);
        if (playsAlike) pairs.add(before.targets[edge], after.targets[other], pair, before.labels[edge]);
      }
    } else if (before.outcomes[old] === NONE) result.depth ??= depth;
    const isSamePlayer = translate(before.players[old]) === after.players[now];
    const looksAlike =
      isSamePlayer &&
      before.views[old * 2] === after.views[now * 2] &&
      before.views[old * 2 + 1] === after.views[now * 2 + 1];
    const excused =
      playsAlike && looksAlike && !result.state
        ? otherResult(before.excused.get(old), after.excused.get(now))
        : undefined;
    if (excused !== undefined)
      result.state = { trace: [...pairs.lineTo(pair), excused], onlyBefore: [], onlyAfter: [], terms: [] };
    if (playsAlike && (looksAlike || result.state)) continue;
    const moves = isExpanded ? movesThatDiffer(before, old, after, now) : { onlyBefore: [], onlyAfter: [], terms: [] };
    const divergence: Divergence = { trace: pairs.lineTo(pair), ...moves };
    // A finished game has no player, and its outcome says that better.
    if (!isSamePlayer && before.outcomes[old] === NONE && after.outcomes[now] === NONE) {
      divergence.players = {
        before: before.names[before.players[old]] ?? null,
        after: after.names[after.players[now]] ?? null,
      };
    }
    result.state ??= divergence;
    if (!playsAlike) result.play = divergence;
  }
  return { ...result, depth: result.depth ?? pairs.fullAt ?? null };
}

/** The first excused move whose result differs. */
export function otherResult(before?: Map<string, string>, after?: Map<string, string>): string | undefined {
  return [...(before ?? [])].find(([label, result]) => result !== (after?.get(label) ?? result))?.[0];
}

/** The most moves of a state that are known to be its first. */
function cutOf({ isBranchCut, maxBranch }: PlayGraph): number {
  return isBranchCut ? (maxBranch ?? Infinity) : Infinity;
}

export function weightOf({ weights }: PlayGraph, edge: number): number | null {
  return weights.length === 0 || Number.isNaN(weights[edge]) ? null : weights[edge];
}

export function rewardOf({ rewards }: PlayGraph, edge: number): number | null {
  return rewards.length === 0 ? null : rewards[edge];
}

function movesThatDiffer(before: PlayGraph, old: number, after: PlayGraph, now: number): Omit<Divergence, "trace"> {
  const edgesOf = (graph: PlayGraph, state: number): Map<string, number> => {
    const first = firstEdge(graph, state);
    return new Map(
      Array.from(graph.labels.subarray(first, graph.edgeEnds[state]), (label, at) => [graph.names[label], first + at]),
    );
  };
  const [oldEdges, edges] = [edgesOf(before, old), edgesOf(after, now)];
  const terms = [...oldEdges].flatMap(([label, edge]): ChangedTerm[] => {
    const other = edges.get(label);
    if (other === undefined) return [];
    const both: ChangedTerm[] = [
      { label, term: "chance", before: weightOf(before, edge), after: weightOf(after, other) },
      { label, term: "reward", before: rewardOf(before, edge), after: rewardOf(after, other) },
    ];
    return both.filter((term) => term.before !== term.after);
  });
  // A list that was cut says nothing about the labels after its last.
  const lacking = (graph: PlayGraph, own: Map<string, number>, others: Map<string, number>): string[] => {
    const last = own.size >= cutOf(graph) ? [...own.keys()].at(-1) : undefined;
    return [...others.keys()].filter((label) => !own.has(label) && (last === undefined || label < last));
  };
  return { onlyBefore: lacking(after, edges, oldEdges), onlyAfter: lacking(before, oldEdges, edges), terms };
}

export type Diffs = Record<string, Difference | { onlyIn: "old" | "new" }>;
