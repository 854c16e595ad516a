import { types } from "node:util";
import { DRAFTING, draftingOf, type StagedRules } from "./drafting.js";
import { IN_PLACE, inPlaceOf, type MutableRules } from "./in-place.js";
import { liftObservers } from "./lift.js";
import { randomness } from "./randomness.js";
import { ILLEGAL, type Rules } from "./rules.js";

/** A state with the position of the generator, which is part of what makes it one state. */
export class Seeded<State> {
  constructor(
    readonly state: State,
    readonly draws: number,
  ) {}
}

export function unseeded(state: unknown): unknown {
  return state instanceof Seeded ? state.state : state;
}

/** Rules that carry the generator along each line. They are played under fixed luck. */
export function seeded<State, Action>(
  rules: Rules<State, Action>,
): StagedRules<Seeded<State>, Action> & MutableRules<Seeded<State>, Action> {
  const resume = ({ state, draws }: Seeded<State>): State => {
    randomness.position = draws;
    return state;
  };
  // What cannot be a state passes through, to be reported as it would be without a seed.
  const carry = (state: State): Seeded<State> =>
    state === undefined || state === ILLEGAL || state instanceof Promise || types.isGeneratorObject(state)
      ? (state as never)
      : new Seeded(state, randomness.position);
  const observers = liftObservers(rules, resume);
  const identity = observers.key ?? observers.view ?? resume;
  const drafting = draftingOf(rules);
  const inPlace = inPlaceOf(rules);
  const apply = (state: Seeded<State>, action: Action): Seeded<State> =>
    carry(rules.apply(resume(state), action) as State);
  return {
    ...observers,
    initial: () => {
      randomness.position = 0;
      return carry(rules.initial());
    },
    actions: (state) => rules.actions(resume(state)),
    apply,
    [IN_PLACE]: inPlace && {
      replaces: apply,
      clone: inPlace.clone,
      apply: (state, action) => carry(inPlace.apply(resume(state), action) as State),
    },
    key: (state) => ({ state: identity(state), draws: state.draws }),
    [DRAFTING]: drafting && {
      guarded: drafting.guarded,
      count: (state) => drafting.count(resume(state)),
      checkEnded: (state) => drafting.checkEnded(resume(state)),
    },
  };
}
