import { hashText } from "../hash/hash.js";
import type { StoredLine } from "../lines/stored-line.js";
import { isStopped, sidesOf } from "../measure/depths.js";
import { compare as compareStates } from "../measure/figures/states.js";
import { knownName } from "../play/known.js";
import { isObject, mapRecord, namesIn, own } from "../util/data.js";
import { isSame } from "../util/values.js";
import { type Baseline, FORMAT_VERSION } from "./baseline.js";
import { type Stored, withLines } from "./stored.js";
import { correctionsOf, isPinOfFormat1 } from "./v1/measure.js";

// What is stored may hold less than today's files would: its format is older, or the engine had no `clone` then. That
// is no change in play. So it is brought up to date before it is judged, and nothing further on knows of it.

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

export function isOutdated(stored: Stored | undefined, after: Baseline): boolean {
  const { baseline } = stored ?? {};
  return (
    formatOf(stored) < FORMAT_VERSION ||
    (!!baseline && baseline.lacksClone !== after.lacksClone && (!!baseline.lacksClone || !triesMoves(baseline)))
  );
}

/** How the rules must be measured a second time to be held against it, if they must. */
export function olderWayOf(stored: Stored | undefined, after: Baseline): "format 1" | "without clone" | undefined {
  if (formatOf(stored) === 1) return "format 1";
  return stored?.baseline?.lacksClone && !after.lacksClone && triesMoves(stored.baseline) ? "without clone" : undefined;
}

function triesMoves({ samples, pins, corpus = [] }: Baseline): boolean {
  return !!samples || Object.keys(pins).length > 0 || corpus.some(({ tries }) => tries?.length);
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
  if (!older || !today) return pin;
  if (isSame(pin.labels, older.labels) && pin.print === older.print) return today;
  const prints = pin.prints.map((print, step) => (print === older.prints[step] ? today.prints[step] : print));
  return { ...pin, prints, print: hashText(prints) };
}

/** By a second measurement in the older way. */
function remeasured(stored: Stored, older: Baseline, after: Baseline): Stored {
  const pins = mapRecord(stored.pins, (pin, name) => upgradedPin(pin, own(older.pins, name), own(after.pins, name)));
  const { baseline: old } = stored;
  // Pins of format 1 may lie beside a later baseline.
  if (!old || (older.formatVersion === 1) !== (old.formatVersion === 1)) return withLines(stored, { ...stored, pins });
  const figures = [withNewFacts(old, older), older, after].map(
    ({ pins: _pins, corpus: _corpus, corpusPaths: _paths, ...rest }) => rest,
  );
  const baseline = carriedOver(figures[0], figures[1], figures[2]) as Baseline;
  // Where the old format miscounted, a fall in its counts may be none in today's.
  const isMiscounted = older.states.total !== after.states.total;
  const falls = isMiscounted ? compareStates(sidesOf(old, older)).filter(({ verdict }) => verdict === "collapse") : [];
  return withLines({ ...stored, baseline, ...(falls.length > 0 && { findings: falls }) }, { ...stored, pins });
}

/** What format 3 added is taken as today's rules give it. */
function withNewFacts(old: Baseline, today: Baseline): Baseline {
  if (old.formatVersion >= 3) return old;
  const { formatVersion, paths, lacksClone, refusalChanges } = today;
  const causes = new Map(today.known.map((entry) => [knownName(entry), entry.causes]));
  // Where play has changed, a goal that is out of reach today may not have been then.
  const isSamePlay = isSame(old.states, today.states);
  const facts = {
    ...old,
    ...{ formatVersion, paths, lacksClone, refusalChanges, impossible: isSamePlay ? today.impossible : undefined },
    known: old.known.map((entry) => ({ ...entry, causes: causes.get(knownName(entry)) })),
    samples: old.samples && { ...old.samples, hits: today.samples?.hits },
    // Nothing was forbidden unless the policy said so.
    ...(!old.policy.forbid && { policy: { ...old.policy, forbid: today.policy.forbid }, softLock: today.softLock }),
  };
  return { ...JSON.parse(JSON.stringify(facts)), pins: old.pins };
}

/** What is stored, as today's files would hold it. */
export function upgraded(stored: Stored, { after, older }: Today): Stored {
  if (!after || isStopped(after)) return stored;
  const { baseline, ...rest } = older && olderWayOf(stored, after) ? remeasured(stored, older, after) : stored;
  // A line that is as it was meets what it did, although no older file says all that that is.
  const isOlder = formatOf(stored) < FORMAT_VERSION || !baseline || older !== undefined;
  const pins = mapRecord(rest.pins, (pin, name) =>
    isOlder && own(after.pins, name)?.print === pin.print ? after.pins[name] : pin,
  );
  const endings = new Map(isOlder ? after.corpus?.map((row) => [row.print, row.endings]) : []);
  const corpus = rest.corpus?.map((row) =>
    endings.get(row.print) ? { ...row, endings: endings.get(row.print) } : row,
  );
  const lines = { pins, corpus, corpusPaths: rest.corpusPaths ?? (rest.corpus && after.corpusPaths) };
  if (!baseline) return withLines(rest, lines);
  const { lacksClone: _lacksClone, ...figures } = withNewFacts(baseline, after);
  // `clone` matters only where it makes moves be tried.
  const lacksClone = baseline.formatVersion < 3 || !triesMoves(baseline) ? after.lacksClone : baseline.lacksClone;
  return withLines({ ...rest, baseline: { ...figures, ...(lacksClone && { lacksClone }) } }, lines);
}

/** What a user should know of an upgrade that is due. */
export function upgradeNotes(from: number, { after, older }: Today): string[] {
  return from === 1 && after && older ? correctionsOf(older, after) : [];
}
