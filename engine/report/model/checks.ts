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

/** Every check of one version, failures first. */
function checksOf({ baseline, violations }: Version): CheckResult[] {
  const {
    never,
    everyStep,
    sometimes,
    outcomes,
    known,
    covers,
    samples,
    softLock,
    alwaysReachable = {},
    policy,
  } = baseline;
  const extent = searched(baseline) + (isCutByFault(violations) ? ", but for what lies behind a violation" : "");
  const met = (goal: string, reach: Reach): [CheckResult["result"], string] =>
    baseline.impossible?.includes(goal) ? ["open", "only a move of weight 0 leads to it"] : ["met", reachText(reach)];
  const each = <Value>(
    kind: string,
    record: Record<string, Value>,
    judge: (value: Value, name: string) => [CheckResult["result"], string],
  ): CheckResult[] =>
    Object.entries(record).map(([name, value]) => {
      const [result, detail] = judge(value, name);
      return { kind, name, result, detail };
    });
  const held = (text: string, name: string): [CheckResult["result"], string] =>
    known.some(({ check, count }) => check === name && count > 0)
      ? ["known", "broken, but only where `known` allows it"]
      : ["held", `${text} ${extent}`];
  const inReach = (undecided: number, name: string): ReturnType<typeof held> => {
    const [result, detail] = held("", name);
    return result === "known" ? [result, detail] : [undecided > 0 ? "open" : "held", judgedText(baseline, undecided)];
  };
  const ranges = (["rates", "means"] as const).flatMap((figure) =>
    each("range", samples?.require[figure] ?? {}, (range, name) => [
      "held",
      `${own(samples?.[figure], name)?.value ?? 0} is within ${rangeText(range)}`,
    ]).map((check) => ({ ...check, name: `${figure}.${check.name}` })),
  );
  const checks: CheckResult[] = [
    ...each("never", never, (_, name) => held("not reached", name)),
    ...each("everyStep", everyStep, (_, name) => held("true of every move", name)),
    ...each("alwaysReachable", alwaysReachable, ({ undecided }, name) => inReach(undecided, name)),
    ...each("forbid", Object.fromEntries((policy.forbid ?? []).map((name) => [name, true])), (_, name) =>
      name === "soft-lock" && softLock ? inReach(softLock.undecided, name) : held("none", name),
    ),
    ...each("sometimes", sometimes, (reach, name) => {
      if (reach.count > 0) return met(classGoal(name), reach);
      return samples?.sometimes.includes(name) ? ["met", "in a sample"] : ["open", `not reached ${extent}`];
    }),
    ...each("outcome", outcomes, (reach, name) => met(outcomeGoal(name), reach)),
    ...(baseline.promises ?? []).map((name): CheckResult => {
      const check = { reload: "lossy-reload", undo: "lossy-undo" }[name] ?? "accepts-unlisted";
      const isKnown = known.some((entry) => entry.check === check);
      const [result, detail]: ReturnType<typeof held> = baseline.untested?.includes(name)
        ? ["open", `\`${name}\` found nothing to check`]
        : isKnown
          ? ["known", "broken, but only where `known` allows it"]
          : ["held", `\`${name}\` held on every line that was played`];
      return { kind: "misbehaviour", name: check, result, detail };
    }),
    ...ranges,
    ...each("covers", covers, ({ used, unused = [] }) => {
      const share = `${used.length} of ${used.length + unused.length} played`;
      return unused.length === 0 ? ["met", share] : ["open", `${share}; not ${listed(unused)}`];
    }),
    ...known.map((entry): CheckResult => {
      return { kind: "known", name: knownName(entry), result: "known", detail: counted(entry.count, "time") };
    }),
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
