import { addHash, collisionChance, hex } from "../../hash/digest.js";
import { sum } from "../../util/data.js";
import { exactly } from "../../util/schema.js";
import { arrow, percent, within } from "../../util/text.js";
import { bandsOf } from "../bands.js";
import { type DepthRow, depthsSchema, firstDifference, lastDepthOf, type Sides, statesWithin } from "../depths.js";
import { type Finding, finding } from "../finding.js";
import { countSchema, type Played, type Recorded, type Tables, truncatedSchema } from "../parts.js";
import type { Fingerprints } from "./fingerprints.js";
import type { MoveCounts } from "./moves.js";

export const shape = {
  states: exactly({
    total: countSchema,
    truncated: truncatedSchema,
    firstCutDepth: countSchema.optional(),
    depths: depthsSchema,
  }),
};
type Figures = Recorded<typeof shape>;

export interface StateCounts {
  /** `perDepth` counts the states first seen at each depth. `firstCutDepth` is where a move was first left out. */
  states: Omit<Figures["states"], "depths"> & { perDepth: number[] };
  /** The chance that two of the states share a hash, which would hide one. */
  collisionChance: number;
}

export function measure({ graph: { size, starts, truncated, firstCutDepth } }: Played): StateCounts {
  const perDepth = starts.slice(1).map((start, depth) => start - starts[depth]);
  return {
    states: { total: size, perDepth, truncated, ...(firstCutDepth !== undefined && { firstCutDepth }) },
    collisionChance: collisionChance(size),
  };
}

export function record({ states, fingerprints, moves }: StateCounts & Fingerprints & MoveCounts): Figures {
  const { perDepth, ...totals } = states;
  const depths = bandsOf(perDepth.length).map(([depth, end]): DepthRow => {
    const movePrints = fingerprints.moves.slice(depth, end);
    const excused = joinPrints(fingerprints.excused?.slice(depth, end) ?? []);
    return {
      depth,
      ...(end - 1 > depth && { through: end - 1 }),
      states: sum(perDepth.slice(depth, end)),
      views: joinPrints(fingerprints.states.slice(depth, end)),
      moves: movePrints.length > 0 ? joinPrints(movePrints) : null,
      ...(fingerprints.links && movePrints.length > 0 && { links: joinPrints(fingerprints.links.slice(depth, end)) }),
      ...(/[^0]/.test(excused) && { excused }),
      ...(moves.drawsPerDepth && { draws: sum(moves.drawsPerDepth.slice(depth, end)) }),
    };
  });
  return { states: { ...totals, depths } };
}

function joinPrints(prints: readonly string[]): string {
  const total = { high: 0, low: 0 };
  for (const [place, print] of prints.entries()) {
    // An odd factor for each place keeps two depths from trading their states unseen.
    const [high, low] = [print.slice(0, 8), print.slice(8)].map((half) =>
      Math.imul(Number.parseInt(half, 16), place * 2 + 1),
    );
    addHash(total, high, low);
  }
  return hex(total);
}

export function compare(sides: Sides): Finding[] {
  const widest = stateChange({ ...sides, depth: sides.lossDepth });
  return widest[0]?.verdict === "collapse" ? widest : stateChange(sides);
}

function stateChange(sides: Sides): Finding[] {
  const { before, after, depth } = sides;
  const from = firstDifference(sides, (row) => row?.states);
  if (from === undefined) return [];
  const [old, now] = [statesWithin(before, depth), statesWithin(after, depth)];
  const change = now === old ? "spread differently" : `${now > old ? "+" : "−"}${percent(Math.abs(now - old) / old)}`;
  const message = `reachable states${within(depth)}: ${arrow(old, now)} (${change}), from depth ${from}`;
  // The small allowance makes a fall of exactly the threshold count, whatever rounding does to the product.
  const isCollapse = now < old && old - now >= before.policy.collapse * old - 1e-9;
  return [finding(isCollapse ? "collapse" : "drift", "states", "states", message)];
}

export function statesByDepth({ states }: Figures): Record<"depth" | "through" | "states" | "runningTotal", number>[] {
  let runningTotal = 0;
  return states.depths.map((row) => {
    runningTotal += row.states;
    return { depth: row.depth, through: lastDepthOf(row), states: row.states, runningTotal };
  });
}

export const tables: Tables<Figures> = {
  states: ["depth through states runningTotal", (figures) => statesByDepth(figures).map(Object.values)],
};
