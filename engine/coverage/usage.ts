/** What to record of the rules: the files that they load, or also the lines that they run, which slows them. */
export type Watch = "files" | "lines";

/** A module as V8 ran it, after tsx compiled it. */
export interface Script {
  /** The same for every import of one text. */
  id: string;
  path: string;
  code: string;
  /** A data URL, or a URL relative to `path`. */
  mapUrl: string | undefined;
}

/** From one offset in a script's code to just before another. */
export type Span = [start: number, end: number];

/** What a thread has loaded and run since its last usage. Each file and script is in only one of them. */
export interface Usage {
  files: string[];
  scripts: Script[];
  ran: { script: string; spans: Span[] }[];
}

export const SOURCE_FILE = /\.[cm]?[jt]sx?$/;

/** The runs of ones. */
export function spansOf(marks: Uint8Array): Span[] {
  const spans: Span[] = [];
  for (let start = marks.indexOf(1); start >= 0; ) {
    const gap = marks.indexOf(0, start);
    const end = gap < 0 ? marks.length : gap;
    spans.push([start, end]);
    start = marks.indexOf(1, end);
  }
  return spans;
}

/** The footprints of every thread and process, joined. */
export class JoinedUsage {
  readonly files = new Set<string>();
  /** With a 1 for each character of the code that ran. */
  readonly scripts = new Map<string, Script & { marks: Uint8Array }>();

  constructor(readonly watch: Watch) {}

  add({ files, scripts, ran }: Usage): void {
    for (const file of files) this.files.add(file);
    for (const script of scripts) {
      if (!this.scripts.has(script.id))
        this.scripts.set(script.id, { ...script, marks: new Uint8Array(script.code.length) });
    }
    for (const { script, spans } of ran) {
      for (const [start, end] of spans) this.scripts.get(script)?.marks.fill(1, start, end);
    }
  }
}
