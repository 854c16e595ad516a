import { type PlayGraph, playGraphOf } from "../../compare/graphs.js";
import { recorder } from "../../coverage/recorder.js";
import { Exploration } from "../../measure/exploration.js";
import { isCutByKnown } from "../../measure/figures/known.js";
import { type Measures, stoppedMeasures } from "../../measure/measurement.js";
import { settingsOf } from "../../measure/options.js";
import { Game } from "../../play/game.js";
import { misbehaviour, violationOn } from "../../play/violation.js";
import { seededLuck } from "../../rules/randomness.js";
import { inTask } from "../../rules/settling.js";
import type { StateGraph } from "../../search/graph.js";
import { grouped } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { WorkerThreads } from "../child/worker-threads.js";
import type { JobContext } from "./context.js";

export interface MeasureJob {
  thorough?: boolean;
  keepsGraph?: boolean;
  isAudited?: boolean;
  /** Replaces the scenario's own. */
  maxDepth?: number;
  /** With a journal: the search's first state that is worth its cost. */
  journalFrom?: number;
}

export interface MeasureResult {
  measures: Measures;
  graph?: PlayGraph;
  /** With the graph: a fingerprint of each sample. */
  samplePrints?: number[];
  /** The random numbers that loading the rules drew, under `random`. */
  importDraws?: number;
}

export async function measureJob(job: MeasureJob, context: JobContext): Promise<MeasureResult> {
  const { scenario, game, loader, name, report } = context;
  const threads = new WorkerThreads(
    () => ({
      ...loader.options,
      onlySeed: scenario.random?.seed ?? 0,
      scenario: name,
      recorded: game.faults.recorded,
      secondsLeft: exploration.deadline.secondsLeft,
    }),
    context.threads,
  );
  const options = job.maxDepth === undefined ? scenario : { ...scenario, maxDepth: job.maxDepth };
  const exploration: Exploration = new Exploration(game, options, {
    ...job,
    threads,

    onProgress: ({ depth, states, current }) =>
      report(() => ({ text: `depth ${grouped(depth)}, ${grouped(states)} states`, current })),
    // Code that runs only past the recorded depths can change and leave the baseline as it is, so it does not count.
    onProbe: () => recorder.settle(),
    onBeyond: () => recorder.discard(),
    onAudit: (isWhole) => recorder.count(isWhole),
    onSample: (done) => (done === 0 ? recorder.count(true) : report(() => ({ text: `${grouped(done)} samples` }))),
  });
  context.isJournaled = () => exploration.current >= (job.journalFrom ?? 0);
  const measures = await finish(exploration, threads);
  if (!measures || measures.states.truncated.includes("stopped"))
    return { measures: stoppedMeasures(settingsOf(options)) };
  if (measures.states.truncated.includes("states")) recorder.forget();
  if (game.faults.met === 0 && !scenario.random) await checkImport(context);
  game.moves = exploration.moves;
  const isOneOfMany = !!scenario.starts || !!measures.moves.drawsPerDepth?.some((draws) => draws > 0);
  return {
    measures,
    ...(scenario.random && { importDraws: loader.importDraws }),
    ...(job.keepsGraph && {
      graph: playGraphOf(exploration.graph as StateGraph, options.maxBranch, {
        isCutByKnown: isCutByKnown(measures),
        isOneOfMany,
        triesCheaply: game.triesCheaply,
      }),
      samplePrints: exploration.samplePrints,
    }),
  };
}

/** Undefined if a helper was stopped. */
async function finish(exploration: Exploration, threads: WorkerThreads): Promise<Measures | undefined> {
  try {
    let measures = exploration.resume();
    while (!measures) {
      const replies = await threads.replies();
      if (!Array.isArray(replies)) return void exploration.game.faults.join(replies);
      measures = await inTask(() => exploration.resume(replies));
    }
    return measures;
  } finally {
    threads.close();
  }
}

/** Imports always have fixed luck, which would hide rules that shuffle once, at the top of a module. */
async function checkImport({ loader, name, scenario, game }: JobContext): Promise<void> {
  if (!loader.importUsedLuck) return;
  recorder.count(false);
  const other = await loader.importAgain(name, { ...seededLuck(1), now: Date.UTC(2031, 6, 15, 17, 43, 29) });
  if (!other || !loader.importUsedLuck) return;
  const options = { ...scenario, maxStates: 300, sequenceDepth: 0, samples: undefined, odds: false };
  const games = [game, new Game(other.rules, other)];
  const openings = await inTask(() =>
    games.map((one) => new Exploration(one, options, { isPartial: true }).resume()?.fingerprints),
  );
  const message = "the rules are not deterministic: they depend on randomness or the time when they are imported";
  if (isSame(openings[0], openings[1])) game.faults.join(games[1].faults.report);
  else game.faults.add(violationOn(misbehaviour("nondeterminism", message), { labels: [] }));
}
