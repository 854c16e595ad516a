import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setOutput } from "@actions/core";
import { RESULT_FILE } from "../../commands/save.js";
import { filesFor } from "../../commands/update.js";
import { gravest, type Judgements, toRecord } from "../../compare/judgement.js";
import { writeBaselineFiles } from "../../project/store.js";
import { messageOf } from "../../util/errors.js";
import type { Inputs } from "../inputs.js";
import { annotate } from "../log.js";
import type { Committed } from "./committed.js";
import { runInstalled } from "./installed.js";
import { type ShardResult, writeShard } from "./shards.js";
import { approved } from "./verdict.js";

/** The report is a help to the reviewer, so the verdict does not wait on it. `approvedBy` gave what approval was needed. */
export async function makeHtmlReport(
  { checkout }: Committed,
  inputs: Inputs,
  out: string,
  approvedBy?: string,
): Promise<void> {
  const [resultPath, folder] = [join(out, RESULT_FILE), join(out, "html")];
  if (!inputs.htmlReport || !existsSync(resultPath)) return;
  try {
    if (approvedBy !== undefined)
      writeFileSync(resultPath, JSON.stringify(approved(JSON.parse(readFileSync(resultPath, "utf8")), approvedBy)));
    await runInstalled(checkout.root, inputs, ["report", "--from", resultPath, "--out", folder]);
    if (existsSync(folder)) setOutput("html-report-path", folder);
  } catch (error) {
    annotate({ level: "warning", message: `The HTML report could not be made: ${messageOf(error)}` });
  }
}

/** Has the project's rulegate check the rules, and leaves what it said in `out`. */
export async function measureShard(
  { checkout, base, pull }: Committed,
  inputs: Inputs,
  out: string,
): Promise<ShardResult> {
  const { folder, shard } = inputs;
  const { root, commit } = checkout;
  const measurement: ShardResult = { folder, commit, pull: pull?.number, head: pull?.head.sha, shard: shard ?? "1/1" };
  const resultPath = join(out, RESULT_FILE);
  try {
    const options = [...(base ? ["--base", base.commit] : []), ...(shard ? ["--shard", shard] : [])];
    await runInstalled(root, inputs, ["check", ...options, "--save-to", out]);
    if (existsSync(resultPath)) measurement.result = JSON.parse(readFileSync(resultPath, "utf8"));
    else measurement.error = "rulegate check ended without a result. See the log.";
  } catch (error) {
    measurement.error = messageOf(error);
  }
  writeShard(join(out, "measurement"), measurement);
  setOutput("measurement-path", join(out, "measurement"));
  return measurement;
}

/** Writes the files that `rulegate update` would, in a folder of their own. */
export function offerBaselines(scenarios: Judgements, out: string): void {
  if (gravest(Object.values(scenarios)) === "violation") return;
  const folder = join(out, "regenerated");
  writeBaselineFiles(
    folder,
    Object.entries(toRecord(scenarios)).flatMap(([name, one]) => filesFor(name, one)),
  );
  if (existsSync(folder)) setOutput("baselines-path", folder);
}
