import { CheckedRules } from "../play/checked-rules.js";
import type { Game } from "../play/game.js";
import { FAILED } from "../play/results.js";
import { randomAt } from "../rules/generator.js";
import { Seeded } from "../rules/seeded.js";
import type { StateGraph } from "../search/graph.js";
import { lineTo } from "../search/tree.js";
import { className, compareText, isObject, isPlain } from "../util/data.js";
import { listed } from "../util/text.js";
import { canonicalText, contentOf, numbersOf } from "../util/values.js";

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
  const splitter = new Splitter(new CheckedRules(game), lines[0]);
  const runs = lines.slice(0, 3).map((line) => splitter.statesAlong(line).map((state) => splitter.split(state)));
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
  const firsts = new Map<string, { state: unknown; suspects: Split["suspects"] }>();
  const cleared = new Set<string>();
  for (const line of lines) {
    for (const state of splitter.statesAlong(line)) {
      const { suspects, rest } = splitter.split(state);
      const first = firsts.get(rest) ?? { state, suspects };
      firsts.set(rest, first);
      const names = [...new Set([...suspects.keys(), ...first.suspects.keys()])];
      const culprits = names.filter((name) => suspects.get(name) !== first.suspects.get(name));
      if (culprits.length === 0 || cleared.has(culprits.join())) continue;
      if (splitter.playAlike(state, first.state)) return culprits;
      cleared.add(culprits.join());
    }
  }
  return undefined;
}

class Splitter {
  /** Top-level lists and texts that are longer after every step of a line, whatever their names. */
  private readonly growing: string[];

  constructor(
    private readonly checked: CheckedRules,
    line: readonly string[],
  ) {
    const keys = this.statesAlong(line).map((state) => this.keyOf(state));
    const lengthOf = (key: unknown, name: string): number =>
      (key as Record<string, { length?: number }> | undefined)?.[name]?.length ?? Number.NaN;
    this.growing = Object.keys(isPlain(keys[0]) ? keys[0] : {}).filter((name) =>
      keys.slice(1).every((key, index) => lengthOf(key, name) > lengthOf(keys[index], name)),
    );
  }

  /** As far as the line can be played. */
  statesAlong(line: readonly string[]): unknown[] {
    const states = [this.checked.start()];
    for (const label of line) {
      const state = states.at(-1);
      if (state === FAILED || this.checked.outcome(state) !== undefined) break;
      states.push(this.checked.follow(state, label));
    }
    return states.filter((state) => state !== FAILED);
  }

  split(state: unknown): Split {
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
    return { rest: canonicalText(strip(this.keyOf(state), "")), suspects };
  }

  /** Whether a few playouts from two states never tell them apart. An id such as `targetId` soon does. */
  playAlike(a: unknown, b: unknown): boolean {
    const { checked } = this;
    for (let playout = 0; playout < PLAYOUTS; playout++) {
      let pair = [a, b];
      for (let step = 0; step < PLAYOUT_LENGTH; step++) {
        const outcomes = pair.map((state) => checked.outcome(state));
        if (outcomes[0] !== outcomes[1] || this.split(pair[0]).rest !== this.split(pair[1]).rest) return false;
        if (outcomes[0] !== undefined) break;
        const listings = pair.map((state) => checked.list(state));
        const [{ labels }, other] = listings;
        if (labels.join() !== other.labels.join()) return false;
        if (labels.length === 0) break;
        const label = checked.labels.names[labels[Math.floor(randomAt(playout, step) * labels.length)]];
        const next = pair.map((state, side) => checked.follow(state, label, listings[side]));
        if ((next[0] === FAILED) !== (next[1] === FAILED)) return false;
        if (next[0] !== FAILED) pair = next;
      }
    }
    return true;
  }

  private keyOf(state: unknown): unknown {
    const key = this.checked.key(state);
    return state instanceof Seeded && isObject(key) ? key.state : key;
  }
}
