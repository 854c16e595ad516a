import type { Line } from "../play/line.js";
import { type Feature, groupOf, KIND, kindOf } from "./features.js";
import type { Habits } from "./habits.js";

/** One line is seldom enough: a fault in a branch shows only for some of the states that take it. */
const WITNESSES = [2, 4, 2, 1, 1, 1, 1, 1, 1, 1];

/** A group with more features than this has no end, as the squares and pieces of chess moves have none, and is dropped. */
export const LARGEST_GROUP = [Infinity, Infinity, 1500, 1500, 2000, 64, 20_000, 20_000, Infinity, Infinity];

/** What is known of each feature, as plain data that a task can be sent. */
export interface Knowledge {
  /** The depths of its witnesses. Null once so many lines have it that it needs no mention. */
  depths: Map<Feature, number[] | null>;
  droppedGroups: Set<number>;
  /** Pairs that were seen to do the usual too, so that something else made them unusual. */
  droppedPairs: Set<Feature>;
  habits: Habits;
  /** So many times the usual number of witnesses are wanted, where lines are short enough to afford them. */
  factor: number;
}

export function mostWitnesses({ factor }: Knowledge, feature: Feature): number {
  return WITNESSES[kindOf(feature)] * (kindOf(feature) <= KIND.branch ? factor : 1);
}

export function isDropped({ droppedGroups, droppedPairs }: Knowledge, feature: Feature): boolean {
  if (kindOf(feature) === KIND.pair) return droppedPairs.has(feature);
  return droppedGroups.has(groupOf(feature)) || (kindOf(feature) === KIND.wordEffect && droppedGroups.has(KIND.word));
}

/** Whether a line that has the feature at this depth would be a further witness, or a much shorter one. */
export function isWanted(knowledge: Knowledge, feature: Feature, depth: number): boolean {
  const depths = knowledge.depths.get(feature);
  if (depths === null || isDropped(knowledge, feature)) return false;
  return !depths || depths.length < mostWitnesses(knowledge, feature) || depth + 8 < depths[depths.length - 1] / 2;
}

export function addWitness(knowledge: Knowledge, feature: Feature, depth: number): void {
  const { depths } = knowledge;
  const all = [...(depths.get(feature) ?? []), depth].sort((a, b) => a - b);
  depths.set(feature, all.slice(0, mostWitnesses(knowledge, feature)));
}

/** A line that did something new. */
export interface KeptLine {
  line: Line;
  /** Its features, but for common ones, each with the number of steps that it takes at most. */
  features: Map<Feature, number>;
  /** Those that it was kept for, whose depths are exact. */
  news: Feature[];
  /** The mean number of moves to choose from. */
  width: number;
  outcome?: string;
}
