import type { Covered } from "../play/covers.js";
import { addToSets, compareText, sortedRecord } from "../util/data.js";
import type { Step, Walker } from "./walker.js";

/** What a line met, by name. */
export interface Goals {
  outcome?: string;
  classes?: string[];
  /** Its items of `covers`, by list. */
  uses?: Record<string, string[]>;
}

export const outcomeGoal = (name: string): string => `the outcome "${name}"`;
export const classGoal = (name: string): string => `the class "${name}"`;
export const itemGoal = (list: string, item: string): string => `"${item}" of ${list}`;
export const wordGoal = (word: string): string => `a move with "${word}"`;

/** All that lines met, each in words. */
export function goalsOf(lines: readonly Goals[]): Set<string> {
  return new Set(
    lines.flatMap(({ outcome, classes = [], uses = {} }) => [
      ...(outcome === undefined ? [] : [outcomeGoal(outcome)]),
      ...classes.map(classGoal),
      ...Object.entries(uses).flatMap(([list, items]) => items.map((item) => itemGoal(list, item))),
    ]),
  );
}

/** Gathers what a line meets, a step at a time. */
export class GoalLog {
  private readonly classes = new Set<string>();
  private readonly used: Covered = new Map();

  /** What follows a move that chance never makes is never met. */
  private isImpossible = false;

  constructor(private readonly walker: Walker) {}

  note(step: Step | undefined): void {
    this.isImpossible ||= step?.weight === 0;
    if (this.isImpossible) return;
    for (const name of this.walker.classes) this.classes.add(name);
    for (const [list, items] of step?.used ?? []) addToSets(this.used, list, items);
  }

  get goals(): Goals {
    const { classes, used, walker } = this;
    const uses = sortedRecord([...used].map(([list, items]) => [list, [...items].sort(compareText)]));
    return {
      ...(walker.outcome !== undefined && !this.isImpossible && { outcome: walker.outcome }),
      ...(classes.size > 0 && { classes: [...classes].sort(compareText) }),
      ...(used.size > 0 && { uses }),
    };
  }
}
