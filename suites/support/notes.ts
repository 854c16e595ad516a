import { answer } from "../../engine/compare/answer.js";
import { compareGraphs } from "../../engine/compare/graphs.js";
import { noteRows } from "../../engine/compare/notes/rows.js";
import { changedLines } from "../../engine/compare/trials.js";
import { VersionComparison } from "../../engine/compare/versions.js";
import { randomly, upTo } from "../../engine/lines/choosers.js";
import { playLine } from "../../engine/lines/stored-line.js";
import { Walker } from "../../engine/lines/walker.js";
import { Game } from "../../engine/play/game.js";
import { noteWords } from "../../engine/report/model/note-words.js";
import { seededRandom } from "../../engine/rules/generator.js";
import { measured } from "./judging.js";

export function finish(work) {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}

/**
 * The patch notes between two sets of rules, made in this process. `lines` is how many random lines of the old rules
 * stand in for a corpus, each of up to `steps` steps.
 */
export async function notesBetween(before, after, { lines = 0, steps = 30, moves = 20_000, ...options } = {}) {
  const sides = [before, after].map((rules) => ({ rules, maxDepth: 4, ...options }));
  const games = sides.map((side) => new Game(side.rules, side));
  const play = (game, plan, choose?) => game.run(() => playLine(new Walker(game, { inPlace: true }), plan, choose));
  const olds = Array.from({ length: lines }, (_, at) =>
    play(games[0], { labels: [], tries: [] }, upTo(steps, randomly(seededRandom(at + 1)))),
  );
  const news = olds.map((line) => play(games[1], line));
  const trials = changedLines(olds, news);
  const { difference, places } = compareGraphs(measured(sides[0], true).graph, measured(sides[1], true).graph);
  const ask = async (question) => games.map((game) => game.run(() => finish(answer(game, question))));
  const found = await new VersionComparison(ask, moves).run(difference.state ? places : undefined, trials);
  const rows = noteRows({ game: { difference: { ...difference, patch: found.patch } } });
  return { ...found, rows, texts: rows.map((row) => noteWords(row).join(": ")) };
}

/** The rows between `game(false)` and `game(true)`, as text. */
export const rowsOfEdit = async (game, options?) => (await notesBetween(game(false), game(true), options)).texts;

/** Rules from a start and a function for each move, which gives the fields that it changes, or nothing if it is not legal. */
export function gameOf(start, moves, more = {}) {
  return {
    initial: () => start,
    actions: (state) => Object.keys(moves).filter((move) => moves[move](state)),
    apply: (state, move) => ({ ...state, ...moves[move](state) }),
    ...more,
  };
}
