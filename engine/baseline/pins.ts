import * as z from "zod";
import { countSchema, printSchema } from "../measure/parts.js";
import { exactly, named } from "../util/schema.js";

/** A line of play that is replayed on every check. */
export interface PinnedLine {
  labels: string[];
  /** Of the start, and of the state after each step. */
  fingerprints: string[];
}

export type Pins = Record<string, PinnedLine>;

export const pinsSchema = exactly({
  formatVersion: countSchema,
  hash: z.string(),
  lines: named(exactly({ start: printSchema, steps: z.array(z.tuple([z.string(), printSchema])) })),
});
