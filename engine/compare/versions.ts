// Patch notes for one scenario, in three rounds of questions to both versions of the rules: the places and lines that
// changed, then the moves that only one of them lists, and then shorter lines to what was found. Each round spends what
// the one before left of a budget in moves.

import { Shrinker } from "../lines/shrink.js";
import type { LineToCompare, Stop, TranscribedLine } from "../lines/transcribe.js";
import type { Transcript } from "../lines/transcript.js";
import { type Line, lineFrom, lineId, lineWith } from "../play/line.js";
import { sum } from "../util/data.js";
import { labelText } from "../util/text.js";
import type { Difference } from "./difference.js";
import { particularFirst } from "./notes/common.js";
import { directDrafts, refinedDrafts } from "./notes/direct.js";
import { type Draft, finished } from "./notes/draft.js";
import { inferredDrafts } from "./notes/inferred.js";
import { legalityDrafts, linesToConfirm, renamesIn } from "./notes/legality.js";
import { absorb, noteOf, overlap, type ScenarioNotes } from "./notes/note.js";
import { boundDrafts, sentDrafts } from "./notes/offers.js";
import { Played } from "./notes/played.js";
import { type ShapeChanges, shapeChanges } from "./notes/shape.js";
import { type Comparison, compared, firstDivergence } from "./notes/steps.js";
import { turnDrafts } from "./notes/turns.js";
import type { Places } from "./places.js";

/** A sample is played by its number, so that each version draws its own. */
export type Trial = LineToCompare | { sample: number };

export interface Question {
  tree?: Stop[];
  lines?: Trial[];
  /** What becomes of a label that is not legal: it ends the line, is left out, or gives way to another move. */
  onRefusal: "end" | "skip" | "replace";
  mostMoves: number;
}

export interface Answer {
  transcripts: TranscribedLine[];
  moves: number;
}

/** Puts one question to the old rules and the new. */
export type Ask = (question: Question) => Promise<Answer[]>;

const SHARE_FOR_FIRST_ROUND = 0.85;
const MOST_CONFIRMED = 60;
const [MOST_SHORTENED, CANDIDATES_AT_ONCE] = [8, 12];
const [LEAST_SHRINKING_MOVES, MOST_SHRINKING_MOVES] = [2500, 60_000];

const isSample = (trial: Trial): trial is { sample: number } => "sample" in trial;
const movesIn = (answers: readonly Answer[]): number => sum(answers.map(({ moves }) => moves));

export interface Compared extends Pick<Difference, "state" | "play"> {
  patch: ScenarioNotes;
}

export class VersionComparison {
  private readonly transcripts: Transcript[][] = [[], []];
  private isCut = false;

  /** The budget is for both versions together. */
  constructor(
    private readonly askBoth: Ask,
    private movesLeft: number,
  ) {}

  /** `state` and `play` are those of the lines. */
  async run(places: Places | undefined, trials: readonly Trial[]): Promise<Compared> {
    const all = this.movesLeft;
    const budget = all * SHARE_FOR_FIRST_ROUND;
    const movesInTree = places ? await this.playTree(places, trials.length > 0 ? budget / 3 : budget) : 0;
    const inTree = this.transcripts[1].length;
    const redrawn = await this.playLines(trials, budget - movesInTree);

    const asWritten = compared(new Played(this.transcripts[0]), new Played(this.transcripts[1]));
    const shape = shapeChanges(asWritten);
    const first = shape.readings.length > 0 ? comparisonOf(this.transcripts, shape) : withRenames(asWritten);
    const doubtful = linesToConfirm(first, MOST_CONFIRMED).map((line) => ({ ...line, tries: [] }));
    const rest = Math.max(this.movesLeft, all * (1 - SHARE_FOR_FIRST_ROUND));
    if (doubtful.length > 0) await this.play({ lines: doubtful, onRefusal: "end" }, rest);
    const comparison = doubtful.length > 0 ? comparisonOf(this.transcripts, shape) : first;

    const legality = legalityDrafts(comparison);
    const direct = [...refinedDrafts(directDrafts(comparison), comparison), ...legality.drafts];
    const [ofMoves, ofTurns] = [inferredDrafts(comparison, direct), turnDrafts(comparison, direct)];
    const inferred = [...ofMoves.drafts, ...ofTurns.drafts];
    const consequences = [
      ...ofMoves.consequences.map((move) => `what ${labelText(move)} does`),
      ...ofTurns.consequences,
      ...legality.followers.map((move) => `when ${labelText(move)} is legal`),
    ];
    const searched = new Set(this.transcripts[1].slice(0, inTree).flatMap(({ states }) => states));
    const offers = [...sentDrafts(comparison), ...boundDrafts(comparison)];
    const long = [...offers, ...direct].filter(
      ({ at, isInferred }) => at.depth > 1 && !isInferred && !searched.has(at.seen),
    );
    const found = [firstDivergence(comparison)];
    // A shorter line is pleasant, and no reason to keep a reader waiting.
    this.movesLeft = Math.min(this.movesLeft, MOST_SHRINKING_MOVES, Math.max(LEAST_SHRINKING_MOVES, all / 5));
    for (const [at, draft] of long.slice(0, MOST_SHORTENED).entries()) {
      const share = this.movesLeft / (Math.min(long.length, MOST_SHORTENED) - at);
      const short = await this.shorten(draft, shape, share);
      if (short) found.push(firstDivergence(short));
    }

    const notes = [
      ...shape.notes,
      ...[...offers, ...particularFirst([...direct, ...inferred], comparison.now)].map(finished),
    ];
    if (redrawn && notes.length === 0 && !this.isCut) notes.push(noteOf("starts", "", [], { trace: [] }));
    const [nearest] = found
      .filter((one) => one !== undefined)
      .sort((a, b) => a.divergence.trace.length - b.divergence.trace.length);
    return {
      state: nearest?.divergence ?? null,
      play: nearest?.isPlay ? nearest.divergence : null,
      patch: { notes, ...(this.isCut && { isCut: true }), ...(consequences.length > 0 && { consequences }) },
    };
  }

