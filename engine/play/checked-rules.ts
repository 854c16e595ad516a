import { isChoice } from "../rules/choice.js";
import { ChoiceValues, choiceName, chosenLabel, MOST_VALUES } from "../rules/choice-values.js";
import type { DraftCount } from "../rules/drafting.js";
import { attemptedExit, Misbehaviour, refusal } from "../rules/misbehaviour.js";
import { randomness } from "../rules/randomness.js";
import { type AnyRules, ILLEGAL } from "../rules/rules.js";
import { unseeded } from "../rules/seeded.js";
import { leftWork } from "../rules/settling.js";
import { RulegateError } from "../util/errors.js";
import { LIMITS } from "../util/limits.js";
import { grouped } from "../util/text.js";
import { CheckedCalls, NO_LABEL } from "./checked-calls.js";
import { type Line, lineFrom, type Origin } from "./line.js";
import { including, type Listing } from "./listing.js";
import { NaNCheck } from "./nan.js";
import { refusalFault } from "./refusal.js";
import { badResult, demand, FAILED, isState } from "./results.js";

/** The legal moves of the latest state, in label order. The arrays are reused, so read only `count` of them. */
export interface Moves {
  count: number;
  labels: number[];
  actions: unknown[];
  states: unknown[];
  weights: (number | undefined)[];
  rewards: (number | undefined)[];
  /** Moves that `known` keeps from being followed, but that have a result. */
  excused: { label: number; action: unknown; state: unknown }[];
  /** Whether `maxBranch` or a large choice left a move out. */
  isCut: boolean;
  choices: ChoiceValues[] | undefined;
  drafts: DraftCount | undefined;
}

export function copyOfMoves(moves: Moves): Moves {
  const { labels, actions, states, weights, rewards } = moves;
  return {
    ...moves,
    labels: [...labels],
    actions: [...actions],
    states: [...states],
    weights: [...weights],
    rewards: [...rewards],
  };
}

/** Another way to make a move than the rules' own `apply`. */
export type Applier = Pick<AnyRules, "apply">;

/** Starts a game, and lists, plays and weighs the moves of a state. All that calls the user's rules goes through it. */
export class CheckedRules extends CheckedCalls {
  readonly moves: Moves = {
    count: 0,
    labels: [],
    actions: [],
    states: [],
    weights: [],
    rewards: [],
    excused: [],
    isCut: false,
    choices: undefined,
    drafts: undefined,
  };

  start({ seed, start }: Origin = {}): unknown {
    return this.call("initial", () => {
      randomness.lineSeed = seed;
      const { count } = leftWork;
      const state = start === undefined ? this.rules.initial() : this.rules.initial(structuredClone(start));
      demand(isState(state), "initial", state, "a state");
      if (leftWork.count !== count) this.hold(state);
      return state;
    });
  }

  /** Judges the results of all moves of a state, where nothing else looks at their views. */
  checkResults(state: unknown, { count, states, labels }: Pick<Moves, "count" | "states" | "labels">): void {
    const nans = new NaNCheck(this);
    const view = this.view(state);
    if (this.hash(view)) nans.standOn(view, "itself");
    for (let at = 0; at < count; at++) {
      this.checkTried(states[at], labels[at]);
      const after = this.view(states[at], labels[at]);
      if (this.hash(after)) this.uncounted(() => nans.checkMove(after, labels[at]));
    }
  }

  /** Puts a state's listed actions and their labels into `moves`, and returns how many there are. */
  private listInto(state: unknown): number {
    const { rules, moves, labels } = this;
    this.enter("actions", NO_LABEL);
    moves.choices = undefined;
    try {
      const actions: unknown = rules.actions(state);
      demand(Array.isArray(actions), "actions", actions, "an array");
      if (actions.length > LIMITS.actionsPerState) {
        throw new RulegateError(`A state lists more than ${grouped(LIMITS.actionsPerState)} actions. List fewer.`);
      }
      this.calling = "label";
      let count = 0;
      for (let index = 0; index < actions.length; index++) {
        const action = actions[index];
        if (isChoice(action)) count = this.listValues(state, new ChoiceValues(action), count);
        else {
          moves.actions[count] = action;
          moves.labels[count++] = rules.label ? this.labelOf(action, state) : labels.idOfAction(action);
        }
      }
      labels.sort(moves.labels, moves.actions, count);
      return count;
    } catch (error) {
      this.fail(error);
      return 0;
    }
  }

