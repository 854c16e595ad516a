import { z } from "zod";
import { without } from "../../util/data.js";
import { arrow, counted, grouped, percent } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { branchCause, coveredDepth, type Sides } from "../depths.js";
import { type Finding, settingChange } from "../finding.js";
import { type Settings, settingsSchema } from "../options.js";
import type { Played } from "../parts.js";
import { policySchema } from "../policy.js";
import { checkChanges } from "./checks.js";

export const shape = {
  options: settingsSchema,
  policy: policySchema,
  /** Set for an engine without `clone`, on whose samples and pins no other moves are tried. */
  lacksClone: z.literal(true).optional(),
};

export const measure = ({ settings, game }: Played): { options: Settings; lacksClone?: true } => ({
  options: settings,
  ...(!game.triesCheaply && { lacksClone: true }),
});

export function compare(sides: Sides): Finding[] {
  return [limitFindings, truncationFindings, policyFindings].flatMap((find) => find(sides));
}

function limitFindings({ before, after }: Sides): Finding[] {
  const findings: Finding[] = [];
  for (const limit of ["maxDepth", "maxStates", "maxBranch", "sequenceDepth"] as const) {
    const [old, now] = [before.options[limit], after.options[limit]];
    if (old === now) continue;
    const isLower = (now ?? Infinity) < (old ?? Infinity);
    findings.push(
      settingChange(
        isLower,
        limit,
        `${limit} was ${isLower ? "lowered" : "raised"}: ${arrow(old ?? "no limit", now ?? "no limit")}`,
      ),
    );
  }
  const [oldSeed, seed] = [before, after].map(({ options }) => String(options.random?.seed ?? "none"));
  if (oldSeed !== seed) findings.push(settingChange(false, "random", `the random seed changed: ${oldSeed} → ${seed}`));
  if (before.options.starts !== after.options.starts)
    findings.push(
      settingChange(!after.options.starts, "starts", `\`starts\` was ${after.options.starts ? "added" : "removed"}`),
    );
  if (before.options.odds !== after.options.odds) {
    findings.push(settingChange(before.options.odds, "odds", `odds were turned ${after.options.odds ? "on" : "off"}`));
  }
  return findings;
}

function truncationFindings({ before, after }: Sides): Finding[] {
  const findings: Finding[] = [];
  const add = (isWeaker: boolean, subject: string, message: string): void => {
    findings.push(settingChange(isWeaker, subject, message, "truncation"));
  };
  const [old, now] = [coveredDepth(before), coveredDepth(after)];
  const extent = (depth: number): string => (depth === Infinity ? "the whole game" : counted(depth, "step"));
  if (old !== now) {
    const fewer = now < old && old < Infinity ? `, ${counted(old - now, "depth")} fewer` : "";
    const cause =
      now < old && after.states.truncated.includes("states")
        ? `, as it hits maxStates (${grouped(after.options.maxStates)})`
        : "";
    add(now < old, "covered", `the search covered ${extent(old)} and now covers ${extent(now)}${fewer}${cause}`);
  }
  const cut = after.states.firstCutDepth;
  if (cut !== undefined && cut < Math.min(old, before.states.firstCutDepth ?? Infinity)) {
    const cause = after.choices
      ? `the search, cut by ${branchCause(after)},`
      : `maxBranch (${after.options.maxBranch})`;
    add(true, "branch", `${cause} now leaves moves out from depth ${cut}`);
  }
  for (const part of findings.length === 0 ? (["states", "sequences"] as const) : []) {
    const [was, is] = [before, after].map((side) => side[part].truncated.join(" and ") || "nothing");
    if (was !== is) add(false, part, `the count of ${part} was cut by ${was}, and is now cut by ${is}`);
  }
  return findings;
}

function policyFindings({ before: { policy: old }, after: { policy: now } }: Sides): Finding[] {
  const findings: Finding[] = [];
  if (old.collapse !== now.collapse) {
    const message = `policy.collapse changed: ${percent(old.collapse)} → ${percent(now.collapse)}`;
    findings.push(settingChange(now.collapse > old.collapse, "policy.collapse", message));
  }
  if (!isSame(old.requireApproval, now.requireApproval)) {
    const [was, is] = [old, now].map(({ requireApproval }) => requireApproval.join(", ") || "nothing");
    const isLooser = without(old.requireApproval, now.requireApproval).length > 0;
    findings.push(settingChange(isLooser, "policy.requireApproval", `policy.requireApproval changed: ${was} → ${is}`));
  }
  const [wasForbidden, isForbidden] = [old, now].map(({ forbid = [] }) =>
    Object.fromEntries(forbid.map((check) => [check, true])),
  );
  findings.push(...checkChanges("policy.forbid", wasForbidden, isForbidden));
  if (old.requireCoverage !== now.requireCoverage) {
    const message = `policy.requireCoverage was turned ${now.requireCoverage ? "on" : "off"}`;
    findings.push(settingChange(old.requireCoverage, "policy.requireCoverage", message));
  }
  return findings;
}
