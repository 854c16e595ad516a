import { mapRecord } from "../util/data.js";
import type { Observers } from "./rules.js";

const originals = new WeakMap<object, object>();

function wrapping<Wrapper extends object>(original: object, wrapper: Wrapper): Wrapper {
  originals.set(wrapper, originalOf(original));
  return wrapper;
}

/** The user's own function behind an adapter's. */
export function originalOf(part: object): object {
  return originals.get(part) ?? part;
}

/** Observers of an inner state, as observers of a state that wraps it. */
export function liftObservers<Outer, Inner, Action>(
  inner: Observers<Inner, Action>,
  unwrap: (state: Outer) => Inner,
): Observers<Outer, Action> {
  const ofState = <Result>(read: (state: Inner) => Result): ((state: Outer) => Result) =>
    wrapping(read, (state: Outer) => read.call(inner, unwrap(state)));
  const ofStep = <Result>(
    read: (before: Inner, action: Action, after: Inner) => Result,
  ): ((before: Outer, action: Action, after: Outer) => Result) =>
    wrapping(read, (before: Outer, action: Action, after: Outer) =>
      read.call(inner, unwrap(before), action, unwrap(after)),
    );
  const { outcome, view, key, label, chance, player, reward, seenBy } = inner;
  return {
    outcome: outcome && ofState(outcome),
    view: view ? ofState(view) : unwrap,
    key: key && ofState(key),
    label: label && ((action, state) => label.call(inner, action, unwrap(state))),
    chance: chance && ((state, action) => chance.call(inner, unwrap(state), action)),
    player: player && ofState(player),
    reward: reward && ofStep(reward),
    seenBy: seenBy && ofState(seenBy),
    refusesUnlisted: inner.refusesUnlisted,
    never: mapRecord(inner.never, ofState),
    sometimes: mapRecord(inner.sometimes, ofState),
    alwaysReachable: mapRecord(inner.alwaysReachable, ofState),
    everyStep: mapRecord(inner.everyStep, ofStep),
    metrics: mapRecord(inner.metrics, ofState),
    covers: mapRecord(inner.covers, ({ items, uses }) => ({ items, uses: ofStep(uses) })),
    bots: mapRecord(inner.bots, (bot) => (state, actions) => bot(unwrap(state), actions)),
    alphabet: inner.alphabet,
    domains: inner.domains,
  };
}
