import type { Baseline } from "../baseline/baseline.js";
import { linesIn } from "../baseline/pins.js";
import type { Stored } from "../baseline/stored.js";
import type { StoredLine } from "../lines/stored-line.js";
import { type Finding, finding } from "../measure/finding.js";
import { lineId } from "../play/line.js";
import { own } from "../util/data.js";
import { counted, listed } from "../util/text.js";

/** The players who see more, or see it elsewhere, on a line that plays as it did. */
function gainers({ sights: old }: StoredLine, { sights: now }: StoredLine): string[] {
  if (!old || old.play !== now?.play) return [];
  return Object.keys(now.players).filter((player) => {
    const [[oldCount, oldWhere] = [0, 0], [count, where]] = [own(old.players, player), now.players[player]];
    return count >= oldCount && where !== oldWhere;
  });
}

/** A line keeps only counts of its sights, so the fields are left for the patch notes to name. */
export function sightFindings(stored: Stored | undefined, after: Baseline): Finding[] {
  if (!after.seenBy) return [];
  const olds = new Map(linesIn(stored).map((line) => [lineId(line), line]));
  const all = linesIn(after)
    .map((line) => gainers(olds.get(lineId(line)) ?? line, line))
    .filter(({ length }) => length > 0);
  const players = [...new Set(all.flat())].sort();
  const message = `${listed(players)} now ${players.length > 1 ? "see" : "sees"} fields that were hidden, on ${counted(all.length, "stored line")}`;
  return all.length > 0 ? [finding("weakened", "seenBy", `lines ${players}`, message)] : [];
}
