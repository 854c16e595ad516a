import type { Baseline } from "../../baseline/baseline.js";
import { coveredDepth, isWholeGame } from "../../measure/depths.js";
import { isCutByKnown } from "../../measure/figures/known.js";
import { MOST_NAMES } from "../../measure/parts.js";
import { own } from "../../util/data.js";
import { counted, within } from "../../util/text.js";
import type { Count } from "./magnitude.js";

// The figures that the page, its charts and the CSV files share.

export const HISTOGRAMS = {
  fanOut: ({ sequences }: Baseline): Record<string, Count> => sequences.fanOut,
  actions: ({ sequences }: Baseline): Record<string, Count> => sequences.actions,
  outcomes: ({ sequences }: Baseline): Record<string, Count> => sequences.outcomes,
  finished: ({ sequences }: Baseline): Record<string, Count> => sequences.finished,
  picksPerTurn: ({ drafts }: Baseline): Record<string, Count> => drafts?.picksPerTurn ?? {},
};
export type HistogramName = keyof typeof HISTOGRAMS;

/** A baseline keeps only the first labels of a game that has very many. */
export function isPartial(baseline: Baseline, histogram: HistogramName): boolean {
  const isFull = Object.keys(baseline.sequences.actions).length >= MOST_NAMES;
  return histogram === "actions" && isFull && baseline.moves.distinctLabels > MOST_NAMES;
}

/** Undefined where the baseline cannot say. */
export function countIn(baseline: Baseline, histogram: HistogramName, name: string): Count | undefined {
  return own(HISTOGRAMS[histogram](baseline), name) ?? (isPartial(baseline, histogram) ? undefined : 0);
}

/** How far a claim about this search holds: "within 12 steps", "in the whole game". */
export function searched(baseline: Baseline): string {
  const depth = within(coveredDepth(baseline)).trim();
  if (!baseline.states.truncated.includes("branch"))
    return (
      depth ||
      (isCutByKnown(baseline)
        ? "as far as `known` lets play go"
        : isWholeGame(baseline)
          ? "in the whole game"
          : "from the search's start and luck")
    );
  if (baseline.options.maxBranch === null) return `${depth} with some values of each large choice`.trim();
  return `${depth} among the first ${counted(baseline.options.maxBranch ?? 0, "action")} of each state`.trim();
}
