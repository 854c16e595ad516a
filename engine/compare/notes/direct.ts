// Notes on moves that were played from one state in both versions, and came out otherwise.

import { OUTCOME, PLAYER } from "../../lines/transcript.js";
import { groupBy } from "../../util/data.js";
import { type Draft, gathered } from "./draft.js";
import { effectsOf, numberIn } from "./effects.js";
import { noteOf, valuesOf } from "./note.js";
import type { PlayedState } from "./played.js";
import { type Comparison, isTerm, type Pair, resultsUnlike } from "./steps.js";
import { whereOf } from "./where.js";

/** Long enough for a few prompts in a row. */
const LONGEST_DELAY = 6;
const PAIRS_TO_FOLLOW = 500;
/** So many moves with one change, if they are most that there are, have a cause in common. */
const [LEAST_FOR_ALL, SHARE_FOR_ALL] = [4, 0.8];

function draftAt(pair: Pair): Draft[] {
  const { old, now, parent } = pair;
  const unlike = parent?.differing.length ? [] : resultsUnlike(pair);
  if (unlike.length === 0) return [];
  // The first state that shifted luck makes another.
  if (parent?.isShifted) {
    const draws = { field: "(draws)", before: String(parent.old.seen.draws), after: String(parent.now.seen.draws) };
    return [noteOf("luck", "", [draws], { at: parent.now, steps: [] })];
  }
  // A finished game has no player, and its outcome says that better.
  const fields = unlike.filter((field) => field !== PLAYER || !unlike.includes(OUTCOME));
  const from = (field: string): string | undefined => parent && now.before(field);
  const effects = effectsOf(
    fields,
    from,
    (field) => old.after(field),
    (field) => now.after(field),
  );
  return effects.length > 0 ? [noteOf(parent ? "effect" : "start", now.name, effects, { at: now, steps: [pair] })] : [];
}

const moves = (state: PlayedState, field: string): boolean => state.before(field) !== state.after(field);

function sizeOf(state: PlayedState, field: string): number {
  const [from, to] = [state.before(field), state.after(field)].map(numberIn);
  return from === undefined || to === undefined ? Number(moves(state, field)) : Math.abs(to - from);
}

/**
 * The steps after which the version that did nothing at `step` has caught up, on the lines that go on from it. Empty if
 * they do not say, and undefined if the versions stay apart. A field that is merely reset has not caught up.
 */
function delaysAfter(step: Pair, onApart: (steps: number) => void): number[] | undefined {
  const { differing } = step;
  const lagging = (["now", "old"] as const).find((side) => !differing.some((field) => moves(step[side], field)));
  if (!lagging || resultsUnlike(step).some(isTerm)) return undefined;
  const leading = lagging === "now" ? "old" : "now";
  const delays: number[] = [];
  const queue = [...step.next];
  for (const [at, pair] of queue.entries()) {
    const steps = pair.now.depth - step.now.depth;
    const catchesUp = (field: string): boolean => sizeOf(pair[lagging], field) > sizeOf(pair[leading], field);
    if (pair.isSame && pair.parent?.differing.every(catchesUp)) delays.push(lagging === "now" ? steps : -steps);
    if (pair.isSame) continue;
    if (steps >= LONGEST_DELAY || pair.now.after(OUTCOME) !== "ongoing" || at > PAIRS_TO_FOLLOW) return undefined;
    if (pair.next.length === 0) onApart(steps);
    queue.push(...pair.next);
  }
  return delays;
}

function withDelay(draft: Draft): Draft {
  let longestApart = 0;
  const onApart = (steps: number): void => {
    longestApart = Math.max(longestApart, steps);
  };
  const steps = draft.kind === "effect" ? draft.steps : [];
  const all = steps.map((step) => delaysAfter(step, onApart));
  const delays = all.flatMap((some) => some ?? []);
  const isOneWay = new Set(delays.map(Math.sign)).size === 1;
  // A line that is still apart when all others have met again may never.
  if (all.includes(undefined) || !isOneWay || longestApart >= Math.max(...delays.map(Math.abs))) return draft;
  return { ...draft, delay: Math.sign(delays[0]) * Math.min(...delays.map(Math.abs)) };
}

/** If most moves show one change, it is not theirs: it is one note, on the states in which it happens. */
function withCommonCause(drafts: Draft[], { pairs }: Comparison): Draft[] {
  const comparable = pairs.filter(({ parent }) => parent?.isSame);
  const least = Math.max(LEAST_FOR_ALL, SHARE_FOR_ALL * new Set(comparable.map(({ now }) => now.name)).size);
  return [...groupBy(drafts, valuesOf).values()].flatMap((alike) => {
    if (alike.length < least) return alike;
    const steps = alike.flatMap((draft) => draft.steps);
    const inside = new Set(steps.map(({ parent }) => parent?.now as PlayedState));
    const from = comparable.map(({ parent, isSame }) => ({ state: parent?.now as PlayedState, isSame }));
    if (from.some(({ state, isSame }) => isSame && inside.has(state))) return alike;
    const outside = new Set(from.filter(({ state }) => !inside.has(state)).map(({ state }) => state));
    const where = whereOf([...inside], [...outside]);
    return [{ ...alike[0], move: "", moves: alike.map(({ move }) => move), steps, ...(where && { where }) }];
  });
}

export function directDrafts(comparison: Comparison): Draft[] {
  return gathered(comparison.pairs.flatMap(draftAt));
}

/** The same, with all that the rest of the comparison can add. */
export function refinedDrafts(drafts: Draft[], comparison: Comparison): Draft[] {
  return withCommonCause(drafts.map(withDelay), comparison);
}
