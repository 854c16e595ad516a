import type { OfferRequest } from "../../lines/offer.js";
import { firstEdge, NONE } from "../../search/details.js";
import { GOLDEN_RATIO } from "../../util/data.js";
import { otherResult, type PlayGraph, rewardOf, weightOf } from "../difference.js";
import { Pairs } from "../pairs.js";

/** A state that is as it was, and from which some move is not. */
export interface Place {
  line(): OfferRequest;
  depth: number;
  /** One of those moves. */
  label: string;
  /** The moves that it takes to look at it. */
  cost: number;
}

export interface Places {
  places: Place[];
  /** The depth of the deepest state that is as it was, and of the deepest that was played. */
  deepestSame: number;
  deepest: number;
}

/** Walks two graphs together by label. Lines that have parted are followed too, within a limit, as they may meet again. */
export function changedPlaces(before: PlayGraph, after: PlayGraph): Places {
  const idsAfter = new Map(after.names.map((name, id) => [name, id]));
  const translated = before.names.map((name) => idsAfter.get(name) ?? NONE - 1);
  const isNamedAlike = (old: number, now: number): boolean => (old === NONE ? NONE : translated[old]) === now;
  const isSame = (old: number, now: number): boolean =>
    before.views[old * 2] === after.views[now * 2] &&
    before.views[old * 2 + 1] === after.views[now * 2 + 1] &&
    isNamedAlike(before.outcomes[old], after.outcomes[now]);
  const pairs = new Pairs(before.names);
  const found: Places = { places: [], deepestSame: -1, deepest: 0 };
  let partedLeft = after.outcomes.length;
  for (const [pair, old, now, depth] of pairs) {
    const isExpanded = old < before.edgeEnds.length && now < after.edgeEnds.length;
    const isAsItWas = isSame(old, now);
    const moves = isExpanded ? edgesOf(after, now) : new Map<number, number>();
    const width = moves.size;
    const unchanged: string[] = [];
    let label: string | undefined;
    for (const [name, edge] of isExpanded ? edgesOf(before, old) : []) {
      const other = moves.get(translated[name]);
      moves.delete(translated[name]);
      const leadsAlike = other !== undefined && isSame(before.targets[edge], after.targets[other]);
      if (!leadsAlike || !hasSameTerms(before, edge, after, other)) label ??= before.names[name];
      else unchanged.push(before.names[name]);
      if (other !== undefined && (leadsAlike || partedLeft-- > 0))
        pairs.add(before.targets[edge], after.targets[other], pair, name);
    }
    for (const name of moves.keys()) label ??= after.names[name];
    label ??= otherResult(before.excused.get(old), after.excused.get(now));
    if (!isNamedAlike(before.players[old], after.players[now]) || (pair === 0 && !isAsItWas)) label ??= "";
    found.deepest = depth;
    if (isAsItWas) found.deepestSame = depth;
    if (label !== undefined && (isAsItWas || pair === 0))
      found.places.push({
        line: () => ({ labels: pairs.lineTo(pair), unchanged }),
        depth,
        label,
        cost: depth + width + 1,
      });
  }
  return found;
}

/** By the id of their label. */
function edgesOf(graph: PlayGraph, state: number): Map<number, number> {
  const edges = new Map<number, number>();
  for (let edge = firstEdge(graph, state); edge < graph.edgeEnds[state]; edge++) edges.set(graph.labels[edge], edge);
  return edges;
}

function hasSameTerms(before: PlayGraph, edge: number, after: PlayGraph, other: number): boolean {
  return weightOf(before, edge) === weightOf(after, other) && rewardOf(before, edge) === rewardOf(after, other);
}

const NEAREST_OF_A_LABEL = 16;

/** As many as a budget in moves affords. Labels take turns, each with its nearest places and then some from any depth. */
export function affordable(places: readonly Place[], budget: number): Place[] {
  const counts = new Map<string, number>();
  const ranked = places
    .toSorted((a, b) => a.depth - b.depth)
    .map((place) => {
      const rank = counts.get(place.label) ?? 0;
      counts.set(place.label, rank + 1);
      return { place, rank };
    })
    .map(({ place, rank }) => ({
      place,
      turn:
        rank < NEAREST_OF_A_LABEL
          ? rank
          : NEAREST_OF_A_LABEL + ((rank * GOLDEN_RATIO) % 1) * (counts.get(place.label) as number),
    }));
  let left = budget;
  return ranked
    .sort((a, b) => a.turn - b.turn)
    .flatMap(({ place }) => {
      const isPaid = left > 0;
      left -= place.cost;
      return isPaid ? [place] : [];
    });
}
