import * as z from "zod";
import { NONE } from "../../search/details.js";
import type { Truncation } from "../../search/graph.js";
import { sortedRecord } from "../../util/data.js";
import { exactly, named } from "../../util/schema.js";
import { arrow, bits, grouped } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { countSequences, type Histogram } from "../count-sequences.js";
import type { Extent, Sides } from "../depths.js";
import { entropyChange, entropyOf, uniformEntropy } from "../entropy.js";
import { drift, type Finding } from "../finding.js";
import {
  bigCountSchema,
  countSchema,
  firstNames,
  histogramLines,
  type Played,
  type Recorded,
  type Row,
  type Tables,
  truncatedSchema,
} from "../parts.js";
import { alphabetSize, type MoveFigures } from "./moves.js";
import type { OutcomeFigures } from "./outcomes.js";

export const shape = {
  sequences: exactly({
    total: bigCountSchema,
    truncated: truncatedSchema,
    legalPermille: z.number().min(0),
    depths: z.array(exactly({ depth: countSchema, sequences: bigCountSchema, statesAtExactDepth: countSchema })).min(1),
    /** Sequences shorter than `sequenceDepth`, by their number of legal actions. */
    fanOut: named(bigCountSchema),
    /** Sequences by their last action. */
    actions: named(bigCountSchema),
    /** Of the longest sequences. */
    outcomes: named(bigCountSchema),
    /** Of any length. */
    finished: named(bigCountSchema),
  }),
  /** In thousandths of a bit. */
  entropy: exactly({ prior: countSchema, action: countSchema, branch: countSchema, outcome: countSchema }),
};
export type SequenceFigures = Recorded<typeof shape>;

export interface Sequences extends Pick<SequenceFigures, "entropy"> {
  /** The lists end at the longest sequence that exists. */
  sequences: Omit<SequenceFigures["sequences"], "depths"> & { perDepth: string[]; statesAtExactDepth: number[] };
}

export const ENTROPIES = ["prior", "action", "branch", "outcome"] as const;
const LONGEST_NAIVE = 100;

export function measure({ game, graph, settings: { sequenceDepth } }: Played): Sequences {
  const { perDepth, statesAtExactDepth, fanOut, actions, outcomes, finished, lastDepth } = countSequences(
    graph,
    sequenceDepth,
  );
  const labels = game.rules.alphabet ? game.alphabetSize : graph.labelDepths.size;
  const total = perDepth.reduce((sum, count) => sum + count, 0n);
  const naive = BigInt(labels) ** BigInt(lastDepth);
  const nameOf = (id: number): string => (id === NONE ? "ongoing" : graph.tree.names[id]);
  const byName = (histogram: Histogram, name = nameOf): Record<string, string> =>
    sortedRecord([...histogram].map(([key, count]) => [name(key), String(count)]));
  const isInexact = (cause: Truncation): boolean =>
    (cause === "branch" ? (graph.firstCutDepth as number) : lastDepth) < sequenceDepth;
  const [action, branch, outcome] = [actions, fanOut, outcomes].map((histogram) => entropyOf(histogram.values()));
  return {
    sequences: {
      total: String(total),
      perDepth: perDepth.map(String),
      truncated: graph.truncated.filter(isInexact),
      statesAtExactDepth,
      fanOut: byName(fanOut, String),
      actions: byName(actions),
      outcomes: byName(outcomes),
      finished: byName(finished),
      legalPermille: naive === 0n ? 0 : Number((1000n * total) / naive),
    },
    entropy: { prior: uniformEntropy(labels), action, branch, outcome },
  };
}

export function record({ sequences }: Sequences): Partial<SequenceFigures> {
  const { total, truncated, legalPermille, perDepth, statesAtExactDepth, fanOut, actions, outcomes, finished } =
    sequences;
  const depths = perDepth.map((count, depth) => ({
    depth,
    sequences: count,
    statesAtExactDepth: statesAtExactDepth[depth],
  }));
  return {
    sequences: { total, truncated, legalPermille, depths, fanOut, actions: firstNames(actions), outcomes, finished },
  };
}

export function compare(sides: Sides<SequenceFigures>): Finding[] {
  return [...sequenceFindings(sides), ...entropyFindings(sides)];
}

/** The depth up to which a count of sequences holds. */
export function countedDepth({ sequences, options }: SequenceFigures & Extent): number {
  return sequences.truncated.includes("states") ? sequences.depths.length - 1 : options.sequenceDepth;
}

/** How deep both sides counted sequences in the same way. */
function sharedDepth({ before, after, depth }: Sides<SequenceFigures>): number {
  const isBranchAlike = before.options.maxBranch === after.options.maxBranch;
  return Math.min(countedDepth(before), countedDepth(after), isBranchAlike ? Infinity : depth);
}