  /** Adds a choice's values to the first `from` actions in `moves`, and returns how many there are then. */
  private listValues(state: unknown, values: ChoiceValues, from: number): number {
    const { moves } = this;
    const actions = values.listed();
    // Lines favour the edges of a large choice, which would falsify every rate.
    if (values.isLarge && typeof this.rules.chance?.(state, actions[0]) === "number") {
      const message = `\`chance\` weighs the choice "${values.name}", which has more than ${MOST_VALUES} values: list them as actions`;
      throw new Misbehaviour("bad-result", message);
    }
    moves.choices = [...(moves.choices ?? []), values];
    this.game.choiceNames.add(values.name);
    for (const [at, action] of actions.entries()) {
      moves.actions[from + at] = action;
      moves.labels[from + at] = this.labels.idOf(chosenLabel(action) as string);
    }
    return from + actions.length;
  }

  private labelOf(action: unknown, state: unknown): number {
    const label = this.rules.label?.(action, state);
    demand(typeof label === "string", "label", label, "a string");
    return this.labels.idOf(label);
  }

  list(state: unknown): Listing {
    const count = this.listInto(state);
    const { labels, actions, choices } = this.moves;
    return { labels: labels.slice(0, count), actions: actions.slice(0, count), choices };
  }

  /** Plays one action and nothing more. Returns the next state, ILLEGAL or FAILED. */
  apply(state: unknown, action: unknown, label: number, applier: Applier): unknown {
    this.enter("apply", label);
    this.game.moves += this.game.triesCheaply || applier !== this.rules ? 1 : this.line().labels.length + 1;
    try {
      const { calls, luck } = randomness;
      if (luck !== undefined) randomness.label = this.labels.hashes[label * 2];
      const { count } = leftWork;
      refusal.game = undefined;
      refusal.changed = undefined;
      const next = applier.apply(state, action);
      if (attemptedExit.error !== undefined) throw attemptedExit.error;
      if (randomness.calls !== calls) this.player.onLuck?.(this.labels.names[label]);
      if (!isState(next)) throw badResult("apply", next, "the next state");
      const { waiting } = this.game;
      // A game that is played in place has moved on from how it was held.
      const isHeld =
        waiting.isSuspect && waiting.has(unseeded(state)) && (next === ILLEGAL || unseeded(next) === unseeded(state));
      if (isHeld || leftWork.count !== count) this.hold(next === ILLEGAL ? state : next);
      return next;
    } catch (error) {
      return this.fail(error);
    }
  }

  /** The call left work behind, which may yet change this state. */
  private hold(state: unknown): void {
    // An adapter that waits for its engine has promises and timers of its own.
    if (this.game.hints) return;
    this.game.waiting.hold(unseeded(state), this.player, this.move(), (line) => {
      const checked = new CheckedRules(this.game, { line: () => line });
      const outcome = checked.outcome(state);
      const key = checked.print(checked.key(state));
      return String([key, String(outcome), outcome === undefined && checked.list(state).labels]);
    });
  }

  /** The state that a label leads to, or FAILED. It runs no check, so it is for moves that were checked before. */
  follow(state: unknown, name: string, listed?: Listing, applier: Applier = this.rules): unknown {
    if (state === FAILED) return FAILED;
    const all = listed ?? this.list(state);
    const label = this.labels.idOf(name);
    const { labels, actions } = including(all, label, this.labels);
    for (let at = labels.indexOf(label); labels[at] === label; at++) {
      const next = this.apply(state, actions[at], label, applier);
      if (next !== ILLEGAL) return next;
    }
    return FAILED;
  }

  /** A new state at the end of a line that was checked before. It shares nothing with those in use. */
  rebuild(line: Line, applier?: Applier): unknown {
    const { player } = this;
    const played = lineFrom(line);
    this.player = { line: () => played, onCall: player.onCall };
    let state = this.start(line);
    for (const label of line.labels) {
      state = this.follow(state, label, undefined, applier);
      played.labels.push(label);
    }
    this.player = player;
    return state;
  }

  /** Plays and checks every action of a state that has no outcome, and leaves in `moves` those that lead somewhere. */
  expand(state: unknown, maxBranch: number): Moves {
    const { moves, rules } = this;
    const faultsBefore = this.faults;
    this.game.hints?.lookAt(state);
    const listed = this.listInto(state);
    moves.drafts = this.drafting && this.faults === faultsBefore ? this.countDrafts(state) : undefined;
    this.playListed(state, listed, maxBranch, rules, true);
    if (moves.count === 0 && rules.outcome !== undefined && this.faults === faultsBefore && !moves.isCut) {
      const isStuckDraft = listed === 0 && moves.drafts?.deadEnd?.length === 0;
      if (!isStuckDraft) this.misbehaved("dead-end", "a state has no legal action and no outcome");
    }
    return moves;
  }

