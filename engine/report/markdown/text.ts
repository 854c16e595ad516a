import { clipped, printable } from "../../util/text.js";

const LONGEST_TEXT = 2000;

// Letters and digits with harmless punctuation. GitHub would still link "www.x.org" and "GH-1", so those are left out.
const PLAIN_WORD = /^(?!.*(?:www\.|gh-))[("]*(?:[-+−±]?[\p{L}\p{N}][\p{L}\p{N},.'%–/-]*|[→×−–…])[")]*[,.:;?]?$/iu;

function backticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

/** Any text as a code span, in which GitHub sees no markup, link or mention. Not for a table's cell. */
export function code(text: string): string {
  const shown = clipped(printable(text), LONGEST_TEXT) || " ";
  const ticks = backticksAround(shown, 1);
  const gap = /^[` ]|[` ]$/.test(shown) ? " " : "";
  return ticks + gap + shown + gap + ticks;
}

/** A sentence that may hold the rules' own text. Each word that could be more than text becomes a code span. */
export function prose(text: string): string {
  const words = clipped(printable(text.replace(/\s+/g, " ").trim()), LONGEST_TEXT).split(" ");
  // The first word could also start a numbered list.
  const isPlain = (word: string, at: number): boolean =>
    word.length < 100 && PLAIN_WORD.test(word) && (at > 0 || !/^\d+[.)]$/.test(word));
  return words.map((word, at) => (isPlain(word, at) ? word : code(word))).join(" ");
}

/** A block of code that nothing in it can end. */
export function fenced(lines: readonly string[], language = "text"): string {
  const text = lines.map(printable).join("\n");
  const ticks = backticksAround(text, 3);
  return `${ticks}${language}\n${text}\n${ticks}`;
}

/** Each item is Markdown already. No items give no block. */
export function bullets(items: readonly string[], most = 30): string[] {
  const shown = items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
  return items.length > 0 ? [shown.map((item) => `- ${item}`).join("\n")] : [];
}

export function link(text: string, url: string): string {
  return `[${text}](<${new URL(url).href.replace(/[<>\\\s]/g, encodeURIComponent)}>)`;
}
