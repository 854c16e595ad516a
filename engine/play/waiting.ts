import { byTrace } from "./fault-list.js";
import type { Place } from "./faults.js";
import { type Line, lineWith, prefixOf } from "./line.js";
import { misbehaviour, type Violation, violationOn } from "./violation.js";

// A move that leaves a promise or a timer behind may be harmless, as when it writes a log. So its state is read, and
// read again after the event loop has turned. If the two differ, a part of the move never ran while it was played.

/** Beyond so many states, only the first of each label is held. */
const MOST_HELD = 1000;

interface Held {
  /** Its line has only grown since. */
  line: Line;
  depth: number;
  label: string | undefined;
  read(line: Line): string;
  shown?: string;
}

/** The states of one game that moves left work behind on. */
export class WaitingCheck {
  /** By the engine's own object, which play in place takes from move to move. */
  private readonly held = new Map<unknown, Held>();
  private readonly labels = new Set<string | undefined>();

  get isSuspect(): boolean {
    return this.held.size > 0;
  }

  /** The lines to the held states. */
  get lines(): Line[] {
    return [...this.held.values()].map(lineOf);
  }

  has(game: unknown): boolean {
    return this.held.has(game);
  }

  /** `read` tells all that the state shows in play. */
  hold(game: unknown, place: Place, label: string | undefined, read: Held["read"]): void {
    if (this.held.size >= MOST_HELD && this.labels.has(label) && !this.held.has(game)) return;
    const line = place.line();
    this.labels.add(label);
    this.held.set(game, { line, depth: line.labels.length, label, read });
  }

  /** Call it before the event loop turns. */
  readAll(): void {
    for (const held of this.held.values()) held.shown ??= held.read(lineOf(held));
  }

  /** The shortest line whose state is no longer as it was read. It lets go of all. */
  takeMoved(): Line | undefined {
    const moved = [...this.held.values()].filter(
      (held) => held.shown !== undefined && held.read(lineOf(held)) !== held.shown,
    );
    this.held.clear();
    return moved.map(lineOf).sort((a, b) => byTrace(a.labels, b.labels))[0];
  }
}

function lineOf({ line, depth, label }: Held): Line {
  return lineWith(prefixOf(line, depth), ...(label === undefined ? [] : [label]));
}

export function waitingViolation(effect: string, line: Line): Violation {
  const message = `the engine waits for a promise or a timer, so its code never gets to run: ${effect}`;
  return violationOn(misbehaviour("waits", message), line);
}
