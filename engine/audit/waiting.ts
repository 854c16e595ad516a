import { setTimeout as sleep } from "node:timers/promises";
import { following } from "../lines/choosers.js";
import { Walker } from "../lines/walker.js";
import { Deadline, playUntil, TIMED_OUT } from "../play/deadline.js";
import type { Game } from "../play/game.js";
import { type Line, lineFrom, prefixOf } from "../play/line.js";
import { waitingViolation } from "../play/waiting.js";
import { inTask } from "../rules/settling.js";

/** Long enough for promises, and for the short timers that stand in for them. */
const PAUSE_MS = 20;

/** Lets the event loop turn, and reports a state that changed meanwhile. Call it when play is done. */
export async function auditWaiting(game: Game, seconds: number): Promise<void> {
  const { waiting } = game;
  const play = <Result>(work: () => Result): Promise<Result | undefined> =>
    inTask(() => playUntil(game, new Deadline(seconds), work)).then((result) =>
      result === TIMED_OUT ? undefined : (result as Result),
    );
  const movedAfterPause = async (): Promise<Line | undefined> => {
    if (!waiting.isSuspect) return undefined;
    await sleep(PAUSE_MS);
    return play(() => waiting.takeMoved());
  };
  const moved = await movedAfterPause();
  if (!moved) return;
  // A game that was played in place tells only that some move of its line did it.
  let [still, moves] = [-1, moved.labels.length];
  while (moves - still > 1) {
    const steps = Math.floor((still + moves) / 2);
    await play(() =>
      new Walker(game, { inPlace: true }).finish(following(moved.labels.slice(0, steps)), lineFrom(moved)),
    );
    if (await movedAfterPause()) moves = steps;
    else still = steps;
  }
  game.faults.add(waitingViolation("the state changed a moment after it was read", prefixOf(moved, moves)));
}
