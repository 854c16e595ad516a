import { type Hash, latestHash } from "../hash/digest.js";
import { ParentView } from "../hash/incremental.js";
import { CheckedRules } from "../play/checked-rules.js";
import type { Game } from "../play/game.js";
import type { Line } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { type Fault, misbehaviour, sourceOf } from "../play/violation.js";
import { draftingOf } from "../rules/drafting.js";
import { randomAt } from "../rules/generator.js";
import { type Luck, randomness, withLuck } from "../rules/randomness.js";
import type { Player, Vetted } from "./checked-calls.js";
import { AUDITED_CHECKS } from "./known.js";
import { actionIn, type Listing } from "./listing.js";
import { changedPaths, type Snapshot, snapshot } from "./snapshot.js";

/** Luck at both extremes, so that a one-in-a-thousand branch shows. Later draws are ordinary, or a retry loop would hang. */
const EXTREMES: Luck[] = [0, 1].map((isHigh) => ({
  draw: (position) => {
    const roll = randomAt(isHigh, position);
    return position >= 8 ? roll : isHigh ? 1 - (roll + 1e-9) * 1e-6 : roll * 1e-6;
  },
  now: isHigh ? Date.UTC(2031, 6, 15, 17, 43, 29, 731) : Date.UTC(2021, 0, 3),
}));

// A snapshot takes about as long as this many views, and longer if the state is large.
const VIEWS_PER_SNAPSHOT = 2;
const VALUES_PER_VIEW = 20;

/** Calls to the three parts of the rules, any one of which may be where a run's time goes. */
export interface Work {
  lists: number;
  moves: number;
  views: number;
}

/** Plays a move again, slowly, to see whether it changes its state or has more than one result. */
export class Inspector {
  readonly checked: CheckedRules;
  readonly work: Work = { lists: 0, moves: 0, views: 0 };
  /** Whether the rules were seen to ask for randomness or the time, with nothing to fix it. */
  hasSeenLuck = false;
  private readonly classes: [name: string, holds: (state: unknown) => boolean][];

  constructor(
    readonly game: Game,
    /** Leads to the state that is being looked at. */
    public line: () => Line,
  ) {
    this.checked = this.counted({});
    const { never = {}, sometimes = {}, alwaysReachable = {} } = game.rules;
    this.classes = [never, sometimes, alwaysReachable].flatMap((classes) => Object.entries(classes));
  }

  /** Rules whose calls count as its work. */
  counted(player: Partial<Player>): CheckedRules {
    const onCall = (name: string): void => {
      if (name === "actions") this.work.lists++;
      else if (name === "apply") this.work.moves++;
    };
    return new CheckedRules(this.game, { line: () => this.line(), onCall, ...player });
  }

  /** Of the current state, or of the one that the move with this label leads to. */
  identity(state: unknown, label?: string): Hash | undefined {
    this.work.views++;
    const id = label === undefined ? undefined : this.checked.labels.idOf(label);
    return state !== FAILED && this.checked.hash(this.checked.key(state, id)) ? latestHash() : undefined;
  }

  /** The identity, as a value that `===` compares. */
  name(state: unknown, label?: string): string {
    const identity = this.identity(state, label);
    return identity ? `${identity.high} ${identity.low}` : "";
  }

  snapshot(state: unknown): Snapshot {
    const taken = snapshot(state);
    this.work.views += VIEWS_PER_SNAPSHOT + taken.values / VALUES_PER_VIEW;
    return taken;
  }

  /** The named classes that a state is in. */
  classesOf(state: unknown): string[] {
    return this.classes.filter(([name, holds]) => this.checked.isIn(name, holds, state)).map(([name]) => name);
  }

  /** Checks a whole line, since luck may go into a hidden part of the state and show only later. */
  checkLine(line: Line): Fault | undefined {
    const what =
      line.labels.length === 0 ? "`initial` gives different states" : "this line, played again, ends elsewhere";
    const at = this.line;
    this.line = () => line;
    const fault = this.checkRepeatable(what, () => {
      const state = this.checked.rebuild(line);
      return state === FAILED ? "" : `${this.name(state)} ${this.read(state).text}`;
    });
    this.line = at;
    return fault;
  }

  /** Checks the parts of the rules that only read a state. `listed` is undefined if the game is over there. */
  checkReaders(state: unknown, name: string): { fault?: Fault; listed?: Listing } {
    const { checked } = this;
    const unsteadyKey = this.checkRepeatable("one state has different views", () => this.name(state), name);
    const view = (): string => checked.print(checked.view(state));
    const unsteady = unsteadyKey ?? (checked.rules.key && this.checkRepeatable("one state has different views", view));
    if (unsteady) return { fault: unsteady };
    const { text, listed } = this.read(state);
    if (this.name(state) !== name) {
      const culprit = draftingOf(checked.rules)
        ? "a draft changed the board"
        : "`actions`, `outcome` or a check changed the state that it was given";
      return { fault: misbehaviour("mutation", culprit) };
    }
    const what = "one state has different actions, outcomes or checks";
    return { fault: this.checkRepeatable(what, () => this.read(state).text, text), listed };
  }

