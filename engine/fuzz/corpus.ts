import { type Goals, goalsOf } from "../lines/goals.js";
import type { StoredLine } from "../lines/stored-line.js";
import { withoutAmounts, wordsIn } from "../lines/words.js";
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

/** A row as it was, and as it is now. */
export type Succession = readonly [old: StoredLine, now: StoredLine | undefined];

/** Whether a row only lost steps that changed nothing, as the answers to a prompt that is gone. */
export function isShortcut([old, now]: Succession): boolean {
  if (!now || now.labels.length >= old.labels.length) return false;
  let at = 0;
  for (const label of old.labels) if (label === now.labels[at]) at++;
  // Two fingerprints are compared, since the one after a lost step has what another state offered.
  const endsAlike = [-2, -3].some(
    (place) => now.labels.length >= -place - 1 && old.prints.at(place) === now.prints.at(place),
  );
  return at === now.labels.length && endsAlike;
}

/** Beyond so many, the parts of labels are squares and amounts, of which any change loses some. */
const MOST_PARTS = 300;

/**
 * The words that the old rows played and `labels` do not. Those of a prompt that is gone are no loss, and neither are those
 * of a move that only has another label. That takes proof: the row goes on as it did, or `isRenamed` says so.
 */
export function lostWords(
  rows: readonly Succession[],
  labels: Iterable<string>,
  isRenamed: (label: string) => boolean = () => false,
): string[] {
  const played = rows.flatMap(([{ labels, choices = [] }]) => labels.map((label) => withoutAmounts(label, choices)));
  const all = wordsIn(played);
  const lost = without(all.size <= MOST_PARTS ? all : wordsIn(played, false), wordsIn(labels));
  if (lost.length === 0) return [];
  const isNew = (label = ""): boolean => without(wordsIn([label]), all).length > 0;
  const excused = rows.flatMap(([old, now]) => {
    const gone = old.labels.flatMap((label, at) => (label === now?.labels[at] ? [] : { label, at }));
    if (isShortcut([old, now])) return gone.map(({ label }) => label);
    if (old.labels.length !== now?.labels.length || !gone.every(({ at }) => isNew(now.labels[at]))) return [];
    const goesOnAlike = (at: number): boolean =>
      at + 1 < old.labels.length && old.prints[at + 2] === now.prints[at + 2];
    return gone.flatMap(({ label, at }) => (goesOnAlike(at) || isRenamed(label) ? label : []));
  });
  // Items are goals of their own, which know whether they still exist.
  const items = rows.flatMap(([{ uses = {} }]) => Object.values(uses).flat());
  return without(lost, wordsIn([...excused, ...items]));
}
