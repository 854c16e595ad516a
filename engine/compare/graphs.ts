import { type Bounds, changedBounds, withoutValuesOf } from "../rules/choice-values.js";
import { type DetailArrays, firstEdge, NONE } from "../search/details.js";
import type { StateGraph } from "../search/graph.js";
import {
  type Caveats,
  changedTerms,
  type Difference,
  type Divergence,
  NO_DIFFERENCE,
  type Terms,
} from "./difference.js";
import { Pairs } from "./pairs.js";
import { type Place, Places } from "./places.js";

/** One version's graph, with every edge and view. */
export interface PlayGraph extends DetailArrays, Caveats {
  names: string[];
  /** Of the choices of each state that has any. */
  bounds: Map<number, Bounds>;
  /** Whether `maxBranch` or a large choice left moves out. */
  isBranchCut: boolean;
  /** The limit that did so. Without it, a cut list of moves is compared as if it were whole. */
  maxBranch?: number;
  /** Whether a move can be tried without playing its whole line again. */
  triesCheaply?: boolean;
  /** The results of the moves that `known` excuses, by state and label. */
  excused: Map<number, Map<string, string>>;
}

/** Copies, since shared memory cannot be sent to another process. */
export function playGraphOf(
  { details, tree, firstCutDepth, total }: StateGraph,
  maxBranch?: number,
  more: Caveats & Pick<PlayGraph, "triesCheaply"> = {},
): PlayGraph {
  const arrays = Object.entries(details).map(([name, array]) => [name, array.slice()]);
  const excused: PlayGraph["excused"] = new Map();
  for (const { state, label, result } of total.moves.excusedMoves)
    excused.set(state, (excused.get(state) ?? new Map()).set(label, result));
  const isBranchCut = firstCutDepth !== undefined;
  return {
    ...Object.fromEntries(arrays),
    names: tree.names,
    isBranchCut,
    maxBranch,
    excused,
    bounds: new Map(total.moves.bounds),
    ...more,
  };
}

/**
 * Walks two graphs together, matched by label, breadth first. That gives the shortest lines on which they differ, and
 * the places at which patch notes should look. Once play has parted, it follows only what leads to a state not yet met,
 * in one version or in both.
 */
export function compareGraphs(before: PlayGraph, after: PlayGraph): { difference: Difference; places: Places } {
  const names = [...new Set([...before.names, ...after.names])];
  const ids = new Map(names.map((name, id) => [name, id]));
  const idsAfter = after.names.map((name) => ids.get(name) as number);
  const isNamedAlike = (old: number, now: number): boolean => old === (now === NONE ? NONE : idsAfter[now]);
  const endsAlike = (old: number, now: number): boolean => isNamedAlike(before.outcomes[old], after.outcomes[now]);
  const looksAlike = (old: number, now: number): boolean =>
    before.views[old * 2] === after.views[now * 2] &&
    before.views[old * 2 + 1] === after.views[now * 2 + 1] &&
    isNamedAlike(before.players[old], after.players[now]);
  const isSame = (old: number, now: number): boolean =>
    old !== NONE && now !== NONE && looksAlike(old, now) && endsAlike(old, now);
  const width = Math.min(cutOf(before), cutOf(after));
  const boundsAlike = (old: number, now: number): boolean =>
    !before.bounds.has(old) || changedBounds(before.bounds.get(old), after.bounds.get(now)).length === 0;
  const sendsAlike = (edge: number, other: number): boolean =>
    before.sent.length === 0 || after.sent.length === 0 || before.sent[edge] === after.sent[other];
  /** Of two states that offer the same moves: the first after which players are sent something else. */
  const otherSent = (old: number, now: number): string | undefined => {
    const [first, shift] = [firstEdge(before, old), firstEdge(after, now) - firstEdge(before, old)];
    for (let edge = first; edge < Math.min(before.edgeEnds[old], first + width); edge++) {
      const leadsAlike = isSame(before.targets[edge], after.targets[edge + shift]);
      if (leadsAlike && !sendsAlike(edge, edge + shift)) return before.names[before.labels[edge]];
    }
    return undefined;
  };
  const offersAlike = (old: number, now: number): boolean => {
    if (!boundsAlike(old, now)) return false;
    const [first, firstNow] = [firstEdge(before, old), firstEdge(after, now)];
    const count = Math.min(before.edgeEnds[old] - first, width);
    if (count !== Math.min(after.edgeEnds[now] - firstNow, width)) return false;
    for (let edge = first, other = firstNow; edge < first + count; edge++, other++)
      if (before.labels[edge] !== idsAfter[after.labels[other]] || !hasSameTerms(before, edge, after, other))
        return false;
    return true;
  };

  const pairs = new Pairs(names);
  const places = new Places(pairs, after.triesCheaply ?? true, !isSame(0, 0));
  const result: Difference = {
    ...NO_DIFFERENCE,
    isBranchCut: before.isBranchCut || after.isBranchCut,
    ...((before.isCutByKnown || after.isCutByKnown) && { isCutByKnown: true }),
    ...((before.isOneOfMany || after.isOneOfMany) && { isOneOfMany: true }),
  };

  const judgePair = (pair: number, old: number, now: number, depth: number): void => {
    const isExpanded = old < before.edgeEnds.length && now < after.edgeEnds.length;
    const playsAlike = endsAlike(old, now) && (!isExpanded || offersAlike(old, now));
    result.pairs++;
    if (!isExpanded && before.outcomes[old] === NONE) result.depth ??= depth;
    if (playsAlike && result.state) return;
    const noMoves = { onlyBefore: [], onlyAfter: [], terms: [] };
    if (playsAlike && looksAlike(old, now)) {
      const label =
        otherResults(before.excused.get(old), after.excused.get(now)).at(0) ??
        (isExpanded && before.sent.length > 0 ? otherSent(old, now) : undefined);
      if (label !== undefined) result.state = { trace: [...pairs.lineTo(pair), label], ...noMoves };
      return;
    }
    const moves = isExpanded ? movesThatDiffer(before, old, after, now) : noMoves;
    const divergence: Divergence = { trace: pairs.lineTo(pair), ...moves };
    const players = {
      before: before.names[before.players[old]] ?? null,
      after: after.names[after.players[now]] ?? null,
    };
    // A finished game has no player, and its outcome says that better.
    if (players.before !== players.after && before.outcomes[old] === NONE && after.outcomes[now] === NONE)
      divergence.players = players;
    result.state ??= divergence;
    if (!playsAlike) result.play = divergence;
  };

  const [metBefore, metAfter] = [before, after].map(({ outcomes }) => new Uint8Array(outcomes.length).fill(1, 0, 1));
  const followMoves = (pair: number, old: number, now: number): void => {
    const olds = edgesOf(before, old, (label) => label);
    const news = edgesOf(after, now, (label) => idsAfter[label]);
    const [isAsItWas, hasSameBounds] = [isSame(old, now), boundsAlike(old, now)];
    const labels = new Set([...olds.keys(), ...news.keys()]);
    const place: Place = { pair, moves: olds.size + news.size, changed: [] };
    for (const label of labels) {
      const [edge, other] = [olds.get(label), news.get(label)];
      const [from, to] = [
        edge === undefined ? NONE : before.targets[edge],
        other === undefined ? NONE : after.targets[other],
      ];
      const leadsAlike = isSame(from, to);
      const isShared = edge !== undefined && other !== undefined;
      const isUnchanged =
        isShared && leadsAlike && hasSameBounds && hasSameTerms(before, edge, after, other) && sendsAlike(edge, other);
      if (isAsItWas && !isUnchanged) place.changed.push(names[label]);
      places.add(isAsItWas ? (isUnchanged ? "same" : "changed") : "parted", label, place);
      const isNew = (from !== NONE && !metBefore[from]) || (to !== NONE && !metAfter[to]);
      if (!(result.play ? leadsAlike || isNew : isShared)) continue;
      pairs.add(from, to, pair, label);
      if (from !== NONE) metBefore[from] = 1;
      if (to !== NONE) metAfter[to] = 1;
    }
    for (const excused of isAsItWas ? otherResults(before.excused.get(old), after.excused.get(now)) : []) {
      place.changed.push(excused);
      places.add("changed", ids.get(excused) as number, place);
    }
  };

  for (const [pair, old, now, depth] of pairs) {
    if (!result.play) judgePair(pair, old, now, depth);
    if (!result.play) result.depth ??= pairs.fullAt ?? null;
    if (old < before.edgeEnds.length && now < after.edgeEnds.length) followMoves(pair, old, now);
  }
  return { difference: result, places };
}

