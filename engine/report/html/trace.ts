import type { ShownState } from "../../play/replay.js";
import { own } from "../../util/data.js";
import { clipped, counted, excerpts, traceText } from "../../util/text.js";
import type { LineBlock } from "../model/blocks.js";
import { type Piece, piecesOf } from "../model/fields.js";
import { bulletList, type Content, commandBox, type Html, html, note } from "./markup.js";

const MOST_FIELDS = 40;
const MOST_OPEN_FIELDS = 12;
const LONGEST_VALUE = 2000;
const OUTCOME = "(outcome)";

/** One of the two states that are shown side by side. */
interface Column {
  title: string;
  step: ShownState | undefined;
}

interface Frame {
  depth: number;
  label: string | undefined;
  columns: Column[];
  /** The state before this move, to tell what the move itself changed. */
  previous?: ShownState;
}

function fieldsIn(step: ShownState | undefined, showsOutcome: boolean): Record<string, string> {
  return { ...step?.fields, ...(step && showsOutcome && { [OUTCOME]: step.outcome ?? "ongoing" }) };
}

/** A value for each column, with what differs marked. Of long values, the stretch where they start to differ. */
function valueCells(values: readonly (string | undefined)[]): Content[] {
  const [first = "(absent)", last = "(absent)"] = [values[0], values.at(-1)];
  const [old, now] = excerpts(first, last, LONGEST_VALUE);
  if (first === last) return values.map(() => old);
  const marked = (pieces: Piece[]): Content =>
    pieces.map(({ text, isChanged }) => (isChanged ? html`<mark>${text}</mark>` : text));
  return piecesOf(old, now).map(marked);
}

function frameBody({ columns, previous }: Frame): Html {
  const hasEnded = columns.some(({ step }) => step?.outcome !== undefined);
  const states = columns.map(({ step }) => fieldsIn(step, hasEnded));
  const [earlier, latest] = [fieldsIn(previous, hasEnded), states[states.length - 1]];
  const valuesAt = (path: string): (string | undefined)[] => states.map((fields) => own(fields, path));
  const differs = (path: string): boolean => own(states[0], path) !== own(latest, path);
  const hasMoved = (path: string): boolean => previous === undefined || own(earlier, path) !== own(latest, path);
  const rank = (path: string): number => (differs(path) ? 0 : hasMoved(path) ? 1 : 2);
  const paths = [...new Set(states.flatMap(Object.keys))];
  // A small state keeps its order from step to step. Of a large one, what matters comes first.
  if (paths.length > MOST_OPEN_FIELDS) paths.sort((a, b) => rank(a) - rank(b));
  const sideClass = (at: number): string => (at === columns.length - 1 ? "now" : "old");
  const row = (path: string): Html => {
    const values = valuesAt(path);
    const cells = valueCells(values);
    const board = (cell: Content, at: number): Html =>
      html`<div class="${sideClass(at)}"><small>${columns[at].title}</small><pre tabindex="0">${"\n"}${cell}</pre></div>`;
    const data = values.some((value) => value?.includes("\n"))
      ? html`<td colspan="${columns.length}"><div class="boards">${cells.map(board)}</div></td>`
      : cells.map((cell, at) => html`<td class="${sideClass(at)}">${cell}</td>`);
    const kind = [["differs", "moved", "still"][rank(path)], Array.isArray(data) ? "" : "drawn"];
    return html`<tr class="${kind.join(" ").trim()}"><th scope="row">${path}</th>${data}</tr>`;
  };
  return html`<table class="state">
    <thead><tr><th scope="col">Field</th>${columns.map(({ title }, at) => html`<th scope="col" class="${sideClass(at)}">${title}</th>`)}</tr></thead>
    <tbody>${paths.slice(0, MOST_FIELDS).map(row)}</tbody></table>
    ${paths.length > MOST_FIELDS && note(`And ${counted(paths.length - MOST_FIELDS, "more field")}; the replay command prints them all.`)}`;
}

/** Every step is in the page, so it reads without scripts too. The script shows one at a time, starting with the last. */
function stepper(frames: readonly Frame[]): Content {
  if (frames.length === 0) return false;
  const name = ({ label }: Frame): string => (label === undefined ? "start" : label);
  const button = (frame: Frame): Html =>
    html`<button type="button" data-step>${frame.depth > 0 && html`<small>${frame.depth}</small> `}${clipped(name(frame), 60)}</button>`;
  const panel = (frame: Frame): Html =>
    html`<div class="frame"><p class="place">${frame.depth === 0 ? "At the start" : html`After step ${frame.depth}, <code>${name(frame)}</code>${frame.previous && ". It left the grey fields as they were."}`}</p>${frameBody(frame)}</div>`;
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
  return (versions.at(-1)?.steps ?? []).map(({ depth, label }, at, steps) => {
    const columns = versions.map(({ title, steps }) => ({ title, step: steps.find((step) => step.depth === depth) }));
    if (replays.length > 1) return { depth, label, previous: steps[at - 1], columns };
    const before = at > 0 ? [{ title: "Before the move", step: steps[at - 1] }] : [];
    return { depth, label, columns: depth === 0 ? [{ title: "Start", step: steps[0] }] : [...before, ...columns] };
  });
}

export function lineView({ lead, trace, notes, replays, command }: LineBlock): Content {
  const refused = replays.length === 1 ? replays[0]?.refused : undefined;
  return [
    html`<p><b>${lead}</b>${trace.length > 0 && html`: <code>${traceText(trace)}</code>`}</p>`,
    bulletList(notes),
    stepper(framesOf(replays)),
    refused !== undefined && html`<p>The next move, <code>${refused}</code>, is the one that fails.</p>`,
    commandBox(command),
  ];
}
