import { climbJob } from "./climb.js";
import { fuzzJob } from "./fuzz.js";
import {
  corpusJob,
  examplesJob,
  fractionsJob,
  offersJob,
  outlineJob,
  pinJob,
  printsJob,
  rowsJob,
  samplesJob,
  stretchesJob,
} from "./lines.js";
import { measureJob } from "./measure.js";
import { auditedReplayJob, replayJob } from "./replay.js";

/** All that the runner can be asked to do with a scenario. Only plain data goes in and comes back. */
export const JOBS = {
  measure: measureJob,
  replay: replayJob,
  auditedReplay: auditedReplayJob,
  pin: pinJob,
  corpus: corpusJob,
  stretches: stretchesJob,
  rows: rowsJob,
  samples: samplesJob,
  prints: printsJob,
  fractions: fractionsJob,
  offers: offersJob,
  outline: outlineJob,
  examples: examplesJob,
  fuzz: fuzzJob,
  climb: climbJob,
};

export type JobKind = keyof typeof JOBS;
export type JobInput<Kind extends JobKind> = Parameters<(typeof JOBS)[Kind]>[0];
export type JobResult<Kind extends JobKind> = Awaited<ReturnType<(typeof JOBS)[Kind]>>;
