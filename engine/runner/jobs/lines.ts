import { walkerFor } from "../../audit/vet.js";
import { type PinnedLine, pinOf } from "../../baseline/pins.js";
import { MEASURING_V1, pinOfFormat1 } from "../../baseline/v1/upgrade.js";
import { type ExampleRequest, type Examples, examplesOf } from "../../compare/notes/examples.js";
import { recorder } from "../../coverage/recorder.js";
import { type CorpusRow, rowOf } from "../../fuzz/corpus.js";
import type { Plan } from "../../fuzz/distil.js";
import { regrow, replayRows } from "../../fuzz/repair.js";
import { hashing } from "../../hash/hash.js";
import { Exploration } from "../../measure/exploration.js";
import { knownName } from "../../measure/figures/known.js";
import type { Stretch } from "../../measure/loops/counters.js";
import { repeatedStretch, StretchFinder } from "../../measure/loops/counters.js";
import { sampleAt } from "../../measure/sampler.js";
import { following, followingLoosely } from "../../play/choosers.js";
import type { Game } from "../../play/game.js";
import { type Line, lineFrom } from "../../play/line.js";
import type { OfferRequest } from "../../play/offer.js";
import { type Offer, offerAfter } from "../../play/offer.js";
import { type PrintedLine, printLine } from "../../play/prints.js";
import { shrink } from "../../play/shrink.js";
import type { Violation } from "../../play/violation.js";
import type { Walker } from "../../play/walker.js";
import { type Outline, outlineOf } from "../../rules/reshape.js";
import { RulegateError } from "../../util/errors.js";
import { type PlayContext, playInTime } from "./replay.js";

/** What playing stored lines showed. */
export interface LinesChecked {
  found: Violation[];
  /** The `known` entries that fired, by name. */
  fired: string[];
  /** What the policy does not forbid. */
  warned?: Violation[];
  stretches?: Stretch[];
}

function firedOn({ knownCounts, game }: Walker): string[] {
  return [...knownCounts.keys()].map((entry) => knownName(game.known[entry]));
}

/** A line as it is pinned, as far as the rules allow it. */
export function pinJob(
  { line, asFormat1 }: { line: Line; asFormat1?: boolean },
  context: PlayContext,
): LinesChecked & { pin: PinnedLine } {
  const play = (game: Game): ReturnType<typeof pinJob> => {
    const walker = walkerFor(game, { inPlace: !asFormat1 });
    const pin = (asFormat1 ? pinOfFormat1 : pinOf)(walker, line);
    return {
      pin,
      found: [...walker.violations.values()],
      fired: firedOn(walker),
      warned: [...walker.warnings.values()],
    };
  };
  const options = asFormat1 ? { olderHash: MEASURING_V1.hash } : {};
  return playInTime(context, options, play, (violation) => ({
    pin: { fingerprints: [], ...line },
    found: [violation],
    fired: [],
  }));
}

export type CorpusJob =
  | { stored: CorpusRow[]; vocabulary: Set<string> }
  | { stored: CorpusRow[]; replayed: CorpusRow[]; wanted: Set<string> };

/** Replays a part of the corpus, or grows rows for what the whole no longer meets. */
export function corpusJob(job: CorpusJob, context: PlayContext): LinesChecked & { rows: CorpusRow[] } {
  const play = (game: Game): ReturnType<typeof corpusJob> => {
    const { onView, stretches } = new StretchFinder();
    const walker = walkerFor(game, { inPlace: true, onView });
    const { rows, violations } =
      "wanted" in job
        ? regrow(walker, job.stored, job.replayed, job.wanted, context.scenario.samples?.prefer)
        : replayRows(walker, job.stored, job.vocabulary);
    const found = violations.map((violation) => shrink(walkerFor(game, { inPlace: true }), violation));
    return {
      rows,
      found,
      fired: firedOn(walker),
      warned: [...walker.warnings.values()],
      stretches: [...stretches.values()],
    };
  };
  return playInTime(context, {}, play, (violation) => ({ rows: [], found: [violation], fired: [] }));
}

