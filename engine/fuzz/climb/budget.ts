import { realTime } from "../../rules/randomness.js";
import type { Limit } from "../limit.js";

const FIRST_SAVE_STEPS = 1000;
const MOST_UNSAVED_STEPS = 250_000;
const FIRST_SAVE_SECONDS = 0.5;
const MOST_UNSAVED_SECONDS = 4;

/** When to stop, and when to write to the book. A budget in steps never reads the clock, so its runs repeat. */
export class Budget {
  private readonly start = realTime();
  private saved = 0;

  constructor(private readonly limit: Limit) {}

  /** From 0, and 1 or more once it is spent. */
  shareUsed(steps: number): number {
    return this.used(steps) / ("steps" in this.limit ? this.limit.steps : this.limit.seconds);
  }

  /** Saves come often at first, and then at a steady pace. */
  isSaveDue(steps: number): boolean {
    const [first, most] =
      "steps" in this.limit ? [FIRST_SAVE_STEPS, MOST_UNSAVED_STEPS] : [FIRST_SAVE_SECONDS, MOST_UNSAVED_SECONDS];
    return this.used(steps) - this.saved >= Math.min(most, Math.max(first, this.saved));
  }

  noteSave(steps: number): void {
    this.saved = this.used(steps);
  }

  private used(steps: number): number {
    return "steps" in this.limit ? steps : (realTime() - this.start) / 1000;
  }
}
