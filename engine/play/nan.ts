import { hashing } from "../hash/hash.js";
import { without } from "../util/data.js";
import { eachLeaf, pathOf } from "../util/leaves.js";
import type { Game } from "./game.js";
import type { Fault } from "./violation.js";

/** Finds the NaNs that a move brings into the view. Tell it of each view right after that was hashed. */
export class NaNCheck {
  /** Where the current state's view holds one. */
  private paths: readonly string[] = [];
  private hashed = 0;

  constructor(private readonly checked: { game: Game; report(fault: Fault): unknown }) {}

  /** Stands on a state. Its NaNs are held against the last state's, against none, or not at all if that was done before. */
  standOn(view: unknown, against: "last" | "none" | "itself"): void {
    const paths = this.pathsIn(view);
    if (against !== "itself") this.compare(against === "last" ? this.paths : [], paths);
    this.paths = paths;
  }

  /** The view after a move from the current state. */
  checkMove(view: unknown, label: number): void {
    if (hashing.nans !== this.hashed && !this.followsFrom(this.paths))
      this.compare(this.paths, this.pathsIn(view), this.checked.game.labels.names[label]);
  }

  private pathsIn(view: unknown): readonly string[] {
    // Hashing counts NaNs for free, so only a view that may hold one is searched.
    if (hashing.nans === this.hashed) return NONE;
    this.hashed = hashing.nans;
    const paths: string[] = [];
    eachLeaf(view, (leaf, path) => Number.isNaN(leaf) && paths.push(pathOf(path)));
    return paths.sort();
  }

  /** A NaN spreads, and the first was reported. Only one that is known could hide another. */
  private followsFrom(before: readonly string[]): boolean {
    return before.length > 0 && !this.checked.game.faults.knows(["nan"]);
  }

  private compare(before: readonly string[], after: readonly string[], label?: string): void {
    // One that only changed its place, as in a list that shifts, is not new.
    if (after.length <= before.length || this.followsFrom(before)) return;
    const message = `\`${without(after, before)[0] ?? after[0]}\` is NaN`;
    this.checked.report({ kind: "forbid", check: "nan", message, label });
  }
}

const NONE: readonly string[] = [];
