import { existsSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import type { Baseline } from "../../baseline/baseline.js";
import { storedOf } from "../../baseline/stored.js";
import { type Difference, findDifference, type PlayGraph } from "../../compare/difference.js";
import { judge } from "../../compare/judge.js";
import type { Parting } from "../../compare/lines.js";
import { hashText } from "../../hash/hash.js";
import type { Replay } from "../../lines/replay.js";
import type { LinePlan } from "../../lines/stored-line.js";
import { unlessInterrupted } from "../../play/deadline.js";
import { lineFrom } from "../../play/line.js";
import { withCheckout } from "../../project/checkout.js";
import { topOf } from "../../project/git.js";
import { configIn } from "../../project/locate.js";
import { messageOf, RulegateError } from "../../util/errors.js";
import type { Measured } from "../measure.js";
import { measureScenario } from "../measure.js";
import { type Project, withProject } from "../project.js";
import { COMPARING, shortDivergence, type Versions } from "./lines.js";
import { patchNotesOf } from "./notes.js";

const USE_BASE_DIR = "Check the base out in another folder, install its own dependencies there, and pass --base-dir.";

/** Lends the project's counterpart in another folder. Two versions of the rules never share a process. */
export function withVersionIn<Result>(
  { runner, root }: Project,
  { folder, top }: { folder: string; top: string },
  use: (old: Project) => Promise<Result>,
): Promise<Result> {
  const sameName = join(folder, basename(runner.configPath));
  const config = existsSync(sameName) ? sameName : configIn(folder);
  if (!config)
    throw new RulegateError(`The base has no ${basename(runner.configPath)}, so there are no old rules to run.`);
  const copy = { top: realpathSync(top), workTree: realpathSync(topOf(root) ?? root) };
  return withProject({ ...runner.options, onPrinted: undefined, cwd: folder, config, copy }, use);
}

export async function withVersionAt<Result>(
  project: Project,
  commit: string,
  use: (old: Project) => Promise<Result>,
): Promise<Result> {
  if (project.versionAt) return use(await project.versionAt(commit));
  return withCheckout(project.root, commit, async (place) => {
    let isLoaded = false;
    // A missing config is thrown at once, and has nothing to do with packages.
    const running = withVersionIn(project, place, (old) => {
      isLoaded = true;
      return use(old);
    });
    try {
      return await running;
    } catch (error) {
      if (isLoaded) throw error;
      throw new RulegateError(
        `The rules of ${commit.slice(0, 7)} could not be run with today's node_modules. ${messageOf(error)}\n${USE_BASE_DIR}`,
      );
    }
  });
}

/** The old rules ran, but may not be those that the base had. */
export class Unfaithful extends RulegateError {}

export function unfaithful(name: string, why: string): RulegateError {
  return new Unfaithful(`${name}: the old rules cannot be trusted to be what they were: ${why}.\n${USE_BASE_DIR}`);
}

function measureOld(old: Project, name: string, expected: Baseline | undefined): Promise<Measured> {
  const key = old.measured && hashText([name, expected]);
  const job = { keepsGraph: true, isAudited: expected !== undefined, pins: expected?.pins, corpus: expected?.corpus };
  const measured =
    (old.measured?.get(key as string) as Promise<Measured> | undefined) ??
    measureScenario(old, name, job, expected && storedOf(expected));
  old.measured?.set(key as string, measured);
  return measured;
}

/**
 * Finds where two versions of a scenario part, in the search and on the samples and these lines. The old one must
 * reproduce `expected`, if that is given.
 */
export async function differenceOf(
  versions: Versions,
  expected: Baseline | undefined,
  trials: LinePlan[],
  today?: Measured,
): Promise<Difference> {
  const { old, now, name, oldName = name } = versions;
  const stored = expected && storedOf(expected);
  const [before, after] = await Promise.all([
    measureOld(old, oldName, expected),
    today ?? measureScenario(now, name, { keepsGraph: true }),
  ]);
  const change = stored && judge(stored, before.baseline, [], before.older).findings[0];
  if (change) {
    const why = `with today's node_modules they do not reproduce the old baseline (${change.message}).\nA dependency may have changed them, or that baseline was out of date`;
    throw unfaithful(name, why);
  }
  const graphs = [graphOf(before, old, oldName, "old"), graphOf(after, now, name, "new")];
  const [was, is] = [before, after].map(({ measures }) => measures.samples);
  const samples =
    was && was.fingerprint !== is?.fingerprint ? await old.runner.run("samples", oldName, null, COMPARING) : [];
  const all = [...samples, ...trials];
  const { patch, partings } = await patchNotesOf(versions, graphs, all);
  const [oldDraws, draws] = [before.importDraws, after.importDraws];
  if (oldDraws !== undefined && draws !== undefined && oldDraws !== draws) patch.importDraws = [oldDraws, draws];
  const difference = { ...findDifference(graphs[0], graphs[1]), patch };
  if (difference.state) return withReplays(versions, difference);
  const lines = (was?.count ?? 0) + trials.length;
  return withParting(versions, { ...difference, ...(lines > 0 && { lines }) }, partings[0]);
}

/** Adds what differs at a parting on a line, if there is one. */
export async function withParting(
  versions: Versions,
  difference: Difference,
  parting: Parting | undefined,
): Promise<Difference> {
  const found = parting && (await shortDivergence(versions, parting));
  if (!found) return difference;
  return withReplays(versions, {
    ...difference,
    state: found.divergence,
    play: found.isPlay ? found.divergence : null,
    isOnLine: true,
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

function graphOf({ graph }: Measured, { runner }: Project, name: string, side: string): PlayGraph {
  if (graph) return graph;
  const why = runner.faultsOf(name).violations().at(-1)?.violation.message;
  throw new RulegateError(`${name}: the ${side} rules could not be explored: ${why}.`);
}
