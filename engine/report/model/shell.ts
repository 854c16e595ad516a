import type { Baseline } from "../../baseline/baseline.js";
import type { Judgements } from "../../compare/judgement.js";
import { type Line, lineFrom, lineId, type Origin, originOf } from "../../play/line.js";
import { own } from "../../util/data.js";
import { printable } from "../../util/text.js";
import { isSame } from "../../util/values.js";

/** How to start rulegate so that it finds the same config, and the same lines. */
export interface Invocation {
  config?: string;
  /** The lines that a scenario has in its files. */
  storedIn?(scenario: string): Pick<Baseline, "pins" | "corpus"> | undefined;
  /** Writes a line to a file, and gives its path. Only for a reader who is on this machine. */
  save?(line: Line): string | undefined;
}

/** For a report that is read elsewhere, by someone who has the files that these judgements were made from. */
export function withStoredLines(invocation: Invocation, judgements: Judgements): Invocation {
  return { config: invocation.config, storedIn: (scenario) => own(judgements, scenario)?.before };
}

/** Longer commands crowd out what they are about. */
export const SHORT_COMMAND = 200;
const LONGEST_COMMAND = process.platform === "win32" ? 8000 : 100_000;
const [ID_LENGTH, LONGEST_PIN_NAME] = [8, 40];

/** One word for a POSIX shell, or on Windows for the command prompt, whose quotes Git Bash and PowerShell mostly share. */
export function quote(word: string, platform: string = process.platform): string {
  if (platform !== "win32") return /^[\p{L}\p{N}_@+:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  if (/^[\p{L}\p{N}_+:./-]+$/u.test(word)) return word;
  // Backslashes count double only before a quote. A doubled quote keeps the prompt from reading & or | in what follows.
  return `"${word.replace(/(\\*)"/g, '$1$1""').replace(/\\+$/, "$&$&")}"`;
}

export function command({ config }: Invocation, name: string, words: readonly string[] = []): string {
  return [
    "npx rulegate",
    name,
    ...[...(config === undefined ? [] : ["--config", config]), ...words].map((word) => quote(word)),
  ].join(" ");
}

function originWords({ seed, start }: Origin): string[] {
  return [
    ...(seed === undefined ? [] : ["--seed", String(seed)]),
    ...(start === undefined ? [] : ["--start", printable(JSON.stringify(start))]),
  ];
}

function labelWords(labels: readonly string[]): string[] {
  if (labels.some((label) => printable(label) !== label)) return ["--trace", printable(JSON.stringify(labels))];
  return labels.some((label) => label.startsWith("-")) ? ["--", ...labels] : [...labels];
}

/** By the stored line that it follows furthest. */
function storedWords(
  { pins = {}, corpus = [] }: Partial<Pick<Baseline, "pins" | "corpus">>,
  line: Line,
): string[] | undefined {
  const [nearest] = [...Object.entries(pins), ...corpus.map((row) => ["", row] as const)]
    .filter(([, stored]) => isSame(originOf(stored), originOf(line)))
    .map(([name, stored]) => {
      const parts = line.labels.findIndex((label, at) => label !== stored.labels[at]);
      return { name, stored, steps: parts < 0 ? line.labels.length : parts };
    })
    .sort((a, b) => b.steps - a.steps);
  if (!nearest) return undefined;
  const { name, stored, steps } = nearest;
  const id =
    name !== "" && name.length <= LONGEST_PIN_NAME && printable(name) === name
      ? name
      : lineId(stored).slice(0, ID_LENGTH);
  return ["--line", id, "--steps", String(steps), ...labelWords(line.labels.slice(steps))];
}

/** A command that can be pasted, whatever the labels hold. It is short if the line is stored, or can be saved. */
export function replayCommand(
  invocation: Invocation,
  scenario: string,
  trace: readonly string[],
  origin: Origin = {},
): string {
  const commandOf = (words: string[]): string => command(invocation, "replay", [scenario, ...words]);
  const whole = commandOf([...originWords(origin), ...labelWords(trace)]);
  if (whole.length <= SHORT_COMMAND) return whole;
  const line = lineFrom(origin, [...trace]);
  const stored = storedWords(invocation.storedIn?.(scenario) ?? {}, line);
  if (stored && commandOf(stored).length <= SHORT_COMMAND) return commandOf(stored);
  const file = invocation.save?.(line);
  if (file !== undefined) return commandOf(["--trace", file]);
  if (whole.length <= LONGEST_COMMAND) return whole;
  return `${commandOf([...originWords(origin), "--trace", "trace.json"])}  # too long for a shell: take the trace from --json`;
}
