import { following } from "../../lines/choosers.js";
import { Walker } from "../../lines/walker.js";
import { Deadline, TIMED_OUT } from "../../play/deadline.js";
import type { Source } from "../../play/fault-list.js";
import type { Game } from "../../play/game.js";
import { type Line, lineFrom, originOf } from "../../play/line.js";
import { FAILED } from "../../play/results.js";
import type { Violation } from "../../play/violation.js";
import type { StateGraph } from "../../search/graph.js";
import { lineTo } from "../../search/tree.js";
import { isObject } from "../../util/data.js";
import { RulegateError } from "../../util/errors.js";
import { eachLeaf, pathOf } from "../../util/leaves.js";
import { grouped, listed, traceText } from "../../util/text.js";

// A counter in the view makes every round of a loop a new state, so the graph shows no cycle. Lines can.

const LONGEST_STRETCH = 8;
const REPEATS = 1000;
const MOST_WATCHED_STEPS = 5000;
const WIDE = 16;
const MOST_STRETCHES = 50;
/** No further stretch is tried after so many steps. */
const TRYING_STEPS = 3000;
// Numbers grow here as they seldom do in play, and may make the rules slow. Giving up then is no fault of theirs.
const [TRYING_SECONDS, MOST_ACTIONS] = [5, 10_000];

const REPEATING: Source = { text: "while a loop was repeated" };
/** A field with such a word in its name says that the turn has passed. */
const TURNS = /^(turn|round|day|night|week|month|year|season|wave|level|floor|generation|age|era|fullmove)s?$/;
/** One with such a word only counts moves. */
const CLOCKS =
  /^(move|halfmove|ply|plies|step|tick|time|clock|frame|action|passe?|id|seq|sequence|nonce|version|seed|rng)s?$/;

/** The last `length` moves of a line, over which only numbers grew. */
export interface Stretch {
  line: Line;
  length: number;
}

interface Reading {
  /** The player, and all of the view but its numbers. */
  rest: unknown[];
  numbers: number[];
}

function readingOf(player: string | undefined, view: unknown): Reading {
  const reading: Reading = { rest: [player], numbers: [] };
  eachLeaf(view, (leaf, path) => {
    if (typeof leaf === "number") reading.numbers.push(leaf);
    reading.rest.push(path[path.length - 1], typeof leaf === "number" ? 0 : isObject(leaf) ? String(leaf) : leaf);
  });
  return reading;
}

function onlyGrew(before: Reading, after: Reading): boolean {
  return (
    before.rest.length === after.rest.length &&
    after.numbers.every((number, at) => number >= before.numbers[at]) &&
    after.rest.every((part, at) => part === before.rest[at])
  );
}

/** The fields that grew and are worth a word. None if a turn has passed. */
function gains(before: Reading, view: unknown): string[] {
  const grown: string[] = [];
  let at = 0;
  eachLeaf(view, (leaf, path) => typeof leaf === "number" && leaf > before.numbers[at++] && grown.push(pathOf(path)));
  const isOf = (kind: RegExp, path: string): boolean =>
    (path.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).some((word) => kind.test(word.toLowerCase()));
  return grown.some((path) => isOf(TURNS, path)) ? [] : grown.filter((path) => !isOf(CLOCKS, path));
}

/** Without an end, turns or rewards, a number that grows is just the game. */
function mayHideLoops({ rules }: Game): boolean {
  return (rules.outcome ?? rules.player ?? rules.reward) !== undefined;
}

/** Looks at the views along lines, for stretches that might be repeated. */
export class StretchFinder {
  readonly stretches = new Map<string, Stretch>();
  private line: Line | undefined;
  private recent: (Reading & { player: string | undefined })[] = [];
  private depth = 0;
  private stepsLeft = MOST_WATCHED_STEPS;

  readonly onView = (walker: Walker, view: unknown): void => {
    const { line, depth, checked, state } = walker;
    if (this.stepsLeft-- <= 0 || walker.outcome !== undefined || !mayHideLoops(walker.game)) return;
    const player = checked.playerAt(state);
    if (line !== this.line || depth !== this.depth + 1 || player !== this.recent[0].player) this.recent = [];
    const reading = { ...readingOf(player, view), player };
    const at = this.recent.findIndex((earlier) => onlyGrew(earlier, reading));
    const key = at < 0 ? undefined : JSON.stringify(line.labels.slice(-at - 1));
    if (
      key &&
      !this.stretches.has(key) &&
      this.stretches.size < MOST_STRETCHES &&
      gains(this.recent[at], view).length > 0
    )
      this.stretches.set(key, { line: lineFrom(line, [...line.labels]), length: at + 1 });
    this.recent = [reading, ...this.recent.slice(0, LONGEST_STRETCH - 1)];
    [this.line, this.depth] = [line, depth];
  };

