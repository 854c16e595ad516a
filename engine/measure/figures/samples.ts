import * as z from "zod";
import type { Violation } from "../../play/violation.js";
import { mapRecord, namesIn, own, sortedRecord, without } from "../../util/data.js";
import { nearest } from "../../util/errors.js";
import { exactly, named } from "../../util/schema.js";
import { arrow, bits, chanceArrow, counted, grouped, percent, quoted } from "../../util/text.js";
import { bandsOf } from "../bands.js";
import type { Sides } from "../depths.js";
import { entropyChange, entropyOf } from "../entropy.js";
import { drift, type Finding, settingChange } from "../finding.js";
import { finiteOrNull, type Range, rangeText } from "../options.js";
import { countSchema, namesSchema, type Played, printSchema, type Recorded, type Row, type Tables } from "../parts.js";
import { estimateSchema, type Interval, intervalSchema, rateInterval } from "../statistics.js";

const boundsSchema = z.tuple([z.number().nullable(), z.number().nullable()]);
const samplesSchema = exactly({
  count: countSchema,
  depth: countSchema,
  seed: countSchema,
  bot: z.string().optional(),
  require: exactly({ rates: named(boundsSchema), means: named(boundsSchema) }),
  rates: named(intervalSchema),
  means: named(intervalSchema),
  /** The `sometimes` classes that they reached. */
  sometimes: namesSchema,
  /** How many of them reached each. */
  hits: named(countSchema).optional(),
  outcomeEntropy: countSchema,
  fingerprint: printSchema,
  /** Four digits for the start and each step, or band of steps. They tell at which step a change begins. */
  steps: z
    .string()
    .regex(/^([0-9a-f]{4})*$/)
    .optional(),
  /** Of exactly `depth` steps, and of any length up to it. It is a lower bound if some move could never be chosen. */
  estimatedSequences: exactly({ atDepth: estimateSchema, total: estimateSchema, isLowerBound: z.boolean() }),
});
type Bounds = z.infer<typeof boundsSchema>;
type Samples = z.infer<typeof samplesSchema>;

export const shape = { samples: samplesSchema.optional() };
type Figures = Recorded<typeof shape>;

export function measure({ options, sampled }: Played): Figures {
  if (!options.samples || !sampled) return {};
  const { count, depth, seed, bot, require } = options.samples;
  const bounds = ([min, max]: Range): Bounds => [finiteOrNull(min), finiteOrNull(max)];
  const samples = {
    count,
    depth,
    seed,
    ...(bot !== undefined && { bot }),
    require: { rates: mapRecord(require?.rates, bounds), means: mapRecord(require?.means, bounds) },
    rates: sortedRecord([...sampled.endings].map(([name, hits]) => [name, rateInterval(hits, count)])),
    means: mapRecord(sampled.means, (mean) => mean.interval()),
    sometimes: [...sampled.classes.keys()].sort(),
    ...(sampled.classes.size > 0 && { hits: sortedRecord(sampled.classes) }),
    outcomeEntropy: entropyOf(sampled.endings.values()),
    fingerprint: sampled.fingerprint,
    steps: sampled.stepPrints.map((print) => (print >>> 16).toString(16).padStart(4, "0")).join(""),
    estimatedSequences: sampled.estimatedSequences,
  };
  return { samples };
}

export function rangeViolations(samples: Samples): Violation[] {
  return (["rates", "means"] as const).flatMap((kind) =>
    Object.entries(samples.require[kind]).flatMap(([name, [min, max]]): Violation[] => {
      const value = own(samples[kind], name)?.value ?? 0;
      if (value >= (min ?? -Infinity) && value <= (max ?? Infinity)) return [];
      const figure = `the sampled ${kind === "rates" ? "rate" : "mean"} of "${name}"`;
      const message = `${figure} is ${value}, outside the required ${rangeText([min, max])}`;
      return [{ kind: "range", check: `${kind}.${name}`, message }];
    }),
  );
}

/** Rules do not list their outcomes, so a misspelt one would have the rate 0, and pass any range from 0. */
export function rangeWarnings({ require, rates }: Samples, searched: readonly string[]): string[] {
  const met = [...new Set([...Object.keys(rates), ...searched, "ongoing"])];
  return Object.keys(require.rates).flatMap((name) => {
    const guess = met.includes(name) ? undefined : nearest(name, met);
    return guess === undefined
      ? []
      : [`samples.require.rates names "${name}", which no game ends in. Did you mean "${guess}"?`];
  });
}

