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
/** The notes read 200 uses of a move at most. More than this is worth the wait only on a budget as ample as `diff` has. */
const ENOUGH_MOVES = { changed: MOST_MOVES, parted: 16_000, same: 3000 };
const AMPLE = 2 * MOST_MOVES;
/** At so many of a label's changed places all moves are played, to see what the others do there. At the rest, only the changed. */
const WHOLE_PLACES = 32;

const NEAREST = 16;
/** More than any budget affords, so a longer list is thinned. */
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

/** The pairs of states at which each label is played, of which patch notes can look at only some. */
export class Places {
  private readonly kept: Record<Kind, Kept[]> = { changed: [], parted: [], same: [] };

  constructor(
    private readonly pairs: Pairs,
    private readonly triesCheaply: boolean,
    private readonly hasOtherStart: boolean,
  ) {}

  add(kind: Kind, label: number, place: Place): void {
    this.kept[kind][label] ??= { places: [], count: 0, stride: 1 };
    const kept = this.kept[kind][label];
    if (kept.count++ % kept.stride !== 0 || kept.places.push(place) < MOST_KEPT) return;
    kept.places = kept.places.filter((_, at) => at < NEAREST || at % 2 === 0);
    kept.stride *= 2;
  }

  /** The first place of every label, then the second of each, and so on, so that a common move does not crowd out a rare one. */
  private inTurn(): { kind: Kind; place: Place; rank: number }[] {
    const turns = (Object.keys(PATIENCE) as Kind[]).flatMap((kind) =>
      this.kept[kind].flatMap(({ places }) =>
        places.map((place, at) => {
          const rank = at < NEAREST ? at : NEAREST + ((at * GOLDEN_RATIO) % 1) * places.length;
          return { kind, place, rank, turn: (rank + 1) * PATIENCE[kind] };
        }),
      ),
    );
    return turns.sort((a, b) => a.turn - b.turn);
  }

  /** A tree of as many places as the two versions can play in so many moves, and whether it leaves out a change. */
  tree(budget: number): { stops: Stop[]; isCut: boolean } {
    const tree = new StopTree(this.pairs, this.triesCheaply);
    const most = Math.min(budget, MOST_MOVES);
    const spent = { changed: 0, parted: 0, same: 0 };
    const [inWhole, inPart] = [new Set<Place>(), new Set<Place>()];
    let isCut = false;
    for (const { kind, place, rank } of this.inTurn()) {
      const isPart = kind === "changed" && rank >= WHOLE_PLACES;
      if (inWhole.has(place) || (isPart && inPart.has(place))) continue;
      // Behind another start, every change is among the states that have parted.
      const holdsChanges = kind === (this.hasOtherStart ? "parted" : "changed");
      const enough = holdsChanges || budget >= AMPLE ? most : ENOUGH_MOVES[kind];
      if (tree.moves >= most || spent[kind] >= enough) {
        isCut ||= holdsChanges && !inPart.has(place);
        continue;
      }
      const { moves } = tree;
      if (isPart) tree.playSome(place.pair, place.changed);
      else tree.playAll(place.pair, place.moves);
      (isPart ? inPart : inWhole).add(place);
      spent[kind] += tree.moves - moves;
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
