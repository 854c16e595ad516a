import { following } from "../../lines/choosers.js";
import { offerAfter } from "../../lines/offer.js";
import type { Walker } from "../../lines/walker.js";
import type { Stepped } from "../../play/deadline.js";
import { type Line, lineFrom } from "../../play/line.js";
import type { PatchNote } from "./note.js";
import { exampleOf, moveName } from "./offers.js";

export interface ExampleRequest {
  /** The most moves to play near the start, and as many again on `lines`. */
  moves: number;
  lines: Line[];
}

export interface Examples {
  notes: PatchNote[];
  /** Whether play goes on beyond what was looked at. */
  isCut: boolean;
}

/** What each move does, on the first line where it does anything: breadth first from the start, and then along `lines`. */
export function* examplesOf(walker: Walker, { moves, lines }: ExampleRequest): Stepped<Examples> {
  const notes = new Map<string, PatchNote>();
  const visit = (line: Line): [label: string, print: string][] => {
    const offer = offerAfter(walker, line);
    movesLeft -= line.labels.length + 1 + (offer?.moves.size ?? 0);
    for (const [label, move] of offer?.moves ?? []) {
      const known = notes.get(moveName(label, move));
      const note = offer && !known?.effects.length && exampleOf("example", line, label, offer, move);
      if (note && (!known || note.effects.length > 0)) notes.set(note.move, note);
    }
    return [...(offer?.moves ?? [])].map(([label, { print }]) => [label, print]);
  };
  let movesLeft = moves;
  const [queue, seen] = [[lineFrom({})], new Set<string>()];
  let at = 0;
  for (; at < queue.length && movesLeft > 0; at++) {
    for (const [label, print] of visit(queue[at])) {
      if (!seen.has(print)) queue.push(lineFrom({}, [...queue[at].labels, label]));
      seen.add(print);
    }
    yield;
  }

  const firsts = new Map<string, Line>();
  for (const line of lines) {
    for (const step of walker.walk(following(line.labels), lineFrom(line))) {
      const name =
        step && moveName(step.label, { items: [...(step.used?.values() ?? [])].flatMap((items) => [...items]) });
      if (name !== undefined && walker.depth <= (firsts.get(name)?.labels.length ?? Infinity))
        firsts.set(name, lineFrom(line, line.labels.slice(0, walker.depth - 1)));
    }
    yield;
  }
  movesLeft = moves;
  for (const [name, line] of firsts) if (!notes.has(name) && movesLeft > 0) visit(line);
  return { notes: [...notes.values()], isCut: at < queue.length };
}
