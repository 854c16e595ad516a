import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import * as z from "zod";
import { type Settings, seedSchema } from "../measure/options.js";
import { type Line, lineFrom } from "../play/line.js";
import { isObject } from "../util/data.js";
import { messageOf, RulegateError } from "../util/errors.js";
import { validate } from "../util/schema.js";

/** Other keys are let be: a game server's log has its own, and so has a corpus. */
const rowSchema = z.object({
  labels: z.array(z.string()),
  start: z.json().optional(),
  seed: seedSchema.nullish(),
  /** A row of a corpus may have it. */
  known: z.array(z.string()).optional(),
  name: z.union([z.string(), z.number()]).nullish(),
});

/** Enough to see what is wrong with a file. */
const MOST_NAMED = 10;

export interface RecordedGame {
  line: Line;
  /** As in `games.jsonl:12 (final)`. */
  place: string;
  /** Whether it is a row of a corpus. */
  isRow: boolean;
}

/** Files of recorded games, in JSON Lines, for one scenario. They are read as they are needed. */
export class Recordings {
  games = 0;
  skipped = 0;
  /** Why the first few were skipped. */
  readonly problems: string[] = [];

  constructor(
    private readonly files: readonly string[],
    private readonly settings: Settings,
  ) {}

  /** For a game that was read, and turns out not to be legal. */
  refuse({ place, line }: RecordedGame, steps: number, rules = "the rules"): void {
    this.games--;
    this.skip(place, `${rules} do not allow its step ${steps + 1}, ${line.labels[steps]}`);
  }

  /** So many steps at a time. */
  async *batches(steps: number): AsyncGenerator<RecordedGame[]> {
    for (const file of this.files) {
      let [batch, stepsLeft]: [RecordedGame[], number] = [[], steps];
      for await (const game of this.gamesIn(file)) {
        batch.push(game);
        stepsLeft -= game.line.labels.length + 1;
        if (stepsLeft > 0) continue;
        yield batch;
        [batch, stepsLeft] = [[], steps];
      }
      if (batch.length > 0) yield batch;
    }
  }

  /** With not one game to play, a pass would mean nothing. */
  demandGames(): void {
    if (this.games > 0) return;
    throw new RulegateError([`No game in ${this.files.join(" or ")} could be played.`, ...this.problems].join("\n"));
  }

  private skip(place: string, problem: string): void {
    if (this.skipped++ < MOST_NAMED) this.problems.push(`${place}: ${problem.replace(/\.?$/, ".")}`);
  }

  private async *gamesIn(file: string): AsyncGenerator<RecordedGame> {
    let number = 0;
    try {
      for await (const text of createInterface({ input: createReadStream(file), crlfDelay: Infinity })) {
        if (text.includes("\0")) throw new RulegateError("it may be UTF-16, or no text. Save it as UTF-8.");
        // `trim` takes a byte order mark too.
        const game = this.parse(text.trim(), `${file}:${++number}`);
        if (game) this.games++;
        if (game) yield game;
      }
    } catch (error) {
      throw new RulegateError(`${file} cannot be read: ${messageOf(error)}`);
    }
  }

  private parse(text: string, place: string): RecordedGame | undefined {
    try {
      const row: unknown = text === "" ? undefined : JSON.parse(text);
      if (row === undefined || (isObject(row) && "formatVersion" in row && !("labels" in row))) return undefined;
      validate(rowSchema, row, "");
      const [start, seed, name] = [row.start ?? undefined, row.seed ?? undefined, row.name ?? undefined];
      if (start !== undefined && !this.settings.starts)
        throw new RulegateError("it has a start, but the scenario has no `starts`");
      if (seed !== undefined && !this.settings.random)
        throw new RulegateError("it has a seed, but the scenario has no `random`");
      const line = { ...lineFrom({ start, seed }, row.labels), ...(row.known && { known: row.known }) };
      return { line, place: name === undefined ? place : `${place} (${name})`, isRow: "print" in row };
    } catch (error) {
      this.skip(
        place,
        error instanceof SyntaxError ? "it is not valid JSON. Each game takes one line" : messageOf(error),
      );
      return undefined;
    }
  }
}
