import { classGoal, outcomeGoal } from "../../lines/goals.js";
import { isStopped } from "../../measure/depths.js";
import { judgedText } from "../../measure/figures/loops.js";
import { rangeText } from "../../measure/options.js";
import { type Reach, reachText } from "../../measure/parts.js";
import { knownName } from "../../play/known.js";
import type { Violation } from "../../play/violation.js";
import { own } from "../../util/data.js";
import { counted, listed } from "../../util/text.js";
import { searched } from "./figures.js";
import { isCutByFault, type ScenarioView, type Version } from "./scenarios.js";

/** One check and how it came out. "open" is neither held nor failed: the search did not get there. */
export interface CheckResult {
  kind: string;
  name: string;
  result: "held" | "met" | "failed" | "open" | "known";
  detail: string;
}

function failedCheck({ kind, check, message }: Violation): CheckResult {
  return { kind, name: check, result: "failed", detail: message };
}

type Standing = Pick<CheckResult, "result" | "detail">;

const standing = (result: Standing["result"], detail: string): Standing => ({ result, detail });
const KNOWN = standing("known", "broken, but only where `known` allows it");

function each<Value>(
  kind: string,
  record: Record<string, Value> | undefined,
  judge: (value: Value, name: string) => Standing,
): CheckResult[] {
  return Object.entries(record ?? {}).map(([name, value]) => ({ kind, name, ...judge(value, name) }));
}

/** Every check of one version, failures first. */
function checksOf({ baseline, violations }: Version): CheckResult[] {
  const { known, samples, softLock } = baseline;
  const extent = searched(baseline) + (isCutByFault(violations) ? ", but for what lies behind a violation" : "");
  const isExcused = (name: string): boolean => known.some(({ check, count }) => check === name && count > 0);
  const met = (goal: string, reach: Reach): Standing =>
    baseline.impossible?.includes(goal)
      ? standing("open", "only a move of weight 0 leads to it")
      : standing("met", reachText(reach));
  const held = (text: string, name: string): Standing =>
    isExcused(name) ? KNOWN : standing("held", `${text} ${extent}`);
  const inReach = (undecided: number, name: string): Standing =>
    isExcused(name) ? KNOWN : standing(undecided > 0 ? "open" : "held", judgedText(baseline, undecided));
  const promised = (name: string, check: string): Standing => {
    if (baseline.untested?.includes(name)) return standing("open", `\`${name}\` found nothing to check`);
    return known.some((entry) => entry.check === check)
      ? KNOWN
      : standing("held", `\`${name}\` held on every line that was played`);
  };
  const ranges = (["rates", "means"] as const).flatMap((figure) =>
    each("range", samples?.require[figure], (range, name) =>
      standing("held", `${own(samples?.[figure], name)?.value ?? 0} is within ${rangeText(range)}`),
    ).map((check) => ({ ...check, name: `${figure}.${check.name}` })),
  );
  const checks: CheckResult[] = [
    ...each("never", baseline.never, (_, name) => held("not reached", name)),
    ...each("everyStep", baseline.everyStep, (_, name) => held("true of every move", name)),
    ...each("alwaysReachable", baseline.alwaysReachable, ({ undecided }, name) => inReach(undecided, name)),
    ...each("forbid", Object.fromEntries((baseline.policy.forbid ?? []).map((name) => [name, true])), (_, name) =>
      name === "soft-lock" && softLock ? inReach(softLock.undecided, name) : held("none", name),
    ),
    ...each("sometimes", baseline.sometimes, (reach, name) => {
      if (reach.count > 0) return met(classGoal(name), reach);
      return samples?.sometimes.includes(name)
        ? standing("met", "in a sample")
        : standing("open", `not reached ${extent}`);
    }),
    ...each("outcome", baseline.outcomes, (reach, name) => met(outcomeGoal(name), reach)),
    ...(baseline.promises ?? []).map((name) => {
      const check = { reload: "lossy-reload", undo: "lossy-undo" }[name] ?? "accepts-unlisted";
      return { kind: "misbehaviour", name: check, ...promised(name, check) };
    }),
    ...ranges,
    ...each("covers", baseline.covers, ({ used, unused = [] }) => {
      const share = `${used.length} of ${used.length + unused.length} played`;
      return unused.length === 0 ? standing("met", share) : standing("open", `${share}; not ${listed(unused)}`);
    }),
    ...known.map((entry) => ({
      kind: "known",
      name: knownName(entry),
      ...standing("known", counted(entry.count, "time")),
    })),
  ];
  const hasFailed = ({ kind, name }: CheckResult): boolean =>
    violations.some((violation) => violation.kind === kind && violation.check === name);
  return [...violations.map(failedCheck), ...checks.filter((check) => !hasFailed(check))];
}

/** Old before new. Of a stopped run, only what failed is known. */
export function checksByVersion({
  sides,
  judgement,
}: ScenarioView): { version: Version["version"]; checks: CheckResult[] }[] {
  const versions = sides.map((side) => ({ version: side.version, checks: checksOf(side) }));
  if (!judgement.after || !isStopped(judgement.after)) return versions;
  const checks = judgement.findings.flatMap(({ violation }) => (violation ? [failedCheck(violation)] : []));
  return [...versions, { version: "new", checks }];
}
