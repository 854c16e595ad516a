import { type Difference, NO_DIFFERENCE, type RecordedChanges } from "../../compare/difference.js";
import type { PatchNote } from "../../compare/notes/note.js";
import { type Line, prefixOf } from "../../play/line.js";
import type { RecordedGame, Recordings } from "../../project/recorded.js";
import { withNotes } from "./difference.js";
import { askBoth, COMPARING, type Versions } from "./lines.js";

// Plays recorded games under both versions. Games are put together by the move at which they part, and the shortest of
// each kind is explained. Only counts are kept of the others, so a file may have any size.

const STEPS_PER_BATCH = 5000;
/** Each kind is played once more. The games of further kinds are counted, and have no note. */
const MOST_KINDS = 200;

interface Kind {
  /** The game that parts soonest, up to the step at which it does. */
  line: Line;
  place: string;
  isBroken: boolean;
  games: number;
  broken: number;
}

export async function diffRecorded(versions: Versions, recordings: Recordings): Promise<Difference> {
  const kinds = new Map<string, Kind>();
  const changes: RecordedChanges = { games: 0, skipped: 0, problems: [], changed: 0, broken: 0, groups: [] };
  const add = ({ line, place }: RecordedGame, old: string[], now: string[]): void => {
    const step = old.findIndex((print, at) => print !== now[at]);
    if (step < 0) return;
    const breaks = now.length < old.length;
    changes[breaks ? "broken" : "changed"]++;
    const isBroken = step >= now.length;
    const key = JSON.stringify([line.labels[step - 1], isBroken]);
    const kind = kinds.get(key) ?? { line, place, isBroken, games: 0, broken: 0 };
    if (kind.games === 0 || step < kind.line.labels.length) Object.assign(kind, { line: prefixOf(line, step), place });
    Object.assign(kind, { games: kind.games + 1, broken: kind.broken + Number(breaks) });
    kinds.set(key, kind);
  };
  for await (const batch of recordings.batches(STEPS_PER_BATCH)) {
    const [olds, news] = await askBoth(
      versions,
      "courses",
      batch.map(({ line }) => line),
    );
    for (const [at, game] of batch.entries()) {
      const steps = olds[at].length - 1;
      if (steps < game.line.labels.length) recordings.refuse(game, Math.max(0, steps), "the old rules");
      else add(game, olds[at], news[at]);
    }
    versions.now.runner.options.onProgress?.(versions.name, `${recordings.games} recorded games`);
  }
  recordings.demandGames();

  const commonest = [...kinds.values()].sort((a, b) => b.games - a.games);
  const trials = commonest
    .slice(0, MOST_KINDS)
    .map(({ line }) => ({ ...line, tries: [], changedFrom: Math.max(0, line.labels.length - 1) }));
  const difference =
    trials.length > 0 ? await withNotes(versions, NO_DIFFERENCE, { trials, moves: Infinity }) : NO_DIFFERENCE;
  const names = await namesOfLastMoves(versions, trials);
  const notes = difference.patch?.notes ?? [];
  const groups = new Map<PatchNote | undefined, RecordedChanges["groups"][number]>();
  for (const [at, kind] of commonest.entries()) {
    const note = at < MOST_KINDS ? noteFor(notes, kind, names[at]) : undefined;
    const group = groups.get(note) ?? { note, changed: 0, broken: 0, place: kind.place };
    groups.set(note, {
      ...group,
      changed: group.changed + kind.games - kind.broken,
      broken: group.broken + kind.broken,
    });
  }
  const { games, skipped, problems } = recordings;
  return { ...difference, recorded: { ...changes, games, skipped, problems, groups: [...groups.values()] } };
}

/** What a note may call each line's last move: its label, or the items that it uses. */
async function namesOfLastMoves({ old, name, oldName = name }: Versions, lines: Line[]): Promise<string[][]> {
  const question = { lines, onRefusal: "end", mostMoves: Infinity } as const;
  const { transcripts } = await old.runner.run("compare", oldName, question, COMPARING);
  return transcripts.map(({ states }) => {
    const { label = "", items = [] } = states.at(-1)?.move ?? {};
    return [label, items.join(" + "), ...items];
  });
}

function noteFor(
  notes: readonly PatchNote[],
  { line, isBroken }: Kind,
  names: readonly string[],
): PatchNote | undefined {
  if (line.labels.length === 0) return notes.find(({ kind }) => kind === "start" || kind === "view");
  const kinds = isBroken ? ["refused", "renamed", "effect"] : ["effect", "luck", "view"];
  const fitting = notes.filter(({ kind }) => kinds.includes(kind));
  const isNamed = ({ move, moves = [move] }: PatchNote): boolean => moves.some((one) => names.includes(one));
  return fitting.find(isNamed) ?? fitting.find(({ move }) => move === "");
}
