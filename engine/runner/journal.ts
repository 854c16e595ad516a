import { closeSync, existsSync, openSync, readFileSync, writeSync } from "node:fs";
import type { Call } from "../play/game.js";
import type { Origin } from "../play/line.js";

/** Where the rules were when their process died. */
export interface JournalEntry extends Origin {
  calling: string;
  line: string[];
}

/** Keeps the latest call in a file that outlives the process: the line's origin, a row for each label, and the call. */
export class Journal {
  private readonly written: string[] = [];
  /** Where each row starts, and where the next will. */
  private readonly offsets = [0];
  private origin: Origin | undefined;
  private latest: readonly string[] | undefined;

  private readonly file: number;

  constructor(path: string) {
    this.file = openSync(path, "w");
  }

  /** Writes only what changed. A line that was noted before may since have grown, but not otherwise changed. */
  note(call: Call): void {
    const { written, offsets } = this;
    const { labels, seed, start } = call.line();
    if (!this.origin || seed !== this.origin.seed || start !== this.origin.start) {
      this.origin = { seed, start };
      offsets[0] = writeSync(this.file, `${JSON.stringify(this.origin)}\n`, 0);
      written.length = 0;
    }
    let kept = labels === this.latest ? written.length : 0;
    while (kept < labels.length && labels[kept] === written[kept]) kept++;
    this.latest = labels;
    written.length = kept;
    offsets.length = kept + 1;
    let text = "";
    for (let at = kept; at < labels.length; at++) {
      const row = `${JSON.stringify(labels[at])}\n`;
      written.push(labels[at]);
      offsets.push(offsets[at] + Buffer.byteLength(row));
      text += row;
    }
    // What is left of a longer line follows the call's row.
    writeSync(this.file, `${text}${JSON.stringify([call.calling, call.move()])}\n`, offsets[kept]);
  }

  close(): void {
    closeSync(this.file);
  }
}

/** Undefined if play had not begun. */
export function readJournal(path: string): JournalEntry | undefined {
  const rows = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
  const end = rows.findIndex((row) => row.startsWith("["));
  if (end < 0) return undefined;
  const [calling, move] = JSON.parse(rows[end]);
  return {
    ...JSON.parse(rows[0]),
    calling,
    line: [...rows.slice(1, end).map((row) => JSON.parse(row)), ...(move === null ? [] : [move])],
  };
}
