import type { Baseline } from "../baseline/baseline.js";
import { type CorpusRow, firstChange, listedIn, lostGoals, rowId, stepsIn } from "../fuzz/corpus.js";
import { type Finding, finding } from "../measure/finding.js";
import { type Line, originOf } from "../play/line.js";
import { arrow, counted, listed, percent } from "../util/text.js";
import { isSame } from "../util/values.js";

/** Changes to a scenario's corpus. They are read off the rows alone, so they need neither version of the rules. */
export function corpusFindings(before: readonly CorpusRow[], after: Baseline, collapse: number): Finding[] {
  const now = after.corpus ?? [];
  const [olds, news] = [before, now].map((rows) => new Map(rows.map((row) => [rowId(row), row])));
  const added = [...news].flatMap(([id, row]) => (olds.has(id) ? [] : [row]));
  const changed: Parted[] = [];
  const illegal: Parted[] = [];
  let removed = 0;
  for (const [id, old] of olds) {
    const row = news.get(id) ?? takeHeir(old, added);
    if (!row) removed++;
    else if (row.print !== old.print || !isSame(row.labels, old.labels)) {
      const shared = sharedLength(old, row);
      const step = Math.min(firstChange(old, row), shared + 1);
      const isRefused =
        step > shared && shared < old.labels.length && (shared < row.labels.length || row.outcome === undefined);
      (isRefused ? illegal : changed).push({ row: old, step });
    }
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

  const lost = lostGoals(before, now, listedIn(after));
  if (lost.length > 0) add("weakened", `lost ${lost}`, `the corpus no longer meets ${listed(lost)}`);
  const [oldSteps, steps] = [stepsIn(before), stepsIn(now)];
  if (steps < oldSteps && oldSteps - steps >= collapse * oldSteps - 1e-9)
    add("weakened", "steps", `steps in the corpus: ${arrow(oldSteps, steps)} (−${percent(1 - steps / oldSteps)})`);
  return findings;
}

interface Parted {
  row: CorpusRow;
  step: number;
}

function sharedLength(one: Line, other: Line): number {
  const at = one.labels.findIndex((label, step) => label !== other.labels[step]);
  return at < 0 ? one.labels.length : at;
}

/** Takes out of `rows` the one that a line became when it was repaired or cut short: it starts alike, and is no longer. */
function takeHeir(old: CorpusRow, rows: CorpusRow[]): CorpusRow | undefined {
  const fits = (row: CorpusRow): boolean =>
    row.seed === old.seed && row.labels.length <= old.labels.length && isSame(row.start, old.start);
  const [heir] = rows
    .filter(fits)
    .sort((a, b) => sharedLength(old, b) - sharedLength(old, a) || b.labels.length - a.labels.length);
  if (heir) rows.splice(rows.indexOf(heir), 1);
  return heir;
}
