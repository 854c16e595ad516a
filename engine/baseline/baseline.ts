import * as z from "zod";
import type { StoredLine } from "../lines/stored-line.js";
import { FIGURES_SHAPE, MEASURES, type Measures, type RecordedFigures } from "../measure/measurement.js";
import { countSchema } from "../measure/parts.js";
import type { Policy } from "../measure/policy.js";
import { compareText, mapRecord, own, without } from "../util/data.js";
import { exactly } from "../util/schema.js";
import type { Pins } from "./pins.js";

export const FORMAT_VERSION = 3;

/** The order of a file's keys. Any other follows them. */
const KEY_ORDER =
  "options policy states sequences entropy bound moves labels alphabet never everyStep sometimes outcomes known covers fields paths";

export const baselineSchema = exactly({ formatVersion: countSchema, hash: z.string(), ...FIGURES_SHAPE });

export interface Baseline extends z.infer<typeof baselineSchema> {
  /** Kept in files of their own, since they cannot be made again from the rules. */
  pins: Pins;
  corpus?: StoredLine[];
  /** The fields of the views at the ends of its lines. */
  corpusPaths?: string[];
}

export function makeBaseline(
  measurement: Measures,
  policy: Policy,
  pins: Pins = {},
  corpus: StoredLine[] = [],
  corpusPaths?: string[],
): Baseline {
  const all = Object.assign({ ...measurement, policy }, ...MEASURES.map(({ record }) => record?.(measurement, policy)));
  const keys = [...new Set([...KEY_ORDER.split(" "), ...Object.keys(FIGURES_SHAPE)])].filter(
    (key) => all[key] !== undefined,
  );
  const figures = Object.fromEntries(keys.map((key) => [key, all[key]])) as RecordedFigures;
  return {
    formatVersion: FORMAT_VERSION,
    hash: measurement.fingerprints.hash,
    ...figures,
    pins,
    ...(corpus.length > 0 && { corpus, ...(corpusPaths && { corpusPaths }) }),
  };
}

/** Only what its files hold. */
export function asWritten(baseline: Baseline): Baseline {
  if (baseline.formatVersion === 1) return baseline;
  return { ...baseline, covers: mapRecord(baseline.covers, ({ used }) => ({ used })) };
}

/** A baseline from its files, with the unused items that today's rules list. */
export function withListed(baseline: Baseline, today: Baseline | undefined): Baseline {
  const covers = mapRecord(baseline.covers, (cover, list) => {
    const { used = [], unused } = own(today?.covers, list) ?? {};
    return cover.unused || !unused
      ? cover
      : { ...cover, unused: without([...used, ...unused], cover.used).sort(compareText) };
  });
  return { ...baseline, covers };
}
