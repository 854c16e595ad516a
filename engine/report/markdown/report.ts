import { gravest } from "../../compare/judgement.js";
import type { GateResult } from "../../compare/result.js";
import type { Verdict } from "../../measure/finding.js";
import { own, sum } from "../../util/data.js";
import { counted } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { acceptCommand, pendingOf, updateCommand, verdictCounts, warningSentences } from "../model/advice.js";
import { gapSentences } from "../model/extent.js";
import { reviewedIn } from "../model/notes.js";
import { fuzzAdvice, passesOf } from "../model/passes.js";
import { type Invocation, withStoredLines } from "../model/shell.js";
import { changeBlocks, noteMarkdown } from "./changes.js";
import { bullets, code, fenced, prose } from "./text.js";

/** A report in blocks of Markdown. Only its body may be cut. */
export interface MarkdownReport {
  head: string[];
  body: string[];
  foot: string[];
}

const CUT_NOTE = "_The report is too long to show in full here._";

/** The gravest answer to either question. */
export function verdictOf({ scenarios, base }: GateResult): Verdict {
  return gravest([...Object.values(scenarios), ...Object.values(base?.scenarios ?? {})]);
}

/** The verdict, and the reason for it, in one line. */
export function headline(result: GateResult): string {
  const verdict = verdictOf(result);
  const own = gravest(Object.values(result.scenarios));
  if (own === "violation") return "failed: violation";
  if (own !== "same") return `failed: ${verdict}, not recorded in the baselines`;
  if (!result.passed) return `failed: ${pendingOf(result).join(" and ")}, not approved`;
  if (verdict === "same") return result.base ? "passed: no change in play was found" : "passed: the baselines match";
  return `passed: ${verdict}, ${result.base?.needsApproval.length ? "approved" : "recorded"}`;
}

/** How to record what the baselines lack. Nothing if they match. */
export function updateBlocks(invocation: Invocation, { scenarios }: GateResult, where = ""): string[] {
  if (gravest(Object.values(scenarios)) === "violation")
    return ["A violation is never recorded or approved. Mend the rules."];
  const update = updateCommand(invocation, scenarios);
  return update ? [`If the change is meant, run this${where} and commit \`baselines/\`:`, fenced([update], "sh")] : [];
}

function extentBlocks(invocation: Invocation, result: GateResult): string[] {
  const advice = fuzzAdvice(invocation, result);
  const passes = passesOf(result).map(
    ({ name, extent, blindSpots }) =>
      `${code(name)}: ${extent}${blindSpots.length > 0 ? `; never met ${prose(blindSpots.join("; "))}` : ""}`,
  );
  const warnings = [...gapSentences(result.gaps), ...warningSentences(result.warnings, invocation)].map(prose);
  return [
    ...(warnings.length > 0 ? ["### Worth a look", ...bullets(warnings)] : []),
    ...(passes.length > 0 ? ["### How far the gate looked", ...bullets(passes)] : []),
    ...(advice ? [prose(advice)] : []),
  ];
}

/** `advice` says what to do next, and is never cut. */
export function gateReport(
  given: Invocation,
  result: GateResult,
  advice: string[],
  title = "rulegate",
): MarkdownReport {
  const { passed, scenarios, base } = result;
  const invocation = withStoredLines(given, scenarios);
  const section = (heading: string, blocks: string[]): string[] => (blocks.length > 0 ? [heading, ...blocks] : []);
  const changed = Object.keys(base?.scenarios ?? {}).length;
  const against = base ? ` Against ${code(base.ref)}: ${counted(changed, "baseline")} changed.` : "";
  const matching =
    gravest(Object.values(scenarios)) === "same"
      ? `The baselines match the rules in ${counted(Object.keys(scenarios).length, "scenario")}`
      : verdictCounts(scenarios);
  // What is unrecorded is said once, where it is also the change against the base.
  const untold = Object.fromEntries(
    Object.entries(scenarios).filter(([name, { findings }]) => !isSame(findings, own(base?.scenarios, name)?.findings)),
  );
  return {
    head: [`## ${passed ? "✅" : "❌"} ${title} ${headline(result)}`, `${matching}.${against}`],
    body: [
      ...section("### Patch notes", noteMarkdown(invocation, reviewedIn(result))),
      ...section("### The rules against their baselines", changeBlocks(invocation, untold)),
      ...section(`### Changes against ${code(base?.ref ?? "")}`, changeBlocks(invocation, base?.scenarios ?? {})),
      ...extentBlocks(invocation, result),
    ],
    foot: section(passed ? "---" : "### What to do", advice),
  };
}

/** Leaves out whole blocks, so that no fence is left open, to stay within so many bytes. */
export function reportText({ head, body, foot }: MarkdownReport, mostBytes = Infinity): string {
  const size = (block: string): number => Buffer.byteLength(block) + 2;
  let room = mostBytes - sum([...head, CUT_NOTE, ...foot].map(size));
  const shown: string[] = [];
  // One huge block, such as a very long trace, must not crowd out all that follows it.
  for (const block of body.filter((block) => size(block) < mostBytes / 4)) {
    room -= size(block);
    if (room < 0) break;
    shown.push(block);
  }
  return [...head, ...shown, ...(shown.length < body.length ? [CUT_NOTE] : []), ...foot].join("\n\n");
}

/** The report of `check --format markdown`, where `--accept` stands in for approval. */
export function checkMarkdown(invocation: Invocation, result: GateResult): string {
  const accept = acceptCommand(invocation, result);
  const pending = pendingOf(result);
  const approval = [`The base's policy wants approval for: ${pending.join(", ")}. To give it:`, fenced([accept], "sh")];
  return reportText(
    gateReport(invocation, result, [...updateBlocks(invocation, result), ...(pending.length > 0 ? approval : [])]),
  );
}
