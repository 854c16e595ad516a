import type { Baseline } from "../baseline/baseline.js";
import type { Stored } from "../baseline/stored.js";
import { isShortcut } from "../fuzz/corpus.js";
import { lostPaths } from "../hash/shape.js";
import { firstChange, type StoredLine, stepsIn } from "../lines/stored-line.js";
import { type Finding, finding } from "../measure/finding.js";
import { originOf } from "../play/line.js";
import { sum } from "../util/data.js";
import { arrow, counted, percent, quoted } from "../util/text.js";
import { successionsOf } from "./successions.js";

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

interface Parted {
  row: StoredLine;
  step: number;
}
