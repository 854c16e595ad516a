import type { Replay } from "../lines/replay.js";
import type { Origin } from "../play/line.js";
import type { Violation } from "../play/violation.js";
import type { ChangedBound } from "../rules/choice-values.js";
import type { PatchNote, ScenarioNotes } from "./notes/note.js";
import type { Warning } from "./warning.js";

/** Why a search that ran out of states has still not seen the whole game. */
export interface Caveats {
  isCutByKnown?: boolean;
  /** There are other runs of luck, or other starts. */
  isOneOfMany?: boolean;
}

/** A move that both sides allow, on other terms. */
export interface ChangedTerm {
  label: string;
  term: "chance" | "reward";
  before: number | null;
  after: number | null;
}

export type Terms = Partial<Record<"weight" | "reward", number | null>>;

export function changedTerms(label: string, old: Terms = {}, now: Terms = {}): ChangedTerm[] {
  const terms: ChangedTerm[] = [
    { label, term: "chance", before: old.weight ?? null, after: now.weight ?? null },
    { label, term: "reward", before: old.reward ?? null, after: now.reward ?? null },
  ];
  return terms.filter(({ before, after }) => before !== after);
}

/** A state at which the two versions differ. */
export interface Divergence extends Origin {
  trace: string[];
  /** Actions that only one side allows there. */
  onlyBefore: string[];
  onlyAfter: string[];
  terms: ChangedTerm[];
  bounds?: ChangedBound[];
  /** Who chooses there, if that differs. */
  players?: { before: string | null; after: string | null };
  /** The trace under each version of the rules. */
  before?: Replay;
  after?: Replay;
}

export interface Difference extends Caveats {
  /** The first state whose view or play differs, and the first whose play does. Null: none within the limits. */
  state: Divergence | null;
  play: Divergence | null;
  /** Pairs of states compared. */
  pairs: number;
  /** Every line of up to so many steps was compared. Null: no limit on depth was met. */
  depth: number | null;
  isBranchCut: boolean;
  /** Beyond the search: how many samples, pins and rows of the corpus were compared, and how many further steps. */
  lines?: number;
  huntedSteps?: number;
  /** Whether `state` was found there, and so need not be the shortest. */
  isOnLine?: boolean;
  /** What `diff` met in the new rules. */
  violations?: Violation[];
  warnings?: Warning[];
  patch?: ScenarioNotes;
  /** Set if only recorded games were compared. */
  recorded?: RecordedChanges;
}

/** What the new rules make of recorded games. */
export interface RecordedChanges {
  games: number;
  /** The rows that are no game under the old rules, and why for the first few. */
  skipped: number;
  problems: string[];
  /** Those that reach other states, and those that cannot be played to their last move. */
  changed: number;
  broken: number;
  /** By the note for the move at which they part, each with the place of one of its games. */
  groups: { note?: PatchNote; changed: number; broken: number; place: string }[];
}

export const NO_DIFFERENCE: Difference = { state: null, play: null, pairs: 0, depth: null, isBranchCut: false };

export type Diffs = Record<string, Difference | { onlyIn: "old" | "new" }>;

export function isUnchanged({ state, recorded }: Difference): boolean {
  return !state && !recorded?.groups.length;
}
