import { createHook } from "node:async_hooks";
import { hex, latestHash } from "../hash/digest.js";
import { CheckedRules } from "../play/checked-rules.js";
import { randomly, upTo } from "../play/choosers.js";
import type { Game } from "../play/game.js";
import { misbehaviour, type Violation, violationOf } from "../play/violation.js";
import { seededRandom } from "../rules/generator.js";
import { walkerFor } from "./vet.js";

const MOST_STEPS = 6;

/** Whether the work made or settled a promise, or set a timer. */
function leavesWork(work: () => void): boolean {
  let hasLeft = false;
  const note = (): void => {
    hasLeft = true;
  };
  const hook = createHook({ init: note, promiseResolve: note }).enable();
  try {
    work();
  } finally {
    hook.disable();
  }
  return hasLeft;
}

function waitingViolation(effect: string, labels: string[]): Violation {
  const message = `the engine waits for a promise or a timer, so its code never gets to run: ${effect}`;
  return violationOf(misbehaviour("waits", message), labels);
}

/** Finds an engine that does its work later. An idle game is refused at once; any other by what changes after a pause. */
export class WaitingCheck {
  private readonly checked: CheckedRules;
  private readonly held: { labels: string[]; state: unknown; shown: string }[] = [];
  /** Whether play left work for later, which may be harmless. */
  readonly isSuspect: boolean;

  constructor(game: Game, maxDepth: number) {
    const walker = walkerFor(game);
    const states: { labels: string[]; state: unknown }[] = [];
    this.checked = new CheckedRules(game);
    this.isSuspect = leavesWork(() => {
      for (const _ of walker.walk(upTo(Math.min(MOST_STEPS, maxDepth), randomly(seededRandom(0)))))
        states.push({ labels: [...walker.line.labels], state: walker.state });
    });
    if (this.isSuspect) this.held = states.map((held) => ({ ...held, shown: this.shown(held.state) }));
  }

  /** For a game in which no move changes anything. */
  whenIdle(): Violation | undefined {
    return this.isSuspect ? waitingViolation("no move changes anything", this.held[1]?.labels ?? []) : undefined;
  }

  /** Call it after the event loop has turned. */
  afterPause(): Violation | undefined {
    const moved = this.held.find(({ state, shown }) => this.shown(state) !== shown);
    return moved && waitingViolation("the state changed a moment after it was read", moved.labels);
  }

  private shown(state: unknown): string {
    const { checked } = this;
    const outcome = checked.outcome(state);
    const key = checked.hash(checked.key(state)) && hex(latestHash());
    return String([key, String(outcome), outcome === undefined && checked.list(state).labels]);
  }
}
