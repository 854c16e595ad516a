import type { Verdict } from "../../measure/finding.js";
import { chanceTexts, grouped, printable } from "../../util/text.js";

/** Markup that is ready for the page. A plain string never is: it is always escaped. */
export class Html {
  constructor(readonly text: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** One line that XML allows, with nothing that could reorder the text around it. */
export function visible(text: string): string {
  return printable(text).replaceAll("\ufffe", "\\ufffe").replaceAll("\uffff", "\\uffff");
}

function markupOf(content: Content): string {
  if (content instanceof Html) return content.text;
  if (Array.isArray(content)) return content.map(markupOf).join("");
  if (content === false || content === null || content === undefined) return "";
  return String(content)
    .replace(/[^\n]+/g, visible)
    .replace(/[&<>"']/g, (character) => ENTITIES[character]);
}

/** A template whose values are text, unless they are `Html`. Its own indentation is dropped. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.map((part, at) => part.replace(/\n\s*/g, "\n") + markupOf(values[at])).join(""));
}

/** A sentence of rulegate's own, whose backticks mark code. */
export function worded(sentence: string): Content {
  return sentence.split(/`([^`\n]+)`/).map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part));
}

export function badge(verdict: Verdict): Html {
  return html`<span class="badge ${verdict}">${verdict}</span>`;
}

export function findingItem(verdict: Verdict, words: Content, details?: Content): Html {
  return html`<li>${badge(verdict)}<div class="said">${words}</div>${details}</li>`;
}

export function findingList(items: readonly Html[]): Html {
  return html`<ul class="findings">${items}</ul>`;
}

export function commandBox(command: string): Html {
  // A long one scrolls, which a keyboard must be able to do too.
  const focus = command.length > 150 && html` tabindex="0"`;
  return html`<div class="command"><code${focus}>${command}</code><button type="button" data-copy hidden>Copy</button></div>`;
}

export function note(content: Content): Content {
  return content && html`<p class="note">${content}</p>`;
}

export function bulletList(items: readonly Content[]): Content {
  return items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

export function fold(summary: Content, body: Content): Html {
  return html`<details class="fold"><summary>${summary}</summary>${body}</details>`;
}

const MOST_ROWS = 250;

/** The first cell of each row names it. A wide table scrolls on its own, by keyboard too. */
export function dataTable(
  title: string,
  head: readonly string[],
  rows: readonly Content[][],
  kind = "figures",
): Content {
  if (rows.length === 0) return false;
  const row = ([name, ...cells]: Content[]): Html =>
    html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<div class="scroll" role="group" aria-label="${title}" tabindex="0"><table class="${kind}">
    <thead><tr>${head.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows.slice(0, MOST_ROWS).map(row)}</tbody></table></div>
    ${rows.length > MOST_ROWS && note(`${grouped(rows.length - MOST_ROWS)} more rows are in the CSV files.`)}`;
}

/** One figure if it stayed, and old → new if it moved. */
function change(before: string | undefined, after: string | undefined): Content {
  if (before === after) return after ?? "–";
  return html`<span class="old">${before ?? "–"}</span> → <b class="now">${after ?? "–"}</b>`;
}

/** A figure of each version that there is. */
export function compared<Side>(sides: readonly Side[], read: (side: Side) => string | undefined): Content {
  return sides.length === 0 ? "–" : change(read(sides[0]), read(sides[sides.length - 1]));
}

/** The same for a chance, with enough decimals to show that it moved. */
export function comparedChance<Side>(sides: readonly Side[], read: (side: Side) => number | undefined): Content {
  const known = [...new Set(sides.flatMap((side) => read(side) ?? []))];
  const texts = chanceTexts(known);
  return compared(sides, (side) => texts[known.indexOf(read(side) as number)]);
}
