import type { Baseline } from "../../baseline/baseline.js";
import type { Difference } from "../../compare/difference.js";
import { arePlainlyTwoGames } from "../../compare/groups.js";
import { classGoal, outcomeGoal } from "../../lines/goals.js";
import { stepsIn } from "../../lines/stored-line.js";
import { branchCause, coveredDepth, isOneRunOfLuck, isStopped } from "../../measure/depths.js";
import { isCutByKnown } from "../../measure/figures/known.js";
import { groupBy, sum, without } from "../../util/data.js";
import { counted, grouped, listed, quoted } from "../../util/text.js";

/** What kept a search from seeing all that lies within its depth. */
function cutsOf(baseline: Baseline): string[] {
  const { truncated } = baseline.states;
  const cuts = {
    maxStates: truncated.includes("states"),
    [branchCause(baseline)]: truncated.includes("branch"),
    known: isCutByKnown(baseline),
  };
  return Object.entries(cuts).flatMap(([name, isCut]) => (isCut ? [name] : []));
}

/** How far one scenario, or a family, was searched: "7,637 states, to depth 12". */
export function extentOf(baselines: readonly Baseline[]): string {
  if (baselines.some(isStopped)) return "stopped";
  const depths = baselines.map(coveredDepth);
  const cut = depths.filter((depth) => depth < Infinity);
  const [least, most] = [Math.min(...cut), Math.max(...cut)];
  const limits = [...new Set(baselines.flatMap(cutsOf))];
  const whole = baselines.some(isOneRunOfLuck)
    ? "every depth of one run of luck"
    : baselines.some(({ options }) => options.starts)
      ? "every depth from the usual start"
      : "the whole game";
  const reach =
    cut.length === 0
      ? limits.length === 0
        ? whole
        : "every depth"
      : `to ${least === most ? counted(least, "step") : `${grouped(least)}–${counted(most, "step")}`}${cut.length < depths.length ? ` or ${whole}` : ""}`;
  const rows = baselines.flatMap(({ corpus = [] }) => corpus);
  const samples = sum(baselines.map(({ samples }) => samples?.count ?? 0));
  const pins = sum(baselines.map(({ pins }) => Object.keys(pins).length));
  const states = sum(baselines.map(({ states }) => states.total));
  const undecided = sum(
    baselines.map(({ softLock, alwaysReachable = {} }) =>
      Math.max(softLock?.undecided ?? 0, ...Object.values(alwaysReachable).map(({ undecided }) => undecided)),
    ),
  );
  const unjudged = cut.length === 0 ? "locks not judged" : "too shallow to judge locks";
  return [
    counted(states, "state"),
    reach + (limits.length > 0 ? ` (cut by ${limits.join(" and ")})` : ""),
    ...(undecided === 0
      ? []
      : [undecided === states ? unjudged : `locks judged in ${counted(states - undecided, "state")}`]),
    ...(samples > 0 ? [counted(samples, "sample")] : []),
    ...(pins > 0 ? [counted(pins, "pinned line")] : []),
    ...(rows.length > 0 ? [`a corpus of ${counted(rows.length, "line")} and ${counted(stepsIn(rows), "step")}`] : []),
  ].join(", ");
}

function outcomesMet({ outcomes, samples, corpus = [] }: Baseline): string[] {
  return without(
    [...Object.keys(outcomes), ...Object.keys(samples?.rates ?? {}), ...corpus.flatMap(({ outcome }) => outcome ?? [])],
    ["ongoing"],
  );
}

function classesMet({ sometimes, samples, corpus = [] }: Baseline): string[] {
  return [
    ...corpus.flatMap(({ classes = [] }) => classes),
    ...Object.keys(sometimes).filter((name) => sometimes[name].count > 0),
    ...(samples?.sometimes ?? []),
  ];
}

/** A label outside a scenario's alphabet is known to be unplayed only if its baseline lists all that were played. */
function neverPlays({ alphabet, labels, moves, samples, corpus = [] }: Baseline, label: string): boolean {
  if (corpus.some((row) => row.labels.includes(label))) return false;
  if (alphabet?.unmet.includes(label)) return true;
  return !samples && Object.keys(labels).length === moves.distinctLabels && !Object.hasOwn(labels, label);
}

const gameOf = ({ fields, never }: Baseline): string => JSON.stringify([Object.keys(fields), Object.keys(never)]);

function isSameGame(one: Baseline, other: Baseline): boolean {
  return gameOf(one) === gameOf(other) && !arePlainlyTwoGames(one, other);
}

/**
 * What none of these scenarios met, a phrase each. Rules do not list their outcomes, so those are learnt from `all` the
 * scenarios of the same game.
 */
export function blindSpots(
  baselines: readonly Baseline[],
  all: readonly Baseline[] = baselines,
  most?: number,
): string[] {
  if (baselines.some(isStopped)) return [];
  const relatives = all.filter((other) => baselines.some((baseline) => isSameGame(baseline, other)));
  const canHappen = (names: string[], goalOf: typeof classGoal, { impossible }: Baseline): string[] =>
    names.filter((name) => !impossible?.includes(goalOf(name)));
  const met = baselines.flatMap((baseline) => canHappen(outcomesMet(baseline), outcomeGoal, baseline));
  const outcomes = without(new Set(relatives.flatMap(outcomesMet)), met).sort();
  const reached = baselines.flatMap((baseline) => canHappen(classesMet(baseline), classGoal, baseline));
  const classes = without(new Set(baselines.flatMap(({ sometimes }) => Object.keys(sometimes))), reached);
  const labels = [...new Set(baselines.flatMap(({ alphabet }) => alphabet?.unmet ?? []))]
    .filter((label) => baselines.every((baseline) => neverPlays(baseline, label)))
    .sort();
  const isCut = baselines.some(({ states }) => states.truncated.length > 0);
  const named = (names: string[], noun: string, plural: string, text = quoted(names, most)): string[] =>
    names.length > 0 ? [`the ${names.length === 1 ? noun : plural} ${text}`] : [];
  return [
    ...(outcomes.length === 0 && met.length === 0 && isCut ? ["any outcome"] : named(outcomes, "outcome", "outcomes")),
    ...named(classes, "class", "classes"),
    ...named(labels, "label", "labels", listed(labels, most)),
  ];
}

export function gapSentences(gaps: Record<string, string[]>, most = 30): string[] {
  return Object.entries(gaps).map(
    ([list, items]) => `Never played in any scenario, of ${list}: ${listed(items, most)}`,
  );
}

/** How far a diff looked: "in the whole game", "within 12 steps". */
export function differenceExtent({ depth, isBranchCut, isCutByKnown, isOneOfMany }: Difference): string {
  if (depth === null && !isBranchCut && isOneOfMany) return "from the search's start and luck";
  if (depth === null && !isBranchCut && isCutByKnown) return "as far as `known` lets play go";
  if (depth === null) return isBranchCut ? "among the moves that the search plays" : "in the whole game";
  return `within ${counted(depth, "step")}${isBranchCut ? ", among the moves that the search plays" : ""}`;
}

/** Scenarios by family: "cards/" for "cards/strike", and its own name for one without a slash. */
export function byFamily(names: Iterable<string>): Map<string, string[]> {
  return groupBy(names, (name) => (name.includes("/") ? name.slice(0, name.indexOf("/") + 1) : name));
}
