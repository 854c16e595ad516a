import * as z from "zod";
import { seedSchema } from "../measure/options.js";
import { countSchema, namesSchema, printSchema } from "../measure/parts.js";
import { following } from "../play/choosers.js";
import { type Line, lineFrom } from "../play/line.js";
import { printLine } from "../play/prints.js";
import type { Walker } from "../play/walker.js";
import { sortedRecord } from "../util/data.js";
import { exactly, named } from "../util/schema.js";
import { isSame } from "../util/values.js";

/** A line of play that is replayed on every check. */
export interface PinnedLine extends Line {
  /** Of the start, and of the state after each step. */
  fingerprints: string[];
  /** Of what each of those states offers. A line of format 1 has none, and the older hash. */
  choices?: string[];
  /** Its items of `covers`, by list. */
  uses?: Record<string, string[]>;
}

export type Pins = Record<string, PinnedLine>;

export function pinOf(walker: Walker, pinned: Line): PinnedLine {
  const { line, prints, met } = printLine(walker, following(pinned.labels), pinned, () => walker.game.triesCheaply);
  const fingerprints = prints.slice(0, -1).map((print) => print.slice(-16));
  return {
    ...line,
    fingerprints,
    choices: prints.slice(1).map((print) => print.slice(0, 16)),
    ...(met.uses && { uses: met.uses }),
  };
}

const lineSchema = exactly({
  seed: seedSchema.optional(),
  /** The line's `start`. The key of that name is older, and holds a fingerprint. */
  from: z.json().optional(),
  start: printSchema,
  /** The label, the state after it, and the choices before it. */
  steps: z.array(z.tuple([z.string(), printSchema, printSchema.optional()])),
  end: printSchema.optional(),
  uses: named(namesSchema).optional(),
}).refine(
  ({ steps, end }) => steps.every(([, , choices]) => (choices === undefined) === (end === undefined)),
  "expected `end` with three entries in every step, or neither",
);
type StoredPin = z.input<typeof lineSchema>;

export const pinsSchema = exactly({ formatVersion: countSchema, hash: z.string(), lines: named(lineSchema) });

export function parsePin({ seed, from, start, steps, end, uses }: StoredPin): PinnedLine {
  return {
    ...lineFrom(
      { seed, start: from },
      steps.map(([label]) => label),
    ),
    fingerprints: [start, ...steps.map(([, state]) => state)],
    ...(end !== undefined && { choices: [...steps.map(([, , choices]) => choices as string), end] }),
    ...(uses && { uses }),
  };
}

export function storePin({ seed, start, labels, fingerprints, choices, uses }: PinnedLine): object {
  const steps = labels.map((label, step) => [label, fingerprints[step + 1], ...(choices ? [choices[step]] : [])]);
  return { seed, from: start, start: fingerprints[0], steps, end: choices?.at(-1), uses };
}

/** The lines of both. Where one name stands for two lines, the second gets a number. */
export function joinPins(ours: Pins, theirs: Pins): Pins {
  const joined = new Map(Object.entries(ours));
  for (const [name, pin] of Object.entries(theirs)) {
    const isFree = (other: string): boolean => {
      const known = joined.get(other) ?? pin;
      return isSame(lineFrom(known, known.labels), lineFrom(pin, pin.labels));
    };
    let free = name;
    for (let number = 2; !isFree(free); number++) free = `${name}-${number}`;
    if (!joined.has(free)) joined.set(free, pin);
  }
  return sortedRecord(joined);
}
