import type { Baseline } from "../baseline/baseline.js";
import type { Stored } from "../baseline/stored.js";
import { isShortcut, type Succession } from "../fuzz/corpus.js";
import { longestRepair } from "../fuzz/realign.js";
import { lostPaths } from "../hash/shape.js";
import type { StoredLine } from "../lines/stored-line.js";
import { firstChange, stepsIn } from "../lines/stored-line.js";
import { type Finding, finding } from "../measure/finding.js";
import { lineId, originOf } from "../play/line.js";
import { sum } from "../util/data.js";
import { arrow, counted, percent, quoted } from "../util/text.js";
import { isSame } from "../util/values.js";

/** Changes to a scenario's corpus. They are read off the rows alone, so they need neither version of the rules. */
export function corpusFindings(stored: Stored | undefined, after: Baseline, collapse: number): Finding[] {
  const { corpus: before = [], corpusPaths: oldPaths = [] } = stored ?? {};
  // Those that the search sees are judged with its figures.
  const knownPaths = Object.keys(stored?.baseline?.paths ?? {});
  const now = after.corpus ?? [];
  const { successions, added } = successionsOf(before, now);
  const changed: Parted[] = [];
  const illegal: Parted[] = [];
  let removed = 0;
  for (const [old, row] of successions) {
    const change = row && firstChange(old, row);
    if (!row) removed++;
    if (!row || !change) continue;
    const { step, shared } = change;
    const isRefused =
      step > shared && shared < old.labels.length && (shared < row.labels.length || row.outcome === undefined);
    (isRefused ? illegal : changed).push({ row: old, step });
  }

  const findings: Finding[] = [];
  const add = (verdict: Finding["verdict"], subject: string, message: string): number =>
    findings.push(finding(verdict, "corpus", subject, message));
  const addFirst = (subject: string, lines: Parted[], news: [one: string, many: string]): void => {
    const [first] = lines.toSorted((a, b) => a.step - b.step);
    if (!first) return;
    const { row, step } = first;
    const place =
      step === 0
        ? "at its start"
        : step > row.labels.length
          ? `after its last step, ${row.labels.length}`
          : `at step ${step} (${row.labels[step - 1]})`;
    const message = `${counted(lines.length, "line")} of the corpus ${lines.length === 1 ? news[0] : `${news[1]}, the first`} ${place}`;
    findings.push({
      ...finding("drift", "corpus", subject, message, row.labels.slice(0, step)),
      ...originOf(row),
      ...(subject === "illegal" && { isOldTrace: true }),
    });
  };
  addFirst("changed", changed, ["plays differently", "play differently"]);
  addFirst("illegal", illegal, ["is repaired, as it turned illegal", "are repaired, as they turned illegal"]);
  if (removed > 0) add("drift", "removed", `the corpus loses ${counted(removed, "line")}`);
  if (added.length > 0) add("drift", "added", `the corpus gains ${counted(added.length, "line")}`);

  const fields = lostPaths(oldPaths, after.corpusPaths ?? oldPaths).filter((path) => !knownPaths.includes(path));
  if (fields.length > 0)
    add("weakened", `removed ${fields}`, `removed from the view, on the lines of the corpus: ${quoted(fields)}`);
  const spared = successions.filter(isShortcut).map(([old, row]) => old.labels.length - (row?.labels.length ?? 0));
  const [oldSteps, steps] = [stepsIn(before) - sum(spared), stepsIn(now)];
  if (steps < oldSteps && oldSteps - steps >= collapse * oldSteps - 1e-9)
    add("weakened", "steps", `steps in the corpus: ${arrow(oldSteps, steps)} (−${percent(1 - steps / oldSteps)})`);
  return findings;
}

const RESEMBLANCE = 0.75;

interface Parted {
  row: StoredLine;
  step: number;
}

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

/** Takes out of `rows` the one that a line became when it was repaired or cut short: it starts alike, and stays alike longest. */
function takeHeir(old: StoredLine, rows: StoredLine[], played: ReadonlySet<string>): StoredLine | undefined {
  const sameEnd = ({ labels }: StoredLine): number =>
    labels.length -
    1 -
    labels.findLastIndex((label, at) => label !== old.labels[at + old.labels.length - labels.length]);
  // Where all lines have one start, only its labels tell a row that was repaired from one that was fuzzed anew.
  const resembles = (row: StoredLine): boolean => {
    const lasting = old.labels.filter((label) => played.has(label));
    const alike = old.labels.filter((label, at) => label === row.labels[at] || !played.has(label)).length;
    let [kept, cursor] = [0, 0];
    for (const label of lasting) {
      const found = row.labels.slice(cursor, cursor + 2).indexOf(label);
      if (found >= 0) [kept, cursor] = [kept + 1, cursor + found + 1];
    }
    return (
      shared(row) >= row.labels.length || Math.max(alike / old.labels.length, kept / lasting.length || 0) >= RESEMBLANCE
    );
  };
  const fits = (row: StoredLine): boolean =>
    row.seed === old.seed &&
    row.labels.length <= longestRepair(old) &&
    isSame(row.start, old.start) &&
    (old.seed !== undefined || old.start !== undefined || resembles(row));
  const shared = (row: StoredLine): number => firstChange(old, row)?.shared ?? Infinity;
  const gap = (row: StoredLine): number => Math.abs(row.labels.length - old.labels.length);
  const [heir] = rows.filter(fits).sort((a, b) => shared(b) - shared(a) || sameEnd(b) - sameEnd(a) || gap(a) - gap(b));
  if (heir) rows.splice(rows.indexOf(heir), 1);
  return heir;
}