  private read(state: unknown): { text: string; listed?: Listing } {
    const { checked } = this;
    const outcome = checked.outcome(state);
    const listed = outcome === undefined ? checked.list(state) : undefined;
    const player = listed && checked.playerAt(state);
    return { text: `${String(outcome)} ${player} ${listed?.labels} ${this.classesOf(state)}`, listed };
  }

  checkMove(
    state: unknown,
    label: string,
    listed: Listing = this.checked.list(state),
    name = this.name(state),
  ): { fault?: Fault; next: unknown } {
    const { checked } = this;
    const before = this.snapshot(state);
    const next = checked.follow(state, label, listed);
    if (this.snapshot(state).hash !== before.hash || (!before.isWhole && this.name(state) !== name)) {
      const call = draftingOf(checked.rules) ? "`commit` changed the board" : "`apply` changed the state";
      const paths = changedPaths(before);
      const place = paths.length > 0 ? `, at ${paths.slice(0, 4).join(", ")}` : "";
      return { fault: misbehaviour("mutation", `${call} that it was given${place}`, { label }), next };
    }
    const action = this.actionOf(label, listed);
    const result = (after: unknown): string =>
      after === FAILED ? "" : `${this.name(after, label)} ${this.termsOf(state, action, after, label)}`;
    const again = (): string => result(checked.follow(state, label, listed));
    const fault = this.checkRepeatable("one move from one state has different results", again, result(next));
    return { fault: fault && { ...fault, label }, next };
  }

  /** The search skips the parts of a view that are `===` its parent's, so `view` must not fill one object again. */
  checkViewsApart(state: unknown, next: unknown, label: string): Fault | undefined {
    const { checked } = this;
    const parent = new ParentView();
    if (!checked.rules.view || !checked.hash(checked.view(state), parent)) return undefined;
    const view = checked.view(next, checked.labels.idOf(label));
    if (checked.print(view, parent) === checked.print(view)) return undefined;
    return misbehaviour("mutation", "`view` wrote over a list or an object that it had returned before", { label });
  }

  /** Whether `known` lists a check that this move fails, so that the search did not follow it. */
  leadsNowhere(state: unknown, label: string, listed: Listing, next: unknown): boolean {
    const { checked } = this;
    const [action, id] = [this.actionOf(label, listed), checked.labels.idOf(label)];
    return !checked.isInAlphabet(action, id) || checked.checkMove(state, action, next, id);
  }

  private actionOf(label: string, listed: Listing): unknown {
    const { labels } = this.checked;
    return actionIn(listed, labels.idOf(label), labels);
  }

  private termsOf(before: unknown, action: unknown, after: unknown, label: string): string {
    const { rules, labels } = this.checked;
    if (!rules.chance && !rules.reward) return "";
    const terms = (): string => `${rules.chance?.(before, action)} ${rules.reward?.(before, action, after)}`;
    return String(this.checked.call("reward", terms, labels.idOf(label)));
  }

  checkRepeatable(what: string, run: () => string, first = run()): Fault | undefined {
    let source: { name: string; site: Error } | undefined;
    if (randomness.luck === undefined) {
      randomness.onCall = (name) => {
        source ??= { name, site: new Error() };
      };
    }
    const second = run();
    randomness.onCall = undefined;
    this.hasSeenLuck ||= source !== undefined;
    const differsWith = (luck: Luck): boolean => {
      randomness.position = 0;
      return withLuck(luck, run) !== first;
    };
    if (second === first && !(source && EXTREMES.some(differsWith))) return undefined;
    const where = sourceOf(source?.site);
    return nondeterminism(what, source?.name, where ? { where } : {});
  }
}

/** Tries a move on a state of its own, where it cannot spoil the line that is being played. */
export function tryApart(game: Game, line: Line, label: string): NonNullable<Vetted> {
  const inspector = new Inspector(game, () => line);
  return inspector.checkMove(inspector.checked.rebuild(line), label);
}

export function nondeterminism(what: string, source?: string, details?: Partial<Fault>): Fault {
  const cause = source
    ? `they call ${source}`
    : "something outside the state, such as a module-level counter, plays a part";
  const fix = source
    ? {}
    : { fix: "Move all that play changes into the state, and let `initial` build it anew each time." };
  return misbehaviour("nondeterminism", `the rules are not deterministic: ${what}, as ${cause}`, {
    ...fix,
    ...details,
  });
}

/** For a player on a line: tries apart each move that `known` lists for a check which would spoil its state. */
export function vetting(game: Game, line: () => Line): Player["vet"] {
  if (!game.faults.knows(AUDITED_CHECKS)) return undefined;
  return (label) => (game.faults.knows(AUDITED_CHECKS, label) ? tryApart(game, line(), label) : undefined);
}
