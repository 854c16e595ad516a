import type { Baseline } from "../../baseline/baseline.js";
import { byGravity, gravest, type Judgement, type Judgements, judgementOf } from "../../compare/judgement.js";
import type { GateResult } from "../../compare/result.js";
import { isStopped } from "../../measure/depths.js";
import type { Verdict } from "../../measure/finding.js";
import type { Violation } from "../../play/violation.js";
import { namesIn, own, sortedRecord } from "../../util/data.js";
import { isSame } from "../../util/values.js";

/** A version of a scenario that has figures. A stopped run has none. */
export interface Version {
  version: "old" | "new";
  baseline: Baseline;
  violations: Violation[];
}

/** One scenario, as the report shows it. */
export interface ScenarioView {
  name: string;
  /** Unique, and safe as an anchor and as a file name. */
  slug: string;
  verdict: Verdict;
  /** Given a base, against its baseline; otherwise against the committed one. */
  judgement: Judgement;
  /** How the rules differ from the committed baseline, where that is another story than `judgement` tells. */
  unrecorded?: Judgement;
  /** Old before new. */
  sides: Version[];
}

/** Every scenario, gravest first. */
export function scenarioViews({ scenarios, base }: GateResult): ScenarioView[] {
  const slugs = new Set<string>();
  const views = namesIn(scenarios, base?.scenarios ?? {}).map((name): ScenarioView => {
    const committed = own(scenarios, name);
    const { judgement, unrecorded } = base
      ? againstBase(committed, own(base.scenarios, name))
      : { judgement: committed as Judgement, unrecorded: undefined };
    const verdict = gravest(unrecorded ? [judgement, unrecorded] : [judgement]);
    return { name, slug: slugOf(name, slugs), verdict, judgement, unrecorded, sides: versionsOf(judgement) };
  });
  // Level 2 comes before level 10.
  const { compare } = new Intl.Collator("en", { numeric: true });
  return views.sort((a, b) => byGravity(a, b) || compare(a.name, b.name));
}

function againstBase(
  committed: Judgement | undefined,
  changed: Judgement | undefined,
): Pick<ScenarioView, "judgement" | "unrecorded"> {
  const { findings = [], ...versions } = committed ?? {};
  const after = committed?.after;
  const violations = findings.filter(({ verdict }) => verdict === "violation");
  const changes = findings.filter(({ verdict }) => verdict !== "violation");
  // A scenario that the base does not list as changed has today's figures there.
  const unchanged = { before: after && isStopped(after) ? committed?.before : after, after };
  const judgement = judgementOf([...violations, ...(changed?.findings ?? [])], changed ?? unchanged);
  const isTold = changed !== undefined && isSame(changed.before, committed?.before);
  return { judgement, unrecorded: changes.length > 0 && !isTold ? judgementOf(changes, versions) : undefined };
}

function versionsOf({ before, after, findings }: Judgement): Version[] {
  const sides: Version[] = before ? [{ version: "old", baseline: before, violations: [] }] : [];
  const violations = findings.flatMap(({ violation }) => violation ?? []);
  return after && !isStopped(after) ? [...sides, { version: "new", baseline: after, violations }] : sides;
}

/** Of a scenario that stayed the same, one version says it all. */
export function shownVersions({ judgement, sides }: ScenarioView): Version[] {
  return judgement.verdict === "same" ? sides.slice(-1) : sides;
}

export function judgementsIn(scenarios: readonly ScenarioView[], part: "judgement" | "unrecorded"): Judgements {
  return sortedRecord(scenarios.flatMap(({ name, [part]: judgement }) => (judgement ? [[name, judgement]] : [])));
}

function slugOf(name: string, taken: Set<string>): string {
  const words = name
    .toUpperCase()
    .toLowerCase()
    .normalize()
    .match(/[\p{L}\p{N}]+/gu) ?? ["scenario"];
  const stem = [...words.join("-")].slice(0, 48).join("").replace(/-$/, "");
  let slug = stem;
  for (let number = 2; taken.has(slug); number++) slug = `${stem}-${number}`;
  taken.add(slug);
  return slug;
}

/** Why a scenario has no figures of today's rules, if it has none. */
export function absenceOf({ judgement: { after } }: ScenarioView): string | undefined {
  return !after ? "The scenario was removed" : isStopped(after) ? "The search was stopped" : undefined;
}

/** Play does not go on from a move that misbehaves, so what lies behind it is missing from every figure. */
export function isCutByFault(violations: readonly (Violation | undefined)[]): boolean {
  return violations.some((violation) => violation?.kind === "misbehaviour");
}
