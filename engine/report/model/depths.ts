import type { Baseline } from "../../baseline/baseline.js";

/** One depth or band, old beside new. A side that did not get there has no figure. */
export interface DepthPair {
  depth: string;
  states: [string | undefined, string | undefined];
  sequences: [string | undefined, string | undefined];
  /** Whether the states' or the moves' fingerprints differ. */
  isOtherPlay: boolean;
}

export function depthPairs(before: Baseline | undefined, after: Baseline | undefined): DepthPair[] {
  const sides = [before, after];
  const rows = sides.map((side) => new Map(side?.states.depths.map((row) => [row.depth, row])));
  const depths = new Set(
    sides.flatMap((side) =>
      [...(side?.states.depths ?? []), ...(side?.sequences.depths ?? [])].map(({ depth }) => depth),
    ),
  );
  return [...depths]
    .sort((a, b) => a - b)
    .map((depth) => {
      const [old, now] = rows.map((side) => side.get(depth));
      const through = now?.through ?? old?.through;
      return {
        depth: through === undefined ? String(depth) : `${depth}–${through}`,
        states: [old?.states.toString(), now?.states.toString()],
        sequences: [before?.sequences.depths[depth]?.sequences, after?.sequences.depths[depth]?.sequences],
        isOtherPlay:
          !!old &&
          !!now &&
          (["views", "moves", "links"] as const).some((part) => !!old[part] && !!now[part] && old[part] !== now[part]),
      };
    });
}
