import { checkCodeJob } from "./check-code.js";
import { climbJob } from "./climb.js";
import { fuzzJob } from "./fuzz.js";
import {
  auditJob,
  compareJob,
  coursesJob,
  examplesJob,
  fitJob,
  fractionsJob,
  linesJob,
  regrowJob,
  stretchesJob,
  tryOffersJob,
} from "./lines.js";
import { measureJob } from "./measure.js";
import { olderJob } from "./older.js";
import { auditedReplayJob, replayJob, showJob, showsJob } from "./replay.js";
import { runtimeJob } from "./runtime.js";

/** All that the runner can be asked to do with a scenario. Only plain data goes in and comes back. */
export const JOBS = {
  measure: measureJob,
  older: olderJob,
  lines: linesJob,
  courses: coursesJob,
  fit: fitJob,
  regrow: regrowJob,
  checkCode: checkCodeJob,
  audit: auditJob,
  tryOffers: tryOffersJob,
  stretches: stretchesJob,
  show: showJob,
  shows: showsJob,
  replay: replayJob,
  auditedReplay: auditedReplayJob,
  fractions: fractionsJob,
  runtime: runtimeJob,
  compare: compareJob,
  examples: examplesJob,
  fuzz: fuzzJob,
  climb: climbJob,
};

export type JobKind = keyof typeof JOBS;
export type JobInput<Kind extends JobKind> = Parameters<(typeof JOBS)[Kind]>[0];
export type JobResult<Kind extends JobKind> = Awaited<ReturnType<(typeof JOBS)[Kind]>>;
