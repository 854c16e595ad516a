import type { Arbitrary } from "fast-check";
import { hashing, type InstanceHasher } from "../hash/hash.js";
import { seedAt } from "../rules/generator.js";
import { inPlaceOf } from "../rules/in-place.js";
import type { Forbiddable } from "../rules/misbehaviour.js";
import { interceptRandomness, type Luck, seededLuck, withLuck } from "../rules/randomness.js";
import type { AnyRules } from "../rules/rules.js";
import { seeded } from "../rules/seeded.js";
import { ownCheckNames } from "../rules/validate.js";
import { Labels } from "./labels.js";
import { type Origin, originOf } from "./line.js";
import { Starts } from "./starts.js";
import type { Fault, Known } from "./violation.js";
import { findKnown } from "./violation.js";

/** The part of the rules that was called last, and on which line. */
export interface Call {
  readonly calling: string;
  /** The line to the current state. */
  line(): readonly string[];
  origin(): Origin;
  /** The move that is being made from there. */
  move(): string | undefined;
}

export interface GameOptions {
  random?: { seed: number };
  known?: readonly Known[];
  starts?: Arbitrary<unknown>;
  policy?: { forbid?: readonly Forbiddable[] };
  /** For play that is held against what an older hash stored. */
  olderHash?: InstanceHasher;
}

/** A scenario's rules, ready to be played in this thread. */
export class Game {
  readonly rules: AnyRules;
  readonly known: readonly Known[];
  readonly forbid: readonly string[];
  readonly labels = new Labels();
  /** Labels with a lower id are in the rules' `alphabet`. */
  readonly alphabetSize: number;
  /** What a time-out interrupted. */
  latestCall: Call = { calling: "initial", line: () => [], origin: () => ({}), move: () => undefined };
  readonly olderHash: InstanceHasher | undefined;
  readonly starts: Starts | undefined;
  private readonly seed: number | undefined;
  private readonly luck: Luck | undefined;

  constructor(
    rules: AnyRules,
    { random, known = [], starts, policy, olderHash }: GameOptions = {},
    /** Told before each call, since it may not come back. */
    readonly onCall?: (call: Call) => void,
  ) {
    this.rules = random ? seeded(rules) : rules;
    this.known = known;
    this.forbid = policy?.forbid ?? [];
    this.starts = starts && new Starts(starts);
    this.seed = random?.seed;
    this.olderHash = olderHash;
    this.luck = random && seededLuck(random.seed);
    for (const label of rules.alphabet ?? []) this.labels.idOf(label);
    this.alphabetSize = rules.alphabet ? this.labels.names.length : Infinity;
  }

  /** For a new line: its own luck under `random`, and its own start under `starts`. */
  originFor(seed: number): Origin {
    const start = this.starts?.draw(seedAt(seed, -1));
    return originOf({ seed: this.seed === undefined ? undefined : seedAt(seed ^ this.seed, -2), start });
  }

  /** Whether a fault is only worth a warning. */
  allows({ kind, check }: Pick<Fault, "kind" | "check">): boolean {
    return kind === "forbid" && !this.forbid.includes(check);
  }

  /** The `known` entry for a check of `policy.forbid`, or -1. A check of the rules' own keeps its name to itself. */
  excuseFor(check: Forbiddable, label: string | undefined): number {
    return this.known.length === 0 || ownCheckNames(this.rules).includes(check)
      ? -1
      : findKnown(this.known, check, label);
  }

  /** Whether a move can be tried without playing its whole line again. */
  get triesCheaply(): boolean {
    const inPlace = inPlaceOf(this.rules);
    return !inPlace || inPlace.clone !== undefined;
  }

  /** All play goes inside this, which fixes its luck and its hash. */
  run<Result>(play: () => Result): Result {
    const restore = interceptRandomness();
    Object.assign(hashing, { older: this.olderHash, isQuick: this.olderHash !== undefined });
    try {
      return withLuck(this.luck, play);
    } finally {
      Object.assign(hashing, { older: undefined, isQuick: false });
      restore();
    }
  }
}

/** The line of a call, with the move in hand. */
export function traceOf(call: Call): string[] {
  const move = call.move();
  return move === undefined ? [...call.line()] : [...call.line(), move];
}
