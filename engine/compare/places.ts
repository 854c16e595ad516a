import type { Stop } from "../lines/transcribe.js";
import { GOLDEN_RATIO } from "../util/data.js";
import type { Pairs } from "./pairs.js";

/**
 * A move from a state that is as it was has `changed`, or is the `same`. One from states that have `parted` may hold a
 * further change, which only its fields show. The numbers say how long each kind waits for its turn.
 */
const PATIENCE = { changed: 1, parted: 3, same: 8 };
type Kind = keyof typeof PATIENCE;

/** Reading a state field by field costs more than a move of fast rules, so a large search gets no more than this. */
const MOST_MOVES = 40_000;
/** So many places of a label are enough to see what it does, and what the other moves do beside it. */
const CLOSE_LOOKS = 32;

const NEAREST = 16;
/** Once there are more places of a kind than any budget affords, a label's list is thinned at this length. */
const MOST_KEPT = 4096;

export interface Place {
  pair: number;
  /** How many moves the two versions have there. */
  moves: number;
  /** The labels of those that have changed. */
  changed: string[];
}

interface Kept {
  places: Place[];
  count: number;
  stride: number;
}

interface Turn {
  kind: Kind;
  label: number;
  place: Place;
  /** Among the places of its kind and label. */
  rank: number;
}

/** The pairs of states at which each label is played, of which patch notes can look at only some. */
export class Places {
  private readonly kept: Record<Kind, Kept[]> = { changed: [], parted: [], same: [] };
  private readonly counts = { changed: 0, parted: 0, same: 0 };

  constructor(
    private readonly pairs: Pairs,
    private readonly triesCheaply: boolean,
    private readonly hasOtherStart: boolean,
  ) {}

  add(kind: Kind, label: number, place: Place): void {
    this.kept[kind][label] ??= { places: [], count: 0, stride: 1 };
    const kept = this.kept[kind][label];
    const isAffordable = ++this.counts[kind] <= MOST_MOVES / 2;
    if (kept.count++ % kept.stride !== 0 || kept.places.push(place) < MOST_KEPT || isAffordable) return;
    kept.places = kept.places.filter((_, at) => at < NEAREST || at % 2 === 0);
    kept.stride *= 2;
  }

  /** The first place of every label, then the second of each, and so on, so that a common move does not crowd out a rare one. */
  private inTurn(): Turn[] {
    const turns = (Object.keys(PATIENCE) as Kind[]).flatMap((kind) =>
      this.kept[kind].flatMap(({ places }, label) =>
        places.map((place, at) => {
          const rank = at < NEAREST ? at : NEAREST + ((at * GOLDEN_RATIO) % 1) * places.length;
          return { kind, label, place, rank, turn: (rank + 1) * PATIENCE[kind] };
        }),
      ),
    );
    return turns.sort((a, b) => a.turn - b.turn);
  }

  /**
   * The moves that a turn is for. Where a move is as it was, the notes need only know that: it tells where a change does
   * not apply. For a label that changed nowhere, the list of that state's moves is enough.
   */
  private labelsFor({ kind, label, place, rank }: Turn): "all" | string[] {
    if (kind === "same") return rank < CLOSE_LOOKS || this.kept.changed[label] ? [this.pairs.names[label]] : [];
    return kind === "parted" || rank < CLOSE_LOOKS ? "all" : place.changed;
  }

  /** A tree of as many places as the two versions can play in so many moves, and whether it leaves out a change. */
  tree(budget: number): { stops: Stop[]; isCut: boolean } {
    const tree = new StopTree(this.pairs, this.triesCheaply);
    // Behind another start, the first change may also be among the states that have parted.
    const withChanges: Kind[] = this.hasOtherStart ? ["changed", "parted"] : ["changed"];
    let isCut = withChanges.some((kind) => this.kept[kind].some(({ stride }) => stride > 1));
    /** Those whose changed moves are all in the tree. */
    const seen = new Set<Place>();
    for (const turn of this.inTurn()) {
      const { kind, place } = turn;
      const labels = this.labelsFor(turn);
      if (tree.moves >= Math.min(budget, MOST_MOVES)) isCut ||= withChanges.includes(kind) && !seen.has(place);
      else {
        if (labels === "all") tree.playAll(place.pair, place.moves);
        else if (kind === "same" || !seen.has(place)) tree.playSome(place.pair, labels);
        if (kind !== "same") seen.add(place);
      }
    }
    return { stops: tree.stops, isCut };
  }
}

/** The stops on the way to some pairs, and what playing them costs in both versions. */
class StopTree {
  readonly stops: Stop[] = [{ from: 0, label: "", tries: new Set() }];
  moves = 0;
  private readonly depths = [0];
  private readonly stopOf = new Map([[0, 0]]);

  constructor(
    private readonly pairs: Pairs,
    private readonly triesCheaply: boolean,
  ) {}

  playAll(pair: number, moves: number): void {
    const stop = this.reach(pair);
    if (this.stops[stop].tries === "all") return;
    this.stops[stop].tries = "all";
    this.pay(moves, stop);
  }

  playSome(pair: number, labels: readonly string[]): void {
    const stop = this.reach(pair);
    const { tries } = this.stops[stop];
    if (tries === "all") return;
    const { size } = tries;
    for (const label of labels) tries.add(label);
    this.pay(2 * (tries.size - size), stop);
  }

  private pay(moves: number, stop: number): void {
    this.moves += moves * (this.triesCheaply ? 1 : this.depths[stop] + 1);
  }

  private reach(pair: number): number {
    const { pairs, stops, stopOf, depths } = this;
    const missing: number[] = [];
    for (let at = pair; !stopOf.has(at); at = pairs.stepInto(at)[0]) missing.push(at);
    for (const at of missing.reverse()) {
      const [parent, label] = pairs.stepInto(at);
      const from = stopOf.get(parent) as number;
      this.playSome(parent, [label]);
      stopOf.set(at, stops.push({ from, label, tries: new Set() }) - 1);
      depths.push(depths[from] + 1);
    }
    return stopOf.get(pair) as number;
  }
}
