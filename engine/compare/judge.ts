import { asWritten, type Baseline, FORMAT_VERSION } from "../baseline/baseline.js";
import type { Stored } from "../baseline/stored.js";
import { formatOf, upgraded } from "../baseline/upgrade.js";
import { isStopped, sidesOf } from "../measure/depths.js";
import { type Finding, finding } from "../measure/finding.js";
import { MEASURES } from "../measure/measurement.js";
import type { Violation } from "../play/violation.js";
import { namesIn } from "../util/data.js";
import { counted } from "../util/text.js";
import { isSame } from "../util/values.js";
import { likelyCause } from "./cause.js";
import { corpusFindings } from "./corpus.js";
import { type Judgement, judgementOf, violationFinding } from "./judgement.js";
import { pinFindings } from "./pins.js";

/** Judges a scenario's new figures against what is stored. Either may be missing. */
export function judge(
  stored: Stored | undefined,
  after: Baseline | undefined,
  violations: readonly Violation[] = [],
  older?: Baseline,
): Judgement {
  const { renamedFrom } = stored ?? {};
  const rename = finding(
    "drift",
    "rename",
    "renamed",
    `the scenario was renamed from "${renamedFrom}", and keeps its stored lines`,
  );
  const found = changes(stored && upgraded(stored, { after, older }), after, violations.length > 0);
  const format = formatOf(stored);
  const upgrade = { ...(older && { older }), ...(after && format < FORMAT_VERSION && { upgradedFrom: format }) };
  return judgementOf([...violations.map(violationFinding), ...(renamedFrom === undefined ? [] : [rename]), ...found], {
    before: stored?.baseline,
    after,
    ...upgrade,
    branchShare: stored?.branchShare,
    ...(renamedFrom !== undefined && { renamedFrom }),
  });
}

function changes(stored: Stored | undefined, after: Baseline | undefined, hasViolations: boolean): Finding[] {
  if (!after) {
    const removal = finding(
      "weakened",
      "scenario",
      "removed",
      "the scenario was removed: its baseline has no scenario",
    );
    if (stored?.corpus) removal.message += `. Its corpus of ${counted(stored.corpus.length, "line")} goes with it`;
    return [removal, ...pinFindings(stored?.pins ?? {}, {}, "goes with its scenario")];
  }
  if (isStopped(after)) return [];
  const { collapse: share } = (stored?.baseline ?? after).policy;
  const lines = [...pinFindings(stored?.pins ?? {}, after.pins), ...corpusFindings(stored?.corpus ?? [], after, share)];
  const before = stored?.baseline;
  if (!before) {
    const message = stored?.damage ? "the baseline was damaged, and is made anew" : "the scenario has no baseline yet";
    return [finding("new", "scenario", stored?.damage ? "damaged" : "new", message), ...(stored ? lines : [])];
  }
  const sides = sidesOf(before, after);
  const findings = [...(stored?.findings ?? []), ...MEASURES.flatMap(({ compare }) => compare(sides)), ...lines];
  if (stored?.damage)
    findings.push(finding("drift", "corpus", "conflict", "the lines of both sides of a merge conflict are kept"));
  const collapse = findings.find(({ verdict, topic }) => verdict === "collapse" && topic !== "samples");
  const cause = collapse && likelyCause(sides);
  if (cause) collapse.cause = cause;
  if (findings.length > 0 || hasViolations) return findings;
  // Whatever has no words of its own is still a difference.
  const [old, now] = [before, after].map(asWritten);
  const parts = (namesIn(old, now) as (keyof Baseline)[]).filter((part) => !isSame(old[part], now[part]));
  return parts.length > 0
    ? [finding("drift", "other", "other", `other figures differ, under: ${parts.join(", ")}`)]
    : [];
}
