import type { Store, Stored } from "../../baseline/stored.js";
import { judgeAgainstBase } from "../../compare/approval.js";
import { coverageGaps } from "../../compare/gaps.js";
import { judge } from "../../compare/judge.js";
import { gravest, type Judgement, type Judgements } from "../../compare/judgement.js";
import type { GateResult } from "../../compare/result.js";
import { mapRecord, own, without } from "../../util/data.js";
import { RulegateError } from "../../util/errors.js";
import { quoted } from "../../util/text.js";
import { asideOf, type Claims, explanationOf } from "./claims.js";
import type { Committed } from "./committed.js";

function renamedIn(store: Store, { renamedFrom }: Judgement): Stored | undefined {
  const stored = renamedFrom === undefined ? undefined : store.get(renamedFrom);
  return stored && { ...stored, renamedFrom };
}

/**
 * The first question, asked again of the committed files. The project's rulegate read those on disk, which an install
 * script may have rewritten, so a scenario is `same` only if both say so.
 */
export function judgeClaims(store: Store, claims: Claims): Judgements {
  return mapRecord(claims.scenarios, (claimed, name): Judgement => {
    const stored = store.get(name) ?? renamedIn(store, claimed);
    if (claimed.verdict === "violation" || claimed.adopted) return { ...claimed, before: stored?.baseline };
    const judged = { ...asideOf(claimed), ...judge(stored, claimed.after, [], claimed.older) };
    if (judged.verdict === "same" && claimed.verdict !== "same")
      throw new RulegateError(
        `The baseline of "${name}" on disk is not the committed one. An earlier step changed it.`,
      );
    return judged.verdict === "same" ? judged : { ...judged, ...explanationOf(claimed) };
  });
}

/**
 * Answers both questions. Of what the project's rulegate said about the base, only the traces are used.
 * Nothing is approved yet.
 */
export function gateResult({ store, base }: Committed, claims: Claims): GateResult {
  const measured = Object.entries(claims.scenarios).flatMap(([name, { renamedFrom = name, adopted = [] }]) => [
    name,
    renamedFrom,
    ...adopted,
  ]);
  const unmeasured = without(store.keys(), measured);
  if (unmeasured.length > 0)
    throw new RulegateError(`These have baselines but were not measured: ${quoted(unmeasured)}.`);
  const scenarios = judgeClaims(store, claims);
  const judgements = Object.values(scenarios);
  const baselines = judgements.flatMap(
    ({ verdict, before, after }) => (verdict === "violation" ? before : after) ?? [],
  );
  const result = {
    passed: gravest(judgements) === "same",
    scenarios,
    gaps: coverageGaps(baselines),
    warnings: claims.warnings,
  };
  if (!base) return result;

  const changes = judgeAgainstBase(base.store, store, undefined, scenarios);
  // A trace is of today's rules, so it explains a committed baseline only if they match it.
  const explained = mapRecord(changes.scenarios, (judgement, name) =>
    own(scenarios, name)?.verdict === "same" ? { ...judgement, ...own(claims.differences, name) } : judgement,
  );
  return {
    ...result,
    passed: result.passed && changes.needsApproval.length === 0,
    base: { ...changes, scenarios: explained, ref: base.ref, accepted: [] },
  };
}

export function approved(result: GateResult, approvedBy: string): GateResult {
  const { base, scenarios } = result;
  return {
    ...result,
    passed: gravest(Object.values(scenarios)) === "same",
    base: base && { ...base, accepted: base.needsApproval, approvedBy },
  };
}
