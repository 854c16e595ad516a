import type { ShownState } from "../../lines/replay.js";
import { OUTCOME } from "../../lines/transcript.js";
import { own, without } from "../../util/data.js";
import { gridOf, withGrids } from "../../util/grid.js";
import { clipped, counted, excerpts, traceText } from "../../util/text.js";
import type { LineBlock } from "../model/blocks.js";
import { cellsOf, type Piece, piecesOf, usesText } from "../model/fields.js";
import { bulletList, type Content, commandBox, type Html, html, note } from "./markup.js";

const MOST_FIELDS = 40;
const MOST_OPEN_FIELDS = 12;
const LONGEST_VALUE = 2000;

/** One of the two states that are shown side by side. */
interface Column {
  title: string;
  step: ShownState | undefined;
}

interface Frame {
  depth: number;
  label: string | undefined;
  uses: string[] | undefined;
  /** The two that are compared. */
  columns: Column[];
  /** Each column's own state before this move, to tell what the move itself changed. */
  previous?: (ShownState | undefined)[];
}

function fieldsIn(step: ShownState | undefined, showsOutcome: boolean): Record<string, string> {
  return { ...withGrids(step?.fields ?? {}), ...(step && showsOutcome && { [OUTCOME]: step.outcome ?? "ongoing" }) };
}

/** A line may break after a comma, so that it need not within a number or a word. */
function breakable(text: string): Content {
  return text.split(/(?<=[,:])(?=\S)/).map((part, at) => [at > 0 && html`<wbr>`, part]);
}

const marked = ({ text, isChanged }: Piece): Content =>
  isChanged ? html`<mark>${breakable(text)}</mark>` : breakable(text);
const isDrawn = (value: string | undefined): boolean => !!value?.includes("\n") || gridOf(value) !== undefined;

/** A value for each column, with what differs marked. Of long values, the stretch where they start to differ. */
function valueCells(values: readonly (string | undefined)[]): Content[] {
  const [first = "(absent)", last = "(absent)"] = [values[0], values.at(-1)];
  const [old, now] = excerpts(first, last, LONGEST_VALUE);
  if (first === last) return values.map(() => breakable(old));
  // A long word is marked whole, and the pieces around it break where they may.
  return piecesOf(old, now).map((pieces) =>
    pieces.map((piece) => [marked(piece), /^[,:]$/.test(piece.text) && html`<wbr>`]),
  );
}

function gridView(cells: Piece[][]): Html {
  const row = (pieces: Piece[]): Html =>
    html`<div>${pieces.map((piece) => html`<span>${marked(piece)}</span> `)}</div>`;
  return html`<div class="grid" tabindex="0">${cells.map(row)}</div>`;
}

/** Values side by side under their titles, each as a grid or as it was drawn. `earlier` are those before the move. */
export function boardsView(
  titles: readonly string[],
  values: readonly (string | undefined)[],
  earlier: readonly (string | undefined)[] = [],
): Html {
  const texts = valueCells(values);
  const board = (value: string | undefined, at: number): Html => {
    const cells = cellsOf(value, values[values.length - 1 - at]);
    const body = cells ? gridView(cells) : html`<pre tabindex="0">${"\n"}${texts[at]}</pre>`;
    return html`<div class="${sideOf(values, at)}"><small>${titles[at]}</small>${body}</div>`;
  };
  const befores = [...new Set(earlier)].map((value, at, all) => {
    const cells = cellsOf(value);
    const title = all.length > 1 ? `${titles[at]}, before the move` : "Before the move";
    return cells && html`<div><small>${title}</small>${gridView(cells)}</div>`;
  });
  return html`<div class="boards">${befores}${values.map(board)}</div>`;
}

const sideOf = (sides: readonly unknown[], at: number): string => (at === sides.length - 1 ? "now" : "old");

/** One value, or each version's own where they had parted before the move. */
function beforeCell(values: readonly (string | undefined)[]): Html {
  const side = (cell: Content, at: number): Html =>
    html`<div class="${sideOf(values, at)}"><small>${at === 0 ? "old" : "new"}</small> ${cell}</div>`;
  return html`<td class="was">${new Set(values).size > 1 ? valueCells(values).map(side) : valueCells([values[0]])}</td>`;
}

