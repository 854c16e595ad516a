import { hashText } from "../hash/hash.js";
import type { StoredLine } from "../lines/stored-line.js";
import { sidesOf } from "../measure/depths.js";
import { compare as compareStates } from "../measure/figures/states.js";
import { isObject, mapRecord, namesIn, own } from "../util/data.js";
import { isSame } from "../util/values.js";
import type { Baseline } from "./baseline.js";
import { FORMAT_VERSION } from "./baseline.js";
import type { Stored } from "./stored.js";
import { correctionsOf, isPinOfFormat1 } from "./v1/measure.js";

// What an older format stored is put into today's before it is judged, so nothing further on knows of that format.

/** Today's rules, as today's format measures them and as the stored one did. */
export interface Today {
  after?: Baseline;
  older?: Baseline;
}

/** The oldest format among a scenario's files. */
export function formatOf(stored: Stored | undefined): number {
  const hasOldPins = Object.values(stored?.pins ?? {}).some(isPinOfFormat1);
  return hasOldPins ? 1 : (stored?.baseline?.formatVersion ?? FORMAT_VERSION);
}

/** Whether upgrading it takes a second measurement. */
export function needsMeasuring(stored: Stored | undefined): boolean {
  return formatOf(stored) === 1;
}

/** Each figure that today's rules still give in the old format becomes today's. The others stay, and so still differ. */
function carriedOver(stored: unknown, older: unknown, today: unknown): unknown {
  if (isSame(stored, older)) return today;
  if (!isObject(stored) || !isObject(older) || !isObject(today)) return stored;
  const partOf = (name: string): unknown => carriedOver(own(stored, name), own(older, name), own(today, name));
  if (Array.isArray(stored))
    return stored.every(isObject) ? stored.map((part, at) => partOf(String(at)) ?? part) : stored;
  return Object.fromEntries(
    namesIn(stored, today)
      .map((name) => [name, partOf(name)])
      .filter(([, part]) => part !== undefined),
  );
}

function upgradedPin(pin: StoredLine, older: StoredLine | undefined, today: StoredLine | undefined): StoredLine {
  if (!isPinOfFormat1(pin) || !older || !today) return pin;
  if (isSame(pin.labels, older.labels) && pin.print === older.print) return today;
  const prints = pin.prints.map((print, step) => (print === older.prints[step] ? today.prints[step] : print));
  return { ...pin, prints, print: hashText(prints) };
}

/** What is stored, in today's format. */
export function upgraded(stored: Stored, { after, older }: Today): Stored {
  if (!after || !older || !needsMeasuring(stored)) return stored;
  const pins = mapRecord(stored.pins, (pin, name) => upgradedPin(pin, own(older.pins, name), own(after.pins, name)));
  const { baseline: old, corpus } = stored;
  if (old?.formatVersion !== 1) return { ...stored, pins, baseline: old && { ...old, pins } };
  const figures = [old, older, after].map(({ pins: _pins, corpus: _corpus, ...rest }) => rest);
  const baseline = {
    ...(carriedOver(figures[0], figures[1], figures[2]) as Baseline),
    pins,
    ...(corpus && { corpus }),
  };
  // Where the old format miscounted, a fall in its counts may be none in today's.
  const isMiscounted = older.states.total !== after.states.total;
  const falls = isMiscounted ? compareStates(sidesOf(old, older)).filter(({ verdict }) => verdict === "collapse") : [];
  return { ...stored, pins, baseline, ...(falls.length > 0 && { findings: falls }) };
}

/** What a user should know of an upgrade that is due. */
export function upgradeNotes(from: number, { after, older }: Today): string[] {
  return from === 1 && after && older ? correctionsOf(older, after) : [];
}
