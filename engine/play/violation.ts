import { fileURLToPath } from "node:url";
import { types } from "node:util";
import { parseStack } from "error-stack-parser-es/lite";
import type { Halt, MisbehaviourName } from "../rules/misbehaviour.js";
import { pathFrom } from "../util/paths.js";
import { clipped } from "../util/text.js";
import { canonicalText } from "../util/values.js";
import { type Line, type Origin, originOf } from "./line.js";

export type CheckKind = "never" | "everyStep" | "sometimes" | "alwaysReachable" | "forbid" | "range" | "misbehaviour";

/** A failed check, before it is known which line leads to it. */
export interface Fault {
  kind: CheckKind;
  check: string;
  message: string;
  /** The move that failed, or undefined if the state itself did. */
  label?: string;

  /** As `file:line:column`. */
  where?: string;
  /** For two merged states: the line to the other one. For shared state: the game that changes this one. */
  otherTrace?: string[];
  otherOrigin?: Origin;
  /** Where the usual advice for its check would not help. */
  fix?: string;
  /** The end of what an external engine wrote beside its replies. */
  output?: string;
}

export interface Violation extends Omit<Fault, "label">, Origin {
  /** The shortest line that shows it. For a failed move, that move comes last. */
  trace?: string[];
  /** Set if only a line or a state shows it, so that no `known` entry for a move can excuse it. */
  hasNoMove?: boolean;
  /** Moves that can be played again and again, after the trace and then `toLoop`. */
  loop?: string[];
  toLoop?: string[];
  /** The sum of the loop's rewards. */
  gain?: number;
  /** Its message alone, where `message` also says who met it. */
  cause?: string;
  /** Set if it was only seen on a line, and so is a warning whatever the policy. */
  isUnproved?: boolean;
}

const FIXES: Record<MisbehaviourName | "waits" | "shared-state" | Halt["check"], string> = {
  throws: "Mend the error. If the engine throws to refuse a move, catch it in `apply` and return ILLEGAL.",
  exit: "Rules must return, not end the process. Give the state an `outcome` instead.",
  "bad-result":
    "Each part does its work before it returns, and returns what the Rules type says. Only `create` and `play` of `mutable(…)` may be async.",
  "duplicate-label": "Give the rules a `label` that tells these actions apart, or list the action once.",
  "unknown-label": "Add the label to `alphabet`, or stop offering the action.",
  mutation:
    "Copy what changes and return the copy, or adapt the engine with `mutable(…)`. There, a copy must share nothing that `play` changes.",
  nondeterminism: "Give the scenario `random: { seed: 1 }` to fix randomness and the clock.",
  "coarse-key": "Add what tells the two states apart to `view`, or to `key` if it should not be shown.",
  "lossy-clone": "Make `clone` copy all that matters for play. Without `clone`, each game is rebuilt from its moves.",
  "shared-state":
    "Build all that play changes anew for each game. Look for an object, a counter or a cache at the top of a module.",
  "dead-end": "Give this state an outcome, or a legal action.",
  "refusal-changes":
    "Refuse the move before anything is changed. If only your glue makes it on a copy and then refuses it, list that in `known`.",
  "accepts-unlisted": "Check the move before anything is changed, and return ILLEGAL. If it is legal here, list it.",
  "lossy-reload":
    "Save and load all that matters for play. Where a game cannot be saved, let `reload` return undefined.",
  "lossy-undo":
    "Let `undo` restore all that the move changed. Where a move cannot be taken back, let it return ILLEGAL.",
  "unguarded-commit": "Make `commit` throw or return ILLEGAL for it.",
  "never-settles":
    "Let the promise settle when the move is made, not when the game ends. It may wait for promises and timers, but not for the network: load that at the top of the config.",
  waits:
    "Make `play` an async function, in `mutable(…)`. The engine then runs until it has settled, if it waits only for promises and timers.",
  protocol:
    "Mend the reply, as the manual's page on the protocol says. With Python's `serve`, mend the function that it names.",
  timeout:
    "If that call never returns, mend its loop. If the search is just large, lower `maxDepth` or raise `timeoutSeconds`.",
  crash:
    "If that call runs away, mend it. If the search is just large, lower `maxStates` or set NODE_OPTIONS=--max-old-space-size.",
};

export function misbehaviour(check: keyof typeof FIXES, message: string, details?: Partial<Fault>): Fault {
  return { kind: "misbehaviour", check, message, ...details };
}

/** A fault of the state that a line leads to, or of a move from there. */
export function violationOn({ label, ...fault }: Fault, line: Line | undefined): Violation {
  const violation: Violation = { ...fault, ...originOf(line ?? {}) };
  if (line) violation.trace = label === undefined ? [...line.labels] : [...line.labels, label];
  if (fault.kind === "misbehaviour") violation.fix ??= FIXES[fault.check as keyof typeof FIXES];
  if (label === undefined && ["mutation", "nondeterminism"].includes(fault.check)) violation.hasNoMove = true;
  return violation;
}

export function describeError(error: unknown): string {
  return clipped(
    types.isNativeError(error) || error instanceof Error ? `${error.name}: ${error.message}` : canonicalText(error),
    500,
  );
}

const OWN_FOLDER = fileURLToPath(new URL(import.meta.url.endsWith(".ts") ? ".." : ".", import.meta.url));

/** The innermost place in the project's own code that a stack names, or else in a package. */
export function sourceOf(error: unknown): string | undefined {
  const places = parseStack(String((error as Error | undefined)?.stack))
    .flatMap(({ file, line, col }) =>
      file && line ? [{ file: file.replace(/^async /, ""), position: `:${line}:${col}` }] : [],
    )
    .map(({ file, position }) => ({ file: file.startsWith("file:") ? fileURLToPath(file) : file, position }))
    .filter(({ file }) => !/^(node:|eval|\[|rulegate:)/.test(file))
    .filter(({ file }) => !file.startsWith(OWN_FOLDER) || file.endsWith(".test.ts"));
  const place = places.find(({ file }) => !file.includes("node_modules")) ?? places[0];
  return place && pathFrom(process.cwd(), place.file.replace(/\?.*/, "")) + place.position;
}

/** Whether its check fails for many reasons, each of which is a bug of its own. */
export function hasCauses({ kind, check }: Pick<Fault, "kind" | "check">): boolean {
  if (kind === "misbehaviour") return ["throws", "bad-result", "lossy-reload", "lossy-undo"].includes(check);
  return kind === "forbid" && check === "nan";
}

/** The field that a reload or an undo lost, if its fault names one. That is its cause, whatever the values are. */
export function lostField({ check, message }: Pick<Fault, "check" | "message">): string | undefined {
  if (check !== "lossy-reload" && check !== "lossy-undo") return undefined;
  return /, (`[^`]+`) (?:is (?!refused)|has |lacks |also has )/.exec(message)?.[1];
}

/** What a fault says, without what varies from line to line. */
export function causeOf(fault: Pick<Fault, "kind" | "check" | "message">): string {
  return `${fault.kind} ${fault.check} ${hasCauses(fault) ? (lostField(fault) ?? fault.message).replace(/-?\d+(\.\d+)?/g, "0") : ""}`;
}

/** Equal for two violations that are one bug. */
export function faultKey(violation: Violation): string {
  return `${causeOf(violation)} ${violation.check === "throws" ? violation.where : ""}`;
}

/** Whether playing its line again would end the process, or never end. */
export function isStopping({ kind, check }: Violation): boolean {
  return kind === "misbehaviour" && ["timeout", "crash", "protocol"].includes(check);
}
