import type { Baseline } from "../baseline/baseline.js";
import { linesIn } from "../baseline/pins.js";
import { lostWords, type Succession } from "../fuzz/corpus.js";
import { classGoal, type Goals, goalsOf, itemGoal, outcomeGoal, wordGoal } from "../lines/goals.js";
import { firstChange } from "../lines/stored-line.js";
import { mentions } from "../lines/words.js";
import { coveredDepth, firstDifference, isOneRunOfLuck, type Sides } from "../measure/depths.js";
import { isInSight, type MaybeReach } from "../measure/figures/outcomes.js";
import { drift, type Finding, finding, settingChange } from "../measure/finding.js";
import { rateInterval } from "../measure/statistics.js";
import { mapRecord, namesIn, own, without } from "../util/data.js";
import { counted, listed, percent, quoted, within } from "../util/text.js";
import { usedIn, usedItems } from "./gaps.js";
import { successionsOf } from "./successions.js";

// What a scenario reaches is judged once, over its search, samples, pins and corpus together. So a loss cannot slip
// between them, and what only moved from one to another is no loss.

const SHARE_LOST_BY_LUCK = 0.01;

/** The goals that each kind of play met, in words. */
type Reached = Record<"search" | "samples" | "lines", Set<string>>;

function reachedIn({ outcomes, sometimes, covers, impossible = [], samples, pins, corpus }: Baseline): Reached {
  const ended = (names: string[]): Goals[] => without(names, ["ongoing"]).map((outcome) => ({ outcome }));
  const classes = Object.keys(sometimes).filter((name) => sometimes[name].count > 0);
  // `covers` holds the items of the samples too.
  const searched = goalsOf([...ended(Object.keys(outcomes)), { classes, uses: mapRecord(covers, ({ used }) => used) }]);
  return {
    search: new Set(without(searched, impossible)),
    samples: goalsOf([...ended(Object.keys(samples?.rates ?? {})), { classes: samples?.sometimes }]),
    lines: goalsOf(linesIn({ pins, corpus })),
  };
}

function holderOf(goal: string, { samples, lines }: Reached): string | undefined {
  return samples.has(goal) ? "samples" : lines.has(goal) ? "stored lines" : undefined;
}

/** An outcome or a class, as the old search and samples met it. */
interface Target {
  goal: string;
  reach: MaybeReach;
  /** How many samples met it, if that is known. */
  hits: number | undefined;
}

function targetsOf({ outcomes, sometimes, samples, pins, corpus }: Baseline, after: Baseline): Target[] {
  const endings = linesIn({ pins, corpus }).flatMap(({ outcome }) => outcome ?? []);
  const names = without(new Set([...namesIn(outcomes, samples?.rates ?? {}), ...endings]), ["ongoing"]);
  const hitsOf = (name: string): number => Math.round((own(samples?.rates, name)?.value ?? 0) * (samples?.count ?? 0));
  return [
    ...names.map((name) => ({ goal: outcomeGoal(name), reach: own(outcomes, name), hits: hitsOf(name) })),
    // Removing a class is a finding of its own.
    ...Object.keys(sometimes)
      .filter((name) => Object.hasOwn(after.sometimes, name))
      .map((name) => ({ goal: classGoal(name), reach: sometimes[name], hits: own(samples?.hits, name) })),
  ];
}

function lossInSearch(sides: Sides<Baseline>, { goal, reach }: Target, now: Reached): Finding | undefined {
  const { after } = sides;
  const depth = reach?.firstDepth ?? Infinity;
  if (!isInSight(sides, depth, Infinity)) return undefined;
  const holder = holderOf(goal, now);
  const search = isOneRunOfLuck(after) ? "the search's one run of luck" : "the search";
  if (holder) return drift("outcomes", `${goal} missed`, `${search} no longer reaches ${goal}, but ${holder} do`);
  const isCut = after.states.truncated.includes("branch") && coveredDepth(after) === Infinity;
  const extent = after.impossible?.includes(goal)
    ? ", but by a move of weight 0"
    : isCut
      ? after.choices
        ? " by the moves that the search plays"
        : " within maxBranch"
      : within(coveredDepth(after));
  const message = `${goal} is no longer reached${extent}; it took ${counted(depth, "step")}`;
  return {
    ...finding("collapse", "outcomes", `${goal} lost`, message, reach?.line),
    ...(reach?.line && { isOldTrace: true }),
  };
}