  /** Like `expand`, for the actions with one label only. */
  expandLabel(state: unknown, listing: Listing, label: number, applier: Applier = this.rules): Moves {
    const { labels, actions } = including(listing, label, this.labels);
    let count = 0;
    for (let at = labels.indexOf(label); labels[at] === label; at++) {
      this.moves.labels[count] = label;
      this.moves.actions[count++] = actions[at];
    }
    this.playListed(state, count, Infinity, applier, false);
    return this.moves;
  }

  private playListed(state: unknown, listed: number, maxBranch: number, applier: Applier, isAll: boolean): void {
    const { moves, rules } = this;
    const { labels, actions, states } = moves;
    const { vet } = this.player;
    const { alphabetSize } = this.game;
    moves.isCut = isAll && (moves.choices?.some(({ isLarge }) => isLarge) ?? false);
    if (moves.excused.length > 0) moves.excused = [];
    let count = 0;
    let previous = NO_LABEL;
    for (let index = 0; index < listed; index++) {
      const label = labels[index];
      const action = actions[index];
      const vetted = vet?.(this.labels.names[label]);
      if (vetted?.fault !== undefined) {
        const hasResult = vetted.next !== FAILED && vetted.fault.check !== "nondeterminism";
        if (this.report(vetted.fault) && hasResult) moves.excused.push({ label, action, state: vetted.next });
        continue;
      }
      const next = this.apply(state, action, label, applier);
      if (typeof next === "symbol" && (next === ILLEGAL || next === FAILED)) {
        const fault = next === ILLEGAL && refusalFault(this.game, state, this.labels.names[label]);
        if (fault) this.report(fault);
        continue;
      }
      if (label === previous) {
        // Keeping either would make the result depend on the order of the list.
        if (count > 0 && labels[count - 1] === label) count--;
        this.misbehaved("duplicate-label", `two actions of one state have the label ${this.labels.names[label]}`);
        continue;
      }
      previous = label;
      if (count >= maxBranch) {
        moves.isCut = true;
        this.uncounted(
          () =>
            this.checkMove(state, action, next, label) ||
            this.checkResults(state, { count: 1, states: [next], labels: [label] }),
        );
        break;
      }
      const isStranger =
        label >= alphabetSize &&
        !this.isInAlphabet(action, label) &&
        this.misbehaved("unknown-label", `the label ${this.labels.names[label]} is not in \`alphabet\``);
      if (isStranger || (this.checksMoves && this.checkMove(state, action, next, label))) {
        moves.excused.push({ label, action, state: next });
        continue;
      }
      labels[count] = label;
      actions[count] = action;
      states[count++] = next;
    }
    moves.count = count;
    this.playing = NO_LABEL;
    if (rules.chance !== undefined || rules.reward !== undefined) this.weigh(state, isAll);
  }

  /** The name of a choice stands there for all its values. */
  isInAlphabet(action: unknown, label: number): boolean {
    const name = choiceName(action);
    return Math.min(label, name === undefined ? label : this.labels.idOf(name)) < this.game.alphabetSize;
  }

  private countDrafts(state: unknown): DraftCount | undefined {
    const count = this.call("picks", () => this.drafting?.count(state));
    return count === FAILED ? undefined : count;
  }

  private weigh(state: unknown, isAll: boolean): void {
    const { moves, rules } = this;
    let weighted = 0;
    let total = 0;
    try {
      for (let index = 0; index < moves.count; index++) {
        const action = moves.actions[index];
        const weight = this.weightOf(state, action, moves.labels[index]);
        if (weight !== undefined) {
          weighted++;
          total += weight;
        }
        this.calling = "reward";
        const reward = rules.reward?.(state, action, moves.states[index]);
        if (rules.reward !== undefined && !(reward === undefined && this.game.hints?.omitsTerms))
          demand(Number.isFinite(reward), "reward", reward, "a finite number");
        moves.weights[index] = weight;
        moves.rewards[index] = reward;
      }
      this.playing = NO_LABEL;
      if (weighted > 0 && weighted < moves.count) {
        throw new Misbehaviour("bad-result", "`chance` gave a weight to some actions of a state, but not to all");
      }
      if (isAll && weighted > 0 && total === 0)
        throw new Misbehaviour("bad-result", "`chance` gave every action the weight 0");
      if (total === Infinity) throw new Misbehaviour("bad-result", "`chance` gave weights too large to add up");
    } catch (error) {
      this.fail(error);
      moves.count = 0;
    }
  }
}
