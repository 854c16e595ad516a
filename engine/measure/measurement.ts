import type * as z from "zod";
import { HASH_NAME } from "../hash/digest.js";
import type { FoundFault } from "../play/fault-list.js";
import { type Line, lineFrom } from "../play/line.js";
import type { Violation } from "../play/violation.js";
import type { Sides } from "./depths.js";
import * as bound from "./figures/bound.js";
import * as checks from "./figures/checks.js";
import * as choices from "./figures/choices.js";
import * as covers from "./figures/covers.js";
import * as drafts from "./figures/drafts.js";
import * as fingerprints from "./figures/fingerprints.js";
import * as known from "./figures/known.js";
import * as limits from "./figures/limits.js";
import * as loops from "./figures/loops.js";
import * as moves from "./figures/moves.js";
import * as odds from "./figures/odds.js";
import * as outcomes from "./figures/outcomes.js";
import * as samples from "./figures/samples.js";
import * as seenBy from "./figures/seen-by.js";
import * as sequences from "./figures/sequences.js";
import * as states from "./figures/states.js";
import type { Finding } from "./finding.js";
import { warningText } from "./loops/warnings.js";
import type { Settings } from "./options.js";
import type { Played, Recorded, Row, Tables } from "./parts.js";
import type { Policy } from "./policy.js";

/** In the order of their findings and rows. */
const MODULES = [
  limits,
  checks,
  known,
  covers,
  states,
  outcomes,
  loops,
  moves,
  choices,
  fingerprints,
  seenBy,
  sequences,
  bound,
  drafts,
  odds,
  samples,
] as const;
type Module = (typeof MODULES)[number];
type AllOf<Union> = (Union extends unknown ? (part: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** The figures of one scenario. Its faults are in its game's collector. */
export interface Measures extends AllOf<ReturnType<Module["measure"]>> {
  /** States whose moves were played again, to look for mutation, nondeterminism and a coarse key. */
  auditedStates: number;
  /** The share of the merges that were checked, if that is not all of them. */
  auditedMerges?: number;
  warnings: string[];
}

/** What `explore` gives. */
export interface Measurement extends Measures {
  violations: Violation[];
  /** The line that shows each of some of the warnings. */
  warningLines?: Record<string, Line>;
}

export function measurementOf(measures: Measures, violations: Violation[], warned: readonly FoundFault[]): Measurement {
  const lines = warned.map(({ violation }) => [warningText(violation), lineFrom(violation, violation.trace)] as const);
  const warnings = [...measures.warnings, ...lines.map(([text]) => text)];
  return { ...measures, violations, warnings, ...(lines.length > 0 && { warningLines: Object.fromEntries(lines) }) };
}

export const FIGURES_SHAPE: AllOf<Module["shape"]> = Object.assign({}, ...MODULES.map(({ shape }) => shape));
/** What a baseline holds of a measurement. */
export type RecordedFigures = Recorded<typeof FIGURES_SHAPE>;

/** What each module in figures/ exports. */
interface Measure {
  /** Its keys in a baseline. */
  shape: z.ZodRawShape;
  /** Its keys in a measurement. */
  measure(played: Played): Partial<Measures>;
  /** Those of its keys that a baseline holds in another form. */
  record?: (measures: Measures, policy: Policy) => Partial<RecordedFigures>;
  compare: (sides: Sides<RecordedFigures>) => Finding[];
  rows?: (figures: RecordedFigures) => Row[];
  tables?: Tables<RecordedFigures>;
}

export const MEASURES: readonly Measure[] = MODULES;

/** The public form of a run that was stopped. Its figures are empty, and `truncated` says why. */
export function stoppedMeasures(options: Settings): Measures {
  const histograms = { fanOut: {}, actions: {}, outcomes: {}, finished: {} };
  return {
    options,
    states: { total: 0, perDepth: [], truncated: ["stopped"] },
    sequences: {
      total: "0",
      perDepth: [],
      truncated: ["stopped"],
      statesAtExactDepth: [],
      ...histograms,
      legalPermille: 0,
    },
    entropy: { prior: 0, action: 0, branch: 0, outcome: 0 },
    moves: { total: 0, idle: 0, idlePermille: 0, ...(options.random && { drawsPerDepth: [] }) },
    fingerprints: { hash: HASH_NAME, states: [], moves: [], fields: {} },
    ...{ bound: null, labels: {}, alphabet: null, never: {}, everyStep: {}, sometimes: {}, outcomes: {}, covers: {} },
    ...(options.odds && { oddsUnavailable: "the search was cut (stopped), and odds need the whole game" }),
    ...{ known: [], collisionChance: 0, auditedStates: 0, warnings: [] },
  };
}
