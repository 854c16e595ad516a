import type { Stop } from "../lines/transcribe.js";
import { GOLDEN_RATIO } from "../util/data.js";
import type { Pairs } from "./pairs.js";

/**
 * A move from a state that is as it was has `changed`, or is the `same`. One from states that have `parted` may hold a
 * further change, which only its fields show. The numbers say how long each kind waits for its turn.
 */
const PATIENCE = { changed: 1, parted: 3, same: 8 };
type Kind = keyof typeof PATIENCE;

const NEAREST = 16;
/** More than any budget affords, so a longer list is thinned. */
const MOST_KEPT = 4096;

interface Kept {
  /** Each place with the moves that both versions have there. */
  places: [pair: number, moves: number][];
  count: number;
  stride: number;
}

/** The pairs of states at which each label is played, of which patch notes can look at only some. */
export class Places {
  private readonly kept: Record<Kind, Kept[]> = { changed: [], parted: [], same: [] };

  constructor(
    private readonly pairs: Pairs,
    private readonly triesCheaply: boolean,
  ) {}

  add(kind: Kind, label: number, pair: number, moves: number): void {
    this.kept[kind][label] ??= { places: [], count: 0, stride: 1 };
    const kept = this.kept[kind][label];
    if (kept.count++ % kept.stride !== 0 || kept.places.push([pair, moves]) < MOST_KEPT) return;
    kept.places = kept.places.filter((_, at) => at < NEAREST || at % 2 === 0);
    kept.stride *= 2;
  }

  /** The first place of every label, then the second of each, and so on, so that a common move does not crowd out a rare one. */
  private inTurn(): { kind: Kind; pair: number; moves: number }[] {
    const turns = (Object.keys(PATIENCE) as Kind[]).flatMap((kind) =>
      this.kept[kind].flatMap(({ places }) =>
        places.map(([pair, moves], rank) => {
          const turn = rank < NEAREST ? rank : NEAREST + ((rank * GOLDEN_RATIO) % 1) * places.length;
          return { kind, pair, moves, turn: (turn + 1) * PATIENCE[kind] };
        }),
      ),
    );
    return turns.sort((a, b) => a.turn - b.turn);
  }

  /** A tree of as many places as the two versions can play in so many moves, with the kinds that it leaves some out of. */
  tree(budget: number): { stops: Stop[]; skipped: Set<Kind> } {
    const stops: Stop[] = [{ from: 0, label: "", isExpanded: false }];
    const depths = [0];
    const stopOf = new Map([[0, 0]]);
    const skipped = new Set<Kind>();
    let left = budget;
    const pay = (moves: number, stop: number): void => {
      left -= moves * (this.triesCheaply ? 1 : depths[stop] + 1);
    };
    const reach = (pair: number): number => {
      const missing: number[] = [];
      for (let at = pair; !stopOf.has(at); at = this.pairs.stepInto(at)[0]) missing.push(at);
      for (const at of missing.reverse()) {
        const [parent, label] = this.pairs.stepInto(at);
        const from = stopOf.get(parent) as number;
        if (!stops[from].isExpanded) pay(2, from);
        stopOf.set(at, stops.push({ from, label, isExpanded: false }) - 1);
        depths.push(depths[from] + 1);
      }
      return stopOf.get(pair) as number;
    };
    for (const { kind, pair, moves } of this.inTurn()) {
      if (stops[stopOf.get(pair) ?? -1]?.isExpanded) continue;
      if (left <= 0) {
        skipped.add(kind);
        continue;
      }
      const stop = reach(pair);
      stops[stop].isExpanded = true;
      pay(moves, stop);
    }
    return { stops, skipped };
  }
}
