import { type Command, InvalidArgumentError, Option } from "commander";
import picocolors from "picocolors";
import { onExit } from "signal-exit";
import yoctoSpinner from "yocto-spinner";
import { localInvocation } from "../commands/invocation.js";
import type { MeasureOptions } from "../commands/measure.js";
import { type Project, withProject } from "../commands/project.js";
import { seedSchema } from "../measure/options.js";
import { APPROVABLE, type Approvable } from "../measure/policy.js";
import type { Terminal } from "../report/terminal/layout.js";
import { realTime } from "../rules/randomness.js";
import type { Printed } from "../runner/protocol.js";
import { counted, printable } from "../util/text.js";

export const EXIT = { passed: 0, refused: 1, cannotJudge: 2 } as const;

export interface CommonFlags {
  config?: string;
  json?: boolean;
  jobs?: number;
}

export type MeasureFlags = CommonFlags & MeasureOptions;

/** What a command has to say, in both forms. */
export interface Output {
  passed: boolean;
  json(): unknown;
  lines(terminal: Terminal): string[];
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number of ${least} or more.`);
  };
}

/** A command with the options that all share. */
export function addCommand(program: Command, usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .option("-c, --config <file>", "the config (default: the nearest rulegate.config.ts)")
    .option("--json", "print one JSON document")
    .option("-j, --jobs <n>", "cores to use (default: all)", wholeNumber(1));
}

/** A command that measures scenarios, which may be named one by one, by family or by glob. */
export function addMeasuringCommand(program: Command, name: string, description: string): Command {
  return addCommand(program, `${name} [scenarios...]`, description)
    .option("--shard <i/n>", "take only one part of the scenarios")
    .option("--thorough", "look for mutation, nondeterminism and a coarse key at every state");
}

export function acceptOption(description: string): Option {
  return new Option("--accept <verdict>", `${description}; may be repeated`).argParser(
    (text: string, earlier: Approvable[] = []) => {
      const verdicts = text.split(",").map((word) => APPROVABLE.find((verdict) => verdict === word));
      if (verdicts.includes(undefined))
        throw new InvalidArgumentError(`Expected one of ${APPROVABLE.join(", ")}. A violation is never accepted.`);
      return [...earlier, ...(verdicts as Approvable[])];
    },
  );
}

export function fromOption(description: string): Option {
  return new Option("--from <file>", `${description}; may be repeated`).argParser(
    (file: string, earlier: string[] = []) => [...earlier, file],
  );
}

export function terminalFor({ config }: CommonFlags, stream: NodeJS.WriteStream = process.stdout): Terminal {
  const { FORCE_COLOR = "", NO_COLOR, TERM } = process.env;
  const isColourful = FORCE_COLOR === "" ? stream.isTTY === true && TERM !== "dumb" : FORCE_COLOR !== "0";
  return { ...localInvocation(process.cwd(), config), colors: picocolors.createColors(isColourful && !NO_COLOR) };
}

export function print(lines: readonly string[], stream: NodeJS.WriteStream = process.stdout): void {
  if (lines.length > 0) stream.write(`${lines.join("\n")}\n`);
}

/** In a log, progress takes a line at most so often. */
const LOG_EVERY_MS = 10_000;

/**
 * Lends the project, with a progress line on a terminal. `announce` says something at once, on standard error, and from
 * then on a log gets the progress too. What the rules print goes there afterwards.
 */
export async function inProject<Result>(
  flags: CommonFlags,
  use: (project: Project, announce: (line: string) => void) => Promise<Result>,
): Promise<Result> {
  const isShown = process.stderr.isTTY && process.env.TERM !== "dumb" && !process.env.CI;
  const spinner = isShown ? yoctoSpinner({ text: "loading the rules", handleSignals: false }).start() : undefined;
  const forget = onExit(() => void spinner?.stop());
  const printed = new Map<string, Printed>();
  const onPrinted = (name: string, { text, writes }: Printed): void => {
    const earlier = printed.get(name);
    printed.set(name, { text: earlier?.text ?? text, writes: writes + (earlier?.writes ?? 0) });
  };
  let logged = Infinity;
  const announce = (line: string): void => {
    spinner?.clear();
    print([line], process.stderr);
    logged = realTime();
  };
  const onProgress = (scenario: string, text: string): void => {
    const line = printable(text === "" ? scenario : `${scenario}: ${text}`);
    if (spinner) spinner.text = line;
    else if (realTime() - logged >= LOG_EVERY_MS) announce(`  ${line}`);
  };
  try {
    const { config, jobs } = flags;
    return await withProject({ cwd: process.cwd(), config, jobs, onProgress, onPrinted }, (project) =>
      use(project, announce),
    );
  } finally {
    spinner?.stop();
    forget();
    for (const [name, text] of [...printed].slice(0, 3)) print(printedLines(name, text), process.stderr);
  }
}

export function printedLines(name: string, { text, writes }: Printed): string[] {
  const lines = text.trimEnd().split("\n").slice(0, 10);
  return [
    `${printable(name)}: the rules printed ${counted(writes, "time")}, starting with:`,
    ...lines.map((line) => `  │ ${printable(line)}`),
  ];
}

export function finish(flags: CommonFlags, output: Output): void {
  print(flags.json ? [JSON.stringify(output.json(), undefined, 2)] : output.lines(terminalFor(flags)));
  process.exitCode = output.passed ? EXIT.passed : EXIT.refused;
}

export function parseSeed(text: string): number {
  if (/^\d+$/.test(text) && seedSchema.safeParse(Number(text)).success) return Number(text);
  throw new InvalidArgumentError("Expected a whole number from 0 to 4294967295.");
}

function parseSeconds(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Expected a number above 0.");
}

/** A budget in time or in steps, of which only the second gives the same result every time. */
export function addBudget(command: Command, usual: string): Command {
  return command
    .addOption(
      new Option("--steps <n>", "a budget in steps of play, which is reproducible")
        .argParser(wholeNumber(1))
        .conflicts("seconds"),
    )
    .option("--seconds <n>", `a budget in time (default: ${usual})`, parseSeconds);
}
