import { groupBy, spread } from "../../util/data.js";
import { withoutIndexes } from "../../util/fields.js";
import type { Draft } from "./draft.js";
import { type Effect, fieldOf, gapOf } from "./effects.js";
import { amountOf } from "./inferred.js";
import { familyOf } from "./labels.js";
import type { Played } from "./played.js";

const USES_TO_READ = 8;
/** Fewer moves than this say nothing about what is usual. */
const LEAST_MOVES = 3;

/**
 * Puts the fields that most moves change last. If those moves all change one by the same amount, as they do a count of
 * turns, an example leaves it out.
 */
export function particularFirst(drafts: readonly Draft[], { uses }: Played): Draft[] {
  const families = [...groupBy(uses, ([name]) => familyOf(name)).values()];
  const changes = families.flatMap((members, family) =>
    spread(
      members.flatMap(([, results]) => results),
      USES_TO_READ,
    ).flatMap((result) =>
      result.changed.map((field) => ({ field: withoutIndexes(field), family, amount: amountOf(result, field) })),
    ),
  );
  const [common, counters] = [new Set<string>(), new Set<string>()];
  for (const [field, all] of families.length >= LEAST_MOVES ? groupBy(changes, ({ field }) => field) : []) {
    const share = new Set(all.map(({ family }) => family)).size / families.length;
    if (share > 0.5) common.add(field);
    if (share > 0.75 && new Set(all.map(({ amount }) => amount)).size === 1) counters.add(field);
  }
  const rank = (effect: Effect): number =>
    4 * Number(counters.has(fieldOf(effect))) +
    2 * Number(common.has(fieldOf(effect))) +
    Number(gapOf(effect) === undefined);
  return drafts.map((draft) => {
    const effects = draft.effects.toSorted((a, b) => rank(a) - rank(b));
    const particular = effects.filter((effect) => !counters.has(fieldOf(effect)));
    const isExample = draft.kind === "allowed" || draft.kind === "example";
    return { ...draft, effects: isExample && particular.length > 0 ? particular : effects };
  });
}
