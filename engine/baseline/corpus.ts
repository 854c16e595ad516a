import * as z from "zod";
import { inRowOrder } from "../fuzz/corpus.js";
import { SHORT_PRINT_LENGTH, type StoredLine } from "../lines/stored-line.js";
import { seedSchema } from "../measure/options.js";
import { countSchema, namesSchema, printSchema } from "../measure/parts.js";
import { isObject } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { exactly, validate } from "../util/schema.js";
import { CONFLICT_MARKER } from "./json.js";
import { metBy, metShape } from "./pins.js";

const rowSchema = exactly({
  seed: seedSchema.optional(),
  start: z.json().optional(),
  labels: namesSchema,
  tries: z.array(countSchema).optional(),
  known: namesSchema.optional(),
  ...metShape,
  steps: z.string().regex(/^[\w-]*$/),
  print: printSchema,
}).refine(
  ({ labels, steps }) => steps.length === (labels.length + 2) * SHORT_PRINT_LENGTH,
  "`steps` does not fit `labels`",
);

/** Git takes changes to neighbouring lines for a conflict, so an empty line follows each row. */
export function makeCorpusText(header: object, rows: readonly StoredLine[]): string {
  const stored = inRowOrder(rows).map((line) => {
    const { seed, start, labels, known, prints, print } = line;
    const tries = line.tries?.length ? line.tries : undefined;
    const row = { seed, start, labels, tries, known, ...metBy(line), steps: prints.join(""), print };
    validate(rowSchema, row, "A line of the corpus");
    return row;
  });
  return [header, ...stored].map((row) => `${JSON.stringify(row)}\n`).join("\n");
}

/** The rows of both sides of a merge conflict are kept. */
export function parseCorpusText(
  text: string,
  checkHeader: (header: unknown) => void,
): { rows: StoredLine[]; hasConflict: boolean } {
  const rows: StoredLine[] = [];
  let [hasConflict, hasHeader] = [false, false];
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    const isMarker = CONFLICT_MARKER.test(line);
    hasConflict ||= isMarker;
    if (isMarker || line.trim() === "") continue;
    let row: unknown;
    try {
      row = JSON.parse(line);
    } catch {
      throw new RulegateError(`line ${at + 1} is not valid JSON.`);
    }
    if (!hasHeader || (isObject(row) && "formatVersion" in row)) checkHeader(row);
    else {
      validate(rowSchema, row, `line ${at + 1}`);
      const { steps, tries = [], ...rest } = row;
      rows.push({ ...rest, tries, prints: steps.match(new RegExp(`.{${SHORT_PRINT_LENGTH}}`, "g")) as string[] });
    }
    hasHeader = true;
  }
  if (!hasHeader) throw new RulegateError("it is empty.");
  return { rows: inRowOrder(rows), hasConflict };
}
