import { appendFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setOutput } from "@actions/core";
import { judgeAgainstBase } from "../../compare/approval.js";
import { gravest } from "../../compare/judgement.js";
import { headline, type MarkdownReport, reportText, verdictOf } from "../../report/markdown/report.js";
import { verdictCounts } from "../../report/model/advice.js";
import { messageOf, RulegateError } from "../../util/errors.js";
import { Api } from "../api.js";
import { type Pull, pullOfEvent } from "../event.js";
import type { Inputs } from "../inputs.js";
import { annotate, log } from "../log.js";
import { annotationsOf } from "./annotations.js";
import { findApproval } from "./approval.js";
import { parseClaims } from "./claims.js";
import { postComment } from "./comment.js";
import { readCommitted } from "./committed.js";
import { makeHtmlReport, measureShard, offerBaselines } from "./measure.js";
import { errorReport, resultReport } from "./report.js";
import { joinShards, readShards } from "./shards.js";
import { approved, gateResult, judgeClaims } from "./verdict.js";

const SUMMARY_BYTES = 1_000_000;
const LOG_BYTES = 100_000;

function makeOutputFolder(): string {
  return mkdtempSync(join(process.env.RUNNER_TEMP || tmpdir(), "rulegate-"));
}

async function publish(
  inputs: Inputs,
  pull: Pull | undefined,
  out: string,
  report: MarkdownReport,
  isNews: boolean,
): Promise<void> {
  const { GITHUB_STEP_SUMMARY: summary } = process.env;
  writeFileSync(join(out, "report.md"), `${reportText(report)}\n`);
  setOutput("report-path", join(out, "report.md"));
  if (summary) appendFileSync(summary, `${reportText(report, SUMMARY_BYTES)}\n`);
  log(reportText(report, LOG_BYTES));
  if (pull && inputs.comment) await postComment(inputs, pull, report, isNews);
}

/** Editing a merged pull request starts a run too. Its base then holds the change, so it would seem to be none. */
function isMerged(pull: Pull | undefined): boolean {
  if (pull?.merged) log("The pull request is merged, so its report stays as it is.");
  return pull?.merged === true;
}

/** A run knows the base that it began with. If GitHub cannot be asked, the run for the new base still fails the check. */
async function requireSameBase({ token }: Inputs, pull: Pull): Promise<void> {
  const base = token === "" ? undefined : (await new Api(token).pull(pull.number).catch(() => undefined))?.base.ref;
  if (base !== undefined && base !== pull.base.ref)
    throw new RulegateError(
      `This run is for the base "${pull.base.ref}", and the pull request is now aimed at "${base}".`,
    );
}

/** The modes "all" and "judge": asks both questions and reports. Returns whether the gate passed. */
export async function runGate(inputs: Inputs): Promise<boolean> {
  const pull = pullOfEvent();
  if (isMerged(pull)) return true;
  const out = makeOutputFolder();
  try {
    const committed = readCommitted(inputs, pull);
    const measurements =
      inputs.measurements === undefined
        ? [await measureShard(committed, inputs, out)]
        : readShards(resolve(inputs.workspace, inputs.measurements), inputs.folder);
    const claims = joinShards(measurements, { commit: committed.checkout.commit });
    if (pull && inputs.base === undefined) await requireSameBase(inputs, pull);
    const judged = gateResult(committed, claims);
    const approval = await findApproval(inputs, pull, judged.base);
    const result = approval?.by === undefined ? judged : approved(judged, approval.by);
    if (inputs.mode === "all") await makeHtmlReport(committed, inputs, out, approval?.by);

    offerBaselines(result.scenarios, out);
    for (const annotation of annotationsOf(committed.checkout, result)) annotate(annotation);
    await publish(inputs, pull, out, resultReport(inputs, result, pull, approval), verdictOf(result) !== "same");
    setOutput("verdict", verdictOf(result));
    setOutput("approval-code", result.base?.approvalCode ?? "");
    if (!result.passed) annotate({ level: "error", message: `rulegate ${headline(result)}. See the job summary.` });
    return result.passed;
  } catch (error) {
    // An earlier comment must not go on saying that the gate passed.
    await publish(inputs, pull, out, errorReport(inputs, messageOf(error)), false);
    throw error;
  }
}

/** The mode "measure": asks the first question of its share of the scenarios, and leaves the report to "judge". */
export async function runMeasure(inputs: Inputs): Promise<boolean> {
  const out = makeOutputFolder();
  const pull = pullOfEvent();
  if (isMerged(pull)) return true;
  const committed = readCommitted(inputs, pull);
  const { result, error } = await measureShard(committed, inputs, out);
  if (error !== undefined) throw new RulegateError(error);
  const scenarios = judgeClaims(committed.store, parseClaims(result));
  const verdict = gravest(Object.values(scenarios));
  offerBaselines(scenarios, out);
  // Only the report's headline rests on this. The job that judges asks again.
  const base = inputs.htmlReport && verdict === "same" ? committed.base : undefined;
  const changes = base && judgeAgainstBase(base.store, committed.store, undefined, scenarios);
  const approval = await findApproval(inputs, pull, changes);
  await makeHtmlReport(committed, inputs, out, approval?.by);
  setOutput("verdict", verdict);
  const counts = `${verdictCounts(scenarios)}.`;
  if (verdict === "same") log(counts);
  else annotate({ level: "error", message: `${counts} The job that judges has the report.` });
  return verdict === "same";
}
