import { compareText, mapRecord, namesIn, own, without } from "../../util/data.js";
import { exactly, named } from "../../util/schema.js";
import { listed, quoted } from "../../util/text.js";
import type { Sides } from "../depths.js";
import { drift, type Finding, finding } from "../finding.js";
import { namesSchema, type Played, type Recorded, type Row } from "../parts.js";

/** `unused` follows from all the game's content, so a file leaves it out, and only today's figures have it. */
export const shape = { covers: named(exactly({ used: namesSchema, unused: namesSchema.optional() })) };
type Figures = Recorded<typeof shape>;

export interface Covers {
  covers: Record<string, { used: string[]; unused: string[] }>;
}

export function measure({ game, graph, sampled }: Played): Covers {
  const covers = mapRecord(game.rules.covers, ({ items }, list) => {
    const all = [...new Set(items)].sort(compareText);
    const used = all.filter((item) => [graph.total.moves, sampled].some((play) => play?.covered.get(list)?.has(item)));
    return { used, unused: without(all, used) };
  });
  return { covers };
}

/** The items that were used, are still listed, and are used no more. Without a list, all may still be on it. */
export function lostItems(old: Figures["covers"][string], now: Figures["covers"][string]): string[] {
  return without(old.used, now.used).filter((item) => now.unused?.includes(item) ?? true);
}

export function compare({ before, after }: Sides<Figures>): Finding[] {
  return namesIn(before.covers, after.covers).flatMap((list): Finding[] => {
    const [old, now] = [own(before.covers, list), own(after.covers, list)];
    if (!now) return [finding("weakened", "coverage", `covers ${list}`, `removed from \`covers\`: "${list}"`)];
    if (!old) return [drift("coverage", `covers ${list}`, `added to \`covers\`: "${list}"`)];
    const [wasListed, isListed] = [old, now].map(({ used, unused = [] }) => [...used, ...unused]);
    // What is no longer used is judged in compare/goals.ts, together with all else that was played.
    const changes: [string, string[]][] = [
      ["now used", without(now.used, old.used)],
      ["new, and never used here", old.unused ? without(now.unused ?? [], wasListed) : []],
      ["no longer listed", now.unused ? without(wasListed, isListed) : []],
    ];
    return changes
      .filter(([, items]) => items.length > 0)
      .map(([what, items]) => drift("coverage", `${list} ${what} ${items}`, `${list} ${what}: ${quoted(items)}`));
  });
}

export function rows({ covers }: Figures): Row[] {
  const lines = Object.entries(covers).map(
    ([list, { used, unused = [] }]) =>
      `${list}: ${used.length} of ${used.length + unused.length}${unused.length > 0 ? `, not ${listed(unused)}` : ""}`,
  );
  return [["covers", ...lines]];
}
