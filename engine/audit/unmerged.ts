import { following, randomly, upTo } from "../lines/choosers.js";
import { type Fork, playOn } from "../lines/fork.js";
import { Walker } from "../lines/walker.js";
import type { Game } from "../play/game.js";
import { lineWith } from "../play/line.js";
import { seededRandom } from "../rules/generator.js";
import { unseededKey } from "../rules/seeded.js";
import type { StateGraph } from "../search/graph.js";
import { lineTo } from "../search/tree.js";
import { className, compareText, isObject, isPlain } from "../util/data.js";
import { listed } from "../util/text.js";
import { canonicalText, contentOf, isSame, numbersOf } from "../util/values.js";

const LOG = /(?:(?<!cata|dia|ana|back)logs?|history|events|journal|undo|redo)$/i;
const ID = /(?:^|_)(?:u?u?id|guid|nonce|timestamp)$|[a-z](?:Id|ID|Uuid|At)$/;
const LINES = 8;
const LINE_LENGTH = 4;
const NEAREST_STATES = 32;
const PLAYOUTS = 3;
const PLAYOUT_LENGTH = 24;
const MOST_VALUES = 5000;

/** A key in two parts, each as text: the fields that look like a log or an id, by name, and all the rest. */
interface Split {
  suspects: Map<string, string>;
  rest: string;
}

/**
 * Warns of a log or an id in the key. The evidence is two states that differ in nothing else, and play on alike. They
 * are sought near the start, along a few lines, and at the ends of those lines with two moves swapped.
 */
export function unmergedWarning(game: Game, graph: StateGraph): string | undefined {
  const depth = Math.min(graph.depth, LINE_LENGTH);
  if (depth < 2) return undefined;
  const [from, to] = [graph.starts[depth], graph.starts[depth + 1]];
  const count = Math.min(LINES, to - from);
  const lines = Array.from({ length: count }, (_, at) =>
    lineTo(graph.tree, from + Math.floor(((to - from) * (at + 0.5)) / count)),
  );
  const splitter = new Splitter(game, lines[0]);
  const runs = lines.slice(0, 3).map((line) => splitter.statesAlong(line).map((stop) => splitter.split(stop)));
  const varies = (read: (split: Split) => string): boolean => runs.some((run) => new Set(run.map(read)).size > 1);
  // A field that is the whole game leaves nothing to compare.
  if (!varies(({ suspects }) => [...suspects].join()) || !varies(({ rest }) => rest)) return undefined;

  const nearest = Array.from({ length: Math.min(NEAREST_STATES, graph.size) }, (_, id) => lineTo(graph.tree, id));
  const culprits = findCulprits(splitter, [...lines.flatMap((line) => [line, ...swapsOf(line)]), ...nearest]);
  if (!culprits) return undefined;
  // A counter is the same at the ends of two lines of one length, and would keep other states apart.
  const counters = [...runs[0][0].suspects.keys()].filter((name) =>
    runs.every((run) => new Set(run.map(({ suspects }) => suspects.get(name))).size === run.length),
  );
  const names = listed([...new Set([...culprits, ...counters])].sort(compareText).map((name) => `"${name}"`));
  if (culprits.some((name) => name.endsWith(")")))
    return `States that differ only in the insides of ${names} do not merge. Give a \`view\` that lists its items.`;
  return `States that differ only in ${names} do not merge. If that is a log or an id, leave it out of \`view\`: the search will see further.`;
}

function isCollection(value: Record<string, unknown>): value is typeof value & Iterable<unknown> {
  const isBuiltIn = [Map, Set].some((kind) => value instanceof kind) || numbersOf(value) !== undefined;
  return !isBuiltIn && Symbol.iterator in value && Number.isFinite(value.size ?? value.length);
}

function swapsOf(line: readonly string[]): string[][] {
  return line.flatMap((label, first) =>
    [first + 1, first + 2]
      .filter((second) => second < line.length && line[second] !== label)
      .map((second) => line.with(first, line[second]).with(second, label)),
  );
}

