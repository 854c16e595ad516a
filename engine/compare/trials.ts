import { goalsOf } from "../lines/goals.js";
import { firstChange, planOf, type StoredLine } from "../lines/stored-line.js";
import type { LineToCompare } from "../lines/transcribe.js";
import { lineFrom, lineId } from "../play/line.js";
import { groupBy } from "../util/data.js";

/**
 * The old lines that no new one equals, in the order in which a budget should go to them: first one for each move at
 * which a line changes, then those that play something that none before them does.
 */
export function changedLines(olds: readonly StoredLine[], news: readonly StoredLine[]): LineToCompare[] {
  const byPrint = new Map(news.map((line) => [line.print, line]));
  const byOrigin = groupBy(news, (line) => lineId(lineFrom(line)));
  const changed = olds
    .filter((line) => !byPrint.has(line.print) || firstChange(line, byPrint.get(line.print) as StoredLine))
    .map((line) => {
      // A line that was repaired has other labels, and is the one that stays longest as it was.
      const steps = (byOrigin.get(lineId(lineFrom(line))) ?? []).map((other) => firstChange(line, other)?.step ?? 0);
      return { line, changedFrom: Math.max(0, ...steps.map((step) => step - 1)) };
    })
    .sort((a, b) => a.changedFrom - b.changedFrom);
  const adding = (keysOf: (one: (typeof changed)[number]) => string[]): typeof changed => {
    const seen = new Set<string>();
    return changed.filter((one) => {
      const { size } = seen;
      for (const key of keysOf(one)) seen.add(key);
      return seen.size > size;
    });
  };
  const ordered = new Set([
    ...adding(({ line, changedFrom }) => [line.labels[changedFrom]]),
    ...adding(({ line }) => [...goalsOf([line])]),
    ...adding(({ line }) => line.labels),
    ...changed,
  ]);
  return [...ordered].map(({ line, changedFrom }) => ({ ...planOf(line), changedFrom, prints: line.prints }));
}
