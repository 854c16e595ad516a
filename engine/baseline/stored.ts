import { inRowOrder } from "../fuzz/corpus.js";
import type { StoredLine } from "../lines/stored-line.js";
import type { Finding } from "../measure/finding.js";
import type { Baseline } from "./baseline.js";
import { joinPins, type Pins } from "./pins.js";

/** What is stored for one scenario. */
export interface Stored {
  baseline?: Baseline;
  pins: Pins;
  corpus?: StoredLine[];
  corpusPaths?: string[];
  /** Where the baseline has a merge conflict: its other side. */
  theirs?: Baseline;
  /** Names without a scenario, whose lines are among these now. */
  adopted?: string[];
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
  const { pins, corpus, corpusPaths } = baseline;
  return { baseline, pins, ...(corpus && { corpus }), ...(corpusPaths && { corpusPaths }) };
}

/** With other lines, which its baseline then holds too. */
export function withLines(stored: Stored, lines: Pick<Stored, "pins" | "corpus" | "corpusPaths">): Stored {
  const { pins, corpus, corpusPaths } = lines;
  const all = { pins, ...(corpus?.length && { corpus }), ...(corpusPaths && { corpusPaths }) };
  const { baseline, theirs } = stored;
  return {
    ...stored,
    ...all,
    ...(baseline && { baseline: { ...baseline, ...all } }),
    ...(theirs && { theirs: { ...theirs, ...all } }),
  };
}

/** With another's lines beside its own. */
export function withLinesOf(stored: Stored, other: Stored | undefined): Stored {
  if (!other) return stored;
  const corpus = inRowOrder([...(other.corpus ?? []), ...(stored.corpus ?? [])]);
  return withLines(stored, {
    pins: joinPins(stored.pins, other.pins),
    corpus,
    corpusPaths: stored.corpusPaths ?? other.corpusPaths,
  });
}
