import type { Origin } from "../../play/line.js";
import { printable } from "../../util/text.js";

/** How to start rulegate so that it finds the same config. */
export interface Invocation {
  config?: string;
}

const LONGEST_COMMAND = process.platform === "win32" ? 8000 : 100_000;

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

/** A command that can be pasted, whatever the labels hold. */
export function replayCommand(
  invocation: Invocation,
  scenario: string,
  trace: readonly string[],
  { seed, start }: Origin = {},
): string {
  const own = [
    ...(seed === undefined ? [] : ["--seed", String(seed)]),
    ...(start === undefined ? [] : ["--start", printable(JSON.stringify(start))]),
  ];
  const isPlain = trace.every((label) => printable(label) === label);
  const labels = trace.some((label) => label.startsWith("-")) ? ["--", ...trace] : trace;
  const text = command(invocation, "replay", [
    scenario,
    ...own,
    ...(isPlain ? labels : ["--trace", printable(JSON.stringify(trace))]),
  ]);
  if (text.length <= LONGEST_COMMAND) return text;
  return `${command(invocation, "replay", [scenario, ...own, "--trace", "-"])} < trace.json  # too long for a shell: take the trace from --json`;
}
