import type { Suspect } from "../../audit/lines.js";
import { TRYING } from "../../audit/offers.js";
import type { Pins } from "../../baseline/pins.js";
import { addShape, type Shape, storedPaths } from "../../hash/shape.js";
import { firstChange, inParts, planOf, type StoredLine } from "../../lines/stored-line.js";
import { unlessInterrupted } from "../../play/deadline.js";
import type { Source } from "../../play/fault-list.js";
import { type Line, originOf } from "../../play/line.js";
import { misbehaviour, violationOn } from "../../play/violation.js";
import { sortedRecord } from "../../util/data.js";
import type { RegrowJob } from "../jobs/lines.js";
import type { JobOptions, Runner } from "./runner.js";

/** Small enough to keep all cores busy to the end, and large enough to be worth a job. */
const STEPS_PER_PART = 600;
const ON_THE_CORPUS: JobOptions = {
  keepsModules: true,
  source: { text: "on a line of the corpus", hasOldStarts: true },
};
const AUDITING: Source = { text: "on a line that is new or has changed", hasOldStarts: true };

const labelsIn = (lines: readonly Line[]): Set<string> => new Set(lines.flatMap(({ labels }) => labels));

/** The pins as today's rules play them. */
export async function replayPins(runner: Runner, name: string, pins: Record<string, Line>): Promise<Pins> {
  const lines = Object.entries(pins).map(([pin, line]) => ({ ...planOf(line), name: pin }));
  const played = lines.length > 0 ? (await runner.run("lines", name, { lines }, { keepsModules: true })).lines : [];
  return sortedRecord(played.map((line, at) => [lines[at].name, line]));
}

/** The rows as today's rules play them, in the same order, and the fields of the views at their ends. */
export async function replayRows(
  runner: Runner,
  name: string,
  rows: readonly StoredLine[],
  isAside = false,
): Promise<{ rows: StoredLine[]; shapes: Shape[] }> {
  const vocabulary = labelsIn(rows);
  const parts = inParts(rows, STEPS_PER_PART);
  const results = await allOf(
    parts.map((lines) => runner.run("lines", name, { lines, vocabulary, isAside }, ON_THE_CORPUS)),
  );
  const stretches = results.flatMap(({ stretches }) => stretches);
  if (stretches.length > 0 && !runner.faultsOf(name).hasFailed)
    await runner.run("stretches", name, stretches, ON_THE_CORPUS);
  return { rows: results.flatMap(({ lines }) => lines), shapes: results.map(({ shape }) => shape) };
}

export function pathsIn(shapes: readonly Shape[]): string[] {
  const total: Shape = new Map();
  for (const shape of shapes) addShape(total, shape);
  return Object.keys(storedPaths(total));
}

/** Rows for what the corpus does not meet. */
export async function regrowRows(runner: Runner, name: string, job: RegrowJob): Promise<StoredLine[]> {
  return job.wanted.size > 0 || job.code ? runner.run("regrow", name, job, ON_THE_CORPUS) : [];
}

/** The lines that are new, or not as they were. */
export function suspectsAmong(
  now: readonly StoredLine[],
  oldOf: (line: StoredLine, at: number) => StoredLine | undefined,
): Suspect[] {
  return now.flatMap((line, at) => {
    const old = oldOf(line, at);
    const change = old && firstChange(old, line);
    return old && !change ? [] : [{ line, changedFrom: change && Math.max(0, change.step - 1) }];
  });
}

/** Audits lines in new modules. `olds` are the lines that there were, and `all` those that there are. */
export async function auditLines(
  runner: Runner,
  name: string,
  suspects: Suspect[],
  olds: readonly Line[],
  all: readonly Line[],
): Promise<void> {
  if (suspects.length === 0) return;
  const { unsteady, offers } = await runner.run(
    "audit",
    name,
    { suspects, vocabulary: labelsIn(olds) },
    { source: AUDITING },
  );
  if (unsteady) await blameSharedState(runner, name, unsteady, all);
  if (offers.along.length + offers.doubtful.length > 0)
    await runner.run("tryOffers", name, offers, { source: TRYING, keepsModules: true }).catch(unlessInterrupted);
}

/** A line went two ways. This halves the others until it has one that changes it. */
export async function blameSharedState(runner: Runner, name: string, line: Line, all: readonly Line[]): Promise<void> {
  const printAfter = async (others: readonly Line[]): Promise<string | undefined> => {
    const lines = [...others, line].map((one) => ({ ...planOf(one), tries: [] }));
    return (await runner.run("lines", name, { lines }, { source: AUDITING, isFresh: true })).lines.at(-1)?.print;
  };
  const alone = await printAfter([]);
  let others = (await printAfter([line])) === alone ? all : [line];
  while (others.length > 1) {
    const half = others.slice(0, others.length >> 1);
    others = (await printAfter(half)) === alone ? others.slice(half.length) : half;
  }
  const other = others.length > 0 && (await printAfter(others)) !== alone && others[0];
  // A line that a violation cut short goes two ways for that reason.
  if (!other && runner.faultsOf(name).hasFailed) return;
  const message = "one game changes the next: this line goes another way after other play in the same process";
  const details = other ? { otherTrace: other.labels, otherOrigin: originOf(other) } : {};
  runner
    .faultsOf(name)
    .keep({ violation: violationOn(misbehaviour("shared-state", message, details), line), isWarning: false });
}

/** Like `Promise.all`, but it waits for every job, so that the faults of all are in. */
export async function allOf<Results extends unknown[]>(
  jobs: { [At in keyof Results]: Promise<Results[At]> },
): Promise<Results> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs) as Promise<Results>;
}
