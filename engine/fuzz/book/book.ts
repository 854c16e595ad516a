import * as z from "zod";
import type { Line } from "../../play/line.js";
import { closeDatabase, type Database, explained, inTransaction, openDatabase } from "./database.js";
import { type Entry, makeActionValues, parseActionValues } from "./entry.js";

/** What a chapter of the book is about. Values are never read across chapters. */
export interface ChapterKey {
  scenario: string;
  metric: string;
  /** A fingerprint of the rules. */
  rules: string;
}

export interface BestLine {
  labels: string[];
  value: number;
  /** False if the budget ran out in the middle of it. */
  isComplete: boolean;
  /** Of every state on the line, and of every move from them. */
  fingerprint: string;
}

export interface Chapter {
  id: number;
  /** Searched by all runs so far. */
  steps: number;
  best?: BestLine;
  /** The line on which a run last met a violation. */
  violationLabels?: string[];
  /** Whether the book also holds values for this scenario and metric from other rules. */
  hasOthers: boolean;
}

/** What a run has learned since it last wrote. */
export interface BookUpdate {
  steps: number;
  entries?: readonly Entry[];
  best?: BestLine;
  violationLabels?: readonly string[];
}

const STATEMENTS = {
  // Before the colon stands the name of the hash. The best line's fingerprint tells whether that makes a difference.
  findChapter: `SELECT id, steps, violation_labels FROM chapters WHERE scenario = ?1 AND metric = ?2
    AND substr(rules, instr(rules, ':')) = substr(?3, instr(?3, ':')) AND NOT is_set_aside`,
  lastBest: `SELECT labels FROM best_lines JOIN chapters ON chapter = id
    WHERE scenario = ? AND metric = ? ORDER BY id DESC LIMIT 1`,
  addChapter: "INSERT INTO chapters (scenario, metric, rules) VALUES (?, ?, ?)",
  countChapters: "SELECT count(*) FROM chapters WHERE scenario = ? AND metric = ?",
  setAside: "UPDATE chapters SET is_set_aside = 1 WHERE id = ?",
  noteRun: "UPDATE chapters SET steps = steps + ?, violation_labels = coalesce(?, violation_labels) WHERE id = ?",
  findBest: "SELECT labels, value, is_complete, fingerprint FROM best_lines WHERE chapter = ?",
  offerBest: `INSERT INTO best_lines (chapter, labels, value, is_complete, fingerprint) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (chapter) DO UPDATE SET labels = excluded.labels, value = excluded.value,
      is_complete = excluded.is_complete, fingerprint = excluded.fingerprint
    WHERE (excluded.is_complete, excluded.value) > (is_complete, value)
      OR (NOT is_complete AND excluded.value = value)`,
  findState: "SELECT action_values, max_value FROM states WHERE chapter = ? AND key = ?",
  offerState: `INSERT INTO states (chapter, key, action_values, max_value) VALUES (?, ?, ?, ?)
    ON CONFLICT (chapter, key) DO UPDATE SET action_values = excluded.action_values, max_value = excluded.max_value
    WHERE excluded.max_value > max_value`,
  countStates: "SELECT count(*) FROM states WHERE chapter = ?",
};
type StatementName = keyof typeof STATEMENTS;

function parseLabels(text: string): string[] {
  const labels = z.array(z.string()).safeParse(JSON.parse(text));
  if (!labels.success) throw new Error("a line in it is not a list of labels");
  return labels.data;
}

/** The value book. Each write is one transaction that only raises values, so runs may share it, or die at any time. */
export class Book {
  private readonly statements = new Map<StatementName, ReturnType<Database["prepare"]>>();

  private constructor(
    private readonly path: string,
    private readonly database: Database,
  ) {}

  static async open(path: string): Promise<Book> {
    return new Book(path, await openDatabase(path));
  }

  /** Starts a chapter if there is none. */
  chapter({ scenario, metric, rules }: ChapterKey): Chapter {
    return this.transaction(() => {
      const key = [scenario, metric, rules];
      if (!this.row("findChapter", key)) this.statement("addChapter").run(key);
      const [id, steps, violation] = this.row("findChapter", key) as [number, number, string | null];
      const [chapters] = this.row("countChapters", [scenario, metric]) as [number];
      const best = this.row("findBest", [id]) as [string, number, number, string] | undefined;
      return {
        id,
        steps,
        best: best && { labels: parseLabels(best[0]), value: best[1], isComplete: best[2] === 1, fingerprint: best[3] },
        violationLabels: violation === null ? undefined : parseLabels(violation),
        hasOthers: chapters > 1,
      };
    });
  }

  /** The best line of the latest chapter that has one. */
  lastBest({ scenario, metric }: ChapterKey): Line | undefined {
    const row = this.row("lastBest", [scenario, metric]) as [string] | undefined;
    return row && { labels: explained(this.path, () => parseLabels(row[0])) };
  }

  /** Keeps a chapter's rows, but never reads them again. */
  setAside({ id }: Chapter): void {
    this.transaction(() => this.statement("setAside").run([id]));
  }

  read({ id }: Chapter, key: Uint8Array): Entry | undefined {
    const row = this.row("findState", [id, Buffer.from(key)]) as [Buffer, number] | undefined;
    return row && { key, actionValues: parseActionValues(row[0]), maxValue: row[1] };
  }

  write({ id }: Chapter, { steps, entries = [], best, violationLabels }: BookUpdate): void {
    this.transaction(() => {
      for (const { key, actionValues, maxValue } of entries)
        this.statement("offerState").run([id, Buffer.from(key), makeActionValues(actionValues), maxValue]);
      if (best) {
        const { labels, value, isComplete, fingerprint } = best;
        this.statement("offerBest").run([id, JSON.stringify(labels), value, Number(isComplete), fingerprint]);
      }
      this.statement("noteRun").run([steps, violationLabels ? JSON.stringify(violationLabels) : null, id]);
    });
  }

  countStates({ id }: Chapter): number {
    return (this.row("countStates", [id]) as [number])[0];
  }

  close(): void {
    explained(this.path, () => closeDatabase(this.database));
  }

  private transaction<Result>(work: () => Result): Result {
    return explained(this.path, () => inTransaction(this.database, work));
  }

  private row(name: StatementName, parameters: unknown[]): unknown[] | undefined {
    return explained(this.path, () => this.statement(name).raw().get(parameters) as unknown[] | undefined);
  }

  private statement(name: StatementName): ReturnType<Database["prepare"]> {
    const statement = this.statements.get(name) ?? this.database.prepare(STATEMENTS[name]);
    this.statements.set(name, statement);
    return statement;
  }
}
