import * as z from "zod";
import { hashText } from "../hash/hash.js";
import type { StoredLine } from "../lines/stored-line.js";
import { sightCountSchema } from "../measure/figures/seen-by.js";
import { seedSchema } from "../measure/options.js";
import { countSchema, namesSchema, printSchema } from "../measure/parts.js";
import { lineFrom } from "../play/line.js";
import { sortedRecord } from "../util/data.js";
import { exactly, named } from "../util/schema.js";
import { isSame } from "../util/values.js";

/** Lines of play that are replayed on every check, by name. */
export type Pins = Record<string, StoredLine>;

/** What a line met, as a pin and a row of the corpus both store it. */
export const metShape = {
  outcome: z.string().optional(),
  classes: namesSchema.optional(),
  uses: named(namesSchema).optional(),
  endings: named(z.array(countSchema)).optional(),
  choices: namesSchema.optional(),
  sights: sightCountSchema.optional(),
};

export function metBy({ outcome, classes, uses, endings, choices, sights }: StoredLine): object {
  return { outcome, classes, uses, endings, choices, sights };
}

const lineSchema = exactly({
  seed: seedSchema.optional(),
  /** The line's `start`. The key of that name is older, and holds a fingerprint. */
  from: z.json().optional(),
  start: printSchema,
  /** The label, the state after it, and the choices before it. */
  steps: z.array(z.tuple([z.string(), printSchema, printSchema.optional()])),
  end: printSchema.optional(),
  ...metShape,
}).refine(
  ({ steps, end }) => steps.every(([, , choices]) => (choices === undefined) === (end === undefined)),
  "expected `end` with three entries in every step, or neither",
);
type StoredPin = z.input<typeof lineSchema>;

export const pinsSchema = exactly({ formatVersion: countSchema, hash: z.string(), lines: named(lineSchema) });

export function parsePin({ seed, from, start, steps, end, ...goals }: StoredPin): StoredLine {
  const line = lineFrom(
    { seed, start: from },
    steps.map(([label]) => label),
  );
  const prints = [start, ...steps.map(([, state, choices = ""]) => choices + state), ...(end ? [end] : [])];
  return { ...line, ...goals, prints, print: hashText(prints) };
}

export function storePin(pin: StoredLine): object {
  const { seed, start, labels, prints } = pin;
  const steps = labels.map((label, at) => [label, ...(prints[at + 1].match(/.{16}/g) ?? []).reverse()]);
  return { seed, from: start, start: prints[0], steps, end: prints[labels.length + 1], ...metBy(pin) };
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

/** A scenario's pins, and then the rows of its corpus. */
export function linesIn(holder: { pins: Pins; corpus?: StoredLine[] } | undefined): StoredLine[] {
  return [...Object.values(holder?.pins ?? {}), ...(holder?.corpus ?? [])];
}
