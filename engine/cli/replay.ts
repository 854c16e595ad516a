import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { type Command, Option } from "commander";
import * as z from "zod";
import { parseJson } from "../baseline/json.js";
import { pin, replayScenario, storedLine } from "../commands/replay.js";
import { seedSchema } from "../measure/options.js";
import { type Line, lineFrom } from "../play/line.js";
import { replayJson } from "../report/tables/json.js";
import { replayLines } from "../report/terminal/replay.js";
import { messageOf, RulegateError } from "../util/errors.js";
import { addPinOptions, type PinFlags, pinLines } from "./pin.js";
import { addCommand, type CommonFlags, finish, inProject, parseSeed, wholeNumber } from "./shared.js";

interface ReplayFlags extends CommonFlags, PinFlags {
  trace?: string;
  line?: string;
  steps?: number;
  seed?: number;
  start?: string;
}

export function addReplay(program: Command): void {
  const command = addCommand(program, "replay <scenario> [labels...]", "print a line of play, state by state")
    .option("--trace <json>", "the labels as a JSON array, or a file that holds them, or - for standard input")
    .addOption(
      new Option("--line <id>", "first play a stored line: a pin's name, or the start of a row's hash").conflicts([
        "seed",
        "start",
      ]),
    )
    .option("--steps <n>", "with --line: play only so many of its steps", wholeNumber(0))
    .option("--seed <n>", "the line's own luck", parseSeed)
    .option("--start <json>", "the line's own start");
  addPinOptions(command, "the line").action(async (scenario: string, words: string[], flags: ReplayFlags) => {
    if (flags.trace !== undefined && words.length > 0)
      throw new RulegateError("Give the labels as words or with --trace, not both.");

    if (flags.steps !== undefined && flags.line === undefined) throw new RulegateError("--steps goes with --line.");
    const given = flags.trace === undefined ? { labels: words } : await readTrace(flags.trace);
    const start = flags.start === undefined ? given.start : parseStart(flags.start);
    const { played, passed, pinned } = await inProject(flags, async (project) => {
      const first =
        flags.line === undefined
          ? lineFrom({ seed: flags.seed ?? given.seed, start })
          : storedLine(project, scenario, flags.line, flags.steps);
      const line = lineFrom(first, [...first.labels, ...given.labels]);
      const played = await replayScenario(project, scenario, line);
      const passed = played.refused === undefined && played.violations.length === 0;
      return {
        played,
        passed,
        pinned: passed && flags.pin ? await pin(project, scenario, line, flags.name) : undefined,
      };
    });
    finish(flags, {
      passed,
      json: () => ({ ...replayJson(scenario, played), pinned }),
      lines: (terminal) => [...replayLines(terminal, scenario, played), ...pinLines(flags, scenario, pinned)],
    });
  });
}

function parseStart(text: string): unknown {
  try {
    return parseJson(Buffer.from(text));
  } catch (error) {
    throw new RulegateError(`--start takes JSON, but ${messageOf(error)}`);
  }
}

const labelsSchema = z.array(z.string());
const lineSchema = z.object({ labels: labelsSchema, seed: seedSchema.optional(), start: z.json().optional() });

async function readTrace(text: string): Promise<Line> {
  try {
    const isJson = /^\s*[[{"]/.test(text);
    const json = parseJson(
      text === "-" ? await buffer(process.stdin) : isJson ? Buffer.from(text) : readFileSync(text),
    );
    const line = lineSchema.safeParse(Array.isArray(json) ? { labels: json } : json);
    if (line.success) return line.data;
    throw new RulegateError("it is something else.");
  } catch (error) {
    throw new RulegateError(`--trace takes a JSON array of strings, or a file that holds one, but ${messageOf(error)}`);
  }
}
