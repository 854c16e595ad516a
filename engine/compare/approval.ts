import { createHash } from "node:crypto";
import { asWritten, type Baseline, withListed } from "../baseline/baseline.js";
import type { Store, Stored } from "../baseline/stored.js";
import { holdsFormat1, inFormatOf } from "../baseline/v1/upgrade.js";
import { type Finding, finding, type Topic } from "../measure/finding.js";
import { type Approvable, type Policy, policyOf } from "../measure/policy.js";
import { own, sortedRecord } from "../util/data.js";
import { canonicalText, isSame } from "../util/values.js";
import { judge } from "./judge.js";
import { type Judgement, type Judgements, judgementOf, verdictsIn } from "./judgement.js";
import { afterRenames } from "./renames.js";

/** How a branch's baselines differ from those of its base. */
export interface BaseChanges {
  /** Only the scenarios that changed. */
  scenarios: Judgements;
  /** The kinds of change found that the base's policy wants approved. */
  needsApproval: Approvable[];
  /** 128 bits over the names and both baselines of those scenarios. Undefined if none changed. */
  approvalCode: string | undefined;
}

/**
 * Judges by the base's policy, so that a branch cannot loosen the rules that it is held to. `base` is whole
 * even if few scenarios are selected, since a new one answers to the policies of all.
 */
export function judgeAgainstBase(
  asCommitted: Store,
  head: Store,
  isSelected?: (name: string) => boolean,
  /** Today's rules against `head`, which tell how it would read in another format. */
  today: Judgements = {},
): BaseChanges {
  // Given only some scenarios, the caller has to tell the renamed ones.
  const base = isSelected
    ? asCommitted
    : afterRenames(asCommitted, new Map([...head].map(([name, { baseline }]) => [name, baseline])));
  const policies = (store: Store): Policy[] => [...store.values()].flatMap(({ baseline }) => baseline?.policy ?? []);
  const needed = new Set<string>();
  const names = new Set([...base.keys(), ...[...head].filter(([, { baseline }]) => baseline).map(([name]) => name)]);
  const changed = [...names]
    .filter((name) => isSelected?.(name) ?? true)
    .flatMap((name) => {
      const [stored, after] = [base.get(name), head.get(name)?.baseline];
      const unreadable = finding(
        "weakened",
        "scenario",
        "damaged",
        "the base's baseline is damaged, so the change cannot be judged",
      );
      const judgement = stored?.damage
        ? judgementOf([unreadable], { after })
        : judgeAcrossFormats(stored, head.get(name), own(today, name));
      // A scenario that the base lacks is held to every policy that the base has.
      const inForce = stored?.baseline ? [stored.baseline.policy] : [...policies(base), after?.policy ?? policyOf()];
      const guarded: readonly string[] = stored?.damage
        ? ["weakened"]
        : inForce.flatMap(({ requireApproval }) => requireApproval);
      for (const { verdict } of judgement.findings) if (guarded.includes(verdict)) needed.add(verdict);
      return judgement.verdict === "same" ? [] : [[name, judgement] as const];
    });
  const scenarios = sortedRecord(changed);
  const content = Object.keys(scenarios)
    .sort()
    .map((name) => [name, base.get(name), writtenIn(head.get(name))]);
  return {
    scenarios,
    needsApproval: verdictsIn(Object.values(scenarios)).filter((verdict): verdict is Approvable => needed.has(verdict)),
    approvalCode:
      changed.length > 0 ? createHash("sha256").update(canonicalText(content)).digest("hex").slice(0, 32) : undefined,
  };
}

function writtenIn(stored: Stored | undefined): Baseline | undefined {
  return stored?.baseline && asWritten(stored.baseline);
}

/** Neither format can show these changes where the other does not, so they need nobody's word. */
const IN_ANY_FORMAT: readonly Topic[] = ["settings", "states", "outcomes"];

function judgeAcrossFormats(
  base: Stored | undefined,
  head: Stored | undefined,
  today: Judgement | undefined,
): Judgement {
  const direct = judge(base, head?.baseline && withListed(head.baseline, today?.after));
  if (!today?.asFormat1 || !head?.baseline || !(holdsFormat1(base) || holdsFormat1(head))) return direct;
  if (!isSame(asWritten(inFormatOf(head, today.after as Baseline, today.asFormat1)), asWritten(head.baseline)))
    return direct;
  const { findings, before, after } = judge(base, today.after, [], today.asFormat1);
  const isMissed = ({ verdict, topic }: Finding): boolean =>
    verdict !== "drift" && IN_ANY_FORMAT.includes(topic) && !findings.some((other) => other.verdict === verdict);
  return judgementOf([...findings, ...direct.findings.filter(isMissed)], {
    before,
    after,
    renamedFrom: direct.renamedFrom,
  });
}
