import type { Baseline } from "../../baseline/baseline.js";
import { linesIn } from "../../baseline/pins.js";
import { usedItems } from "../../compare/gaps.js";
import type { Judgement, Judgements } from "../../compare/judgement.js";
import type { ExampleRequest, Examples } from "../../compare/notes/examples.js";
import type { PatchNote } from "../../compare/notes/note.js";
import type { Noted } from "../../compare/notes/rows.js";
import { planOf, type StoredLine } from "../../lines/stored-line.js";
import { unlessInterrupted } from "../../play/deadline.js";
import { type Selection, select } from "../../project/selection.js";
import { sortedRecord, without } from "../../util/data.js";
import { readStore } from "../assess.js";
import { judgeFaults, type Verdicts } from "../faults.js";
import { measureScenarios } from "../measure.js";
import type { Project } from "../project.js";
import { storedTrials } from "./lines.js";

const [MOVES_FOR_A_LISTING, LEAST_MOVES] = [20_000, 200];
const [MOVES_FOR_NEWS, MOST_WITH_NEWS, MOST_OLD_EXAMPLES] = [2000, 40, 3];

/** What each move of the selected scenarios does, from the first scenario that has it. */
export async function moveExamples(
  project: Project,
  selection: Selection,
): Promise<{ examples: Noted; isCut: boolean; verdicts: Map<string, Verdicts> }> {
  const store = readStore(project);
  const names = project.names.filter(select(selection, project.names));
  const moves = Math.max(MOVES_FOR_NEWS, MOVES_FOR_A_LISTING / names.length);
  const results = await Promise.all(
    names.map((name) => examplesIn(project, name, { moves, lines: storedTrials([store.get(name)]) })),
  );
  const best = new Map<string, PatchNote>();
  const rank = ({ effects, trace }: PatchNote): number => (effects.length > 0 ? trace.length : Infinity);
  for (const note of results.flatMap(({ notes }) => notes)) {
    const known = best.get(note.move);
    if (!known || rank(note) < rank(known)) best.set(note.move, note);
  }
  const examples = sortedRecord(
    names.map((name, at) => [name, { examples: results[at].notes.filter((note) => best.get(note.move) === note) }]),
  );
  const verdicts = await measureScenarios(names, (name) => judgeFaults(project, name));
  return { examples, isCut: results.some(({ isCut }) => isCut), verdicts };
}

async function examplesIn({ runner }: Project, name: string, request: ExampleRequest): Promise<Examples> {
  const source = { text: "while each move was played for an example", isFurther: true };
  const examples = await runner.run("examples", name, request, { keepsModules: true, source }).catch(unlessInterrupted);
  return examples ?? { notes: [], isCut: true };
}

function movesIn(baseline: Baseline | undefined): string[] {
  if (!baseline) return [];
  return [...Object.keys(baseline.labels), ...usedItems(baseline).values()];
}

/** Says what new scenarios and newly used items do. `others` are the scenarios beside them. It needs today's rules only. */
export async function addExamples(project: Project, judgements: Judgements, others: Judgements): Promise<void> {
  const known = new Set(Object.values({ ...others, ...judgements }).flatMap(({ before }) => movesIn(before)));
  const newItemsOf = (after: Baseline): string[] => without(usedItems(after).values(), known);
  const wanted = Object.entries(judgements).filter(
    ([, { verdict, before, after, toppedUp = after }]) =>
      toppedUp && verdict !== "violation" && (!before || newItemsOf(toppedUp).length > 0),
  );
  const addTo = async ([name, judgement]: [string, Judgement]): Promise<void> => {
    const after = (judgement.toppedUp ?? judgement.after) as Baseline;
    const told = new Set(judgement.difference?.patch?.notes.flatMap(({ move, moves = [move] }) => moves));
    const untold = without(newItemsOf(after), told);
    if (judgement.before && untold.length === 0) return;
    const stored = linesIn(after).sort((a, b) => a.labels.length - b.labels.length);
    const firstWith = (item: string): StoredLine[] =>
      stored.filter(({ uses = {} }) => Object.values(uses).flat().includes(item)).slice(0, 1);
    const lines = [...new Set(untold.flatMap(firstWith))].map(planOf);
    const moves = judgement.before
      ? Math.min(MOVES_FOR_NEWS, LEAST_MOVES + project.budget.greenIn(name) / 4)
      : MOVES_FOR_NEWS;
    const { notes } = await examplesIn(project, name, { moves, lines });
    const isNew = (move: string): boolean => (judgement.before ? newItemsOf(after).includes(move) : !known.has(move));
    const news = notes.filter(({ move }) => !told.has(move) && move.split(" + ").some(isNew));
    judgement.examples =
      news.length > 0 || judgement.before
        ? news.map((note) => ({ ...note, isNew: true }))
        : notes.slice(0, MOST_OLD_EXAMPLES);
  };
  await Promise.all(wanted.slice(0, MOST_WITH_NEWS).map(addTo));
}
