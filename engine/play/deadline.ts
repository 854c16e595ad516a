import { createContext, Script } from "node:vm";
import { Halt } from "../rules/misbehaviour.js";
import { realTime } from "../rules/randomness.js";
import { inTask } from "../rules/settling.js";
import { RulegateError } from "../util/errors.js";
import { clipped, grouped } from "../util/text.js";
import { type Game, lineOfCall } from "./game.js";
import { misbehaviour, violationOn } from "./violation.js";

export const TIMED_OUT = Symbol("timed out");

const script = new Script("run()", { filename: "rulegate:deadline" });
/** What ended the latest guarded work, if that was not its time. */
let halt: Halt | undefined;
let context: { run?: () => unknown } | undefined;

/** Ends synchronous work that runs too long, even inside an endless loop, and leaves its state to be read. */
export class Deadline {
  private readonly end: number;

  constructor(
    readonly seconds: number,
    secondsLeft = seconds,
  ) {
    this.end = realTime() + secondsLeft * 1000;
  }

  get secondsLeft(): number {
    return (this.end - realTime()) / 1000;
  }

  guard<Result>(run: () => Result): Result | typeof TIMED_OUT {
    context ??= createContext({});
    context.run = run;
    halt = undefined;
    try {
      const timeout = Math.min(2 ** 31 - 1, Math.max(1, Math.ceil(this.secondsLeft * 1000)));
      return script.runInContext(context, { timeout, displayErrors: false });
    } catch (error) {
      if (error instanceof Halt) halt = error;
      if (halt || (error as { code?: string } | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return TIMED_OUT;
      throw error;
    } finally {
      context.run = undefined;
    }
  }
}

/** Does work on a game, until the deadline at most. Running out of time is a violation. */
export function playUntil<Result>(
  game: Game,
  deadline: Deadline,
  work: () => Result,
  fix?: string,
): Result | typeof TIMED_OUT {
  const { source } = game.faults;
  const withReading = (): Result => {
    const result = work();
    game.waiting.readAll();
    return result;
  };
  const result = game.run(() => deadline.guard(withReading));
  if (result !== TIMED_OUT) return result;
  const { latestCall, hints, faults } = game;
  const message = `the time ran out after ${grouped(deadline.seconds)} s, in or after a call to \`${clipped(latestCall.calling, 80)}\``;
  const cause = halt ?? hints?.silence(message) ?? { check: "timeout", reason: message, output: "", fix };
  const details = { ...(cause.output && { output: cause.output }), ...(cause.fix && { fix: cause.fix }) };
  faults.interrupt(source);
  faults.add(violationOn(misbehaviour(cause.check, cause.reason, details), lineOfCall(latestCall)));
  return TIMED_OUT;
}

/** Work that pauses after each step of play, so that it can be timed, shown and ended. */
export type Stepped<Result> = Generator<undefined, Result, undefined>;

const SLICE_MS = 50;

/** Work was ended by a time-out or a crash, which was reported as a violation. */
export class Interrupted extends RulegateError {}

/** For a caller that can go on without the result. */
export function unlessInterrupted(error: unknown): undefined {
  if (error instanceof Interrupted) return undefined;
  throw error;
}

/**
 * Does work of any length in slices, none of whose steps may take `hangSeconds`. Between them, `onSlice` can show
 * progress, and the process can hear that it is no longer wanted.
 */
export async function inSlices<Result>(
  game: Game,
  work: Stepped<Result>,
  hangSeconds: number,
  onSlice: () => void = () => {},
): Promise<Result> {
  for (;;) {
    const slice = (): IteratorResult<undefined, Result> => {
      const end = realTime() + SLICE_MS;
      let latest = work.next();
      while (!latest.done && realTime() < end) latest = work.next();
      return latest;
    };
    const deadline = (): Deadline => new Deadline(hangSeconds, hangSeconds + SLICE_MS / 1000);
    const step = await inTask(() => playUntil(game, deadline(), slice, "If that call never returns, mend its loop."));
    if (step === TIMED_OUT) throw new Interrupted(`the rules did not come back from \`${game.latestCall.calling}\`.`);
    onSlice();
    if (step.done) return step.value;
  }
}

/** A step for each item. */
export function* eachOf<Item, Result>(items: readonly Item[], work: (item: Item) => Result): Stepped<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(work(item));
    yield;
  }
  return results;
}
