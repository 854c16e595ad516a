import { type Judgement, judgementOf, violationFinding } from "../compare/judgement.js";
import type { GateResult } from "../compare/result.js";
import type { Warning } from "../compare/warning.js";
import type { Replay } from "../lines/replay.js";
import { labelsToShow, SHRINKING } from "../lines/shrink.js";
import type { Finding } from "../measure/finding.js";
import { warningText } from "../measure/loops/warnings.js";
import { unlessInterrupted } from "../play/deadline.js";
import { type FoundFault, withSource } from "../play/fault-list.js";
import { knownEntry } from "../play/known.js";
import { originOf } from "../play/line.js";
import { faultKey, isStopping, type Violation } from "../play/violation.js";
import { allOf } from "../runner/parent/lines.js";
import { own, sortedRecord, uniqueBy } from "../util/data.js";
import { ifRefused } from "../util/errors.js";
import { AGAINST_A_BASE, FOR_A_CHECK } from "./budget.js";
import { withVersionAt } from "./explain/versions.js";
import type { Project } from "./project.js";

// The last step of every command that plays the rules. The runner has gathered the faults of all its jobs; here those of
// further play are held against the base's rules, and the rest are put on short lines.

const LEAST_SHRINKING_MOVES = 300;

export interface Verdicts {
  violations: Violation[];
  /** The end of each violation's trace, where it can be shown. */
  replays: (Replay | undefined)[];
  warnings: Warning[];
}

/** Those of these faults that a version of the rules shows. */
export async function shownBy({ runner, names }: Project, name: string, lines: FoundFault[]): Promise<Set<FoundFault>> {
  const showsAll = async (part: FoundFault[]): Promise<FoundFault[]> => {
    const violations = part.map(({ violation }) => violation);
    const shown = await runner.run("shows", name, violations, { keepsModules: true }).catch(unlessInterrupted);
    return part.filter(({ violation }, at) => (isStopping(violation) ? !shown : shown?.[at]));
  };
  // A time-out or a crash ends its job, so each has one to itself.
  const stopping = lines.filter(({ violation }) => isStopping(violation) && violation.trace).map((found) => [found]);
  const parts = names.includes(name)
    ? [lines.filter(({ violation }) => !isStopping(violation) && violation.trace), ...stopping]
    : [];
  return new Set((await allOf(parts.map(showsAll))).flat());
}

/** All that was met in one scenario. Without old rules, nothing is older than the change. */
export async function judgeFaults(
  { runner }: Project,
  name: string,
  shownByOld?: (further: FoundFault[]) => Promise<Set<FoundFault>>,
  movesLeft?: () => number,
): Promise<Verdicts> {
  const list = runner.faultsOf(name);
  const further = list.furtherLines;
  const olds = shownByOld && further.length > 0 ? await shownByOld(further) : new Set<FoundFault>();
  const shown = new Map<string, { violation: Violation; replay?: Replay }>();
  const unshown = (): FoundFault | undefined =>
    list.violations((found) => olds.has(found)).find(({ violation }) => !shown.has(faultKey(violation)));
  // Shortening one line may meet another violation.
  for (let found = unshown(); found; found = unshown()) {
    const canShow = found.violation.trace && !isStopping(found.violation);
    const waiting = list.violations((one) => olds.has(one)).length - shown.size;
    const mostMoves = movesLeft && movesLeft() / Math.max(1, waiting);
    const job = canShow
      ? runner.run("show", name, { found, mostMoves }, { source: SHRINKING, keepsModules: true })
      : undefined;
    const { violation, replay } = (await job?.catch(unlessInterrupted)) ?? { ...found, replay: undefined };
    shown.set(faultKey(found.violation), { violation: withSource({ ...found, violation }), replay });
  }

  const warning = (message: string, { trace = [], ...origin }: Violation): Warning => ({
    scenario: name,
    message,
    trace,
    ...originOf(origin),
  });
  const oldBugs = uniqueBy(olds, ({ violation }) => faultKey(violation)).filter(
    ({ violation }) => !shown.has(faultKey(violation)),
  );
  return {
    violations: [...shown.values()].map(({ violation }) => violation),
    replays: [...shown.values()].map(({ replay }) => replay),
    warnings: [
      ...list.warnings.map(({ violation }) => warning(warningText(violation), violation)),
      ...oldBugs.map(({ violation }) => ({
        ...warning(oldBugText(violation), violation),
        trace: labelsToShow(violation),
        isToReplay: true,
      })),
    ],
  };
}

function oldBugText(violation: Violation): string {
  const entry = knownEntry(violation);
  const advice = entry ? ` Mend it, or list it as ${entry}.` : "";
  return `Further play met a violation that the old rules have too: ${violationFinding(violation).message}.${advice}`;
}

/** Whether it says that no scenario uses some content, which no play met and `fuzz` can mend. */
export function isGap({ violation }: Finding): boolean {
  return violation?.kind === "range" && violation.check.startsWith("covers.");
}

/**
 * The result, with all that any play has met since. Further play is held against the base's commit, or else against the
 * one whose rules made the baseline.
 */
export async function withFaults<Result extends GateResult>(
  project: Project,
  result: Result,
  baseCommit?: string,
): Promise<Result> {
  const judgeOne = async ([name, judgement]: [string, Judgement]): Promise<[string, Judgement, Warning[]]> => {
    const commit = baseCommit ?? judgement.oldCommit;
    const oldName = (own(result.base?.scenarios, name) ?? judgement).renamedFrom ?? name;
    const inOld = (further: FoundFault[]): Promise<Set<FoundFault>> =>
      withVersionAt(project, commit as string, (old) =>
        shownBy(old, old.names.includes(name) ? name : oldName, further),
      ).catch(ifRefused(() => new Set<FoundFault>()));
    const movesLeft = (): number =>
      Math.max(LEAST_SHRINKING_MOVES, 0.8 * project.budget.leftFor(name, result.base ? AGAINST_A_BASE : FOR_A_CHECK));
    const { violations, replays, warnings } = await judgeFaults(project, name, commit ? inOld : undefined, movesLeft);
    const findings = violations.map((violation, at) => ({ ...violationFinding(violation), replay: replays[at] }));
    const others = judgement.findings.filter((finding) => !finding.violation || isGap(finding));
    return [name, judgementOf([...findings, ...others], judgement), warnings];
  };
  const judged = await Promise.all(Object.entries(result.scenarios).map(judgeOne));
  return {
    ...result,
    passed: result.passed && judged.every(([, { verdict }]) => verdict === "same"),
    scenarios: sortedRecord(judged.map(([name, judgement]) => [name, judgement])),
    warnings: [...judged.flatMap(([, , warnings]) => warnings), ...result.warnings],
  };
}
