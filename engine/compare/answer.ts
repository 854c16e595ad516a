import { Realigner, Vocabulary } from "../fuzz/realign.js";
import { following, followingLoosely } from "../lines/choosers.js";
import { type TranscribedLine, transcribeLine, transcribeTree } from "../lines/transcribe.js";
import { Walker } from "../lines/walker.js";
import type { SampleOptions } from "../measure/options.js";
import { sampleAt } from "../measure/sampler.js";
import type { Stepped } from "../play/deadline.js";
import type { Game } from "../play/game.js";
import type { Answer, Question, Trial } from "./versions.js";

/** One version's side of a comparison. */
export function* answer(game: Game, question: Question, samples?: SampleOptions<unknown, unknown>): Stepped<Answer> {
  const { tree, lines = [], onRefusal } = question;
  const [first, mostMoves] = [game.moves, game.moves + question.mostMoves];
  const transcripts = tree ? [yield* transcribeTree(new Walker(game), tree, mostMoves)] : [];
  const walker = new Walker(game, { inPlace: true });
  const vocabulary = new Vocabulary(new Set(lines.flatMap((line) => ("labels" in line ? line.labels : []))));
  const play = (trial: Trial): TranscribedLine => {
    if ("sample" in trial) {
      const [plan, choose] = sampleAt(game, samples as SampleOptions<unknown, unknown>, trial.sample);
      return transcribeLine(walker, plan, choose, mostMoves);
    }
    const choosers = { end: following, skip: followingLoosely, replace: () => new Realigner(trial, vocabulary).choose };
    return transcribeLine(walker, trial, choosers[onRefusal](trial.labels), mostMoves);
  };
  for (const trial of lines) {
    if (game.moves >= mostMoves && transcripts.length > 0) break;
    transcripts.push(play(trial));
    yield;
  }
  return { transcripts, moves: game.moves - first };
}
