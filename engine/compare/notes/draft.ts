import { originOf } from "../../play/line.js";
import { without } from "../../util/data.js";
import { absorb, type News, overlap, type PatchNote } from "./note.js";
import type { PlayedState } from "./played.js";
import type { Pair } from "./steps.js";

/** A note whose line is not yet written out, as most are merged into another. */
export interface Draft extends News {
  /** The end of its line, under the new rules. */
  at: PlayedState;
  /** A label to play from there, to see it again. */
  nextLabel?: string;
  /** The steps that show it. */
  steps: Pair[];
}

export function finished({ at, nextLabel: _label, steps: _steps, ...news }: Draft): PatchNote {
  return { ...news, ...originOf(at.origin), trace: at.line().labels };
}

/** One draft for each edit, with its shortest line. */
export function gathered(all: readonly Draft[]): Draft[] {
  const byMove = new Map<string, Draft[]>();
  for (const draft of all.toSorted((a, b) => a.at.depth - b.at.depth)) {
    const drafts = byMove.get(draft.move) ?? [];
    const [home, ...joined] = drafts.filter((known) => overlap(known, draft));
    for (const other of home ? [draft, ...joined] : []) {
      absorb(home, other);
      for (const step of other.steps) home.steps.push(step);
    }
    byMove.set(draft.move, home ? without(drafts, joined) : [...drafts, draft]);
  }
  return [...byMove.values()].flat();
}
