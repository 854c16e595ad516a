import { createHash } from "node:crypto";
import { asWritten, type Baseline, withListed } from "../baseline/baseline.js";
import { linesIn } from "../baseline/pins.js";
import type { Store, Stored } from "../baseline/stored.js";
import { type Today, upgraded } from "../baseline/upgrade.js";
import { PRINT_LENGTH, type StoredLine } from "../lines/stored-line.js";
import { type Finding, finding, settingChange } from "../measure/finding.js";
import { type Approvable, type Policy, policyOf } from "../measure/policy.js";
import { lineId } from "../play/line.js";
import { mapRecord, own, sortedRecord, without } from "../util/data.js";
import { listed } from "../util/text.js";
import { canonicalText } from "../util/values.js";
import { judge } from "./judge.js";
import { isOfPlay, type Judgement, type Judgements, judgementOf, verdictsIn } from "./judgement.js";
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

const DAMAGED_BASE = "the base's baseline is damaged, so the change cannot be judged";

/**
 * Judges by the base's policy, so that a branch cannot loosen the rules that it is held to. `base` is whole
 * even if few scenarios are selected, since a new one answers to the policies of all.
 */
export function judgeAgainstBase(
  asCommitted: Store,
  head: Store,
  isSelected?: (name: string) => boolean,
  /** Today's rules against `head`, by which an older format is read. */
  today: Judgements = {},
): BaseChanges {
  // Given only some scenarios, the caller has to tell the renamed ones.
  const base = isSelected
    ? asCommitted
    : afterRenames(asCommitted, new Map([...head].map(([name, { baseline }]) => [name, baseline])));
  const policies = (store: Store): Policy[] => [...store.values()].flatMap(({ baseline }) => baseline?.policy ?? []);
  const headOf = (name: string): Baseline | undefined => {
    const [stored, now = {}] = [head.get(name), own<Today>(today, name)];
    const baseline = stored && upgraded(stored, now).baseline;
    return baseline && withListed(baseline, now.after);
  };
  const needed = new Set<string>();
  const names = new Set([...base.keys(), ...[...head].filter(([, { baseline }]) => baseline).map(([name]) => name)]);
  const changed = [...names]
    .filter((name) => (isSelected?.(name) ?? true) && !wasAdopted(base.get(name), head))
    .flatMap((name) => {
      const after = headOf(name);
      const stored = after ? base.get(name) : withoutAdopted(base.get(name) as Stored, head);
      const judgement = stored?.damage
        ? judgementOf([finding("weakened", "scenario", "damaged", DAMAGED_BASE)], { after })
        : withWhatRulesShow(
            { ...judge(stored && upgraded(stored, own(today, name) ?? {}), after), before: stored?.baseline },
            own(today, name),
          );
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
    .map((name) => {
      const { baseline } = head.get(name) ?? {};
      const { rewritten = [] } = own(today, name) ?? {};
      return [name, codedForm(base.get(name)), codedForm(baseline && asWritten(baseline)), ...rewritten];
    });
  return {
    scenarios,
    needsApproval: verdictsIn(Object.values(scenarios)).filter((verdict): verdict is Approvable => needed.has(verdict)),
    approvalCode:
      changed.length > 0 ? createHash("sha256").update(canonicalText(content)).digest("hex").slice(0, 32) : undefined,
  };
}

/** Whether these are lines without a baseline, all of which some scenario has now. */
function wasAdopted(stored: Stored | undefined, head: Store): boolean {
  const idsIn = (holder: Stored): string[] => linesIn(holder).map(lineId);
  if (!stored || stored.baseline || stored.damage) return false;
  return [...head.values()].some((heir) => heir.baseline && without(idsIn(stored), idsIn(heir)).length === 0);
}

/** A removed scenario, less the pins that another has taken over. */
function withoutAdopted(stored: Stored, head: Store): Stored {
  const isKept = (name: string): boolean =>
    [...head.values()].some(
      ({ baseline, pins }) => baseline && own(pins, name)?.prints[0] === stored.pins[name].prints[0],
    );
  return stored && { ...stored, pins: sortedRecord(Object.entries(stored.pins).filter(([name]) => !isKept(name))) };
}

/** Adds what only running the base's rules could tell. */
function withWhatRulesShow(
  judgement: Judgement,
  { rewritten = [], olderLosses = [] }: Partial<Judgement> = {},
): Judgement {
  const isSaid = ({ verdict, subject }: Finding): boolean =>
    judgement.findings.some((other) => other.verdict === verdict && other.subject === subject);
  const more = olderLosses.filter((loss) => !isSaid(loss));
  // A check that was rewritten together with the rules may let their change through.
  if (rewritten.length > 0 && isOfPlay(judgement))
    more.push(
      settingChange(true, `rewritten ${rewritten}`, `play changed, and so did the code of ${listed(rewritten)}`),
    );
  return judgementOf([...more, ...judgement.findings], judgement);
}

/** Stored lines as they enter an approval code, which must hold from one release to the next. */
function codedForm(holder: Stored | Baseline | undefined): object | undefined {
  const pin = ({ prints, print: _print, ...line }: StoredLine): object => {
    const states = prints.slice(0, line.labels.length + 1).map((print) => print.slice(-PRINT_LENGTH));
    const choices = prints.slice(1).map((print) => print.slice(0, PRINT_LENGTH));
    return { ...line, fingerprints: states, ...(prints.length > states.length && { choices }) };
  };
  return (
    holder && {
      ...holder,
      ...("baseline" in holder && { baseline: codedForm(holder.baseline) }),
      ...(holder.corpus && { corpus: holder.corpus.map(({ prints, ...row }) => ({ ...row, steps: prints.join("") })) }),
      pins: mapRecord(holder.pins, pin),
    }
  );
}
