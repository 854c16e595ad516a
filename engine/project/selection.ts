import picomatch from "picomatch";
import { nearest, RulegateError } from "../util/errors.js";
import { listed } from "../util/text.js";

export interface Selection {
  /** Names, families or globs. None selects all. */
  scenarios?: readonly string[];
  /** As "2/3". */
  shard?: string;
}

export function unknownScenario(name: string, known: readonly string[]): RulegateError {
  const guess = nearest(name, known);
  return new RulegateError(
    `There is no scenario "${name}".${guess ? ` Did you mean "${guess}"?` : ""} The scenarios are: ${listed(known, 50)}.`,
  );
}

export function parseShard(shard: string): { index: number; count: number } {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(shard)?.slice(1).map(Number) ?? [0, 0];
  if (index < 1 || index > count)
    throw new RulegateError(`A shard is written as 2/3, from 1/n to n/n, not as "${shard}".`);
  return { index, count };
}

/**
 * Says which scenarios were asked for. `others` are those that only have a baseline; they all go to the first shard, so
 * that every shard splits the config's scenarios alike.
 */
export function select(
  { scenarios = [], shard }: Selection,
  known: readonly string[],
  others: Iterable<string> = [],
): (name: string) => boolean {
  const all = [...known, ...others];
  const matchers = scenarios.map((pattern) => {
    const family = `${pattern.replace(/\/$/, "")}/`;
    const isNamed = (name: string): boolean => name === pattern || name.startsWith(family);
    const matches = pattern === "" || all.some(isNamed) ? isNamed : picomatch(pattern);
    if (!all.some((name) => matches(name))) throw unknownScenario(pattern, known);
    return matches;
  });
  const isAsked = (name: string): boolean => matchers.length === 0 || matchers.some((matches) => matches(name));
  if (shard === undefined) return isAsked;
  const { index, count } = parseShard(shard);
  const asked = known.filter(isAsked);
  if (count > asked.length)
    throw new RulegateError(`${count} shards are more than there are scenarios (${asked.length}).`);
  const shards = new Map(asked.map((name, at) => [name, (at % count) + 1]));
  return (name) => isAsked(name) && (shards.get(name) ?? 1) === index;
}
