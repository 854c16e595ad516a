import type { Baseline } from "./baseline.js";
import type { Pins } from "./pins.js";

/** What is stored for one scenario. */
export interface Stored {
  baseline?: Baseline;
  pins: Pins;
  /** Why the baseline could not be read, naming the file and the fix. `update` makes it anew. */
  damage?: string;
}

export type Store = Map<string, Stored>;
