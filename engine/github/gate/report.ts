import { gravest } from "../../compare/judgement.js";
import type { GateResult } from "../../compare/result.js";
import { gateReport, type MarkdownReport, updateBlocks } from "../../report/markdown/report.js";
import { bullets, code, fenced, link, prose } from "../../report/markdown/text.js";
import { pendingOf } from "../../report/model/advice.js";
import { clipped } from "../../util/text.js";
import { isFromFork, type Pull, runUrl } from "../event.js";
import type { Inputs } from "../inputs.js";
import type { Approval } from "./approval.js";

export function titleOf({ folder }: Pick<Inputs, "folder">): string {
  return folder === "." ? "rulegate" : `rulegate in ${code(folder)}`;
}

function recordingBlocks(inputs: Inputs, result: GateResult, pull: Pull | undefined): string[] {
  const blocks = updateBlocks(inputs, result, inputs.folder === "." ? "" : ` in ${code(inputs.folder)}`);
  // Only the split workflow uploads what these two ways need.
  if (!pull || inputs.mode === "all" || gravest(Object.values(result.scenarios)) === "violation") return blocks;
  const artifact = `take the files from this run's ${link("rulegate-baselines artifact", `${runUrl()}#artifacts`)}`;
  const comment = isFromFork(pull) ? "" : "have someone with write access comment `/rulegate update`, or ";
  return [...blocks, `Without a terminal: ${comment}${artifact}.`];
}

function approvalBlocks(inputs: Inputs, result: GateResult, approval: Approval | undefined): string[] {
  if (approval?.by) return [`Approved by ${code(approval.by)}.`];
  if (pendingOf(result).length === 0) return [];
  const need = `The base's policy wants approval for: ${pendingOf(result).join(", ")}.`;
  if (!approval) return [`${need} Only a pull request can be approved.`];
  const who = `Someone with write access${inputs.allowsSelfApproval ? "" : ", other than the author,"}`;
  const refused = approval.refused.map(
    ({ login, reason }) => `The approval by ${code(login)} does not count: ${reason}.`,
  );
  return [
    `${need} ${who} gives it with this line, in a new comment or a review:`,
    fenced([`/rulegate approve ${result.base?.approvalCode}`]),
    "It holds for exactly these baselines. If the check does not start again by itself, re-run it.",
    ...bullets([...new Set(refused)], 5),
    ...(approval.failure ? [`GitHub could not be asked, so nothing is approved: ${prose(approval.failure)}`] : []),
  ];
}

/** The report on a run, with what to do next on GitHub. */
export function resultReport(inputs: Inputs, result: GateResult, pull?: Pull, approval?: Approval): MarkdownReport {
  // Recording changes the approval code, so the code is offered only once the baselines match.
  const isRecorded = gravest(Object.values(result.scenarios)) === "same";
  const advice = isRecorded ? approvalBlocks(inputs, result, approval) : recordingBlocks(inputs, result, pull);
  const report = gateReport(inputs, result, advice, titleOf(inputs));
  const links = [...(inputs.reportUrl ? [link("HTML report", inputs.reportUrl)] : []), link("This run", runUrl())];
  return { ...report, foot: [...report.foot, links.join(" · ")] };
}

export function errorReport(inputs: Inputs, message: string): MarkdownReport {
  return {
    head: [`## ❌ ${titleOf(inputs)} could not judge`],
    body: [fenced(clipped(message, 2000).split("\n"))],
    foot: [link("This run", runUrl())],
  };
}
