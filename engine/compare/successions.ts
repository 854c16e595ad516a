// A row has no name but its labels, so one that was repaired looks like one lost and one gained. This pairs them again.

import type { Succession } from "../fuzz/corpus.js";
import { longestRepair } from "../fuzz/realign.js";
import { firstChange, type StoredLine } from "../lines/stored-line.js";
import { lineId } from "../play/line.js";
import { isSame } from "../util/values.js";

/** The share of its labels that a repaired row keeps. Two random rows of a game with few moves have half in common. */
const RESEMBLANCE = 0.75;

/** What became of each old row, and the rows that are new. */
export function successionsOf(
  before: readonly StoredLine[],
  now: readonly StoredLine[],
): { successions: Succession[]; added: StoredLine[] } {
  const [olds, news] = [before, now].map((rows) => new Map(rows.map((row) => [lineId(row), row])));
  const added = [...news].flatMap(([id, row]) => (olds.has(id) ? [] : [row]));
  const played = new Set(now.flatMap(({ labels }) => labels));
  return { successions: [...olds].map(([id, old]) => [old, news.get(id) ?? takeHeir(old, added, played)]), added };
}

/** Whether a row is the old one cut short, with some labels replaced, or with some left out or put in. */
function resembles(old: readonly string[], now: readonly string[], played: ReadonlySet<string>): boolean {
  if (now.every((label, at) => label === old[at])) return true;
  const inPlace = old.filter((label, at) => label === now[at] || !played.has(label));
  const lasting = old.filter((label) => played.has(label));
  let [inOrder, cursor] = [0, 0];
  for (const label of lasting) {
    const found = now.slice(cursor, cursor + 2).indexOf(label);
    if (found < 0) continue;
    inOrder++;
    cursor += found + 1;
  }
  return inPlace.length / old.length >= RESEMBLANCE || inOrder / lasting.length >= RESEMBLANCE;
}

/** Takes out of `rows` the one that a line became: it starts alike, and stays alike longest. */
function takeHeir(old: StoredLine, rows: StoredLine[], played: ReadonlySet<string>): StoredLine | undefined {
  // Where all lines have one start, only its labels tell a row that was repaired from one that was fuzzed anew.
  const hasOwnStart = old.seed !== undefined || old.start !== undefined;
  const fits = ({ seed, start, labels }: StoredLine): boolean =>
    seed === old.seed &&
    labels.length <= longestRepair(old) &&
    isSame(start, old.start) &&
    (hasOwnStart || resembles(old.labels, labels, played));
  const sameStart = (row: StoredLine): number => firstChange(old, row)?.shared ?? Infinity;
  const sameEnd = ({ labels }: StoredLine): number =>
    labels.length - labels.findLastIndex((label, at) => label !== old.labels.at(at - labels.length));
  const gap = ({ labels }: StoredLine): number => Math.abs(labels.length - old.labels.length);
  const [heir] = rows
    .filter(fits)
    .sort((a, b) => sameStart(b) - sameStart(a) || sameEnd(b) - sameEnd(a) || gap(a) - gap(b));
  if (heir) rows.splice(rows.indexOf(heir), 1);
  return heir;
}
