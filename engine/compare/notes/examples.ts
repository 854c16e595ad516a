import { following } from "../../lines/choosers.js";
import { transcribeLine } from "../../lines/transcribe.js";
import { CHANCE, PLAYER, REWARD, type Transcript } from "../../lines/transcript.js";
import type { Walker } from "../../lines/walker.js";
import type { Stepped } from "../../play/deadline.js";
import { type Line, lineFrom } from "../../play/line.js";
import { particularFirst } from "./common.js";
import { finished } from "./draft.js";
import { type Effect, effectsOf } from "./effects.js";
import { noteOf, type PatchNote } from "./note.js";
import { Played, type PlayedState } from "./played.js";

export interface ExampleRequest {
  /** The most moves to play near the start. */
  moves: number;
  lines: Line[];
}

export interface Examples {
  notes: PatchNote[];
  /** Whether play goes on beyond what was looked at. */
  isCut: boolean;
}

/** What a move did. */
export function exampleEffects(result: PlayedState): Effect[] {
  const isNews = (field: string): boolean =>
    field !== CHANCE && field !== PLAYER && (field !== REWARD || result.after(field) !== "0");
  const before = (field: string): string | undefined => result.before(field);
  return effectsOf(result.changed.filter(isNews), before, before, (field) => result.after(field));
}

/** What each move does, on the first line where it does anything: breadth first from the start, and then along `lines`. */
export function* examplesOf(walker: Walker, { moves, lines }: ExampleRequest): Stepped<Examples> {
  const { game } = walker;
  const transcripts: Transcript[] = [];
  const play = (line: Line, tries: number[]): Transcript => {
    transcripts.push(transcribeLine(walker, { ...line, tries }, following(line.labels), Infinity));
    return transcripts[transcripts.length - 1];
  };
  const [queue, seen] = [[lineFrom({})], new Set<string>()];
  let at = 0;
  for (const most = game.moves + moves; at < queue.length && game.moves < most; at++) {
    const { labels } = queue[at];
    for (const { move, print } of play(queue[at], [labels.length]).states.slice(labels.length + 1)) {
      if (move && !seen.has(print)) queue.push(lineFrom({}, [...labels, move.label]));
      seen.add(print);
    }
    yield;
  }

  const played = new Set(new Played(transcripts).uses.keys());
  for (const line of lines) {
    const transcript = transcribeLine(walker, { ...line, tries: [] }, following(line.labels), Infinity);
    const names = [...new Played([transcript]).uses.keys()];
    if (!names.every((name) => played.has(name))) transcripts.push(transcript);
    for (const name of names) played.add(name);
    yield;
  }
  const all = new Played(transcripts);
  const drafts = [...all.uses].map(([name, results]) => {
    const result = results.find((one) => exampleEffects(one).length > 0) ?? results[0];
    return noteOf("example", name, exampleEffects(result), { at: result, steps: [] });
  });
  return { notes: particularFirst(drafts, all).map(finished), isCut: at < queue.length };
}
