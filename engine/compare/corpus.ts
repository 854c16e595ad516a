import type { Baseline } from "../baseline/baseline.js";
import type { Stored } from "../baseline/stored.js";
import { lostPaths } from "../hash/shape.js";
import type { StoredLine } from "../lines/stored-line.js";
import { firstChange, stepsIn } from "../lines/stored-line.js";
import { type Finding, finding } from "../measure/finding.js";
import { lineId, originOf } from "../play/line.js";
import { arrow, counted, percent, quoted } from "../util/text.js";
import { isSame } from "../util/values.js";

/** Changes to a scenario's corpus. They are read off the rows alone, so they need neither version of the rules. */
export function corpusFindings(stored: Stored | undefined, after: Baseline, collapse: number): Finding[] {
  const { corpus: before = [], corpusPaths: oldPaths = [] } = stored ?? {};
  // Those that the search sees are judged with its figures.
  const knownPaths = Object.keys(stored?.baseline?.paths ?? {});
  const now = after.corpus ?? [];
  const [olds, news] = [before, now].map((rows) => new Map(rows.map((row) => [lineId(row), row])));
  const added = [...news].flatMap(([id, row]) => (olds.has(id) ? [] : [row]));
  const changed: Parted[] = [];
  const illegal: Parted[] = [];
  let removed = 0;
  for (const [id, old] of olds) {
    const row = news.get(id) ?? takeHeir(old, added);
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
  const [oldSteps, steps] = [stepsIn(before), stepsIn(now)];
  if (steps < oldSteps && oldSteps - steps >= collapse * oldSteps - 1e-9)
    add("weakened", "steps", `steps in the corpus: ${arrow(oldSteps, steps)} (−${percent(1 - steps / oldSteps)})`);
  return findings;
}

interface Parted {
  row: StoredLine;
  step: number;
}

/** Takes out of `rows` the one that a line became when it was repaired or cut short: it starts alike, and is no longer. */
function takeHeir(old: StoredLine, rows: StoredLine[]): StoredLine | undefined {
  const fits = (row: StoredLine): boolean =>
    row.seed === old.seed && row.labels.length <= old.labels.length && isSame(row.start, old.start);
  const shared = (row: StoredLine): number => firstChange(old, row)?.shared ?? Infinity;
  const [heir] = rows.filter(fits).sort((a, b) => shared(b) - shared(a) || b.labels.length - a.labels.length);
  if (heir) rows.splice(rows.indexOf(heir), 1);
  return heir;
}
