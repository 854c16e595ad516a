import { byGravity, type Judgements, verdictsIn } from "../../compare/judgement.js";
import type { GateResult } from "../../compare/result.js";
import type { Warning } from "../../compare/warning.js";
import { isGrave, type Verdict } from "../../measure/finding.js";
import { groupBy, without } from "../../util/data.js";
import { counted, listed } from "../../util/text.js";
import { command, type Invocation, replayCommand } from "./shell.js";

/** The command that records these changes. Undefined if there are none, or a violation forbids it. */
export function updateCommand(
  invocation: Invocation,
  judgements: Judgements,
  selection: readonly string[] = [],
): string | undefined {
  const verdicts = verdictsIn(Object.values(judgements));
  if (verdicts.length === 0 || verdicts.includes("violation")) return undefined;
  const accepted = verdicts.filter(isGrave);
  return command(invocation, "update", [...selection, ...accepted.flatMap((verdict) => ["--accept", verdict])]);
}

/** The verdicts that occur, gravest first. */
export function countsByVerdict(items: readonly { verdict: Verdict }[]): [count: number, verdict: Verdict][] {
  return [...groupBy(items.toSorted(byGravity), ({ verdict }) => verdict)].map(([verdict, all]) => [
    all.length,
    verdict,
  ]);
}

/** "12 scenarios: 1 drift, 11 same". */
export function verdictCounts(judgements: Judgements): string {
  const all = Object.values(judgements);
  const counts = countsByVerdict(all).map((count) => count.join(" "));
  return `${counted(all.length, "scenario")}: ${counts.join(", ")}`;
}

export function warningText(invocation: Invocation, warning: Warning): string {
  const { message, scenario = "", trace = [], isToReplay } = warning;
  return isToReplay ? `${message} Replay it: ${replayCommand(invocation, scenario, trace, warning)}` : message;
}

/** Each warning once, after its place or its scenarios. */
export function warningSentences(warnings: readonly Warning[], invocation: Invocation = {}): string[] {
  const places = new Map<string, string[]>();
  for (const warning of warnings) {
    const { scenario, file, line, endLine } = warning;
    const message = warningText(invocation, warning);
    const lines = line === undefined ? "" : `:${line}${endLine !== undefined && endLine > line ? `-${endLine}` : ""}`;
    places.set(message, [
      ...(places.get(message) ?? []),
      ...(file === undefined ? (scenario ? [scenario] : []) : [file + lines]),
    ]);
  }
  return [...places].map(([message, at]) => (at.length > 0 ? `${listed(at)}: ${message}` : message));
}

/** The kinds of change that wait for approval. */
export function pendingOf({ base }: GateResult): string[] {
  return without(base?.needsApproval ?? [], base?.accepted ?? []);
}

/** The command that stands in for approval. */
export function acceptCommand(invocation: Invocation, { base }: GateResult, selection: readonly string[] = []): string {
  const accepts = base?.needsApproval.flatMap((verdict) => ["--accept", verdict]) ?? [];
  return command(invocation, "check", [...selection, "--base", base?.ref ?? "", ...accepts]);
}
