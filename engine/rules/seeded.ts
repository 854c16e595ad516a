import { isObject } from "../util/data.js";
import { DRAFTING, draftingOf, type StagedRules } from "./drafting.js";
import { seedAt } from "./generator.js";
import { HINTS, type HintedRules, hintsOf } from "./hints.js";
import { IN_PLACE, inPlaceOf, type MutableRules } from "./in-place.js";
import { liftObservers } from "./lift.js";
import { randomness, streamPosition } from "./randomness.js";
import { isNoState, type Rules } from "./rules.js";

/**
 * A line's own luck. Each step draws from a stream that goes by its label and by how often that was played before. So
 * one more draw shifts no later step, and leaving a step out shifts only those with its label.
 */
class LineLuck {
  private counts: Map<number, number> | undefined;

  constructor(
    private readonly seed: number,
    private readonly label = 0,
    private readonly count = 0,
    private earlier?: Map<number, number>,
  ) {}

  get position(): number {
    return streamPosition(seedAt(seedAt(this.seed, this.label), this.count));
  }

  after(label: number): LineLuck {
    // Copied only for a state that is played on from.
    this.counts ??= new Map(this.earlier).set(this.label, this.count);
    this.earlier = undefined;
    return new LineLuck(this.seed, label, (this.counts.get(label) ?? 0) + 1, this.counts);
  }
}

/** A state with the position of the generator, which is part of what makes it one state. */
export class Seeded<State> {
  constructor(
    readonly state: State,
    readonly draws: number,
    readonly luck?: LineLuck,
  ) {}
}

/** Whether the move between two states drew a random number.  */
export function drewLuck(before: unknown, after: unknown): boolean {
  if (!(before instanceof Seeded && after instanceof Seeded)) return false;
  return after.draws !== (after.luck?.position ?? before.draws);
}

export function unseeded(state: unknown): unknown {
  return state instanceof Seeded ? state.state : state;
}

/** Rules that carry the generator along each line. They are played under fixed luck. */
export function seeded<State, Action>(
  rules: Rules<State, Action>,
): StagedRules<Seeded<State>, Action> & MutableRules<Seeded<State>, Action> & HintedRules {
  const resume = ({ state, draws }: Seeded<State>): State => {
    randomness.position = draws;
    return state;
  };
  const carry = (state: State, luck?: LineLuck): Seeded<State> =>
    isNoState(state) ? (state as never) : new Seeded(state, randomness.position, luck);
  const atSameDraws = (like: Seeded<State>, state: unknown): Seeded<State> => {
    resume(like);
    return carry(state as State, like.luck);
  };
  const observers = liftObservers(rules, resume);
  const identity = observers.key ?? observers.view ?? resume;
  const drafting = draftingOf(rules);
  const inPlace = inPlaceOf(rules);
  const applying =
    (inner: Pick<Rules<State, Action>, "apply">) =>
    (before: Seeded<State>, action: Action): Seeded<State> => {
      const luck = before.luck?.after(randomness.label);
      randomness.position = luck ? luck.position : before.draws;
      return carry(inner.apply(before.state, action) as State, luck);
    };
  const apply = applying(rules);
  return {
    ...observers,
    initial: (...start) => {
      const luck = randomness.lineSeed === undefined ? undefined : new LineLuck(randomness.lineSeed);
      randomness.position = luck?.position ?? 0;
      return carry(rules.initial(...start), luck);
    },
    actions: (state) => rules.actions(resume(state)),
    apply,
    // Building a game anew may draw numbers, which are none of the line's.
    reload: rules.reload && ((state) => atSameDraws(state, rules.reload?.(resume(state)))),
    undo: rules.undo && ((state) => atSameDraws(state, rules.undo?.(resume(state)))),
    [IN_PLACE]: inPlace && {
      ...inPlace,
      replaces: apply,
      apply: applying(inPlace),
    },
    [HINTS]: hintsOf(rules),
    key: (state) => ({ state: identity(state), draws: state.draws }),
    [DRAFTING]: drafting && {
      guarded: drafting.guarded,
      count: (state) => drafting.count(resume(state)),
      checkEnded: (state) => drafting.checkEnded(resume(state)),
    },
  };
}

/** A state's key without the position of the generator. */
export function unseededKey(state: unknown, key: unknown): unknown {
  return state instanceof Seeded && isObject(key) ? key.state : key;
}
