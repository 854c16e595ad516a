import { itemsIn } from "../play/covers.js";
import { type Line, lineFrom } from "../play/line.js";
import { FAILED } from "../play/results.js";
import type { Violation } from "../play/violation.js";
import type { Fields } from "../util/fields.js";
import { following } from "./choosers.js";
import type { Walker } from "./walker.js";

export interface ShownState {
  /** Steps taken so far. */
  depth: number;
  /** The move that led here. The start has none. */
  label?: string;
  /** Its items of `covers`. */
  uses?: string[];
  fields: Fields;
  outcome?: string;
}

/** A line of play as text, state by state. */
export interface Replay {
  /** The start and each state after it, or only the last so many. */
  steps: ShownState[];
  /** The label that could not be played after the last step. */
  refused?: string;
}

export function replay(walker: Walker, line: Line, lastSteps = Infinity): Replay {
  const { labels } = line;
  const steps: ShownState[] = [];
  for (const step of walker.walk(following(labels), lineFrom(line))) {
    const { depth, outcome } = walker;

    const uses = itemsIn(step?.used);
    if (depth > labels.length - lastSteps)
      steps.push({ depth, label: step?.label, ...(uses.length > 0 && { uses }), outcome, fields: walker.fields() });
  }
  const refused = walker.state !== FAILED ? labels[walker.depth] : undefined;
  return { steps, ...(refused !== undefined && { refused }) };
}

/** What the command `replay` shows. */
export interface AuditedReplay extends Replay {
  /** What may be played after the last step. */
  legal: string[];
  violations: Violation[];
}
