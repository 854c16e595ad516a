import { FORMAT_VERSION } from "../../baseline/baseline.js";
import { gravest, toRecord } from "../../compare/judgement.js";
import type { GateResult } from "../../compare/result.js";
import type { Warning } from "../../compare/warning.js";
import type { Finding } from "../../measure/finding.js";
import { without } from "../../util/data.js";
import { counted, grouped, printable } from "../../util/text.js";
import { padding, widest } from "../../util/width.js";
import { acceptCommand, pendingOf, updateCommand, verdictCounts, warningSentences } from "../model/advice.js";
import { gapSentences } from "../model/extent.js";
import { reviewedIn } from "../model/notes.js";
import { fuzzAdvice, passesOf } from "../model/passes.js";
import { changedLines, noteLines } from "./changes.js";
import { coverageLines } from "./coverage.js";
import { spaced, type Terminal } from "./layout.js";

function passLines({ colors }: Terminal, result: GateResult): string[] {
  const passes = passesOf(result);
  const width = Math.min(40, widest(passes.map(({ name }) => name)));
  return passes.map(({ name, extent, blindSpots }) => {
    const unmet = blindSpots.length > 0 ? colors.yellow(`; never met ${printable(blindSpots.join("; "))}`) : "";
    return `${colors.green("✓")} ${printable(name)}${padding(name, width)}  ${colors.dim(extent)}${unmet}`;
  });
}

export function warningLines(
  terminal: Terminal,
  warnings: readonly Warning[],
  gaps: GateResult["gaps"] = {},
): string[] {
  return [...gapSentences(gaps), ...warningSentences(warnings, terminal)].map(
    (sentence) => `${terminal.colors.yellow("!")} ${printable(sentence)}`,
  );
}

function baseLines(terminal: Terminal, { base }: GateResult): string[] {
  if (!base) return [];
  const { colors } = terminal;
  const changed = Object.keys(base.scenarios).length;
  const heading = `Against ${printable(base.ref)}: ${changed === 0 ? "no baseline changes" : `${counted(changed, "scenario")} changed`}.`;
  return spaced([[colors.bold(heading)], changedLines(terminal, base.scenarios, colors.yellow("●"))]);
}

function nextLines(terminal: Terminal, result: GateResult, selection: readonly string[]): string[] {
  const { colors } = terminal;
  const verdict = gravest(Object.values(result.scenarios));
  if (verdict === "violation") return ["A violation is never recorded. Mend the rules, then check again."];
  const update = updateCommand(terminal, result.scenarios, selection);
  if (update) {
    const lead = verdict === "new" ? "Record the baselines:" : "If the change is meant, record it:";
    return [`${lead} ${colors.cyan(update)}`];
  }
  const [pending, accept] = [pendingOf(result).join(", "), acceptCommand(terminal, result, selection)];
  return pending === "" ? [] : [`The base's policy wants approval for: ${pending}. To give it: ${colors.cyan(accept)}`];
}

/** "Failed. 12 scenarios: 1 drift, 11 same." */
export function verdictLine({ colors }: Terminal, { passed, scenarios, base }: GateResult): string {
  const isRecorded = gravest(Object.values(scenarios)) === "same";
  if (!passed && base && isRecorded)
    return `${colors.bold(colors.red("Failed."))} The baselines match the rules, but their change is not approved.`;
  return `${colors.bold(passed ? colors.green("Passed.") : colors.red("Failed."))} ${verdictCounts(scenarios)}.`;
}

export function earlyVerdictLine(terminal: Terminal, result: GateResult): string {
  return `${verdictLine(terminal, result)} ${terminal.colors.dim("Working out what changed…")}`;
}

export function checkLines(terminal: Terminal, result: GateResult, selection: readonly string[] = []): string[] {
  const advice = result.passed ? fuzzAdvice(terminal, result) : undefined;
  return spaced([
    noteLines(terminal, reviewedIn(result)),
    [...passLines(terminal, result), ...(advice ? [terminal.colors.dim(printable(advice))] : [])],
    changedLines(terminal, result.scenarios),
    baseLines(terminal, result),
    coverageLines(terminal, result.coverage),
    warningLines(terminal, result.warnings, result.gaps),
    [verdictLine(terminal, result), ...nextLines(terminal, result, selection)],
  ]);
}

export function updateLines(
  terminal: Terminal,
  result: GateResult,
  refused: readonly Finding["verdict"][],
  selection: readonly string[],
): string[] {
  const { colors } = terminal;
  const changed = Object.values(toRecord(result.scenarios));
  const upgraded = without(
    changed.flatMap(({ upgradedFrom }) => upgradedFrom ?? []),
    [FORMAT_VERSION],
  );
  const removed = changed.filter(({ after }) => !after).length;
  const done = `Recorded ${counted(changed.length - removed, "baseline")}${removed > 0 ? `, and removed ${removed}` : ""}.${upgraded.length > 0 ? ` Upgraded ${grouped(upgraded.length)} from format ${[...new Set(upgraded)].sort().join(" and ")}.` : ""}`;
  const ending =
    refused.length > 0
      ? [
          `${colors.bold(colors.red("Refused:"))} ${refused.join(", ")}. Nothing was written.`,
          ...nextLines(terminal, result, selection),
        ]
      : [
          changed.length > 0
            ? `${colors.bold(colors.green(done))} Commit baselines/ with the rules.`
            : `Nothing to record. ${verdictCounts(result.scenarios)}.`,
        ];
  return spaced([
    noteLines(terminal, result.scenarios),
    changedLines(terminal, result.scenarios, refused.length > 0 ? undefined : colors.green("●")),
    warningLines(terminal, result.warnings, result.gaps),
    ending,
  ]);
}
