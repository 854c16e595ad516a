import { following, type Prefer, randomly, upTo } from "../play/choosers.js";
import { type Line, lineFrom, type Origin } from "../play/line.js";
import { Meeting } from "../play/prints.js";
import type { Violation } from "../play/violation.js";
import type { Chooser, Walker } from "../play/walker.js";
import { seededRandom } from "../rules/generator.js";
import { type CorpusRow, goalsOf, rowId, rowOf, stepsIn } from "./corpus.js";

// None of this reads V8's counters, so it gives the same rows on every machine.

const LEAST_REGROWTH_STEPS = 20_000;
const EXTRA_STEPS = 50;

export interface ReplayedCorpus {
  rows: CorpusRow[];
  violations: Violation[];
}

/** Replays rows. One that turned illegal goes on with other moves; `vocabulary` holds the labels of the whole corpus. */
export function replayRows(
  walker: Walker,
  stored: readonly CorpusRow[],
  vocabulary: ReadonlySet<string>,
): ReplayedCorpus {
  const { game } = walker;
  const violations = new Map<string, Violation>();
  const rows = stored.map((old) => {
    let row = rowOf(walker, old, old.tries);
    let origin: Origin = old;
    // A deck with a card that was since removed is no fault of the rules.
    if (walker.violations.size > 0 && old.start !== undefined && game.starts?.isOutdated(old.start)) {
      origin = game.originFor(seedOf(old));
      walker.violations.clear();
    }
    const isIllegal =
      walker.violations.size === 0 && row.labels.length < old.labels.length && walker.outcome === undefined;
    if (isIllegal || origin !== old) {
      walker.finish(repairing(old, vocabulary), lineFrom(origin));
      row = rowOf(walker, walker.line, old.tries);
    }
    for (const [key, violation] of walker.violations) if (!violations.has(key)) violations.set(key, violation);
    walker.violations.clear();
    return row;
  });
  return { rows, violations: [...violations.values()] };
}

function seedOf(line: Line): number {
  return Number.parseInt(rowId(line).slice(0, 8), 16);
}

/** The line's own label where it is legal. Otherwise one that no row has, as a renamed move would be, or else any. */
function repairing(line: Line, vocabulary: ReadonlySet<string>): Chooser {
  const roll = seededRandom(seedOf(line));
  return upTo(line.labels.length, (walker) => {
    if (walker.refused.size === 0) return line.labels[walker.depth];
    const unheard = walker.namesOf(walker.choices()).filter((label) => !vocabulary.has(label));
    return unheard.length > 0 ? unheard[Math.floor(roll() * unheard.length)] : randomly(roll)(walker);
  });
}

/**
 * New rows for goals that `rows`, the replay of `stored`, do not meet. It plays on from those that used to, and from new
 * starts, within a fixed number of steps.
 */
export function regrow(
  walker: Walker,
  stored: readonly CorpusRow[],
  rows: readonly CorpusRow[],
  wanted: Set<string>,
  prefer?: Prefer,
): ReplayedCorpus {
  const roll = seededRandom(0);
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(roll() * items.length)];
  const metBefore = stored.map((row) => [...goalsOf([row])].filter((goal) => wanted.has(goal)));
  const grown: CorpusRow[] = [];
  for (
    let stepsLeft = Math.max(LEAST_REGROWTH_STEPS, stepsIn(stored));
    stepsLeft > 0 && wanted.size > 0 && walker.violations.size === 0;
  ) {
    const near = rows.filter((_, at) => metBefore[at].some((goal) => wanted.has(goal)));
    const row = pick(near.length > 0 && roll() < 0.7 ? near : rows);
    const isFresh = roll() < 0.3;
    const kept = isFresh
      ? []
      : row.labels.slice(0, row.labels.length + 1 - Math.floor((row.labels.length + 1) ** roll()));
    const [known, free] = [following(kept), randomly(roll, roll() < 0.5 ? prefer : undefined)];
    const choose = upTo(2 * row.labels.length + EXTRA_STEPS, () => (walker.depth < kept.length ? known : free)(walker));
    const origin = isFresh ? walker.game.originFor(Math.floor(roll() * 2 ** 32)) : row;
    const meeting = new Meeting(walker);
    let length = -1;
    for (const step of walker.walk(choose, lineFrom(origin))) {
      stepsLeft--;
      meeting.note(step);
      for (const goal of goalsOf([meeting.met])) if (wanted.delete(goal)) length = walker.depth;
    }
    if (length >= 0) grown.push(rowOf(walker, lineFrom(origin, walker.line.labels.slice(0, length)), []));
  }
  return { rows: grown, violations: [...walker.violations.values()] };
}
