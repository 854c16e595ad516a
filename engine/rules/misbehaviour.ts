import { RulegateError } from "../util/errors.js";

/** The checks of what rules may promise. */
export const PROMISE_CHECKS = ["accepts-unlisted", "lossy-reload", "lossy-undo"] as const;
export type PromiseCheck = (typeof PROMISE_CHECKS)[number];

/** The checks on the rules' own behaviour, by the names that `known` takes. */
export const MISBEHAVIOURS = [
  "throws",
  "exit",
  "bad-result",
  "duplicate-label",
  "unknown-label",
  "mutation",
  "nondeterminism",
  "coarse-key",
  "lossy-clone",
  "dead-end",
  "never-settles",
  "unguarded-commit",
  "refusal-changes",
  ...PROMISE_CHECKS,
] as const;

export type MisbehaviourName = (typeof MISBEHAVIOURS)[number];

/** What is a violation if `policy.forbid` lists it, and a warning if not. */
export const FORBIDDABLE = ["soft-lock", "endless-gain", "nan"] as const;
export type Forbiddable = (typeof FORBIDDABLE)[number];

/** Thrown from inside a call to the rules, to be reported under its own check and not as `throws`. */
export class Misbehaviour extends Error {
  constructor(
    readonly check: MisbehaviourName,
    message: string,
  ) {
    super(message);
  }
}

/** The error that was thrown in place of `process.exit`, kept until it is reported, since the rules may catch it. */
export const attemptedExit: { error: Misbehaviour | undefined } = { error: undefined };

/**
 * What an adapter knows of the move that it has just refused: the game that it was made on, or the fields that it
 * changed. It is cleared before each move, since not everyone who meets a refusal reads it.
 */
export const refusal: { game?: unknown; changed?: readonly string[] } = {};

/** An engine in another process failed so that play cannot go on. It ends the run, as a time-out does. */
export class Halt extends RulegateError {
  constructor(
    readonly check: "crash" | "timeout" | "protocol",
    readonly reason: string,
    /** The end of what the engine wrote beside its replies. */
    readonly output: string,
    readonly fix?: string,
  ) {
    super([`${reason}.${fix ? ` ${fix}` : ""}`, ...outputLines(output)].join("\n"));
  }
}

export function outputLines(output = ""): string[] {
  return output === "" ? [] : ["The engine's last output:", ...output.split("\n").map((line) => `  ${line}`)];
}

export function isPromiseCheck(check: string): boolean {
  return PROMISE_CHECKS.some((name) => name === check);
}