/** By their label. */
function edgesOf<Key>(graph: PlayGraph, state: number, keyOf: (label: number) => Key): Map<Key, number> {
  const edges = new Map<Key, number>();
  if (state === NONE) return edges;
  for (let edge = firstEdge(graph, state); edge < graph.edgeEnds[state]; edge++)
    edges.set(keyOf(graph.labels[edge]), edge);
  return edges;
}

function hasSameTerms(before: PlayGraph, edge: number, after: PlayGraph, other: number): boolean {
  return weightOf(before, edge) === weightOf(after, other) && rewardOf(before, edge) === rewardOf(after, other);
}

/** The excused moves whose results differ. */
function otherResults(before?: Map<string, string>, after?: Map<string, string>): string[] {
  return [...(before ?? [])].flatMap(([label, result]) => (result === (after?.get(label) ?? result) ? [] : [label]));
}

/** The most moves of a state that are known to be its first. */
function cutOf({ isBranchCut, maxBranch }: PlayGraph): number {
  return isBranchCut ? (maxBranch ?? Infinity) : Infinity;
}

function weightOf({ weights }: PlayGraph, edge: number): number | null {
  return weights.length === 0 || Number.isNaN(weights[edge]) ? null : weights[edge];
}

function rewardOf({ rewards }: PlayGraph, edge: number): number | null {
  return rewards.length === 0 ? null : rewards[edge];
}

function movesThatDiffer(before: PlayGraph, old: number, after: PlayGraph, now: number): Omit<Divergence, "trace"> {
  const oldEdges = edgesOf(before, old, (label) => before.names[label]);
  const edges = edgesOf(after, now, (label) => after.names[label]);
  const termsOf = (graph: PlayGraph, edge: number): Terms => ({
    weight: weightOf(graph, edge),
    reward: rewardOf(graph, edge),
  });
  const terms = [...oldEdges].flatMap(([label, edge]) => {
    const other = edges.get(label);
    return other === undefined ? [] : changedTerms(label, termsOf(before, edge), termsOf(after, other));
  });
  // A list that was cut says nothing about the labels after its last.
  const lacking = (graph: PlayGraph, own: Map<string, number>, others: Map<string, number>): string[] => {
    const last = own.size >= cutOf(graph) ? [...own.keys()].at(-1) : undefined;
    return [...others.keys()].filter((label) => !own.has(label) && (last === undefined || label < last));
  };
  const bounds = changedBounds(before.bounds.get(old), after.bounds.get(now));
  return {
    onlyBefore: withoutValuesOf(bounds, lacking(after, edges, oldEdges)),
    onlyAfter: withoutValuesOf(bounds, lacking(before, oldEdges, edges)),
    terms,
    ...(bounds.length > 0 && { bounds }),
  };
}