  private async ask(question: Omit<Question, "mostMoves">, budget: number): Promise<Answer[]> {
    const answers = await this.askBoth({ ...question, mostMoves: Math.max(1, budget / 2) });
    this.movesLeft -= movesIn(answers);
    return answers;
  }

  /** The same, and what was played counts towards the notes. */
  private async play(question: Omit<Question, "mostMoves">, budget: number): Promise<Answer[]> {
    const answers = await this.ask(question, budget);
    for (const [side, { transcripts }] of answers.entries()) this.transcripts[side].push(...transcripts);
    return answers;
  }

  private async playTree(places: Places, budget: number): Promise<number> {
    const { stops, isCut } = places.tree(budget);
    const answers = await this.play({ tree: stops, onRefusal: "end" }, budget * 1.1);
    this.isCut ||= isCut || answers.some(({ transcripts }) => transcripts[0].isCut);
    return movesIn(answers);
  }

  /** Returns whether a sample has another start than it had. Its old line is then played in both versions. */
  private async playLines(trials: readonly Trial[], budget: number): Promise<boolean> {
    if (trials.length === 0) return false;
    const answers = await this.play({ lines: [...trials], onRefusal: "replace" }, budget);
    const [olds, news] = answers.map(({ transcripts }) => transcripts);
    const redrawn = olds.filter(
      (old, at) => isSample(trials[at]) && news[at] && lineId(lineFrom(old)) !== lineId(lineFrom(news[at])),
    );
    const lines = redrawn.map((old) => lineFrom(old, old.labels));
    const rest = Math.max(budget - movesIn(answers), this.movesLeft / 2);
    if (lines.length > 0) await this.play({ lines, onRefusal: "replace" }, rest);
    this.isCut ||= answers.some(
      ({ transcripts }) => transcripts.length < trials.length || transcripts.some(({ isCut }) => isCut),
    );
    return redrawn.length > 0;
  }

  /** Moves a draft to a shorter line that shows the same, and gives the comparison on that line. */
  private async shorten(draft: Draft, shape: ShapeChanges, budget: number): Promise<Comparison | undefined> {
    const lineOf = ({ at, nextLabel }: Draft): Line =>
      lineWith(at.line(), ...(nextLabel === undefined ? [] : [nextLabel]));
    let best = lineOf(draft);
    let shown: Comparison | undefined;
    const shrinker = new Shrinker(best.labels.slice(0, -1));
    const last = best.labels.at(-1) as string;
    for (const end = this.movesLeft - budget; this.movesLeft - end >= 2 * best.labels.length; ) {
      const size = Math.min(CANDIDATES_AT_ONCE, Math.ceil((this.movesLeft - end) / (8 * best.labels.length)));
      const candidates = Array.from({ length: size }, () => shrinker.next()).filter((labels) => labels !== undefined);
      if (candidates.length === 0) break;
      const lines = candidates.map((labels) => ({ ...lineFrom(best, [...labels, last]), tries: [] }));
      const answers = await this.ask({ lines, onRefusal: "skip" }, Infinity);
      const comparison = comparisonOf(
        answers.map(({ transcripts }) => transcripts),
        shape,
      );
      const alike = [
        ...directDrafts(comparison),
        ...legalityDrafts(comparison, true).drafts,
        ...sentDrafts(comparison),
        ...boundDrafts(comparison),
      ].find(
        (other) => overlap(draft, other) && other.at.depth < draft.at.depth && lineOf(other).labels.at(-1) === last,
      );
      if (!alike) continue;
      moveTo(draft, alike);
      [best, shown] = [lineOf(alike), comparison];
      shrinker.keep(best.labels.slice(0, -1));
    }
    return shown;
  }
}

/** Takes the other's line and what shows there, and keeps what showed elsewhere. */
function moveTo(draft: Draft, other: Draft): void {
  const earlier = { ...draft };
  Object.assign(draft, { at: other.at, nextLabel: other.nextLabel, effects: other.effects });
  absorb(draft, earlier);
}

function comparisonOf([olds, news]: Transcript[][], { readings }: ShapeChanges): Comparison {
  return withRenames(compared(new Played(olds, readings[0]), new Played(news, readings[1])));
}

function withRenames(byLabel: Comparison): Comparison {
  const renames = renamesIn(byLabel);
  return renames.size > 0 ? compared(byLabel.old, byLabel.now, renames) : byLabel;
}