function findCulprits(splitter: Splitter, lines: readonly string[][]): string[] | undefined {
  const firsts = new Map<string, { stop: Stop; suspects: Split["suspects"] }>();
  const cleared = new Set<string>();
  for (const line of lines) {
    for (const stop of splitter.statesAlong(line)) {
      const { suspects, rest } = splitter.split(stop);
      const first = firsts.get(rest) ?? { stop, suspects };
      firsts.set(rest, first);
      const names = [...new Set([...suspects.keys(), ...first.suspects.keys()])];
      const culprits = names.filter((name) => suspects.get(name) !== first.suspects.get(name));
      if (culprits.length === 0 || cleared.has(culprits.join())) continue;
      if (splitter.playAlike(stop, first.stop)) return culprits;
      cleared.add(culprits.join());
    }
  }
  return undefined;
}

/** A state on a line, with its key. */
interface Stop extends Fork {
  key: unknown;
}

class Splitter {
  /** Top-level lists and texts that are longer after every step of a line, whatever their names. */
  private readonly growing: string[];

  constructor(
    private readonly game: Game,
    line: readonly string[],
  ) {
    const keys = this.statesAlong(line).map(({ key }) => key);
    const lengthOf = (key: unknown, name: string): number =>
      (key as Record<string, { length?: number }> | undefined)?.[name]?.length ?? Number.NaN;
    this.growing = Object.keys(isPlain(keys[0]) ? keys[0] : {}).filter((name) =>
      keys.slice(1).every((key, index) => lengthOf(key, name) > lengthOf(keys[index], name)),
    );
  }

  /** As far as the line can be played. */
  statesAlong(line: readonly string[]): Stop[] {
    const walker = new Walker(this.game);
    return Array.from(walker.walk(following(line)), () => stopOf(walker));
  }

  split({ key }: Stop): Split {
    const suspects = new Map<string, string>();
    let valuesLeft = MOST_VALUES;
    const strip = (value: unknown, path: string): unknown => {
      if (!isObject(value) || --valuesLeft < 0) return value;
      if (Array.isArray(value)) return value.map((item) => strip(item, `${path}[]`));
      const content = contentOf(value);
      if (content) return strip(content, path);
      // A library's collection is compared by its fields, which may depend on how it was filled.
      if (isCollection(value)) {
        suspects.set(`${path} (a ${className(value)})`, canonicalText(value));
        return [...value].map((item) => strip(item, `${path}[]`));
      }
      if (Object.prototype.toString.call(value) !== "[object Object]") return value;
      const kept = Object.entries(value).flatMap(([name, part]) => {
        const field = path === "" ? name : `${path}.${name}`;
        if (!LOG.test(name) && !ID.test(name) && !this.growing.includes(field)) return [[name, strip(part, field)]];
        suspects.set(field, `${suspects.get(field) ?? ""} ${canonicalText(part)}`);
        return [];
      });
      return Object.fromEntries(kept);
    };
    return { rest: canonicalText(strip(key, "")), suspects };
  }

  /** Whether a few playouts from two states never tell them apart. An id such as `targetId` soon does. */
  playAlike(a: Stop, b: Stop): boolean {
    const playout = (from: Stop, seed: number): string[] => {
      const walker = new Walker(this.game);
      const choose = upTo(from.line.labels.length + PLAYOUT_LENGTH, randomly(seededRandom(seed)));
      return Array.from(
        playOn(walker, from, choose),
        () => `${this.split(stopOf(walker)).rest} ${walker.outcome} ${walker.listed()}`,
      );
    };
    return Array.from({ length: PLAYOUTS }).every((_, seed) => isSame(playout(a, seed), playout(b, seed)));
  }
}

function stopOf({ checked, line, state }: Walker): Stop {
  return { line: lineWith(line), state, key: unseededKey(state, checked.key(state)) };
}
