import type { Baseline } from "../../baseline/baseline.js";
import { branchCause, coveredDepth } from "../../measure/depths.js";
import { alphabetSize } from "../../measure/figures/moves.js";
import { ENTROPIES, sequencesByDepth } from "../../measure/figures/sequences.js";
import { statesByDepth } from "../../measure/figures/states.js";
import { MOST_NAMES } from "../../measure/parts.js";
import { namesIn, own } from "../../util/data.js";
import { bits, chanceText, counted, grouped } from "../../util/text.js";
import { countIn, HISTOGRAMS, type HistogramName, isPartial } from "../model/figures.js";
import { type Count, countText, log10Of, shareOf, totalOf } from "../model/magnitude.js";
import type { Version } from "../model/scenarios.js";
import { type Bar, type Curve, type Drawing, drawBars, drawCurves, type Marker } from "./chart-draw.js";

export interface Chart extends Drawing {
  title: string;
  /** What it shows, for somebody who has not read the manual. */
  caption: string;
}

export type ChartName =
  | `${"states" | "sequences"}${"" | "-total"}`
  | "entropy"
  | "bound"
  | "odds-best"
  | "odds-random"
  | "samples"
  | HistogramName;
export type Charts = Partial<Record<ChartName, Chart>>;

const MOST_BARS = 10;
/** Beyond so many digits, shares say more than counts. */
const MOST_DIGITS = 9;
const MOST_POINTS = 400;

/** Those of a scenario's charts that have something to show. */
export function chartsOf(sides: readonly Version[]): Charts {
  if (sides.length === 0) return {};
  const histograms = (Object.keys(HISTOGRAMS) as HistogramName[]).map((name) => [name, histogramChart(sides, name)]);
  return {
    ...stateCharts(sides),
    ...sequenceCharts(sides),
    entropy: entropyChart(sides),
    ...Object.fromEntries(histograms),
    bound: boundChart(sides),
    ...chanceCharts(sides),
  };
}

type Point = Curve["points"][number];

function pointAt(depth: number, count: Count): Point {
  return { depth, log10: log10Of(count), tip: `${counted(depth, "step")}: ${countText(count)}` };
}

function curveChart(title: string, caption: string, curves: Curve[], cuts: Marker[]): Chart {
  const thinned = curves.map(({ points, ...curve }) => {
    const stride = Math.ceil(points.length / MOST_POINTS);
    return { ...curve, points: points.filter((_, at) => at % stride === 0 || at === points.length - 1) };
  });
  const { isLog, ...drawing } = drawCurves(thinned, cuts);
  return { ...drawing, title: isLog ? `${title} (log scale)` : title, caption };
}

function curvesOf(sides: readonly Version[], points: (baseline: Baseline) => Point[]): Curve[] {
  return sides.map(({ version, baseline }) => ({ role: version, name: version, points: points(baseline) }));
}

/** A cut that both versions share is marked once. */
function cutMarkers(sides: readonly Version[], cuts: (baseline: Baseline) => Marker[]): Marker[] {
  const all = sides.flatMap(({ version, baseline }) => cuts(baseline).map((cut) => ({ ...cut, version })));
  return all.flatMap(({ at, text, version }) => {
    const alike = all.filter((other) => other.at === at && other.text === text);
    if (alike.length < sides.length) return [{ at, text: `${version}: ${text}` }];
    return version === alike[0].version ? [{ at, text }] : [];
  });
}

function branchCut(baseline: Baseline): Marker[] {
  const { states } = baseline;
  return states.firstCutDepth === undefined
    ? []
    : [{ at: states.firstCutDepth, text: `cut by ${branchCause(baseline)}` }];
}

function stateCharts(sides: readonly Version[]): Charts {
  const cuts = cutMarkers(sides, (baseline) => {
    const [at, limit] = [
      coveredDepth(baseline),
      baseline.states.truncated.includes("states") ? "maxStates" : "maxDepth",
    ];
    return [...(at < Infinity ? [{ at, text: `cut by ${limit}` }] : []), ...branchCut(baseline)];
  });
  const fresh = curvesOf(sides, (baseline) =>
    statesByDepth(baseline).map(({ depth, through, states }) =>
      pointAt(through, Math.round(states / (through - depth + 1))),
    ),
  );
  const totals = curvesOf(sides, (baseline) =>
    statesByDepth(baseline).map((row) => pointAt(row.through, row.runningTotal)),
  );
  const hasBands = sides.some(({ baseline }) => baseline.states.depths.some(({ through }) => through));
  const bands = hasBands ? " Deep in the game, each point is the average of a band of steps." : "";
  return {
    states: curveChart(
      "New states per step",
      `Situations that first become possible at each step.${bands}`,
      fresh,
      cuts,
    ),
    "states-total": curveChart("States, running total", "All situations within so many steps.", totals, cuts),
  };
}