/** Only if they met it too often for its absence now to be luck. */
function lossInSamples(
  { before: { samples: old }, after: { samples: now } }: Sides<Baseline>,
  { goal, hits }: Target,
): Finding | undefined {
  if (!old || !now || !hits || now.depth < old.depth) return undefined;
  if (rateInterval(hits, old.count).low <= rateInterval(0, now.count).high) return undefined;
  const message = `${goal} is no longer reached in ${counted(now.count, "sample")}${within(now.depth)}; ${percent(hits / old.count)} of them met it`;
  return finding("collapse", "samples", `${goal} lost`, message);
}

/**
 * A new card shifts the deals that draw it, and a card that few games can play may then be out of any budget's reach. That
 * is luck if it takes very few items and words, and no row that had one turned illegal at a move which names it.
 */
function isByOtherDeals(
  { before, after }: Sides<Baseline>,
  successions: readonly Succession[],
  lost: readonly string[],
  words: readonly string[],
): boolean {
  const olds = usedItems(before);
  const hasNewItems = without(usedItems(after).keys(), olds.keys()).length > 0;
  if (lost.length > olds.size * SHARE_LOST_BY_LUCK || !hasNewItems) return false;
  const names = new Map([...olds, ...words.map((word): [string, string] => [wordGoal(word), word])]);
  return lost.every((goal) => {
    const name = names.get(goal);
    if (name === undefined) return false;
    const holders = successions.filter(([old]) => old.labels.some((label) => mentions(label, name)));
    const partedSooner = ([old, now]: Succession): boolean => {
      const shared = now && firstChange(old, now)?.shared;
      const isLater = shared !== undefined && old.labels.slice(shared + 1).some((label) => mentions(label, name));
      return isLater && !mentions(old.labels[shared], name);
    };
    return (
      holders.length > 0 && holders.filter(([old]) => !olds.has(goal) || goalsOf([old]).has(goal)).every(partedSooner)
    );
  });
}

export function goalFindings(sides: Sides<Baseline>): Finding[] {
  const { before, after } = sides;
  const [old, now] = [before, after].map(reachedIn);
  const isGone = (goal: string): boolean => !now.search.has(goal) && !holderOf(goal, now);
  const findings: Finding[] = [];
  const offLines: string[] = [];
  for (const target of targetsOf(before, after)) {
    const { goal } = target;
    const inSearch = old.search.has(goal) && !now.search.has(goal) ? lossInSearch(sides, target, now) : undefined;
    const loss = inSearch ?? (isGone(goal) ? lossInSamples(sides, target) : undefined);
    if (loss) findings.push(loss);
    else if (isGone(goal) && old.lines.has(goal)) offLines.push(goal);
  }

  // Other content makes samples and a seeded search draw otherwise, and so meet other items.
  const isByLuck = (after.samples !== undefined && after.options.starts) || isOneRunOfLuck(after);
  for (const [list, { used, unused }] of Object.entries(after.covers)) {
    const lost = [...new Set(usedIn(before, list))].filter(
      (item) => isGone(itemGoal(list, item)) && [...used, ...(unused ?? [item])].includes(item),
    );
    const searched = lost.filter(
      (item) => old.search.has(itemGoal(list, item)) && !(isByLuck && old.lines.has(itemGoal(list, item))),
    );
    if (searched.length > 0)
      findings.push(
        settingChange(
          !isByLuck,
          `${list} no longer used ${searched}`,
          `${list} no longer used: ${quoted(searched)}`,
          "coverage",
        ),
      );
    offLines.push(
      ...without(lost, searched)
        .map((item) => itemGoal(list, item))
        .filter((goal) => old.lines.has(goal)),
    );
  }
  const isOfCorpus = without(offLines, goalsOf(before.corpus ?? [])).length === 0;
  const played = linesIn(after).flatMap(({ labels }) => labels);
  const { successions } = successionsOf(before.corpus ?? [], after.corpus ?? []);
  // The search proves a rename if it played the old label, and meets the very states that it did.
  const isRenamed = (label: string): boolean =>
    Object.hasOwn(before.labels, label) && firstDifference(sides, (row) => row?.views) === undefined;
  const words = lostWords(successions, [...played, ...Object.keys(after.labels)], isRenamed);
  offLines.push(...words.map(wordGoal));
  if (offLines.length === 0) return findings;
  if (isOfCorpus && isByOtherDeals(sides, successions, offLines, words)) {
    const message = `the new items changed some deals, and the corpus no longer meets ${listed(offLines)}: \`fuzz\` may find that again`;
    return [...findings, drift("corpus", `dealt away ${offLines}`, message)];
  }
  const message = `${isOfCorpus ? "the corpus no longer meets" : "no stored line meets"} ${listed(offLines)}, and no other play does`;
  return [...findings, finding("weakened", "corpus", `lost ${offLines}`, message)];
}
