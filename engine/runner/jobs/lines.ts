import { type AuditedLines, LineAudit, type Suspect } from "../../audit/lines.js";
import { type Offers, tryOffers } from "../../audit/offers.js";
import { answer } from "../../compare/answer.js";
import { type ExampleRequest, type Examples, examplesOf } from "../../compare/notes/examples.js";
import type { Answer, Question } from "../../compare/versions.js";
import { recorder } from "../../coverage/recorder.js";
import { branchFeature } from "../../fuzz/features.js";
import { Vocabulary } from "../../fuzz/realign.js";
import { Regrower, type Regrowth } from "../../fuzz/regrow.js";
import { replayRow } from "../../fuzz/repair.js";
import { hashing, hashText } from "../../hash/hash.js";
import { noteShape, type Shape } from "../../hash/shape.js";
import { following } from "../../lines/choosers.js";
import { asRow, type LinePlan, playLine, type StoredLine } from "../../lines/stored-line.js";
import { Walker } from "../../lines/walker.js";
import { Exploration } from "../../measure/exploration.js";
import { reportRepeated, type Stretch, StretchFinder } from "../../measure/loops/counters.js";
import { Game } from "../../play/game.js";
import { type Line, lineFrom } from "../../play/line.js";
import { sum, without } from "../../util/data.js";
import { inTime, type JobContext, playEach } from "./context.js";

export interface LinesJob {
  /** A pin has its name. */
  lines: (LinePlan & { name?: string })[];

  /** The labels of the whole corpus. Given those, the lines are rows of it, and one that turned illegal is repaired. */
  vocabulary?: Set<string>;
  /** Set for lines that no baseline holds, so that the code which they run does not count as seen. */
  isAside?: boolean;
}

/** Plays pins or rows of the corpus. */
export async function linesJob(
  { lines, vocabulary, isAside }: LinesJob,
  context: JobContext,
): Promise<{ lines: StoredLine[]; stretches: Stretch[]; shape: Shape }> {
  if (isAside) recorder.count(false);
  const { onView, stretches } = new StretchFinder();
  const ofCorpus = vocabulary && new Vocabulary(vocabulary);
  const shape: Shape = new Map();
  const play = (walker: Walker, line: LinesJob["lines"][number]): StoredLine => {
    if (line.name !== undefined) walker.game.faults.source = { text: `on the pinned line "${line.name}"` };
    if (!ofCorpus) return playLine(walker, line);
    const row = replayRow(walker, line as StoredLine, ofCorpus);
    if (walker.print !== "") noteShape(shape, walker.checked.view(walker.state));
    return row;
  };
  return {
    lines: await playEach(context, lines, play, { promises: {}, ...(vocabulary && { onView }) }),
    stretches: [...stretches.values()],
    shape,
  };
}

export interface RegrowJob extends Regrowth {
  /** Changed lines by the path of their file, and the branches that play has run. The rest of theirs are wanted too. */
  code?: { changed: Record<string, number[]>; ran: Set<number> };
}

export function regrowJob({ code, ...regrowth }: RegrowJob, context: JobContext): Promise<StoredLine[]> {
  recorder.count(false);
  const unrun = code ? without(recorder.branchesOn(code.changed), code.ran) : [];
  const branches = new Set(unrun.map(branchFeature));
  const aims = unrun.length > 0 ? { branches, take: () => recorder.takeBranches().map(branchFeature) } : undefined;
  const walker = new Walker(context.game, { inPlace: true, promises: {} });
  return inTime(context, new Regrower(walker, regrowth, context.scenario.samples?.prefer, aims).run());
}

/**
 * For each line, a fingerprint of its start and of each step that can be played: the state, who is next, and the move's chance
 * and reward. What else was offered has no part in them.
 */
export function coursesJob(lines: Line[], context: JobContext): Promise<string[][]> {
  return playEach(context, lines, (walker, line) => {
    const prints: string[] = [];
    for (const step of walker.walk(following(line.labels), lineFrom(line))) {
      if (step?.weight === 0) break;
      const player = walker.outcome === undefined ? walker.checked.playerAt(walker.state) : undefined;
      prints.push(hashText([walker.print, player, step?.weight, step?.reward]));
    }
    return prints;
  });
}

export function auditJob(
  { suspects, vocabulary }: { suspects: Suspect[]; vocabulary: Set<string> },
  context: JobContext,
): Promise<AuditedLines> {
  recorder.count(false);
  return inTime(context, new LineAudit(context.game, suspects, vocabulary).run());
}

export function tryOffersJob(offers: Offers, context: JobContext): Promise<void> {
  recorder.count(false);
  return inTime(context, tryOffers(context.game, offers));
}

/** Tries to repeat stretches of stored lines. */
export async function stretchesJob(stretches: Stretch[], context: JobContext): Promise<void> {
  recorder.count(false);
  await playEach(context, [stretches], ({ game }) => reportRepeated(game, stretches));
}

/** Whether the start of the search, the samples or these lines meet a number with a long fraction. */
export async function fractionsJob(lines: LinePlan[], context: JobContext): Promise<boolean> {
  const { scenario, game } = context;
  const { fractions } = hashing;
  const samples = scenario.samples && { ...scenario.samples, count: Math.min(scenario.samples.count, 20) };
  new Exploration(game, { ...scenario, maxStates: 5000, odds: false, samples }, { isPartial: true }).resume();
  await linesJob({ lines: lines.slice(0, 20) }, context);
  return hashing.fractions !== fractions;
}

export function compareJob(question: Question, context: JobContext): Promise<Answer> {
  return inTime(context, answer(context.game, question, context.scenario.samples));
}

export function examplesJob(request: ExampleRequest, context: JobContext): Promise<Examples> {
  return inTime(context, examplesOf(new Walker(context.game, { inPlace: true }), request));
}

/** How well these rules play another scenario's lines: up to a point for each that starts alike, and more if it is as it was. */
export async function fitJob(lines: StoredLine[], context: JobContext): Promise<number> {
  const { scenario, game } = context;
  // A start that was made for other rules may break these, which is no fault of theirs.
  const stranger = { ...context, game: new Game(scenario.rules, scenario, game.hooks) };
  const starts = await playEach(stranger, lines, (walker, line) => playLine(walker, { ...lineFrom(line), tries: [] }));
  const startsAlike = (line: StoredLine, at: number): boolean =>
    [starts[at], asRow(starts[at])].some(({ prints }) => prints[0] === line.prints[0]);
  const score = (walker: Walker, line: StoredLine): number => {
    const { labels, print } = playLine(walker, line);
    return print === line.print ? lines.length + 1 : (labels.length + 1) / (line.labels.length + 1);
  };
  return sum(await playEach(context, lines.filter(startsAlike), score));
}
