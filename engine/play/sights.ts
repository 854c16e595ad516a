// Which fields each player is sent, counted over many moves. A baseline keeps these counts, so that it can tell without
// the old rules that a player now sees more. Counts add up in any order.

import { addHash, digest, type Hash, mix } from "../hash/digest.js";
import { isObject } from "../util/data.js";
import { pathStep } from "../util/fields.js";
import { contentOf, numbersOf } from "../util/values.js";

/** What each player is sent, by name. */
export type Sent = Record<string, unknown>;

export interface Sight {
  /** How often the player saw the field. It is 0 for one that was only ever hidden. */
  count: number;
  /** A print of the moves after which the player saw it. */
  where: number;
  /** The first words of the moves after which only others saw it. */
  keptAfter: Set<string>;
}

export interface Sights {
  moves: number;
  /** Of the moves themselves, and of all that was sent after them. */
  play: Hash;
  sent: Hash;
  words: Set<string>;
  /** By player, and then by path. */
  players: Map<string, Map<string, Sight>>;
}

/** In the outermost list, so many places are told apart, as seats at a table are. All other items count as one. */
const SEATS = 8;
/** An object with more keys is a table, whose entries count as one. */
const MOST_KEYS = 50;
const MASK = /^(\?*|\*+|hidden|unknown)$/i;

export function noSights(): Sights {
  return { moves: 0, play: { high: 0, low: 0 }, sent: { high: 0, low: 0 }, words: new Set(), players: new Map() };
}

export function partsOfSent(value: unknown): [key: string | number, part: unknown][] {
  const inside = isObject(value) && (contentOf(value) ?? value);
  if (!inside || numbersOf(inside)) return [];
  if (Array.isArray(inside) || inside instanceof Set) return [...[...inside].entries()];
  return inside instanceof Map ? [...inside].map(([key, part]) => [String(key), part]) : Object.entries(inside);
}

/** Engines hide a field by leaving it out, or by sending null, a mask such as "?", or a list of nothing else. */
export function isShown(value: unknown): boolean {
  if (typeof value === "string") return !MASK.test(value);
  if (!isObject(value)) return value !== null && value !== undefined;
  return value instanceof Date || !!numbersOf(value) || partsOfSent(value).some(([, part]) => isShown(part));
}

export function pathTo(path: string, key: string | number): string {
  return typeof key === "number" ? `${path}[${key}]` : path + pathStep(path, key);
}

function sightOf({ players }: Sights, player: string, path: string): Sight {
  const paths = players.get(player) ?? new Map<string, Sight>();
  const sight = paths.get(path) ?? { count: 0, where: 0, keptAfter: new Set() };
  players.set(player, paths.set(path, sight));
  return sight;
}

/** Counts what was sent after one move, or at the start. `move` is a hash of that move, and `print` one of `sent`. */
export function noteSights(sights: Sights, label: string, move: Hash, sent: Sent, print: Hash): void {
  const word = /^\p{L}*/u.exec(label)?.[0] as string;
  sights.moves++;
  sights.words.add(word);
  addHash(sights.play, move.high, move.low);
  mix(move.high ^ print.high, move.low ^ print.low);
  addHash(sights.sent, digest[0], digest[1]);

  // All players are read together, since a field that one lacks and another has is a secret.
  const visit = (path: string, hasSeat: boolean, values: [player: string, value: unknown][]): void => {
    const seers = values.filter(([, value]) => isShown(value));
    for (const entry of values) {
      const sight = sightOf(sights, entry[0], path);
      if (seers.includes(entry)) {
        sight.count++;
        sight.where = (sight.where + move.low) | 0;
      } else if (seers.length > 0) sight.keptAfter.add(word);
    }
    const parts = seers.map(([, value]) => new Map(partsOfSent(value)));
    const keys = new Set(parts.flatMap((own) => [...own.keys()]));
    for (const key of keys) {
      const isItem = typeof key === "number";
      const isOneOfMany = isItem ? hasSeat || key >= SEATS || isSet(seers[0][1]) : keys.size > MOST_KEYS;
      const inner = isOneOfMany ? path + (isItem ? "[]" : ".*") : pathTo(path, key);
      visit(
        inner,
        hasSeat || isItem,
        seers.map(([player], at) => [player, parts[at].get(key)]),
      );
    }
  };
  visit("", false, Object.entries(sent));
}

const isSet = (value: unknown): boolean => value instanceof Set;

export function addSights(total: Sights, other: Sights): void {
  total.moves += other.moves;
  addHash(total.play, other.play.high, other.play.low);
  addHash(total.sent, other.sent.high, other.sent.low);
  for (const word of other.words) total.words.add(word);
  for (const [player, paths] of other.players) {
    for (const [path, { count, where, keptAfter }] of paths) {
      const sight = sightOf(total, player, path);
      sight.count += count;
      sight.where = (sight.where + where) | 0;
      for (const word of keptAfter) sight.keptAfter.add(word);
    }
  }
}

/** The outermost of some paths. The whole message, whose path is empty, counts only if it is all that there is. */
export function outermost(paths: readonly string[]): string[] {
  const isInside = (path: string, outer: string): boolean =>
    path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);
  const fields = paths.filter((path) => path !== "");
  return fields.length === 0 ? [...paths] : fields.filter((path) => !fields.some((outer) => isInside(path, outer)));
}
