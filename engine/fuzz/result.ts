import type { Replay } from "../lines/replay.js";
import type { Violation } from "../play/violation.js";

/** What `fuzz` did for one scenario. */
export interface FuzzedScenario {
  /** Played in this run. */
  lines: number;
  steps: number;
  /** How many of the lines reached an outcome. */
  ended: number;
  /** The lines from a new start in the last quarter of the run, and how many found a new branch, goal or word. */
  lateFinds: { lines: number; finders: number };
  hasBots: boolean;
  /** With `--from`: the games that were played, the rows that were not, and why for the first few. */
  recorded?: { games: number; skipped: number; problems: string[] };
  /** Null after a violation, which leaves the corpus as it was. */
  corpus: {
    lines: number;
    steps: number;
    added: number;
    removed: number;
    ended: number;
    /** By list of `covers`. */
    items: Record<string, { played: number; total: number }>;
  } | null;
  /** The share of the source's branches that ran, in percent. */
  branchShare: number | null;
  violations: Violation[];
  /** The end of each violation's trace, where it can be shown. */
  replays: (Replay | undefined)[];
  warnings: { message: string }[];
}
