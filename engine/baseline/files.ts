import * as z from "zod";
import { HASH_NAME } from "../hash/digest.js";
import type { StoredLine } from "../lines/stored-line.js";
import { namesSchema } from "../measure/parts.js";
import { compareText, isObject, mapRecord } from "../util/data.js";
import { messageOf, RulegateError } from "../util/errors.js";
import { LIMITS } from "../util/limits.js";
import { validate } from "../util/schema.js";
import { asWritten, type Baseline, baselineSchema, FORMAT_VERSION } from "./baseline.js";
import { makeCorpusText, parseCorpusText } from "./corpus.js";
import { CONFLICT_MARKER, decode, makeJson, parseJson, sidesOfConflict } from "./json.js";
import { BASELINES_FOLDER, baselinePath, branchesPath, corpusPath, pinsPath, scenarioOf } from "./names.js";
import { joinPins, type Pins, parsePin, pinsSchema, storePin } from "./pins.js";
import { type Store, type Stored, withLines } from "./stored.js";
import { FORMAT_1, isPinOfFormat1 } from "./v1/measure.js";

/** File contents, by their path under the baselines folder. */
export type Files = ReadonlyMap<string, Uint8Array>;

/** A file that a newer rulegate wrote. Nothing may replace it. */
class TooNew extends RulegateError {}

const FORMAT = { formatVersion: FORMAT_VERSION, hash: HASH_NAME };
const FORMAT_2 = { ...FORMAT, formatVersion: 2 };
const MEBIBYTES = LIMITS.baselineBytes / 2 ** 20;

function checkFormat(path: string, value: unknown, formats = [FORMAT_1, FORMAT_2, FORMAT]): void {
  const version = isObject(value) ? value.formatVersion : undefined;
  if (typeof version === "number" && version > FORMAT_VERSION) {
    throw new TooNew(
      `${BASELINES_FOLDER}/${path} is in format ${version}, which is newer than this rulegate's ${FORMAT_VERSION}. ` +
        "Upgrade rulegate to the version that wrote it.",
    );
  }
  const format = formats.find(({ formatVersion }) => formatVersion === version);
  if (!format) throw new RulegateError("it has no valid formatVersion.");
  if ((value as { hash?: unknown }).hash !== format.hash) throw new RulegateError(`its hash is not "${format.hash}".`);
}

function checkSize(bytes: Uint8Array): Uint8Array {
  if (bytes.length > LIMITS.baselineBytes) throw new RulegateError(`it is larger than ${MEBIBYTES} MiB.`);
  return bytes;
}

function parseFile<Schema extends z.ZodType>(schema: Schema, path: string, bytes: Uint8Array): z.input<Schema> {
  const value = parseJson(checkSize(bytes));
  checkFormat(path, value);
  validate(schema, value, "");
  return value;
}

function damageOf(error: unknown, path: string): string {
  if (error instanceof RangeError) return `${BASELINES_FOLDER}/${path} is damaged: it is nested too deeply.`;
  if (!(error instanceof RulegateError) || error instanceof TooNew) throw error;
  return `${BASELINES_FOLDER}/${path} is damaged: ${error.message}`;
}

function conflictIn(path: string): string {
  return `${BASELINES_FOLDER}/${path} has merge conflict markers. Run \`rulegate update\`, which keeps the lines of both sides.`;
}

function parsePins(path: string, bytes: Uint8Array): Pick<Stored, "pins" | "damage"> {
  const pinsIn = (side: Uint8Array): Pins => mapRecord(parseFile(pinsSchema, path, side).lines, parsePin);
  try {
    const text = decode(checkSize(bytes));
    if (!CONFLICT_MARKER.test(text)) return { pins: pinsIn(bytes) };
    const [ours, theirs] = sidesOfConflict(text).map((side) => pinsIn(Buffer.from(side)));
    return { pins: joinPins(ours, theirs), damage: conflictIn(path) };
  } catch (error) {
    throw new RulegateError(
      `${damageOf(error, path)} Pinned lines cannot be made anew: mend the file, or restore it from git.`,
    );
  }
}

const headerSchema = z.object({ paths: namesSchema.optional() });

function parseCorpus(path: string, bytes: Uint8Array): Pick<Stored, "corpus" | "corpusPaths" | "damage"> {
  try {
    let corpusPaths: string[] | undefined;
    const { rows, hasConflict } = parseCorpusText(decode(checkSize(bytes)), (header) => {
      checkFormat(path, header, [FORMAT_2, FORMAT]);
      validate(headerSchema, header, "its header");
      if (header.paths) corpusPaths = [...new Set([...(corpusPaths ?? []), ...header.paths])];
    });
    return {
      ...(rows.length > 0 && { corpus: rows, ...(corpusPaths && { corpusPaths }) }),
      ...(hasConflict && { damage: conflictIn(path) }),
    };
  } catch (error) {
    throw new RulegateError(`${damageOf(error, path)} Restore it from git, or delete it and run \`rulegate fuzz\`.`);
  }
}

