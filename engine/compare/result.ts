import type { Approvable } from "../measure/policy.js";
import type { BaseChanges } from "./approval.js";
import type { Judgements } from "./judgement.js";
import type { Warning } from "./warning.js";

/** How much of one source file the scenarios ran. */
export interface FileCoverage {
  /** Relative to the config's folder, with `/`. */
  file: string;
  /** The lines that hold code, in order: those that ran, and those that did not. */
  ran: number[];
  unrun: number[];
}

/** All that `check` found. It is plain JSON data. */
export interface GateResult {
  passed: boolean;
  /** The first question: do the committed baselines match the rules? */
  scenarios: Judgements;
  /** The second question, given a base: how do the rules differ from its baselines? */
  base?: BaseChanges & { ref: string; accepted: Approvable[]; approvedBy?: string };
  /** The items of each `covers` list that no scenario uses. */
  gaps: Record<string, string[]>;
  warnings: Warning[];
  coverage?: FileCoverage[];
}
