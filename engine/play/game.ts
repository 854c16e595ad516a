import type { Arbitrary } from "fast-check";
import { hashing, type InstanceHasher } from "../hash/hash.js";
import { seedAt } from "../rules/generator.js";
import { type Hints, hintsOf } from "../rules/hints.js";
import { inPlaceOf } from "../rules/in-place.js";
import { FORBIDDABLE, type Forbiddable } from "../rules/misbehaviour.js";
import { interceptRandomness, type Luck, seededLuck, withLuck } from "../rules/randomness.js";
import type { AnyRules } from "../rules/rules.js";
import { seeded } from "../rules/seeded.js";
import { countLeftWork } from "../rules/settling.js";
import { ownCheckNames } from "../rules/validate.js";
import type { RecordedFaults } from "./fault-list.js";
import { Faults } from "./faults.js";
import type { Known } from "./known.js";
import { Labels } from "./labels.js";
import { type Line, lineWith, type Origin, originOf } from "./line.js";
import { Starts } from "./starts.js";
import { WaitingCheck } from "./waiting.js";

/** The part of the rules that was called last, and on which line. */
export interface Call {
  readonly calling: string;
  /** The line to the current state. */
  line(): Line;
  /** The move that is being made from there. */
  move(): string | undefined;
}

export interface GameOptions {
  random?: { seed: number };
  known?: readonly Known[];
  starts?: Arbitrary<unknown>;
  policy?: { forbid?: readonly Forbiddable[] };
  recorded?: RecordedFaults;
}

/** What whoever runs a game may add to it. */
export interface GameHooks {
  /** Told before each call, since it may not come back. */
  onCall?(call: Call): void;
  /** Does play that no fingerprint covers, so that the code which it runs does not count as seen. */
  aside?(play: () => void): void;
  /** Whether the project's files spell a name. */
  isSpelt?(name: string): boolean;
  /** Replaces the hash of class instances, to play as a stored file was made. */
  hashInstance?: InstanceHasher;
  /** Tries no more moves than it would without `clone`, for the same reason. */
  ignoresClone?: boolean;
}

/** A scenario's rules, ready to be played in this thread. */
export class Game {
  readonly rules: AnyRules;
  readonly hints: Hints | undefined;
  readonly faults: Faults;
  readonly waiting = new WaitingCheck();
  readonly labels = new Labels();
  /** Of the choices that were listed so far. */
  readonly choiceNames = new Set<string>();
  /** Labels with a lower id are in the rules' `alphabet`. */
  readonly alphabetSize: number;
  /** What a time-out interrupted. */
  latestCall: Call = { calling: "initial", line: () => ({ labels: [] }), move: () => undefined };
  readonly starts: Starts | undefined;
  /** The moves asked of the engine so far, with those that it takes to copy a game by replay. */
  moves = 0;
  /** Whether a move can be tried without playing its whole line again. */
  readonly triesCheaply: boolean;
  private readonly luck: Luck | undefined;

  constructor(
    rules: AnyRules,
    { random, known = [], starts, policy, recorded }: GameOptions = {},
    readonly hooks: GameHooks = {},
  ) {
    this.rules = random ? seeded(rules) : rules;
    this.hints = hintsOf(rules);
    const inPlace = inPlaceOf(this.rules);
    this.triesCheaply = !inPlace || (inPlace.clone !== undefined && !hooks.ignoresClone);
    this.starts = starts && new Starts(starts, hooks.isSpelt);
    this.faults = new Faults(
      {
        known,
        forbid: policy?.forbid ?? FORBIDDABLE,
        ownChecks: ownCheckNames(rules),
        starts: this.starts,
      },
      recorded,
    );
    this.luck = random && seededLuck(random.seed);
    for (const label of rules.alphabet ?? []) this.labels.idOf(label);
    this.alphabetSize = rules.alphabet ? this.labels.names.length : Infinity;
  }

  /** For a new line: its own luck under `random`, and its own start under `starts`. */
  originFor(seed: number): Origin {
    const start = this.starts?.draw(seedAt(seed, -1));
    return originOf({ seed: this.luck && seedAt(seed ^ (this.luck.seed as number), -2), start });
  }

  aside(play: () => void): void {
    (this.hooks.aside ?? ((work) => work()))(play);
  }

  /** All play goes inside this, which fixes its luck and its hash. */
  run<Result>(play: () => Result): Result {
    const restores = [interceptRandomness(), countLeftWork()];
    const { hashInstance } = this.hooks;
    Object.assign(hashing, { older: hashInstance, isQuick: hashInstance !== undefined });
    try {
      return withLuck(this.luck, play);
    } finally {
      Object.assign(hashing, { older: undefined, isQuick: false });
      for (const restore of restores) restore();
    }
  }
}

/** The line of a call, with the move in hand. */
export function lineOfCall(call: Call): Line {
  const move = call.move();
  return lineWith(call.line(), ...(move === undefined ? [] : [move]));
}
