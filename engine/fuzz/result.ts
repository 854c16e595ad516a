import type { Replay } from "../lines/replay.js";
import type { Violation } from "../play/violation.js";

/** What `fuzz` did for one scenario. */
export interface FuzzedScenario {
  /** Played in this run. */
  lines: number;
  steps: number;
  /** Null after a violation, which leaves the corpus as it was. */
  corpus: { lines: number; steps: number; added: number; removed: number } | null;
  /** The share of the source's branches that ran, in percent. */
  branchShare: number | null;
  violations: Violation[];
  /** The end of each violation's trace, where it can be shown. */
  replays: (Replay | undefined)[];
  warnings: { message: string }[];
}
