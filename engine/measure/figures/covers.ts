import { compareText, mapRecord, namesIn, own, without } from "../../util/data.js";
import { exactly, named } from "../../util/schema.js";
import { listed, quoted } from "../../util/text.js";
import type { Sides } from "../depths.js";
import { drift, type Finding, finding } from "../finding.js";
import { namesSchema, type Played, type Recorded, type Row } from "../parts.js";

export const shape = { covers: named(exactly({ used: namesSchema, unused: namesSchema })) };
type Figures = Recorded<typeof shape>;

export function measure({ game, graph, sampled }: Played): Figures {
  const covers = mapRecord(game.rules.covers, ({ items }, list) => {
    const all = [...new Set(items)].sort(compareText);
    const used = all.filter((item) => [graph.total.moves, sampled].some((play) => play?.covered.get(list)?.has(item)));
    return { used, unused: without(all, used) };
  });
  return { covers };
}

export function compare({ before, after }: Sides<Figures>): Finding[] {
  return namesIn(before.covers, after.covers).flatMap((list): Finding[] => {
    const [old, now] = [own(before.covers, list), own(after.covers, list)];
    if (!now) return [finding("weakened", "coverage", `covers ${list}`, `removed from \`covers\`: "${list}"`)];
    if (!old) return [drift("coverage", `covers ${list}`, `added to \`covers\`: "${list}"`)];
    const changes: [Finding["verdict"], string, string[]][] = [
      ["weakened", "no longer used", without(old.used, without(old.used, now.unused))],
      ["drift", "now used", without(now.used, old.used)],
      ["drift", "new, and never used here", without(now.unused, [...old.used, ...old.unused])],
      ["drift", "no longer listed", without([...old.used, ...old.unused], [...now.used, ...now.unused])],
    ];
    return changes
      .filter(([, , items]) => items.length > 0)
      .map(([verdict, what, items]) =>
        finding(verdict, "coverage", `${list} ${what} ${items}`, `${list} ${what}: ${quoted(items)}`),
      );
  });
}

export function rows({ covers }: Figures): Row[] {
  const lines = Object.entries(covers).map(
    ([list, { used, unused }]) =>
      `${list}: ${used.length} of ${used.length + unused.length}${unused.length > 0 ? `, not ${listed(unused)}` : ""}`,
  );
  return [["covers", ...lines]];
}
