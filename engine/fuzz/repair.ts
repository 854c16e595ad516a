import type { Prefer } from "../lines/choosers.js";
import { following, randomly, upTo } from "../lines/choosers.js";
import { goingBack, playOn } from "../lines/fork.js";
import { GoalLog, goalsOf } from "../lines/goals.js";
import type { LinePlan, StoredLine } from "../lines/stored-line.js";
import { asRow, playLine } from "../lines/stored-line.js";
import type { Chooser, Walker } from "../lines/walker.js";
import type { Stepped } from "../play/deadline.js";
import type { Source } from "../play/fault-list.js";
import { violationsAmong } from "../play/faults.js";
import { type Line, lineFrom, lineId, prefixOf } from "../play/line.js";
import { seededRandom } from "../rules/generator.js";

// Keeps a corpus playable, and as wide as it was, when the rules change. None of this reads V8's counters, so it gives
// the same rows on every machine.

const EXTRA_STEPS = 50;
const REPAIRING: Source = { text: "on a line that was played to repair the corpus", isFurther: true };

/** Replays a row. One that turned illegal goes on with other moves; `vocabulary` holds the labels of the whole corpus. */
export function replayRow(
  walker: Walker,
  old: LinePlan & { print?: string },
  vocabulary: ReadonlySet<string>,
): StoredLine {
  const { game } = walker;
  const { faults } = game;
  const { met } = faults;
  const [own, other] = [following(old.labels), repairing(old, vocabulary)];
  const { source } = faults;
  let isRepaired = false;
  const choose: Chooser = () => {
    // A move that fails a check ends the line, and is not played around.
    isRepaired ||= walker.refused.size > 0 && faults.met === met;
    if (isRepaired) faults.source = REPAIRING;
    return (isRepaired ? other : own)(walker);
  };
  const row = faults.from(source as Source, () => playLine(walker, old, choose));
  const isOutdated = (faults.met !== met || row.print !== old.print) && faults.isOutdated(old.start);
  if (!isOutdated && (!isRepaired || faults.met === met)) return asRow(row);
  return faults.from(REPAIRING, () => {
    if (isOutdated) walker.finish(repairing(old, vocabulary), lineFrom(game.originFor(seedOf(old))));
    return soundRow(walker, { ...walker.line, tries: old.tries });
  });
}

/** The row, cut before its first violation. One that is older than the change fails nothing, and must not be stored. */
function soundRow(walker: Walker, plan: LinePlan): StoredLine {
  let row: StoredLine | undefined;
  const [violation] = violationsAmong(walker.game.faults.during(() => (row = playLine(walker, plan))));
  if (!violation || (plan.labels.length === 0 && !plan.tries?.length)) return asRow(row as StoredLine);
  const steps = Math.max(0, Math.min(plan.labels.length, violation.trace?.length ?? 0) - 1);
  return soundRow(walker, { ...prefixOf(plan, steps), tries: plan.tries?.filter((depth) => depth < steps) });
}

function seedOf(line: Line): number {
  return Number.parseInt(lineId(line).slice(0, 8), 16);
}

/** The line's own label where it is legal. Otherwise one that no row has, as a renamed move would be, or else any. */
export function repairing(line: Line, vocabulary: ReadonlySet<string>): Chooser {
  const roll = seededRandom(seedOf(line));
  return upTo(line.labels.length, (walker) => {
    if (walker.refused.size === 0) return line.labels[walker.depth];
    const unheard = walker.namesOf(walker.choices()).filter((label) => !vocabulary.has(label));
    return unheard.length > 0 ? unheard[Math.floor(roll() * unheard.length)] : randomly(roll)(walker);
  });
}

export interface Regrowth {
  stored: StoredLine[];
  /** Their replay, in the same order. */
  rows: StoredLine[];
  /** The goals that those no longer meet. */
  wanted: Set<string>;
  /** The most that it may play. */
  moves: number;
}

/** New rows for lost goals. It plays on from those that used to meet them, and from new starts, within a budget. */
export function* regrow(
  walker: Walker,
  { stored, rows, wanted, moves }: Regrowth,
  prefer?: Prefer,
): Stepped<StoredLine[]> {
  const roll = seededRandom(0);
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(roll() * items.length)];
  const metBefore = stored.map((row) => [...goalsOf([row])].filter((goal) => wanted.has(goal)));
  const grown: StoredLine[] = [];
  const { game } = walker;
  let movesLeft = moves;
  const tryOnce = (): void => {
    const near = rows.filter((_, at) => metBefore[at].some((goal) => wanted.has(goal)));
    const row = pick(near.length > 0 && roll() < 0.7 ? near : rows);
    const line =
      roll() < 0.3
        ? lineFrom(walker.game.originFor(Math.floor(roll() * 2 ** 32)))
        : prefixOf(row, goingBack(row.labels.length, roll));
    const choose = upTo(2 * row.labels.length + EXTRA_STEPS, randomly(roll, roll() < 0.5 ? prefer : undefined));
    const log = new GoalLog(walker);
    const found = new Map<string, number>();
    for (const step of playOn(walker, { line }, choose)) {
      log.note(step);
      for (const goal of goalsOf([log.goals])) if (wanted.has(goal) && !found.has(goal)) found.set(goal, walker.depth);
    }

    const sound =
      found.size > 0 && soundRow(walker, { ...prefixOf(walker.line, Math.max(...found.values())), tries: [] });
    if (sound && [...goalsOf([sound])].filter((goal) => wanted.delete(goal)).length > 0) grown.push(sound);
  };
  while (movesLeft > 0 && wanted.size > 0) {
    const played = game.moves;
    game.faults.from(REPAIRING, tryOnce);
    movesLeft -= Math.max(1, game.moves - played);
    yield;
  }
  return grown;
}
