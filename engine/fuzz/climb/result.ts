import type { Replay } from "../../lines/replay.js";
import type { Violation } from "../../play/violation.js";
import type { Fields } from "../../util/fields.js";

/** The best line of a search. */
export interface Found {
  value: number;
  trace: string[];
  /** Why it stops: no move is left, it is as long as a line may be, or the budget ran out before any line had ended. */
  end: "over" | "depth" | "budget";
  outcome: string | null;
  /** Of its last state. */
  metrics: Record<string, number>;
  fields: Fields;
}

export interface ClimbOutcome {
  steps: number;
  tries: number;
  best: Found | null;
  book: { status: "new" | "continued" | "rules-changed"; startValue: number | null; states: number };
}

/** A search whose process died has its violation, and no figures. */
export interface ClimbResult extends Partial<ClimbOutcome> {
  scenario: string;
  metric: string;
  seed: number;
  bookPath: string;
  violations: Violation[];
  /** The end of each violation's trace, where it can be shown. */
  replays: (Replay | undefined)[];
}