function frameBody({ columns, previous }: Frame): Html {
  const hasEnded = columns.some(({ step }) => step?.outcome !== undefined);
  const states = columns.map(({ step }) => fieldsIn(step, hasEnded));
  const earlier = previous?.map((step) => fieldsIn(step, hasEnded)) ?? [];
  const valuesAt = (path: string, sides = states): (string | undefined)[] => sides.map((fields) => own(fields, path));
  const differs = (path: string): boolean => new Set(valuesAt(path)).size > 1;
  const hasMoved = (path: string): boolean =>
    previous === undefined || valuesAt(path, earlier).some((value, at) => value !== valuesAt(path)[at]);
  const rank = (path: string): number => (differs(path) ? 0 : hasMoved(path) ? 1 : 2);
  const kindOf = (path: string): string => ["differs", "moved", "still"][rank(path)];
  const paths = [...new Set(states.flatMap(Object.keys))];
  // A small state keeps its order from step to step. Of a large one, what matters comes first.
  if (paths.length > MOST_OPEN_FIELDS) paths.sort((a, b) => rank(a) - rank(b));
  const boards = paths.slice(0, MOST_FIELDS).filter((path) => valuesAt(path).some(isDrawn));
  const others = without(paths.slice(0, MOST_FIELDS), boards);
  const titles = columns.map(({ title }) => title);
  // A board has its own headings, so it stands outside the table.
  const board = (path: string): Html =>
    html`<div class="drawn ${kindOf(path)}"><p>${path}</p>${boardsView(titles, valuesAt(path), valuesAt(path, earlier))}</div>`;
  const row = (path: string): Html => {
    const cells = valueCells(valuesAt(path)).map((cell, at) => html`<td class="${sideOf(columns, at)}">${cell}</td>`);
    return html`<tr class="${kindOf(path)}"><th scope="row">${path}</th>${previous && beforeCell(valuesAt(path, earlier))}${cells}</tr>`;
  };
  const table = html`<table class="state">
    <thead><tr><th scope="col">Field</th>${previous && html`<th scope="col">Before the move</th>`}${titles.map((title, at) => html`<th scope="col" class="${sideOf(columns, at)}">${title}</th>`)}</tr></thead>
    <tbody>${others.map(row)}</tbody></table>`;
  return html`${boards.map(board)}${others.length > 0 && table}
    ${paths.length > MOST_FIELDS && note(`And ${counted(paths.length - MOST_FIELDS, "more field")}; the replay command prints them all.`)}`;
}

/** Every step is in the page, so it reads without scripts too. The script shows one at a time, starting with the last. */
function stepper(frames: readonly Frame[]): Content {
  if (frames.length === 0) return false;
  const name = ({ label }: Frame): string => (label === undefined ? "start" : label);
  const button = (frame: Frame): Html =>
    html`<button type="button" data-step>${frame.depth > 0 && html`<small>${frame.depth}</small> `}${clipped(name(frame) + usesText(frame), 60)}</button>`;
  const panel = (frame: Frame): Html =>
    html`<div class="frame"><p class="place">${frame.depth === 0 ? "At the start" : html`After step ${frame.depth}, <code>${name(frame)}</code>${usesText(frame)}${frame.previous && ". It left the grey fields as they were."}`}</p>${frameBody(frame)}</div>`;
  return html`<div class="stepper">
    ${frames[0].depth > 0 && note(`These are the last ${counted(frames.length, "state")}; the replay command prints them all.`)}
    <div class="controls" hidden>
    <button type="button" data-move="-1" aria-label="Previous step">←</button>
    <button type="button" data-move="1" aria-label="Next step">→</button>
    <div class="steps" role="toolbar" aria-label="Steps of this line of play">${frames.map(button)}</div>
    </div>
    <div class="frames" aria-live="polite">${frames.map(panel)}</div></div>`;
}

export function lineOfPlay(lead: string, trace: readonly string[]): Html {
  return html`<p>${lead} <code>${traceText(trace)}</code></p>`;
}

/** One replay shows each move with the state before and after it. Two show old beside new. */
function framesOf(replays: LineBlock["replays"]): Frame[] {
  const titles = replays.length > 1 ? ["Old rules", "New rules"] : ["After the move"];
  const versions = replays.flatMap((replay, at) => (replay?.steps.length ? [{ title: titles[at], ...replay }] : []));
  return (versions.at(-1)?.steps ?? []).map(({ depth, label, uses }, at, steps) => {
    const columns = versions.map(({ title, steps }) => ({ title, step: steps.find((step) => step.depth === depth) }));
    const previous = at > 0 ? versions.map(({ steps }) => steps.find((step) => step.depth === depth - 1)) : undefined;
    if (replays.length > 1) return { depth, label, uses, previous, columns };
    const before = at > 0 ? [{ title: "Before the move", step: steps[at - 1] }] : [];
    return {
      depth,
      label,
      uses,
      columns: depth === 0 ? [{ title: "Start", step: steps[0] }] : [...before, ...columns],
    };
  });
}

export function lineView({ lead, trace, notes, replays, command }: LineBlock): Content {
  const refused = replays.length === 1 ? replays[0]?.refused : undefined;
  const steps = new Map(replays.at(-1)?.steps.map((step) => [step.depth, step]));
  // A label may be a mere slot in a hand.
  const moves = trace.map((label, at) => label + usesText({ label, uses: steps.get(at + 1)?.uses }));
  return [
    html`<p><b>${lead}</b>${trace.length > 0 && html`: <code>${traceText(moves)}</code>`}</p>`,
    bulletList(notes),
    stepper(framesOf(replays)),
    refused !== undefined && html`<p>The next move, <code>${refused}</code>, is the one that fails.</p>`,
    commandBox(command),
  ];
}