/** Histograms and entropies sum over all depths, so under other limits they say nothing about the rules. */
function isCountedAlike(sides: Sides<SequenceFigures>): boolean {
  return [sides.before, sides.after].every((side) => countedDepth(side) === sharedDepth(sides));
}

function sequenceFindings(sides: Sides<SequenceFigures>): Finding[] {
  const { before, after } = sides;
  const depth = sharedDepth(sides);
  const [old, now] = [before, after].map(({ sequences }) => sequences.depths.slice(0, depth + 1));
  const longer = old.length > now.length ? old : now;
  const report = (subject: string, message: string): Finding[] => [drift("sequences", subject, message)];
  const from = longer.findIndex((_, at) => old[at]?.sequences !== now[at]?.sequences);
  if (from >= 0) {
    const [was, is] = [old, now].map((rows) => String(rows.reduce((total, row) => total + BigInt(row.sequences), 0n)));
    return report("sequences", `legal sequences to depth ${depth}: ${arrow(was, is)}, from depth ${from}`);
  }
  const exactFrom = longer.findIndex((_, at) => old[at].statesAtExactDepth !== now[at].statesAtExactDepth);
  if (exactFrom >= 0) {
    const change = arrow(old[exactFrom].statesAtExactDepth, now[exactFrom].statesAtExactDepth);
    return report("exact", `states after exactly ${exactFrom} steps: ${change}`);
  }
  const histograms = (["fanOut", "actions", "outcomes", "finished"] as const).filter(
    (name) => isCountedAlike(sides) && !isSame(before.sequences[name], after.sequences[name]),
  );
  return histograms.length > 0
    ? report("histograms", `as many sequences as before, with other histograms: ${histograms.join(", ")}`)
    : [];
}

function entropyFindings(sides: Sides<SequenceFigures>): Finding[] {
  if (!isCountedAlike(sides)) return [];
  const { before, after } = sides;
  const changes = ENTROPIES.filter((name) => before.entropy[name] !== after.entropy[name]).map(
    (name) => `${name} is ${entropyChange(before.entropy[name], after.entropy[name])}`,
  );
  return changes.length > 0 ? [drift("entropy", "entropy", `entropy: ${changes.join(", ")}`)] : [];
}

/** Why an outcome entropy of 0 should not be read as a settled game. */
export function entropyNote({
  entropy,
  sequences,
  states,
  outcomes,
}: SequenceFigures & Extent & OutcomeFigures): string | undefined {
  if (entropy.outcome > 0 || !Object.hasOwn(sequences.outcomes, "ongoing")) return undefined;
  if (states.truncated.length === 0 && Object.keys(outcomes).length === 0)
    return "The outcome entropy is 0 because no state in the whole game has an outcome.";
  return `An outcome entropy of 0 means that depth ${sequences.depths.length - 1} is too small to see games end.`;
}

export function rows(baseline: SequenceFigures & Extent & OutcomeFigures): Row[] {
  const { sequences, entropy } = baseline;
  const cut = sequences.truncated.length > 0 ? `, cut by ${sequences.truncated.join(" and ")}` : "";
  const entropies = ENTROPIES.map((name) => `${name} ${bits(entropy[name])}`);
  return [
    ["sequences", `${grouped(sequences.legalPermille)}‰ of all strings of actions are legal${cut}`],
    ["fan-out", ...histogramLines(sequences.fanOut)],
    ["last action", ...histogramLines(sequences.actions)],
    ["longest lines", ...histogramLines(sequences.outcomes)],
    ["entropy", `${entropies.join(", ")} bits`, ...[entropyNote(baseline) ?? []].flat()],
  ];
}

/** `naive` is |A|^d, which past 100 digits is written as "1.234e567". */
type SequencesAt = SequenceFigures["sequences"]["depths"][number] & { runningTotal: string; naive: string };

export function sequencesByDepth(baseline: SequenceFigures & MoveFigures): SequencesAt[] {
  let total = 0n;
  return baseline.sequences.depths.map(({ depth, sequences, statesAtExactDepth }) => {
    total += BigInt(sequences);
    const naive = power(alphabetSize(baseline), depth);
    return { depth, sequences, runningTotal: String(total), naive, statesAtExactDepth };
  });
}

function power(base: number, exponent: number): string {
  const size = base > 1 ? exponent * Math.log10(base) : 0;
  if (size < LONGEST_NAIVE) return String(BigInt(base) ** BigInt(exponent));
  const [digits, carry] = (10 ** (size % 1)).toExponential(3).split("e");
  return `${digits}e${Math.floor(size) + Number(carry)}`;
}

export const tables: Tables<SequenceFigures & MoveFigures> = {
  sequences: [
    "depth sequences runningTotal naive statesAtExactDepth",
    (figures) => sequencesByDepth(figures).map(Object.values),
  ],
  entropy: [ENTROPIES.join(" "), ({ entropy }) => [ENTROPIES.map((name) => entropy[name] / 1000)]],
};
