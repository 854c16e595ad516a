import type { Baseline } from "../../baseline/baseline.js";
import type { Replay } from "../../lines/replay.js";
import type { Verdict } from "../../measure/finding.js";
import { grouped } from "../../util/text.js";
import type { FieldChange } from "./fields.js";

// What a report says, worded once. The terminal, Markdown and HTML only lay it out.

/** Words, among which code and scenarios' names stand out. */
export type Words = (string | { code: string } | { scenario: string })[];

export interface LineBlock {
  kind: "line";
  /** As in "seen after 2 steps". */
  lead: string;
  trace: string[];
  /** What is of note at its end. */
  notes: string[];
  changes: FieldChange[];
  /** Its end state by state, under one version of the rules or under both. */
  replays: (Replay | undefined)[];
  command: string;
}

export interface FindingBlock {
  kind: "finding";
  verdict: Verdict;
  words: Words;
  details: Block[];
}

/** A row of the patch notes. */
export interface NoteBlock {
  kind: "note";
  subject: string;
  news: string;
  isInferred?: boolean;
  place: Words;
  /** The values that are too long for `news`. */
  changes: FieldChange[];
  command: string;
}

export type Block =
  | NoteBlock
  | FindingBlock
  | LineBlock
  | { kind: "text"; words: Words; isAside?: boolean }
  | { kind: "command"; command: string }
  | { kind: "depths"; before: Baseline; after: Baseline };

export const says = (...words: Words): Block => ({ kind: "text", words });
export const aside = (...words: Words): Block => ({ kind: "text", words, isAside: true });

/** "a, b and 4 more". */
export function scenarioWords(names: readonly string[], most: number): Words {
  const shown = names.slice(0, most).flatMap((scenario, at) => [...(at > 0 ? [", "] : []), { scenario }]);
  return names.length > most ? [...shown, ` and ${grouped(names.length - most)} more`] : shown;
}
