import { andMore, excerpts, printable } from "../../util/text.js";
import { drawnGrid, type FieldChange, type Piece, piecesOf } from "../model/fields.js";
import { labelled, type Terminal } from "./layout.js";

const MOST_CHANGES = 20;
const LONGEST_VALUE = 2000;

/** A value's lines, with what changed in colour. */
function painted(pieces: readonly Piece[], paint: (text: string) => string): { text: string; width: number }[] {
  const lines = [{ text: "", width: 0 }];
  for (const { text, isChanged } of pieces) {
    for (const [at, part] of text.split("\n").map(printable).entries()) {
      if (at > 0) lines.push({ text: "", width: 0 });
      lines[lines.length - 1].text += isChanged ? paint(part) : part;
      lines[lines.length - 1].width += part.length;
    }
  }
  return lines;
}

function changeText({ colors }: Terminal, { before = "(absent)", after = "(absent)" }: FieldChange): string[] {
  const [oldText, text] = excerpts(before, after, LONGEST_VALUE);
  const [oldGrid, grid] = [drawnGrid(before, after), drawnGrid(after, before)];
  const [oldPieces, pieces] = oldGrid && grid ? [oldGrid, grid] : piecesOf(oldText, text);
  const [old, now] = [painted(oldPieces, colors.red), painted(pieces, colors.green)];
  const [oldWidth, width] = [old, now].map((lines) => Math.max(...lines.map((line) => line.width)));
  if (oldWidth + width > 90) return [...old.map(({ text }) => `- ${text}`), ...now.map(({ text }) => `+ ${text}`)];
  return Array.from({ length: Math.max(old.length, now.length) }, (_, at) => {
    const gap = " ".repeat(oldWidth - (old[at]?.width ?? 0));
    return `${old[at]?.text ?? ""}${gap} ${at === 0 ? "→" : " "} ${now[at]?.text ?? ""}`.trimEnd();
  });
}

export function changeLines(terminal: Terminal, changes: readonly FieldChange[], most = MOST_CHANGES): string[] {
  const lines = labelled(
    terminal,
    changes.slice(0, most).map((change) => [printable(change.path), ...changeText(terminal, change)]),
  );
  return [...lines, ...andMore(changes.length - most, "field")];
}
