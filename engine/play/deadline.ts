import { createContext, Script } from "node:vm";
import { runningEngine } from "../rules/external/connection.js";
import { Halt } from "../rules/misbehaviour.js";
import { realTime } from "../rules/randomness.js";
import { inTask } from "../rules/settling.js";
import { clipped, grouped } from "../util/text.js";
import { type Game, traceOf } from "./game.js";
import { lineFrom } from "./line.js";
import { misbehaviour, type Violation, violationOn } from "./violation.js";

export const TIMED_OUT = Symbol("timed out");

const script = new Script("run()", { filename: "rulegate:deadline" });
/** What ended the latest guarded work, if that was not its time. */
let halt: Halt | undefined;
let context: { run?: () => unknown } | undefined;

/** Ends synchronous work that runs too long, even inside an endless loop, and leaves its state to be read. */
export class Deadline {
  private readonly end: number;

  constructor(readonly seconds: number) {
    this.end = realTime() + seconds * 1000;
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

/** Says why guarded work was ended, and on which line. */
export function timeoutViolation({ latestCall }: Game, seconds: number, fix?: string): Violation {
  const message = `the time ran out after ${grouped(seconds)} s, in or after a call to \`${clipped(latestCall.calling, 80)}\``;
  const cause = halt ?? runningEngine()?.silence(message) ?? { check: "timeout", reason: message, output: "", fix };
  const details = { ...(cause.output && { output: cause.output }), ...(cause.fix && { fix: cause.fix }) };
  return violationOn(
    misbehaviour(cause.check, cause.reason, details),
    lineFrom(latestCall.origin(), traceOf(latestCall)),
  );
}

/** Work that pauses after each step of play, so that it can be timed, shown and ended. */
export type Stepped<Result> = Generator<undefined, Result, undefined>;

const SLICE_MS = 50;

/**
 * Does work of any length in slices, none of whose steps may take `hangSeconds`. Between them, `onSlice` can show
 * progress, and the process can hear that it is no longer wanted.
 */
export async function inSlices<Result>(
  game: Game,
  work: Stepped<Result>,
  hangSeconds: number,
  onSlice: () => void,
): Promise<{ result: Result } | { hang: Violation }> {
  for (;;) {
    const slice = (): IteratorResult<undefined, Result> => {
      const end = realTime() + SLICE_MS;
      let latest = work.next();
      while (!latest.done && realTime() < end) latest = work.next();
      return latest;
    };
    const step = await inTask(() => game.run(() => new Deadline(hangSeconds + SLICE_MS / 1000).guard(slice)));
    if (step === TIMED_OUT)
      return { hang: timeoutViolation(game, hangSeconds, "If that call never returns, mend its loop.") };
    onSlice();
    if (step.done) return { result: step.value };
  }
}