function sequenceCharts(sides: readonly Version[]): Charts {
  const cuts = cutMarkers(sides, (baseline) => {
    const { depths, outcomes, truncated } = baseline.sequences;
    const goesOn = Object.hasOwn(outcomes, "ongoing");
    const end = goesOn ? [{ at: depths.length - 1, text: "counted to here" }] : [];
    return [...end, ...(truncated.includes("branch") ? branchCut(baseline) : [])];
  });
  const curves = (part: "sequences" | "runningTotal"): Curve[] =>
    curvesOf(sides, (baseline) => sequencesByDepth(baseline).map((row) => pointAt(row.depth, row[part])));
  const { baseline } = sides[sides.length - 1];
  const size = alphabetSize(baseline);
  const points = baseline.sequences.depths.map(({ depth }) => ({
    depth,
    log10: depth * Math.log10(size || 1),
    tip: "",
  }));
  const naive: Curve = { role: "naive", name: `naive ${grouped(size)}ᵈ`, points };
  const caption = `Ways to play exactly so many steps. The naive count |A|ᵈ would allow each of the ${counted(size, "action")} at every step.`;
  return {
    sequences: curveChart("Sequences per step", caption, [...curves("sequences"), naive], cuts),
    "sequences-total": curveChart(
      "Sequences, running total",
      "Ways to play up to so many steps.",
      curves("runningTotal"),
      cuts,
    ),
  };
}

function barsOf<Row>(
  sides: readonly Version[],
  rows: readonly Row[],
  read: (baseline: Baseline, row: Row) => Omit<Bar, "row" | "role"> | undefined,
): Bar[] {
  return sides.flatMap(({ version, baseline }) =>
    rows.flatMap((item, row) => {
      const bar = read(baseline, item);
      return bar ? [{ ...bar, row, role: version }] : [];
    }),
  );
}

function entropyChart(sides: readonly Version[]): Chart {
  const bars = barsOf(sides, ENTROPIES, ({ entropy }, name) => ({ value: entropy[name], text: bits(entropy[name]) }));
  const prior = { at: sides[sides.length - 1].baseline.entropy.prior, text: "prior" };
  const caption =
    "Prior: if all actions were used alike. Action: how evenly they are used. Branch: how much the number of choices varies. Outcome: how evenly the longest sequences end.";
  return { title: "Entropy, in bits", caption, ...drawBars(ENTROPIES, bars, prior) };
}

const HISTOGRAM_WORDS: Record<HistogramName, [title: string, caption: string, unit?: string]> = {
  fanOut: ["Choices on offer", "Sequences, by the number of legal actions at their end.", "action"],
  actions: ["Actions played", "Sequences, by their last action."],
  outcomes: ["How the longest sequences stand", "“Ongoing” means that the game is not over yet."],
  finished: ["Finished games", "Counted sequences of any length that end the game, by outcome."],
  picksPerTurn: ["Picks per turn", "Turns, by the number of picks that they take.", "pick"],
};

function histogramChart(sides: readonly Version[], histogram: HistogramName): Chart | undefined {
  const [title, words, unit] = HISTOGRAM_WORDS[histogram];
  const names = namesIn(...sides.map(({ baseline }) => HISTOGRAMS[histogram](baseline)));
  if (names.length === 0) return undefined;
  const size = (name: string): number =>
    Math.max(-1, ...sides.map(({ baseline }) => log10Of(countIn(baseline, histogram, name) ?? 0)));
  // A chart that left out the names that changed would read as if none had.
  const hasChanged = (name: string): boolean =>
    new Set(sides.flatMap(({ baseline }) => countIn(baseline, histogram, name) ?? []).map(String)).size > 1;
  const goesFirst = (name: string): number => Number(names.length > MOST_BARS && hasChanged(name));
  const rows = unit
    ? numberRows(names, unit)
    : nameRows(names.toSorted((a, b) => goesFirst(b) - goesFirst(a) || size(b) - size(a)));
  const order = names.some(hasChanged) ? ", those that changed first" : "";
  const countOf = (baseline: Baseline, { members }: HistogramRow): string | undefined => {
    const counts = members.flatMap((name) => countIn(baseline, histogram, name) ?? []);
    return counts.length > 0 ? totalOf(counts) : undefined;
  };
  const wholeOf = (baseline: Baseline): string =>
    histogram === "actions"
      ? String(BigInt(baseline.sequences.total) - 1n)
      : totalOf(Object.values(HISTOGRAMS[histogram](baseline)));
  const showsShares = sides.some(({ baseline }) => wholeOf(baseline).length > MOST_DIGITS);
  const bars = barsOf(sides, rows, (baseline, row) => {
    const count = countOf(baseline, row);
    if (count === undefined) return undefined;
    if (!showsShares) return { value: Number(count), text: grouped(count) };
    const share = shareOf(count, wholeOf(baseline));
    return { value: share, text: chanceText(share), exact: count };
  });
  const partial = sides.findLast(({ baseline }) => isPartial(baseline, histogram))?.baseline;
  const kept = partial
    ? ` A baseline keeps the first ${MOST_NAMES} of the ${grouped(partial.moves.distinctLabels)} labels.`
    : "";
  const top =
    names.length > rows.length && !unit
      ? ` Shown: ${rows.length} of ${grouped(names.length)}, by frequency${order}.`
      : "";
  return {
    title,
    caption: words + kept + top,
    ...drawBars(
      rows.map(({ label }) => label),
      bars,
    ),
  };
}

