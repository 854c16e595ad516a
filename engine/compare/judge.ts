import { asWritten, type Baseline } from "../baseline/baseline.js";
import type { Stored } from "../baseline/stored.js";
import { formatOf, isOutdated, upgraded } from "../baseline/upgrade.js";
import { isStopped, sidesOf } from "../measure/depths.js";
import { drift, type Finding, finding, settingChange } from "../measure/finding.js";
import { MEASURES } from "../measure/measurement.js";
import type { Violation } from "../play/violation.js";
import { namesIn } from "../util/data.js";
import { counted } from "../util/text.js";
import { isSame } from "../util/values.js";
import { likelyCause } from "./cause.js";
import { corpusFindings } from "./corpus.js";
import { goalFindings } from "./goals.js";
import { isRepaired, type Judgement, judgementOf, violationFinding } from "./judgement.js";
import { pinFindings } from "./pins.js";
import { sightFindings } from "./sights.js";

/** Judges a scenario's new figures against what is stored. Either may be missing. */
export function judge(
  stored: Stored | undefined,
  after: Baseline | undefined,
  violations: readonly Violation[] = [],
  older?: Baseline,
): Judgement {
  const { renamedFrom, adopted } = stored ?? {};
  const against = (side: Stored | undefined): Finding[] =>
    changes(side && upgraded(side, { after, older }), after, violations.length > 0);
  // A merge may lose what either of its sides had.
  const theirs = stored?.theirs
    ? against({ ...stored, baseline: stored.theirs }).filter(({ verdict }) => verdict !== "drift")
    : [];
  const ours = against(stored);
  const rename = `the scenario was renamed from "${renamedFrom}", and keeps its stored lines`;
  const findings = [
    ...violations.map(violationFinding),
    ...(renamedFrom === undefined ? [] : [drift("rename", "renamed", rename)]),
    ...(adopted ?? []).map((name) =>
      drift(
        "rename",
        "adopted",
        `it can play the stored lines of "${name}", which is no scenario, and takes them over`,
      ),
    ),
    ...ours,
    ...theirs.filter((one) => !ours.some(({ verdict, subject }) => verdict === one.verdict && subject === one.subject)),
  ];
  return judgementOf(findings, {
    before: stored?.baseline,
    after,
    ...(older && { older }),
    ...(after && isOutdated(stored, after) && { upgradedFrom: formatOf(stored) }),
    branchShare: isRepaired(stored, after) ? undefined : stored?.branchShare,
    ...(adopted && { adopted }),
    ...(renamedFrom !== undefined && { renamedFrom }),
  });
}

function changes(stored: Stored | undefined, after: Baseline | undefined, hasViolations: boolean): Finding[] {
  if (!after) {
    const cause = stored?.baseline
      ? "the scenario was removed: its baseline has no scenario"
      : "these stored lines have no scenario, and none can play them";
    const corpus = stored?.corpus ? `. Its corpus of ${counted(stored.corpus.length, "line")} goes with it` : "";
    const removal = finding("weakened", "scenario", "removed", cause + corpus);
    return [removal, ...pinFindings(stored?.pins ?? {}, {}, "goes with its scenario")];
  }
  if (isStopped(after)) return [];
  const { collapse: share } = (stored?.baseline ?? after).policy;
  const lines = [
    ...pinFindings(stored?.pins ?? {}, after.pins),
    ...corpusFindings(stored, after, share),
    ...sightFindings(stored, after),
  ];
  const before = stored?.baseline;
  if (!before) {
    const message = stored?.damage ? "the baseline was damaged, and is made anew" : "the scenario has no baseline yet";
    return [finding("new", "scenario", stored?.damage ? "damaged" : "new", message), ...(stored ? lines : [])];
  }
  const sides = sidesOf(before, after);
  const findings = [
    ...(stored?.findings ?? []),
    ...MEASURES.flatMap(({ compare }) => compare(sides)),
    ...goalFindings(sides),
    ...lines,
  ];
  if (after.lacksClone && !before.lacksClone)
    findings.push(
      settingChange(
        true,
        "clone",
        "the engine no longer has `clone`, so other moves are no longer tried along its lines",
      ),
    );
  if (stored?.damage)
    findings.push(drift("corpus", "conflict", "a merge conflict is settled, and the lines of both sides are kept"));
  const collapse = findings.find(({ verdict, topic }) => verdict === "collapse" && topic !== "samples");
  const cause = collapse && likelyCause(sides);
  if (cause) collapse.cause = cause;
  if (findings.length > 0 || hasViolations) return findings;
  // Whatever has no words of its own is still a difference.
  const [old, now] = [before, after].map(asWritten);
  const parts = (namesIn(old, now) as (keyof Baseline)[]).filter((part) => !isSame(old[part], now[part]));
  return parts.length > 0 ? [drift("other", "other", `other figures differ, under: ${parts.join(", ")}`)] : [];
}
