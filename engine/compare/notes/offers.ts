// Notes on what a state holds besides its view: the bounds of its choices, and what it sends to each player. Neither
// sets two states apart, so both are read only where play is still the same.

import { outermost } from "../../play/sights.js";
import { changedBounds } from "../../rules/choice-values.js";
import { groupBy, namesIn, uniqueBy } from "../../util/data.js";
import { withoutIndexes } from "../../util/fields.js";
import type { Draft } from "./draft.js";
import type { Effect } from "./effects.js";
import { noteOf } from "./note.js";
import type { Comparison, Pair } from "./steps.js";

/** The first effect with each key. Those that the first step does not show are marked as seen elsewhere. */
function firstEffects(steps: { pair: Pair; effect: Effect }[], keyOf: (effect: Effect) => string): Effect[] {
  return uniqueBy(steps, ({ effect }) => keyOf(effect)).map(({ pair, effect }) =>
    pair === steps[0].pair ? effect : { ...effect, isElsewhere: true },
  );
}

export function boundDrafts({ pairs }: Comparison): Draft[] {
  const all = pairs.flatMap((pair) =>
    pair.isSame ? changedBounds(pair.old.bounds, pair.now.bounds).map((change) => ({ pair, ...change })) : [],
  );
  return [...groupBy(all, ({ choice }) => choice)].map(([name, changes]) => {
    const steps = changes.map(({ pair, bound, before, after }) => ({ pair, effect: { field: bound, before, after } }));
    const effects = firstEffects(steps, ({ field }) => field);
    return noteOf("bounds", name, effects, {
      at: steps[0].pair.now,
      steps: [],
      variants: effects.map(({ field, before, after }) => `${field}\n${before} ${after}`),
    });
  });
}

/** The differences in what is sent that this step brought about. */
function sentEffects({ old, now, parent }: Pair): Effect[] {
  const [was = {}, is = {}] = [old.seen.sent, now.seen.sent];
  return namesIn(was, is).flatMap((player) => {
    const stateOf = (pair: Pair | undefined, path: string): string => {
      const [before, after] = [pair?.old.sent(player, path), pair?.now.sent(player, path)];
      return before === after ? "same" : before === undefined ? "gained" : after === undefined ? "lost" : "other";
    };
    const pair = { old, now } as Pair;
    const touched = namesIn(was[player] ?? {}, is[player] ?? {});
    const changed = touched.filter((path) => !["same", stateOf(parent, path)].includes(stateOf(pair, path)));
    return outermost(changed).map((field) => ({
      player,
      field: field || "a message",
      before: old.sent(player, field),
      after: now.sent(player, field),
    }));
  });
}

export function sentDrafts({ pairs }: Comparison): Draft[] {
  const steps = pairs.flatMap((pair) =>
    pair.isSame && pair.old.seen.sent && pair.now.seen.sent
      ? sentEffects(pair).map((effect) => ({ pair, effect }))
      : [],
  );
  const keyOf = ({ player, field, before, after }: Effect): string =>
    JSON.stringify([player, withoutIndexes(field), before === undefined, after === undefined]);
  return [...groupBy(steps, ({ pair }) => pair.now.name)].map(([name, all]) => {
    // A field that comes into sight matters most.
    const ranked = all.toSorted(
      (a, b) => Number(a.effect.before !== undefined) - Number(b.effect.before !== undefined),
    );
    return noteOf("sent", name, firstEffects(ranked, keyOf), { at: ranked[0].pair.now, steps: [] });
  });
}
