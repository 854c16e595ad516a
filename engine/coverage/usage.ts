import { sum } from "../util/data.js";

/**
 * What to record of the rules: the files that they load, or also the lines that they run, which slows them. `fuzz` asks
 * for branches as it goes.
 */
export type Watch = "files" | "lines" | "branches";

export const [UNRUN, ON_IMPORT, IN_PLAY] = [0, 1, 2];
export type LineRun = number;

/** The outcomes of branches that play ran, and how many each script has in all. */
export interface BranchRun {
  ran: number[];
  totals: Record<string, number>;
}

/** In whole percent, rounded down so that 100 means all. Undefined if there is no source. */
export function branchShare(ran: number, totals: BranchRun["totals"]): number | undefined {
  const total = sum(Object.values(totals));
  return total > 0 ? Math.min(100, Math.floor((100 * ran) / total)) : undefined;
}

/** A module as V8 ran it, after it was compiled. */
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
  /** The files that this job read in play, and that loading the config did not. */
  playedWith?: string[];
  scripts: Script[];
  ran: { script: string; spans: Span[]; when: LineRun }[];
  branches: BranchRun;
  /** Of an external engine's source. */
  engineLines: { path: string; lines: number[]; hasRun: boolean }[];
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
  /** The scenarios that read a file in play. */
  readonly playedWith = new Map<string, Set<string>>();
  /** With a LineRun for each character of the code. */
  readonly scripts = new Map<string, Script & { marks: Uint8Array }>();

  readonly engineLines = new Map<string, Map<number, LineRun>>();
  readonly branches = new Map<string, { ran: Set<number>; totals: BranchRun["totals"] }>();

  constructor(readonly watch: Watch) {}

  add({ files, scripts, ran, branches, engineLines, playedWith = [] }: Usage, scenario: string): void {
    const known = this.branches.get(scenario) ?? { ran: new Set(), totals: {} };
    this.branches.set(scenario, {
      ran: new Set([...known.ran, ...branches.ran]),
      totals: { ...known.totals, ...branches.totals },
    });
    for (const file of playedWith)
      this.playedWith.set(file, (this.playedWith.get(file) ?? new Set<string>()).add(scenario));
    for (const file of files) this.files.add(file);
    for (const { path, lines, hasRun } of engineLines) {
      const runs = this.engineLines.get(path) ?? new Map<number, LineRun>();
      for (const line of lines) runs.set(line, hasRun ? IN_PLAY : (runs.get(line) ?? UNRUN));
      this.engineLines.set(path, runs);
    }
    for (const script of scripts) {
      if (!this.scripts.has(script.id))
        this.scripts.set(script.id, { ...script, marks: new Uint8Array(script.code.length) });
    }
    for (const { script, spans, when } of ran) {
      const marks = this.scripts.get(script)?.marks ?? [];
      for (const [start, end] of spans) for (let at = start; at < end; at++) marks[at] = Math.max(marks[at], when);
    }
  }
}
