import type { LinePlan, StoredLine } from "../lines/stored-line.js";
import type { Line } from "../play/line.js";
import type { Feature } from "./features.js";
import type { Plays } from "./habits.js";
import type { Limit } from "./limit.js";
import type { KeptLine, Knowledge } from "./witnesses.js";

export const LONGEST_LINE = 5000;

/** A state to go on from, with the features of the line that it lies on. */
export interface RareFork {
  line: Line;
  features: Set<Feature>;
}

export interface Peak {
  line: Line;
  value: number;
}

/** A figure for whole games, and one for the lines of bots. */
export type ByPlayer = Record<"games" | "bots", number>;

/** Lines to play in place of new ones: the corpus that there is, rows of another, or recorded games. */
export interface Given {
  kind: "stored" | "merged" | "recorded";
  lines: LinePlan[];
}

/** A share of the fuzzing. Its result follows from this data alone, whichever process takes it. */
export interface FuzzTask {
  seed: number;
  /** It begins no line past this. */
  limit: Limit;
  /** It cuts the line in hand only where the whole run must end. The time is in milliseconds since 1970. */
  end: { steps: number } | { time: number };
  knowledge: Knowledge;
  forks: RareFork[];
  /** How much of its play goes on from those. */
  forkShare: number;
  /** The shares of play that are due, and how far behind them it is, in steps or milliseconds. */
  shares: ByPlayer;
  owed: ByPlayer;
  /** How often each word was played. */
  plays: Map<number, number>;
  /** The line that ended highest, for each metric. Going on from it is how a long game is played to its late parts. */
  peaks: Map<string, Peak>;
  given?: Given;
  /** Gives back every line with its fingerprints, for another version of the rules to be held against. */
  printsLines?: boolean;
}

export interface FuzzResult {
  lines: number;
  steps: number;
  /** How many lines had no step, each of which counts as one. */
  emptyLines: number;
  /** How many were on forks, and how many lines began at a new start. */
  forkSteps: number;
  freshLines: number;
  /** Lines that reached an outcome, and that grew too long for one. */
  ended: number;
  endless: number;
  /** Each with the number of its fork, if it has one. */
  kept: (KeptLine & { fork?: number; isFresh: boolean })[];
  owed: ByPlayer;
  plays: Map<number, number>;
  deeds: Plays;
  droppedPairs: Set<Feature>;
  peaks: Map<string, Peak>;
  /** A line to each `known` entry that fired, by its name. */
  known: Map<string, LinePlan>;
  /** The given lines that the rules refuse: the place of each, and how many of its steps are legal. */
  refused: [line: number, steps: number][];
  printed: StoredLine[];
}
