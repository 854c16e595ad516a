import type { Baseline } from "../../baseline/baseline.js";
import type { Judgement } from "../../compare/judgement.js";
import type { GateResult } from "../../compare/result.js";
import { isWholeGame } from "../../measure/depths.js";
import { listed } from "../../util/text.js";
import { blindSpots, byFamily, extentOf } from "./extent.js";
import { command, type Invocation } from "./shell.js";

const MOST_PASS_LINES = 30;

export interface Pass {
  /** A scenario, or a family and its size. */
  name: string;
  extent: string;
  blindSpots: string[];
}

/** The scenarios that passed, a family at a time, with how far each looked and what it never met. */
export function passesOf({ scenarios }: GateResult): Pass[] {
  const all = Object.values(scenarios).flatMap(({ after }) => after ?? []);
  const passed = Object.keys(scenarios).filter((name) => scenarios[name].verdict === "same");
  const families = byFamily(passed);
  return [...(families.size > MOST_PASS_LINES ? new Map([["all", passed]]) : families)].map(([family, names]) => {
    const judgements = names.map((name) => scenarios[name]);
    const baselines = judgements.map(({ after }) => after as Baseline);
    const name = names.length === 1 ? names[0] : `${family} (${names.length})`;
    return {
      name,
      extent: extentOf(baselines) + shareOfMerges(judgements) + shareOfBranches(judgements),
      blindSpots: blindSpots(baselines, all),
    };
  });
}

function shareOfMerges(judgements: readonly Judgement[]): string {
  const least = Math.min(...judgements.map(({ auditedMerges = 1 }) => auditedMerges));
  if (least === 1) return "";
  const share = least < 0.01 ? "under 1%" : `${judgements.length > 1 ? "at least " : ""}${Math.floor(least * 100)}%`;
  return `; ${share} of the merges audited`;
}

function shareOfBranches(judgements: readonly Judgement[]): string {
  const shares = judgements.flatMap(({ branchShare }) => branchShare ?? []);
  if (shares.length === 0) return "";
  const [least, most] = [Math.min(...shares), Math.max(...shares)];
  const when = judgements.every(({ wasWatched }) => wasWatched) ? "" : " when last fuzzed";
  return `; play ran ${least === most ? "" : `${least}–`}${most}% of the branches${when}`;
}

/** What to do about the scenarios that passed on their opening alone. */
export function fuzzAdvice(invocation: Invocation, { scenarios }: GateResult): string | undefined {
  const unfuzzed = Object.keys(scenarios).filter((name) => {
    const { verdict, after } = scenarios[name];
    return verdict === "same" && after && !after.corpus && !isWholeGame(after);
  });
  if (unfuzzed.length === 0) return undefined;
  const names = [...byFamily(unfuzzed)].map(([family, members]) => (members.length === 1 ? members[0] : family));
  return `The search sees only part of ${listed(names, 4)}. To gate the rest, grow a corpus: ${command(invocation, "fuzz")}`;
}
