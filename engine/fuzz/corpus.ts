import type { Goals } from "../lines/goals.js";
import { goalsOf } from "../lines/goals.js";
import type { StoredLine } from "../lines/stored-line.js";
import type { RecordedFigures } from "../measure/measurement.js";
import { lineId } from "../play/line.js";
import { compareText, mapRecord, without } from "../util/data.js";

/** Each once, in an order that no other row has a part in. */
export function inRowOrder(rows: readonly StoredLine[]): StoredLine[] {
  const byId = new Map(rows.map((row) => [lineId(row), row]));
  return [...byId].sort(([a], [b]) => compareText(a, b)).map(([, row]) => row);
}

/** What the old rows met and the new do not, of the classes and items that are still listed. Rules do not list their outcomes. */
export function lostGoals(old: readonly Goals[], now: readonly Goals[], listed: Goals): string[] {
  const existing = goalsOf([listed, ...old.map(({ outcome }) => ({ outcome }))]);
  return without(goalsOf(old), goalsOf(now)).filter((goal) => existing.has(goal));
}

/** The classes and items that a scenario's figures list. */
export function listedIn({ sometimes, covers }: Pick<RecordedFigures, "sometimes" | "covers">): Goals {
  return { classes: Object.keys(sometimes), uses: mapRecord(covers, ({ used, unused = [] }) => [...used, ...unused]) };
}
