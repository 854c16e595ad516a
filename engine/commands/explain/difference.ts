import { type Baseline, FORMAT_VERSION } from "../../baseline/baseline.js";
import { linesIn } from "../../baseline/pins.js";
import { storedOf } from "../../baseline/stored.js";
import type { Difference } from "../../compare/difference.js";
import { compareGraphs, type PlayGraph } from "../../compare/graphs.js";
import { judge } from "../../compare/judge.js";
import { isOfPlay } from "../../compare/judgement.js";
import type { Places } from "../../compare/places.js";
import { changedLines } from "../../compare/trials.js";
import { type Ask, type Trial, VersionComparison } from "../../compare/versions.js";
import { hashText } from "../../hash/hash.js";
import type { Replay } from "../../lines/replay.js";
import type { LinePlan } from "../../lines/stored-line.js";
import { unlessInterrupted } from "../../play/deadline.js";
import { lineFrom } from "../../play/line.js";
import type { MeasureResult } from "../../runner/jobs/measure.js";
import { RulegateError } from "../../util/errors.js";
import { type Measured, measureScenario } from "../measure.js";
import type { Project } from "../project.js";
import { askBoth, COMPARING, linesUnlike, type Versions } from "./lines.js";
import { USE_BASE_DIR } from "./versions.js";

/** The old rules ran, but may not be those that the base had. */
export class Unfaithful extends RulegateError {}

export function unfaithful(name: string, why: string): RulegateError {
  return new Unfaithful(`${name}: the old rules cannot be trusted to be what they were: ${why}.\n${USE_BASE_DIR}`);
}

const notReproduced = (name: string, what: string): RulegateError =>
  unfaithful(
    name,
    `with today's node_modules they do not reproduce the old baseline (${what}).\nA dependency may have changed them, or that baseline was out of date`,
  );

/** The old rules' search and samples, and their stored lines if `expected` has any. They must come out as expected. */
async function measureOld({ old, name, oldName = name }: Versions, expected: Baseline | undefined): Promise<Measured> {
  const [key, stored] = [old.measured ? hashText([oldName, expected]) : "", expected && storedOf(expected)];
  const job = { keepsGraph: true, isAudited: expected !== undefined, pins: expected?.pins, corpus: expected?.corpus };
  const measuring =
    (old.measured?.get(key) as Promise<Measured> | undefined) ?? measureScenario(old, oldName, job, stored);
  old.measured?.set(key, measuring);
  const measured = await measuring;
  const findings = stored ? judge(stored, measured.baseline, [], measured.older).findings : [];
  // What is recorded of known faults depends on lines that may not have been played.
  const change = findings.find((finding) => isOfPlay({ findings: [finding] }));
  if (change) throw notReproduced(name, change.message);
  return measured;
}

export interface DifferenceOptions {
  /** What the old rules must reproduce. */
  expected?: Baseline;
  /** Today's baseline. Given that, the stored lines that changed are known without playing any. */
  after?: Baseline;
  /** Otherwise these are played in both versions. */
  lines: LinePlan[];
  today?: MeasureResult;
  /** For the patch notes, asked once both versions are searched. */
  movesLeft(): number;
}

/** Finds where two versions of a scenario part, in the search, on the samples and on stored lines. */
export async function differenceOf(versions: Versions, options: DifferenceOptions): Promise<Difference> {
  const { old, now, name, oldName = name } = versions;
  const { expected, after: baseline } = options;
  // An older format has other fingerprints.
  const isKnown = baseline && expected?.formatVersion === FORMAT_VERSION;
  now.runner.options.onProgress?.(name, "playing the old rules");
  const [before, after] = await Promise.all([
    measureOld(versions, isKnown ? { ...expected, pins: {}, corpus: undefined, corpusPaths: undefined } : expected),
    options.today ?? measureScenario(now, name, { keepsGraph: true, isAudited: baseline !== undefined }),
  ]);
  const { difference, places } = compareGraphs(graphOf(before, old, oldName, "old"), graphOf(after, now, name, "new"));
  const stored = isKnown
    ? changedLines(linesIn(expected), linesIn(baseline))
    : await linesUnlike(versions, options.lines, baseline === undefined);
  const { samplePrints: was = [] } = before;
  const samples = was.flatMap((print, sample) =>
    print === (after.samplePrints?.[sample] ?? print) ? [] : [{ sample }],
  );
  // Lines and samples take turns.
  const trials = [stored, samples]
    .flatMap((some) => some.map((trial, turn) => ({ trial, turn })))
    .sort((a, b) => a.turn - b.turn);

  const lines = was.length + options.lines.length;
  const found = await withNotes(
    versions,
    { ...difference, ...(!difference.state && lines > 0 && { lines }) },
    {
      places: difference.state ? places : undefined,
      trials: trials.map(({ trial }) => trial),
      moves: options.movesLeft(),
    },
  );
  const [oldDraws, draws] = [before.importDraws, after.importDraws];
  if (found.patch && oldDraws !== undefined && draws !== undefined && oldDraws !== draws)
    found.patch.importDraws = [oldDraws, draws];
  return found;
}

/** Adds the patch notes of these places and lines, and a line's divergence if the search had none. */
export async function withNotes(
  versions: Versions,
  difference: Difference,
  { places, trials, moves }: { places?: Places; trials: Trial[]; moves: number },
): Promise<Difference> {
  const { now, name } = versions;
  const ask: Ask = async (question) => {
    const doing = question.onRefusal === "skip" ? "shortening lines" : "comparing the old and new rules";
    now.runner.options.onProgress?.(name, doing);
    const answers = await askBoth(versions, "compare", question);
    if (answers[0].transcripts.some(({ isUnfaithful }) => isUnfaithful))
      throw notReproduced(name, "a stored line plays differently");
    return answers;
  };
  const { patch, state, play } = await new VersionComparison(ask, moves).run(places, trials);
  return withReplays(versions, {
    ...difference,
    patch,
    ...(!difference.state && state && { state, play, isOnLine: true }),
  });
}

async function withReplays({ old, now, name, oldName = name }: Versions, difference: Difference): Promise<Difference> {
  for (const divergence of new Set([difference.state, difference.play])) {
    if (!divergence) continue;
    const line = lineFrom(divergence, divergence.trace);
    const replayIn = ({ runner }: Project, scenario: string): Promise<Replay | undefined> =>
      runner.run("replay", scenario, line, COMPARING).catch(unlessInterrupted);
    [divergence.before, divergence.after] = await Promise.all([replayIn(old, oldName), replayIn(now, name)]);
  }
  return difference;
}

function graphOf({ graph }: MeasureResult, { runner }: Project, name: string, side: string): PlayGraph {
  if (graph) return graph;
  const why = runner.faultsOf(name).violations().at(-1)?.violation.message;
  throw new RulegateError(`${name}: the ${side} rules could not be explored: ${why}.`);
}
