import type { Deed } from "./features.js";

// Two cards that meet wrongly run no new branch where cards are data. But the second then does something unusual for it.
// So the first few plays of each move or item settle what is usual: the gain in each field on which most of them agree.

const [PLAYS, AGREEING] = [12, 9];
/** Labels with coordinates have no end. */
const MOST_CAUSES = 5000;

type Gains = Deed["gains"];

/** By cause, and then by field. NaN stands for a gain that varies. */
export type Habits = Map<number, Gains>;
/** The plays of causes that have no habit yet. */
export type Plays = Map<number, Gains[]>;

export function notePlay(plays: Plays, habits: Habits, cause: number, gains: Gains): void {
  if (habits.has(cause) || (!plays.has(cause) && plays.size + habits.size >= MOST_CAUSES)) return;
  const earlier = plays.get(cause) ?? [];
  if (earlier.length < PLAYS) plays.set(cause, [...earlier, gains]);
}

/** Moves the causes with enough plays from `plays` to `habits`. */
export function settle(plays: Plays, habits: Habits): void {
  for (const [cause, all] of plays) {
    if (all.length < PLAYS) continue;
    const usualAt = (place: number): number => {
      const gains = all.map((one) => one.get(place) ?? 0);
      return gains.find((gain) => gains.filter((other) => other === gain).length >= AGREEING) ?? Number.NaN;
    };
    const places = new Set(all.flatMap((gains) => [...gains.keys()]));
    habits.set(cause, new Map([...places].map((place) => [place, usualAt(place)])));
    plays.delete(cause);
  }
}

export function isUnusual(habit: Gains, gains: Gains): boolean {
  const differs = (place: number): boolean => {
    const usual = habit.get(place) ?? 0;
    return !Number.isNaN(usual) && usual !== (gains.get(place) ?? 0);
  };
  return [...habit.keys(), ...gains.keys()].some(differs);
}