interface HistogramRow {
  label: string;
  members: string[];
}

function nameRows(names: readonly string[]): HistogramRow[] {
  return names.slice(0, MOST_BARS).map((name) => ({ label: name, members: [name] }));
}

/** Many different numbers are put into ranges of one width. */
function numberRows(names: readonly string[], unit: string): HistogramRow[] {
  const numbers = names.map(Number).sort((a, b) => a - b);
  if (numbers.length <= MOST_BARS)
    return numbers.map((number) => ({ label: counted(number, unit), members: [String(number)] }));
  const [least, span] = [numbers[0], numbers[numbers.length - 1] - numbers[0] + 1];
  const width = Math.ceil(span / MOST_BARS);
  return Array.from({ length: Math.ceil(span / width) }, (_, row) => {
    const [first, last] = [least + row * width, least + (row + 1) * width - 1];
    const members = numbers.filter((number) => number >= first && number <= last).map(String);
    return { label: `${grouped(first)}–${grouped(last)}`, members };
  });
}

function boundChart(sides: readonly Version[]): Chart | undefined {
  const { bound, states } = sides[sides.length - 1].baseline;
  if (!bound) return undefined;
  const rows = ["reached", "box bound"];
  const bars = barsOf(sides, rows, (baseline, row) => {
    const count = row === "reached" ? baseline.states.total : baseline.bound?.size;
    return count === undefined
      ? undefined
      : { value: log10Of(count), text: countText(count, MOST_DIGITS), exact: String(count) };
  });
  const ratio = String(BigInt(bound.size) / BigInt(states.total || 1));
  const share = ratio.length > 2 ? `1 in ${countText(ratio)}` : chanceText(shareOf(states.total, bound.size));
  const caption = `The box is every combination of the fields’ values. The search reached ${share} of them.`;
  return { title: "States against the box bound (log scale)", caption, ...drawBars(rows, bars) };
}

function chanceCharts(sides: readonly Version[]): Charts {
  type Chances = Record<string, number | { value: number; low: number; high: number }>;
  const chart = (
    title: string,
    caption: string,
    read: (baseline: Baseline) => Chances | undefined,
  ): Chart | undefined => {
    const all = namesIn(...sides.map(({ baseline }) => read(baseline) ?? {}));
    const names = all.slice(0, MOST_BARS);
    const bars = barsOf(sides, names, (baseline, name) => {
      const chances = read(baseline);
      const chance = chances && (own(chances, name) ?? 0);
      if (typeof chance === "object")
        return { value: chance.value, text: chanceText(chance.value), range: [chance.low, chance.high] };
      return chance === undefined ? undefined : { value: chance, text: chanceText(chance) };
    });
    const more =
      all.length > names.length ? ` These are the first ${names.length} of ${grouped(all.length)} outcomes.` : "";
    return names.length > 0
      ? { title, caption: caption + more, ...drawBars(names, bars, { at: 1, text: "100%" }) }
      : undefined;
  };
  return {
    "odds-best": chart(
      "Best chance of each outcome",
      "With perfect play that aims for that outcome. They need not add up to 100%.",
      ({ odds }) => odds?.best,
    ),
    "odds-random": chart(
      "Odds with random play",
      "The chance of each outcome when players choose blindly.",
      ({ odds }) => odds?.random,
    ),
    samples: chart(
      "Sampled playthroughs",
      "How they ended. Each line spans the 95% interval.",
      ({ samples }) => samples?.rates,
    ),
  };
}
