import * as z from "zod";
import type { Game } from "../play/game.js";
import { depthOf, type StateGraph } from "../search/graph.js";
import type { Hit } from "../search/tally.js";
import { compareText, sortedRecord } from "../util/data.js";
import { exactly } from "../util/schema.js";
import { counted, grouped, wrappedList } from "../util/text.js";
import type { Proofs } from "./loops/proofs.js";
import type { Options, Settings } from "./options.js";
import type { Sampled } from "./sampler.js";

// What the modules in figures/ have in common. See `Measure` in measurement.ts.

export const countSchema = z.int().min(0);
/** Counts that can pass 2^53 are decimal strings. */
export const bigCountSchema = z.string().regex(/^(0|[1-9]\d*)$/, "expected a count in decimal digits");
export const printSchema = z.string().regex(/^[0-9a-f]{16}$/, "expected 16 hexadecimal digits");
export const namesSchema = z.array(z.string());
export const truncatedSchema = z.array(
  z
    .enum(["depth", "states", "branch", "stopped"])
    .refine((cause): boolean => cause !== "stopped", "a stopped run has no figures"),
);
/** How many states are in a class (or, for `everyStep`, how many moves failed), and the depth of the first. */
export const reachSchema = exactly({ count: countSchema, firstDepth: countSchema.nullable() });
export type Reach = z.infer<typeof reachSchema>;

/** The keys that a measure has in a baseline. */
export type Recorded<Shape extends z.ZodRawShape> = z.infer<z.ZodObject<Shape, z.core.$strict>>;

/** All that one scenario's play gave, from which each measure takes its figures. */
export interface Played {
  game: Game;
  options: Options;
  settings: Settings;
  graph: StateGraph;
  sampled?: Sampled;
  proofs: Proofs;
  /** The goals that the search met only after a move of weight 0. */
  impossible: string[];
  /** The promises that found nothing to check. */
  untested: string[];
}

/** A row of what `explore` prints. One without lines is left out. */
export type Row = [title: string, ...lines: (string | { replay: string[] })[]];

export type Cell = string | number | boolean | null | undefined;
/** For the report's CSV files, by name: the columns, and one version's rows. */
export type Tables<Figures> = Record<string, [columns: string, rows: (figures: Figures) => Cell[][]]>;

export function reachOf(graph: StateGraph, hit: Hit | undefined): Reach {
  return { count: hit?.count ?? 0, firstDepth: hit ? depthOf(graph, hit.state) : null };
}

/** It keeps a baseline readable. The fingerprints still cover whatever it leaves out. */
export const MOST_NAMES = 200;

export function firstNames<Value>(record: Record<string, Value>): Record<string, Value> {
  return sortedRecord(
    Object.entries(record)
      .sort(([a], [b]) => compareText(a, b))
      .slice(0, MOST_NAMES),
  );
}

/** Whether a name would be in a record that lists only its first names, had it been met. */
export function wouldList(record: object, name: string): boolean {
  const names = Object.keys(record);
  return names.length < MOST_NAMES || names.some((listed) => listed > name);
}

export function histogramLines(counts: Record<string, string | number>, lead = ""): string[] {
  const items = Object.entries(counts).map(([name, count]) => `${name} (${grouped(count)})`);
  return wrappedList(lead, items.length > 0 ? items : ["none"], 12);
}

export function reachText({ count, firstDepth }: Reach): string {
  return `${counted(count, "state")}, first after ${counted(firstDepth ?? 0, "step")}`;
}