export function compare({ before: { samples: old }, after: { samples: now } }: Sides<Figures>): Finding[] {
  const findings: Finding[] = [];
  const add = (isWeaker: boolean, subject: string, message: string): void => {
    findings.push(settingChange(isWeaker, subject, message, "samples"));
  };
  if (!old || !now) {
    if (old || now) add(!now, "samples", `samples were turned ${now ? "on" : "off"}`);
    return findings;
  }
  for (const option of ["count", "depth", "seed"] as const) {
    const isWeaker = option !== "seed" && now[option] < old[option];
    if (old[option] !== now[option])
      add(isWeaker, option, `samples.${option} changed: ${arrow(old[option], now[option])}`);
  }
  if (old.bot !== now.bot) add(false, "bot", `samples.bot changed: ${arrow(old.bot ?? "none", now.bot ?? "none")}`);
  for (const kind of ["rates", "means"] as const) {
    for (const name of namesIn(old.require[kind], now.require[kind])) {
      const [was, is] = [old, now].map(({ require }): Bounds => own(require[kind], name) ?? [null, null]);
      const isWider = (is[0] ?? -Infinity) < (was[0] ?? -Infinity) || (is[1] ?? Infinity) > (was[1] ?? Infinity);
      const [from, to] = [was, is].map(rangeText);
      if (from !== to) add(isWider, `require ${name}`, `the required range of "${name}" changed: ${from} → ${to}`);
    }
  }
  findings.push(...balanceFindings(old, now));
  const unmet = without(old.sometimes, now.sometimes);
  if (unmet.length > 0) add(false, "sometimes", `classes that the samples no longer reach: ${quoted(unmet)}`);
  if (old.outcomeEntropy !== now.outcomeEntropy)
    add(false, "entropy", `sampled outcome entropy is ${entropyChange(old.outcomeEntropy, now.outcomeEntropy)}`);
  const rates = namesIn(old.rates, now.rates);
  const isSteady = rates.length > 1 && rates.every((name) => mayBeLuck(rateOf(old, name), rateOf(now, name)));
  if (old.fingerprint !== now.fingerprint && isSteady)
    add(false, "steady", "the sampled rates did not move beyond luck");
  if (old.fingerprint !== now.fingerprint) add(false, "lines", `the sampled playthroughs differ${firstStep(old, now)}`);
  return findings;
}

/** Whether the 95% interval of the difference takes in 0. Each side's margin is that towards the other. */
function mayBeLuck(a: Interval, b: Interval): boolean {
  const [low, high] = a.value < b.value ? [a, b] : [b, a];
  return high.value - low.value <= Math.hypot(low.high - low.value, high.value - high.low);
}

function rateOf({ rates, count }: Samples, name: string): Interval {
  return own(rates, name) ?? rateInterval(0, count);
}

function firstStep({ steps: old = "", ...one }: Samples, { steps: now = "", ...other }: Samples): string {
  if (one.count !== other.count || one.seed !== other.seed) return "";
  const [from, to] =
    bandsOf(Math.min(one.depth, other.depth) + 1).find(
      (_, at) => old.slice(at * 4, at * 4 + 4) !== now.slice(at * 4, at * 4 + 4),
    ) ?? [];
  if (from === undefined || to === undefined) return "";
  if (from === 0) return ", from their start";
  return to === from + 1 ? `, first at step ${from}` : `, first between steps ${grouped(from)} and ${grouped(to - 1)}`;
}

function balanceFindings(old: Samples, now: Samples): Finding[] {
  return (["rates", "means"] as const).flatMap((kind) =>
    namesIn(old[kind], now[kind]).flatMap((name): Finding[] => {
      const [was, is] = [old, now].map((side) => (kind === "rates" ? rateOf(side, name) : own(side.means, name)));
      if (was?.value === is?.value) return [];
      const figure = `sampled ${kind === "rates" ? "rate" : "mean"} of "${name}"`;
      const mean = (interval?: Interval): string => (interval ? String(Number(interval.value.toPrecision(6))) : "none");
      const change = kind === "rates" ? chanceArrow(was?.value ?? 0, is?.value ?? 0) : arrow(mean(was), mean(is));
      if (!was || !is) return [drift("samples", figure, `${figure}: ${change}`)];
      const balance = mayBeLuck(was, is) ? "luck" : "moved";
      const message = `${figure}: ${change} (${balance === "luck" ? "within" : "beyond"} luck)`;
      return [{ ...drift("samples", `${figure} ${balance}`, message), balance }];
    }),
  );
}

export function rows({ samples }: Figures): Row[] {
  if (!samples) return [];
  const spans = (figures: Record<string, Interval>, show: (value: number) => string): string[] =>
    Object.entries(figures).map(
      ([name, { value, low, high }]) => `${name}: ${show(value)} (${show(low)} to ${show(high)})`,
    );
  const { total, isLowerBound } = samples.estimatedSequences;
  return [
    [
      "samples",
      `${grouped(samples.count)} of up to ${counted(samples.depth, "step")}${samples.bot === undefined ? "" : `, played by "${samples.bot}"`}, with 95% intervals; outcome entropy ${bits(samples.outcomeEntropy)} bits`,
      ...spans(samples.rates, percent),
      ...spans(samples.means, (value) => grouped(Number(value.toPrecision(5)))),
      `an estimated ${total.value} ± ${total.error} sequences${isLowerBound ? ", not counting moves of weight 0" : ""}`,
    ],
  ];
}

export const tables: Tables<Figures> = {
  samples: [
    "figure name value low high",
    ({ samples }) =>
      (["rates", "means"] as const).flatMap((figure) =>
        Object.entries(samples?.[figure] ?? {}).map(([name, { value, low, high }]) => [figure, name, value, low, high]),
      ),
  ],
};