  /** Walks some of the search's longest lines, for a small share of its moves. */
  walkSearch(game: Game, { tree, starts, depth, size, expanded, total }: StateGraph): void {
    const moves = total.moves.count;
    // A step lists its state's moves, which in a wide game is most of the work.
    const least = moves < WIDE * expanded ? Math.min(moves / 2, 150) : 0;
    const steps = Math.max(least, Math.min(expanded / 25, 2000));
    const lines = Math.min(size - starts[depth], Math.ceil(steps / (depth + 1)));
    const walker = new Walker(game, { inPlace: true, onView: this.onView });
    this.stepsLeft = MOST_WATCHED_STEPS;
    for (let index = 0; index < lines; index++) {
      const labels = lineTo(tree, starts[depth] + Math.floor(((index + 0.5) * (size - starts[depth])) / lines));
      walker.finish(following(labels.slice(0, Math.ceil(steps))));
    }
  }
}

/** Looks along the samples, and along some lines of a search that was cut. */
export function reportHiddenLoops(game: Game, graph: StateGraph, finder: StretchFinder): void {
  if (mayHideLoops(game) && graph.truncated.some((cause) => cause !== "branch")) finder.walkSearch(game, graph);
  if (finder.stretches.size > 0) reportRepeated(game, [...finder.stretches.values()]);
}

/** Reports the first stretch that can be played very many times in a row. It is seen, not proved. */
export function reportRepeated(game: Game, stretches: readonly Stretch[]): void {
  const { faults } = game;
  const { source } = faults;
  try {
    const found = new Deadline(TRYING_SECONDS).guard(() =>
      faults.from(REPEATING, () => firstRepeated(game, stretches)),
    );
    if (found && found !== TIMED_OUT) faults.add(found);
  } catch (error) {
    // A limit was met, such as that on a view's size.
    if (!(error instanceof RulegateError)) throw error;
  }
  faults.interrupt(source);
}

function firstRepeated(game: Game, stretches: readonly Stretch[]): Violation | undefined {
  const walker = new Walker(game, { inPlace: true });
  let stepsLeft = TRYING_STEPS;
  for (const { line, length } of stretches.toSorted((a, b) => a.line.labels.length - b.line.labels.length)) {
    const [trace, loop] = [line.labels.slice(0, -length), line.labels.slice(-length)];
    if (
      stepsLeft <= 0 ||
      loop.some((label) => game.faults.entryFor({ kind: "forbid", check: "endless-gain" }, label) >= 0)
    )
      continue;
    const grown = repeat(walker, lineFrom(line, trace), loop);
    stepsLeft -= walker.depth;
    if (grown.length === 0) continue;
    const message = `\`${traceText(loop)}\` was repeated ${grouped(REPEATS)} times in one turn, while only ${listed(grown, 3)} grew. That it never stops is seen, not proved`;
    return { kind: "forbid", check: "endless-gain", message, trace, loop, isUnproved: true, ...originOf(line) };
  }
  return undefined;
}

/** What still grew in the last round, or nothing if the loop broke off. */
function repeat(walker: Walker, line: Line, loop: string[]): string[] {
  const { checked } = walker;
  const first = line.labels.length;
  let [before, grown, player]: [Reading | undefined, string[], string | undefined] = [undefined, [], undefined];
  const labels = [...line.labels, ...new Array(REPEATS).fill(loop).flat()];
  for (const step of walker.walk(following(labels), lineFrom(line))) {
    const made = walker.depth - first;
    if (made === 0) player = checked.playerAt(walker.state);
    if (
      made > 0 &&
      (step?.weight !== undefined || walker.outcome !== undefined || checked.playerAt(walker.state) !== player)
    )
      return [];
    if (made < 0 || made % loop.length > 0) continue;
    const view = checked.view(walker.state);
    if (view === FAILED || walker.listedCount > MOST_ACTIONS) return [];
    const reading = readingOf(player, view);
    grown = before && onlyGrew(before, reading) ? gains(before, view) : [];
    if (before && grown.length === 0) return [];
    before = reading;
  }
  return walker.depth === labels.length ? grown : [];
}