function parseBaseline(path: string, bytes: Uint8Array): Pick<Stored, "baseline" | "theirs" | "damage"> {
  const baselineIn = (side: Uint8Array): Baseline => ({ ...parseFile(baselineSchema, path, side), pins: {} });
  let damage: string;
  try {
    return { baseline: baselineIn(bytes) };
  } catch (error) {
    damage = `${damageOf(error, path)} Restore it from git, or run \`rulegate update\` to regenerate it.`;
  }
  try {
    const [baseline, theirs] = sidesOfConflict(decode(checkSize(bytes))).map((side) => baselineIn(Buffer.from(side)));
    return { baseline, theirs, damage };
  } catch {
    return { damage };
  }
}

/** Another tool's file may lie in the same folder, and must not be taken for an obsolete baseline. */
function isOurs(bytes: Uint8Array): boolean {
  return Buffer.from(bytes).toString("latin1").replaceAll("\0", "").includes('"formatVersion"');
}

/**
 * Reads a baselines folder. A file that does not look like a baseline counts only if `isExpected` wants its scenario.
 * Throws for a newer format and for damaged pins.
 */
export function parseStore(files: Files, isExpected: (scenario: string) => boolean = () => false): Store {
  const store: Store = new Map();
  for (const [path, bytes] of [...files].sort(([a], [b]) => compareText(a, b))) {
    const owner = scenarioOf(path);
    if (!owner || owner.kind === "branches" || !(isExpected(owner.scenario) || isOurs(bytes))) continue;
    const stored = store.get(owner.scenario) ?? { pins: {} };
    store.set(owner.scenario, stored);
    if (owner.kind === "pins") Object.assign(stored, parsePins(path, bytes));
    else if (owner.kind === "corpus") Object.assign(stored, parseCorpus(path, bytes));
    else Object.assign(stored, parseBaseline(path, bytes));
  }
  for (const [name, stored] of store) {
    const { corpus } = Object.assign(stored, withLines(stored, stored));
    const branches = corpus ? Buffer.from(files.get(branchesPath(name)) ?? []).toString() : "";
    if (CONFLICT_MARKER.test(branches)) stored.damage ??= conflictIn(branchesPath(name));
    const share = /^(\d{1,2}|100)%/m.exec(branches);
    if (share) stored.branchShare = Number(share[1]);
  }
  return new Map([...store].sort(([a], [b]) => compareText(a, b)));
}

/** A file's text. What could not be read back, such as a figure that overflowed, is never written. */
function makeFile(schema: z.ZodType, content: object, what: string): string {
  try {
    validate(schema, content, "");
  } catch (error) {
    throw new RulegateError(`${what} are not a valid baseline: ${messageOf(error)}`);
  }
  return makeJson(content);
}

/** The header of the lines beside a baseline of this format. Format 1 had no corpus, and other pins. */
function formatOfLines(version = FORMAT_VERSION): typeof FORMAT {
  return { ...FORMAT, formatVersion: Math.max(2, version) };
}

/** Undefined when there are none, and the file should go. */
export function makePinsFile(pins: Pins, version?: number): string | undefined {
  const lines = mapRecord(pins, storePin);
  const format = Object.values(pins).every(isPinOfFormat1) ? FORMAT_1 : formatOfLines(version);
  return Object.keys(lines).length > 0 ? makeFile(pinsSchema, { ...format, lines }, "The pinned lines") : undefined;
}

export function makeCorpusFile(rows: readonly StoredLine[], paths?: string[], version?: number): string | undefined {
  return rows.length > 0 ? makeCorpusText({ ...formatOfLines(version), paths }, rows) : undefined;
}

/** Kept apart from the corpus, in which a total would make every merge a conflict. */
export function makeBranchesFile(share: number | undefined): string | undefined {
  return share === undefined ? undefined : `${share}% of the rules' branches ran when they were last fuzzed.\n`;
}

/** A scenario's files by their path under the baselines folder. One that should not exist is undefined. */
export function makeFiles(scenario: string, baseline: Baseline | undefined): Map<string, string | undefined> {
  const { pins = {}, corpus = [], corpusPaths, ...figures } = baseline ? asWritten(baseline) : {};
  const files = new Map([
    [pinsPath(scenario), makePinsFile(pins, baseline?.formatVersion)],
    [corpusPath(scenario), makeCorpusFile(corpus, corpusPaths, baseline?.formatVersion)],
    // It comes last, since a scenario that has one is no longer taken for renamed.
    [baselinePath(scenario), baseline && makeFile(baselineSchema, figures, `The figures of "${scenario}"`)],
  ]);
  if (corpus.length === 0) files.set(branchesPath(scenario), undefined);
  for (const [path, text] of files) {
    if (Buffer.byteLength(text ?? "") > LIMITS.baselineBytes) {
      throw new RulegateError(
        `${BASELINES_FOLDER}/${path} would be larger than ${MEBIBYTES} MiB. Use fewer outcomes, checks or pinned steps, or smaller starts.`,
      );
    }
  }
  return files;
}
