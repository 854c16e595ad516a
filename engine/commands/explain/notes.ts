import type { PlayGraph } from "../../compare/difference.js";
import { byLength, type Parting, partingsOf } from "../../compare/lines.js";
import { absorb, gathered, overlap, type PatchNote, type ScenarioNotes } from "../../compare/notes/note.js";
import { notesAt } from "../../compare/notes/offers.js";
import { affordable, changedPlaces, type Places } from "../../compare/notes/places.js";
import { shapeChanges } from "../../compare/notes/shape.js";
import { hashText } from "../../hash/hash.js";
import type { LinePlan } from "../../lines/stored-line.js";
import { isSameState } from "../../lines/stored-line.js";
import { type Line, lineFrom } from "../../play/line.js";
import { sum } from "../../util/data.js";
import { askBoth, linesInBoth, shortened, type Versions } from "./lines.js";

/** The most moves that each version plays to word one scenario's changed steps: those of the graph, and those of lines. */
const MOST_MOVES = 20_000;
const USUAL_WIDTH = 20;
const [MOST_ROUNDS, MOST_RETRIED_LINES] = [4, 200];
const [MOST_SHORTENED, STEPS_TO_SHORTEN] = [8, 4000];

export interface LinePlaces extends Places {
  /** Shortest first. */
  partings: Parting[];
}

/** A change hides the rest of its line, so such a line is played again without the step that changed. */
async function placesOnLines(versions: Versions, stored: readonly LinePlan[]): Promise<LinePlaces> {
  const found: LinePlaces = { places: [], partings: [], deepestSame: -1, deepest: 0 };
  let trials = [...stored];
  for (let round = 0; round < MOST_ROUNDS && trials.length > 0; round++) {
    const [olds, news] = await linesInBoth(versions, trials, round > 0);
    trials = olds
      .flatMap((old, at) => {
        const { labels } = old;
        const partings = partingsOf(old, news[at]);
        const same = old.prints.findLastIndex((_, depth) => isSameState(old, news[at], depth));
        found.deepest = Math.max(found.deepest, labels.length);
        found.deepestSame = Math.max(found.deepestSame, same);
        found.partings.push(...partings);
        return same >= 0 && same < labels.length - 1
          ? [{ ...lineFrom(old, labels.toSpliced(same, 1)), tries: [] }]
          : [];
      })
      .slice(0, MOST_RETRIED_LINES);
  }
  found.partings = [...new Map(found.partings.map((parting) => [hashText(parting.before), parting])).values()].sort(
    byLength,
  );
  found.places = found.partings.map(({ before, label = "" }) => ({
    line: () => before,
    depth: before.labels.length,
    label,
    cost: before.labels.length + USUAL_WIDTH,
  }));
  return found;
}

async function notesOn(versions: Versions, lines: Line[]): Promise<PatchNote[]> {
  const [olds, news] = lines.length > 0 ? await askBoth(versions, "offers", lines) : [[], []];
  return olds.flatMap((old, at) => (old && news[at] ? notesAt(lines[at], old, news[at]) : []));
}

/** The note on a shorter line, if leaving steps out gives one. */
async function withShortLine(versions: Versions, note: PatchNote): Promise<PatchNote> {
  if (note.kind !== "effect" || note.trace.length < 2) return note;
  let best = note;
  const holds = async ({ before, label }: Parting): Promise<boolean> => {
    if (label !== note.trace.at(-1)) return false;
    const alike = (await notesOn(versions, [before])).find((other) => overlap(note, other));
    best = alike ?? best;
    return alike !== undefined;
  };
  const parting = { before: lineFrom(note, note.trace.slice(0, -1)), label: note.trace.at(-1), isAtStart: false };
  await shortened(versions, parting, note.trace, holds, STEPS_TO_SHORTEN);
  if (best !== note) absorb(best, note);
  return best;
}

/** Notes on what differs at the partings of a hunt. */
export async function notesOfPartings(versions: Versions, partings: readonly Parting[]): Promise<ScenarioNotes> {
  const notes = gathered(
    await notesOn(
      versions,
      partings.slice(0, MOST_SHORTENED).map(({ before }) => before),
    ),
  );
  return { notes: await shortenedAll(versions, notes, () => true) };
}

function shortenedAll(
  versions: Versions,
  notes: PatchNote[],
  isLong: (note: PatchNote) => boolean,
): Promise<PatchNote[]> {
  const long = notes.filter(isLong).slice(0, MOST_SHORTENED);
  return Promise.all(notes.map((note) => (long.includes(note) ? withShortLine(versions, note) : note)));
}

/** Every step, of the two graphs and of these lines, whose state before is the same and whose result is not. */
export async function patchNotesOf(
  plain: Versions,
  plainGraphs: PlayGraph[],
  trials: readonly LinePlan[],
): Promise<{ patch: ScenarioNotes; partings: Parting[] }> {
  const startsAlike = [0, 1].every((word) => plainGraphs[0].views[word] === plainGraphs[1].views[word]);
  const [oldOutline, outline] = startsAlike ? ["", ""] : await askBoth(plain, "outline", null);
  const { notes: ofView, reshapes } = shapeChanges(oldOutline, outline);
  const versions = ofView.length > 0 ? { ...plain, reshapes } : plain;
  const again = ofView.length > 0 ? await askBoth(versions, "measure", { keepsGraph: true, isAudited: true }) : [];
  const [before, after] = plainGraphs.map((graph, side) => again[side]?.graph ?? graph);

  const found = [changedPlaces(before, after), await placesOnLines(versions, trials)] as const;
  const chosen = found.map(({ places }) => affordable(places, MOST_MOVES));
  const [near, far] = await Promise.all(
    chosen.map((places) =>
      notesOn(
        versions,
        places.map(({ line }) => line()),
      ),
    ),
  );
  const nearLines = new Set(near.map(({ trace }) => trace));
  const notes = await shortenedAll(versions, gathered([...near, ...far]), ({ trace }) => !nearLines.has(trace));
  const skipped = sum(found.map(({ places }, at) => places.length - chosen[at].length));
  const [deepestSame, deepest] = (["deepestSame", "deepest"] as const).map((part) =>
    Math.max(...found.map((places) => places[part])),
  );
  const hides = notes.some(({ kind }) => kind === "start") ? deepest > 0 : deepest > 1 && deepestSame < deepest / 2;
  const patch = {
    notes: [...ofView, ...notes],
    ...(skipped > 0 && { skipped }),
    ...(hides && { hiddenAfter: notes.some(({ kind }) => kind === "start") ? 0 : deepestSame + 1 }),
  };
  return { patch, partings: found[1].partings };
}
