import type { StoredLine } from "../lines/stored-line.js";
import type { Finding } from "../measure/finding.js";
import type { Baseline } from "./baseline.js";
import type { Pins } from "./pins.js";

/** What is stored for one scenario. */
export interface Stored {
  baseline?: Baseline;
  pins: Pins;
  corpus?: StoredLine[];
  /** In percent, as `fuzz` last found it. No verdict rests on it. */
  branchShare?: number;
  /** Why the baseline could not be read, naming the file and the fix. `update` makes it anew. */
  damage?: string;
  /** What only the format that it was stored in could show. See upgrade.ts. */
  findings?: Finding[];
  /** The name under which its files lie, if the scenario has another now. */
  renamedFrom?: string;
}

export type Store = Map<string, Stored>;

export function storedOf(baseline: Baseline): Stored {
  return { baseline, pins: baseline.pins, ...(baseline.corpus && { corpus: baseline.corpus }) };
}