/** Tries to repeat stretches of stored lines. */
export function stretchesJob(stretches: Stretch[], context: PlayContext): Violation[] {
  recorder.count(false);
  return playInTime(
    context,
    {},
    (game) => repeatedStretch(game, stretches),
    () => [],
  );
}

/** Makes rows of planned lines. The other way, which must give the same, takes them backwards and through `clone`. */
export function rowsJob(
  { plans, isOtherWay }: { plans: Plan[]; isOtherWay?: boolean },
  context: PlayContext,
): { rows: CorpusRow[]; found: Violation[] } {
  const play = (game: Game): ReturnType<typeof rowsJob> => {
    const byClones = isOtherWay && game.triesCheaply && !game.known.some(({ check }) => check === "lossy-clone");
    const walker = walkerFor(game, { inPlace: !byClones });
    const rows = (isOtherWay ? plans.toReversed() : plans).map(({ line, tries }) => rowOf(walker, line, tries));
    const found = [...walker.violations.values()].map((violation) =>
      shrink(walkerFor(game, { inPlace: true }), violation),
    );
    return { rows: isOtherWay ? rows.reverse() : rows, found };
  };
  return playInTime(context, {}, play, (violation) => ({ rows: [], found: [violation] }));
}

/** Plays within the time limit, for a comparison that cannot go on after a time-out. */
function playOrRefuse<Result>(context: PlayContext, play: (walker: Walker) => Result): Result {
  return playInTime(
    context,
    {},
    (game) => play(walkerFor(game, { inPlace: true })),
    ({ message }) => {
      throw new RulegateError(`${message}.`);
    },
  );
}

/** A line to hold two versions against each other on. */
export interface Trial {
  line: Line;
  /** The depths at which every move is tried, or wherever that is cheap. */
  tries: number[] | "cheap";
}

/** The scenario's samples, as lines. */
export function samplesJob(_input: null, context: PlayContext): Line[] {
  const { samples } = context.scenario;
  return playOrRefuse(context, (walker) =>
    Array.from({ length: samples?.count ?? 0 }, (_, index) => {
      const [origin, choose] = sampleAt(walker.game, samples as NonNullable<typeof samples>, index);
      walker.finish(choose, lineFrom(origin));
      return walker.line;
    }),
  );
}

/** With `isLoose`, labels that are not legal are left out, and do not end the line. */
export function printsJob(
  { trials, isLoose }: { trials: Trial[]; isLoose?: boolean },
  context: PlayContext,
): PrintedLine[] {
  return playOrRefuse(context, (walker) =>
    trials.map(({ line, tries }) => {
      const triesAll = (depth: number): boolean =>
        tries === "cheap" ? walker.game.triesCheaply : tries.includes(depth);
      const printed = printLine(walker, (isLoose ? followingLoosely : following)(line.labels), line, triesAll);
      return { line: printed.line, prints: printed.prints };
    }),
  );
}

/** Whether the start of the search, the samples or these lines meet a number with a long fraction. */
export function fractionsJob(trials: Trial[], context: PlayContext): boolean {
  const { scenario } = context;
  const { fractions } = hashing;
  const samples = scenario.samples && { ...scenario.samples, count: Math.min(scenario.samples.count, 20) };
  new Exploration(scenario.rules, { ...scenario, maxStates: 5000, odds: false, samples }).resume();
  printsJob({ trials: trials.slice(0, 20) }, context);
  return hashing.fractions !== fractions;
}

export function offersJob(lines: OfferRequest[], context: PlayContext): Offer[] {
  return playOrRefuse(context, (walker) => lines.map((line) => offerAfter(walker, line)));
}

/** Of the view at the start. */
export function outlineJob(_input: null, context: PlayContext): Outline {
  return playOrRefuse(context, (walker) =>
    walker.finish(following([])) ? outlineOf(walker.checked.view(walker.state)) : "",
  );
}

export function examplesJob(request: ExampleRequest, context: PlayContext): Examples {
  return playOrRefuse(context, (walker) => examplesOf(walker, request));
}
