import type { Arbitrary } from "fast-check";
import * as z from "zod";
import { type Known, knownName } from "../play/known.js";
import { connect } from "../rules/external/external.js";
import type { AnyRules } from "../rules/rules.js";
import { checkNames, validateRules } from "../rules/validate.js";
import { isObject } from "../util/data.js";
import { RulegateError, suggest } from "../util/errors.js";
import { LIMITS } from "../util/limits.js";
import { exactly, validate } from "../util/schema.js";
import { type Policy, policySchema } from "./policy.js";

/** The least and the most that a figure may be. */
export type Range = readonly [min: number, max: number];

export interface Ranges {
  /** The share of samples that end in each outcome, or are still "ongoing". */
  rates?: Record<string, Range>;
  /** The mean of each of the rules' `metrics`. */
  means?: Record<string, Range>;
}

export interface SampleOptions<State, Action> {
  count: number;
  depth: number;
  seed: number;
  /** How likely a player is to choose an action, as a weight of 0 or more. Default: all alike. */
  prefer?(state: State, action: Action): number;
  /** The one of the rules' `bots` that plays them. */
  bot?: string;
  require?: Ranges;
}

export interface Options<State = unknown, Action = unknown> {
  maxDepth?: number;
  maxBranch?: number;
  /** Default: 1,000,000. */
  maxStates?: number;
  /** How deep sequences are counted. Default: 8, and never above `maxDepth`. */
  sequenceDepth?: number;
  /** Default: 600. Running out of time is a violation. */
  timeoutSeconds?: number;
  /** Fixes Math.random, crypto's random functions and the clock. */
  random?: { seed: number };
  /** Violations that the team knows of. They are counted, and their moves lead nowhere. */
  known?: readonly Known[];
  /** A fast-check arbitrary of JSON data, such as decks. Each sample and each line of `fuzz` passes one to the rules. */
  starts?: Arbitrary<unknown>;
  /** Playthroughs beyond the search. */
  samples?: SampleOptions<State, Action>;
  /** Keeps every edge, and solves the game. */
  odds?: boolean;
  /** In a config it overrides the shared one. `explore()` reads only its `forbid`. */
  policy?: Partial<Policy>;
}

export const DEFAULT_TIMEOUT_SECONDS = 600;

const limit = (least: number): z.ZodType<number | undefined> =>
  z
    .custom<number>((value) => value === Infinity || (Number.isSafeInteger(value) && (value as number) >= least), {
      error: `expected a whole number of ${least} or more`,
    })
    .optional();
export const seedSchema = z
  .int()
  .min(0)
  .max(2 ** 32 - 1);
export const preferSchema = z.custom((value) => typeof value === "function", "expected a function").optional();
const range = z.tuple([z.number().or(z.literal([-Infinity])), z.number().or(z.literal([Infinity]))]);
const ranges = z
  .record(
    z.string(),
    range.refine(([min, max]) => min <= max, "expected [least, most]"),
  )
  .optional();

export const optionShape = {
  maxDepth: limit(0),
  maxBranch: limit(1),
  maxStates: z.int().min(1).max(LIMITS.maxStates).optional(),
  sequenceDepth: z.int().min(0).max(LIMITS.sequenceDepth).optional(),
  timeoutSeconds: z.number().positive().optional(),
  random: exactly({ seed: seedSchema }).optional(),
  known: z
    .array(
      exactly({
        check: z.string(),
        label: z.string().optional(),
        message: z.string().min(1).optional(),
        reason: z.string().min(1),
      }),
    )
    .optional(),
  starts: z
    .custom((value) => isObject(value) && "generate" in value && "shrink" in value, "expected a fast-check arbitrary")
    .optional(),
  samples: exactly({
    count: z.int().min(1).max(100_000_000),
    depth: z.int().min(1).max(10_000_000),
    seed: seedSchema,
    prefer: preferSchema,
    bot: z.string().optional(),
    require: exactly({ rates: ranges, means: ranges }).optional(),
  }).optional(),
  odds: z.boolean().optional(),
  policy: policySchema.partial().optional(),
};

const exploreSchema = exactly({ ...optionShape, thorough: z.boolean().optional() });

export function validateExploration(rules: unknown, options: unknown): void {
  validateRules(rules);
  validate(exploreSchema, options, "options");
  connect(rules, (options as Options).timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS, (options as Options).random);
  validateNames(rules, options as Options, "options");
}

export function validateKnown(known: readonly Known[], checks: readonly string[], at: string): void {
  for (const [index, { check }] of known.entries()) {
    const entry = `${at}[${index}]`;
    if (check === "timeout" || check === "crash") {
      throw new RulegateError(
        `${entry}: a ${check} cannot be known, since the search cannot go on after it. Stop listing that action.`,
      );
    }
    if (!checks.includes(check))
      throw new RulegateError(`${entry}: unknown check "${check}". ${suggest(check, checks)}`);
    if (known.findIndex((other) => knownName(other) === knownName(known[index])) < index) {
      throw new RulegateError(`${entry} repeats an earlier entry.`);
    }
  }
}

/** The options name checks and metrics, which must be among the rules'. */
export function validateNames(rules: AnyRules, { known = [], samples }: Options, at: string): void {
  validateKnown(known, checkNames(rules), `${at}.known`);
  const bots = Object.keys(rules.bots ?? {});
  if (samples?.bot !== undefined && !bots.includes(samples.bot)) {
    const advice = bots.length > 0 ? suggest(samples.bot, bots) : "The rules have no `bots`.";
    throw new RulegateError(`${at}.samples.bot: unknown bot "${samples.bot}". ${advice}`);
  }
  const metrics = Object.keys(rules.metrics ?? {});
  const stranger = Object.keys(samples?.require?.means ?? {}).find((name) => !metrics.includes(name));
  if (stranger !== undefined) {
    throw new RulegateError(`${at}.samples.require.means: unknown metric "${stranger}". ${suggest(stranger, metrics)}`);
  }
}

/** The options that shape a measurement, with their defaults filled in. No limit is null, as in JSON. */
export const settingsSchema = exactly({
  maxDepth: z.int().min(0).nullable(),
  maxBranch: z.int().min(0).nullable(),
  maxStates: z.int().min(0),
  sequenceDepth: z.int().min(0),
  random: exactly({ seed: z.int().min(0) }).nullable(),
  odds: z.boolean(),
  starts: z.literal(true).optional(),
});
export type Settings = z.infer<typeof settingsSchema>;

export function settingsOf(options: Options): Settings {
  const { maxDepth = Infinity, maxBranch = Infinity, maxStates = 1_000_000, sequenceDepth = 8 } = options;
  return {
    maxDepth: finiteOrNull(maxDepth),
    maxBranch: finiteOrNull(maxBranch),
    maxStates,
    sequenceDepth: Math.min(sequenceDepth, maxDepth),
    random: options.random ? { seed: options.random.seed } : null,
    odds: options.odds ?? false,
    ...(options.starts && { starts: true }),
  };
}

export function finiteOrNull(number: number): number | null {
  return Number.isFinite(number) ? number : null;
}

export function secondsFor({ timeoutSeconds }: Pick<Options, "timeoutSeconds">): number {
  return timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
}

export function rangeText([min, max]: readonly (number | null)[]): string {
  return `${min ?? "-∞"} to ${max ?? "∞"}`;
}
