import type { Pins } from "../../baseline/pins.js";
import { measureAsFormat1 } from "../../baseline/v1/measure.js";
import { climbJob } from "./climb.js";
import type { JobContext } from "./context.js";
import { fuzzJob } from "./fuzz.js";
import {
  auditJob,
  examplesJob,
  fractionsJob,
  linesJob,
  offersJob,
  outlineJob,
  regrowJob,
  samplesJob,
  stretchesJob,
} from "./lines.js";
import { measureJob } from "./measure.js";
import { auditedReplayJob, replayJob, showJob, showsJob } from "./replay.js";

/** All that the runner can be asked to do with a scenario. Only plain data goes in and comes back. */
export const JOBS = {
  measure: measureJob,
  older: (pins: Pins, { game, scenario }: JobContext) => measureAsFormat1(game, scenario, pins),
  lines: linesJob,
  regrow: regrowJob,
  audit: auditJob,
  stretches: stretchesJob,
  show: showJob,
  shows: showsJob,
  replay: replayJob,
  auditedReplay: auditedReplayJob,
  samples: samplesJob,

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
