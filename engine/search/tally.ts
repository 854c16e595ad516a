import { addHash, type Hash } from "../hash/digest.js";
import { addShape, type Shape } from "../hash/shape.js";
import { addSights, noSights, type Sights } from "../play/sights.js";
import type { Bounds } from "../rules/choice-values.js";
import type { DraftCount } from "../rules/drafting.js";
import { addToSets } from "../util/data.js";

/** How often something was met, and the first state at which it was. */
export interface Hit {
  count: number;
  state: number;
}

export interface ExcusedMove {
  state: number;
  label: string;
  result: string;
}

export interface DraftTally {
  drafts: bigint;
  deadEnds: bigint;
  pickOrders: bigint;
  picksPerTurn: Map<number, number>;
  shortestDeadEnd: { state: number; depth: number; picks: string[] } | undefined;
}

/** What a run of states showed. Tallies of consecutive runs add up to that of the whole, in any grouping. */
export interface Tally {
  states: {
    fingerprint: Hash;
    outcomes: Map<string, Hit>;
    sometimes: Map<string, Hit>;
    shape: Shape;
    /** Of the start alone. Merged states may be sent different things, so the others count by their moves. */
    sights: Sights;
  };
  moves: {
    fingerprint: Hash;
    links: Hash;
    /** Of the moves that `known` excuses, which are also listed if the whole graph is kept. */
    excused: Hash;
    excusedMoves: ExcusedMove[];
    count: number;
    idle: number;
    draws: number;
    isCut: boolean;
    /** Whether chance gave a move the weight 0. */
    hasImpossible: boolean;
    labels: Set<string>;
    /** The names of the choices that were listed, and the first bounds at which each was large. */
    choices: Set<string>;
    largeChoices: Map<string, Bounds[string]>;
    /** Only if the whole graph is kept. */
    bounds: [state: number, bounds: Bounds][];
    sights: Sights;
    covered: Map<string, Set<string>>;
    drafts: DraftTally;
  };
  checks: {
    /** By kind and check. */
    faults: Map<string, Hit>;
    /** By the entry's place in `known`. */
    known: Map<number, Hit>;
    /** Moves that asked for randomness or the time, by label, for the audit to look at. */
    suspects: Map<string, Hit>;
  };
  /** Whether a state was met that the table had no room for. */
  isOverfull: boolean;
  /** Whether a view was met that a quick hash does not see whole. */
  needsCare: boolean;
  /** A state that is no longer what it was when it was found. Nothing after it can be trusted. */
  changed: number | undefined;
}

export function emptyTally(): Tally {
  return {
    states: {
      fingerprint: { high: 0, low: 0 },
      outcomes: new Map(),
      sometimes: new Map(),
      shape: new Map(),
      sights: noSights(),
    },
    moves: {
      fingerprint: { high: 0, low: 0 },
      links: { high: 0, low: 0 },
      excused: { high: 0, low: 0 },
      excusedMoves: [],
      count: 0,
      idle: 0,
      draws: 0,
      isCut: false,
      hasImpossible: false,
      labels: new Set(),
      choices: new Set(),
      largeChoices: new Map(),
      bounds: [],
      sights: noSights(),
      covered: new Map(),
      drafts: { drafts: 0n, deadEnds: 0n, pickOrders: 0n, picksPerTurn: new Map(), shortestDeadEnd: undefined },
    },
    checks: { faults: new Map(), known: new Map(), suspects: new Map() },
    isOverfull: false,
    needsCare: false,
    changed: undefined,
  };
}

export function hit<Key>(hits: Map<Key, Hit>, key: Key, state: number): void {
  const earlier = hits.get(key);
  if (earlier) earlier.count++;
  else hits.set(key, { count: 1, state });
}

function addHits<Key>(total: Map<Key, Hit>, later: Map<Key, Hit>): void {
  for (const [key, laterHit] of later) {
    const earlier = total.get(key);
    if (earlier) earlier.count += laterHit.count;
    else total.set(key, { ...laterHit });
  }
}

function addDrafts(
  total: DraftTally,
  later: Omit<DraftTally, "picksPerTurn">,
  lengths: Iterable<[number, number]>,
): void {
  total.drafts += later.drafts;
  total.deadEnds += later.deadEnds;
  total.pickOrders += later.pickOrders;
  for (const [picks, turns] of lengths) total.picksPerTurn.set(picks, (total.picksPerTurn.get(picks) ?? 0) + turns);
  const [old, next] = [total.shortestDeadEnd, later.shortestDeadEnd];
  if (next && (!old || (next.depth - old.depth || next.picks.length - old.picks.length) < 0)) {
    total.shortestDeadEnd = next;
  }
}

export function countDrafts(total: DraftTally, count: DraftCount, state: number, depth: number): void {
  const shortestDeadEnd = count.deadEnd && { state, depth, picks: count.deadEnd };
  addDrafts(
    total,
    { ...count, shortestDeadEnd },
    count.picksPerTurn.map((picks) => [picks, 1]),
  );
}

export function addStates({ states: total }: Tally, { states: later }: Tally): void {
  addHash(total.fingerprint, later.fingerprint.high, later.fingerprint.low);
  addHits(total.outcomes, later.outcomes);
  addHits(total.sometimes, later.sometimes);
  addShape(total.shape, later.shape);
  addSights(total.sights, later.sights);
}

export function addMoves({ moves: total }: Tally, { moves: later }: Tally): void {
  addHash(total.fingerprint, later.fingerprint.high, later.fingerprint.low);
  addHash(total.links, later.links.high, later.links.low);
  addHash(total.excused, later.excused.high, later.excused.low);
  for (const move of later.excusedMoves) total.excusedMoves.push(move);
  total.count += later.count;
  total.idle += later.idle;
  total.draws += later.draws;
  total.isCut ||= later.isCut;
  total.hasImpossible ||= later.hasImpossible;
  for (const label of later.labels) total.labels.add(label);
  for (const name of later.choices) total.choices.add(name);
  for (const [name, bounds] of later.largeChoices)
    if (!total.largeChoices.has(name)) total.largeChoices.set(name, bounds);
  for (const entry of later.bounds) total.bounds.push(entry);
  addSights(total.sights, later.sights);
  for (const [list, items] of later.covered) addToSets(total.covered, list, items);
  addDrafts(total.drafts, later.drafts, later.drafts.picksPerTurn);
}

export function addChecks({ checks: total }: Tally, { checks: later }: Tally): void {
  addHits(total.faults, later.faults);
  addHits(total.known, later.known);
  addHits(total.suspects, later.suspects);
}

export function addTally(total: Tally, later: Tally): void {
  addStates(total, later);
  addMoves(total, later);
  addChecks(total, later);
  total.isOverfull ||= later.isOverfull;
  total.needsCare ||= later.needsCare;
  total.changed ??= later.changed;
}
