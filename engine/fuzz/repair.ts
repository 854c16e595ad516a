import { asRow, type LinePlan, playLine, type StoredLine } from "../lines/stored-line.js";
import type { Chooser, Walker } from "../lines/walker.js";
import type { Source } from "../play/fault-list.js";
import { violationsAmong } from "../play/faults.js";
import { lineFrom, prefixOf } from "../play/line.js";
import { Realigner, seedOf, type Vocabulary } from "./realign.js";

// Keeps a corpus playable when the rules change. None of this reads V8's counters, so it gives the same rows on every machine.

export const REPAIRING: Source = {
  text: "on a line that was played to repair the corpus or top it up",
  isFurther: true,
};

/** Replays a row. One that turned illegal is realigned. */
export function replayRow(walker: Walker, old: StoredLine, vocabulary: Vocabulary): StoredLine {
  const first = new Realigner(old, vocabulary);
  const row = realigned(walker, old, first, vocabulary);
  if (!first.wasInDoubt || row.outcome === old.outcome) return row;
  const other = realigned(walker, old, new Realigner(old, vocabulary, true), vocabulary);
  // The walker is left at the end of the row that counts.
  return other.outcome === old.outcome ? other : walker.game.faults.from(REPAIRING, () => soundRow(walker, row));
}

function realigned(walker: Walker, old: StoredLine, realigner: Realigner, vocabulary: Vocabulary): StoredLine {
  const { game } = walker;
  const { faults } = game;
  const { met, source } = faults;
  const plan = { ...old, tries: [] as number[] };
  const tries = new Set(old.tries);
  let isRepaired = false;
  const choose: Chooser = () => {
    const isRefused = walker.refused.size > 0;
    // A move that fails a check ends the line, and is not played around.
    isRepaired ||= isRefused && faults.met === met;
    if (isRepaired) faults.source = REPAIRING;
    const label = isRefused && !isRepaired ? undefined : realigner.choose(walker);
    if (!isRefused && tries.delete(realigner.oldDepth)) plan.tries.push(walker.depth);
    return label;
  };
  const row = faults.from(source as Source, () => playLine(walker, plan, choose));
  const isOutdated = (faults.met !== met || row.print !== old.print) && faults.isOutdated(old.start);
  if (!isOutdated && (!isRepaired || faults.met === met)) return asRow(row);
  return faults.from(REPAIRING, () => {
    if (isOutdated) walker.finish(new Realigner(old, vocabulary).choose, lineFrom(game.originFor(seedOf(old))));
    return soundRow(walker, { ...walker.line, tries: old.tries });
  });
}

/** The row, cut before its first violation. One that is older than the change fails nothing, and must not be stored. */
export function soundRow(walker: Walker, plan: LinePlan): StoredLine {
  let row: StoredLine | undefined;
  const [violation] = violationsAmong(walker.game.faults.during(() => (row = playLine(walker, plan))));
  if (!violation || (plan.labels.length === 0 && !plan.tries?.length)) return asRow(row as StoredLine);
  const steps = Math.max(0, Math.min(plan.labels.length, violation.trace?.length ?? 0) - 1);
  return soundRow(walker, { ...prefixOf(plan, steps), tries: plan.tries?.filter((depth) => depth < steps) });
}
