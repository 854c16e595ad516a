import * as z from "zod";
import { exactly } from "../../util/schema.js";
import { arrow, grouped } from "../../util/text.js";
import type { Sides } from "../depths.js";
import { drift, type Finding } from "../finding.js";
import { bigCountSchema, type Played, type Recorded, type Row } from "../parts.js";

/** Null for rules without `domains`. */
export const shape = { bound: exactly({ size: bigCountSchema, reachedPpb: z.number().min(0) }).nullable() };
type Figures = Recorded<typeof shape>;

export function measure({ game, graph }: Played): Figures {
  const sizes = Object.values(game.rules.domains ?? {});
  const box = sizes.reduce<bigint>((size, factor) => size * BigInt(factor), 1n);
  const reachedPpb = Number((BigInt(graph.size) * 10n ** 9n) / box);
  return { bound: sizes.length > 0 ? { size: String(box), reachedPpb } : null };
}

export function compare({ before, after }: Sides<Figures>): Finding[] {
  const [old, now] = [before, after].map(({ bound }) => bound?.size ?? "none");
  return old === now ? [] : [drift("settings", "bound", `the box bound: ${arrow(old, now)}`)];
}

export function rows({ bound }: Figures): Row[] {
  return bound
    ? [["box bound", `${grouped(bound.reachedPpb)} parts per billion of ${grouped(bound.size)} were reached`]]
    : [];
}
