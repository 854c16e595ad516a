import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { parseShard } from "../../project/selection.js";
import { sortedRecord, uniqueBy } from "../../util/data.js";
import { messageOf, RulegateError } from "../../util/errors.js";
import { canonicalText, isSame } from "../../util/values.js";
import { type Claims, parseClaims } from "./claims.js";

const shardSchema = z.object({
  folder: z.string(),
  /** The commit that was measured, and the pull request and head that it stands for. */
  commit: z.string(),
  pull: z.number().optional(),
  head: z.string().optional(),
  shard: z.string(),
  /** What `check --save-to` wrote, or why it wrote nothing. */
  result: z.unknown().optional(),
  error: z.string().optional(),
});

/** What a measuring job hands to the job that judges or commits. */
export type ShardResult = z.infer<typeof shardSchema>;

const FILE_NAME = /^measurement-\d+-of-\d+\.json$/;

export function writeShard(folder: string, measurement: ShardResult): void {
  const { index, count } = parseShard(measurement.shard);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `measurement-${index}-of-${count}.json`), JSON.stringify(measurement));
}

/** Those of one project, at any depth under a folder. */
export function readShards(folder: string, project: string): ShardResult[] {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const files = entries.filter((entry) => entry.isFile() && FILE_NAME.test(entry.name));
  const measurements = files.map(({ parentPath, name }) => {
    try {
      return shardSchema.parse(JSON.parse(readFileSync(join(parentPath, name), "utf8")));
    } catch (error) {
      throw new RulegateError(`${name} is damaged: ${messageOf(error)}`);
    }
  });
  return measurements.filter((measurement) => measurement.folder === project);
}

function requireEveryShard(measurements: readonly ShardResult[]): void {
  if (measurements.length === 0)
    throw new RulegateError("There is no measurement: the job that measures failed or did not run. See its log.");
  const shards = measurements.map(({ shard }) => parseShard(shard)).sort((a, b) => a.index - b.index);
  if (shards.every(({ index, count }, at) => index === at + 1 && count === shards.length)) return;
  const found = shards.map(({ index, count }) => `${index}/${count}`).join(", ");
  throw new RulegateError(`A shard is missing or doubled: found ${found}. See the logs of the jobs that measure.`);
}

/** Joins the shards of a run. Each must be there once, and be of the commit that is `expected`. */
export function joinShards(measurements: readonly ShardResult[], expected: Partial<ShardResult>): Claims {
  requireEveryShard(measurements);
  const shards = measurements.map((measurement) => {
    const { shard, result, error } = measurement;
    if (!isSame({ ...measurement, ...expected, result: null }, { ...measurement, result: null }))
      throw new RulegateError("A measurement is of another commit. Run all of the workflow's jobs again.");
    if (error !== undefined) throw new RulegateError(measurements.length > 1 ? `Shard ${shard}: ${error}` : error);
    return parseClaims(result);
  });
  const scenarios = shards.flatMap((claims) => Object.entries(claims.scenarios));
  if (new Map(scenarios).size < scenarios.length) throw new RulegateError("Two shards measured the same scenario.");
  const warnings = shards.flatMap((claims) => claims.warnings);
  return {
    scenarios: sortedRecord(scenarios),
    differences: sortedRecord(shards.flatMap((claims) => Object.entries(claims.differences))),
    warnings: uniqueBy(warnings, canonicalText),
  };
}
