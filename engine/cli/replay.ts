import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { parseJson } from "../baseline/json.js";
import { BASELINES_FOLDER, pinsPath } from "../baseline/names.js";
import { pin, replayScenario } from "../commands/replay.js";
import { lineFrom } from "../play/line.js";
import { replayJson } from "../report/tables/json.js";
import { replayLines } from "../report/terminal/replay.js";
import { messageOf, RulegateError } from "../util/errors.js";
import { printable } from "../util/text.js";
import { addCommand, type CommonFlags, finish, inProject, parseSeed } from "./shared.js";

interface ReplayFlags extends CommonFlags {
  trace?: string;
  seed?: number;
  start?: string;
  pin?: boolean;
  name?: string;
}

export function addReplay(program: Command): void {
  addCommand(program, "replay <scenario> [labels...]", "print a line of play, state by state")
    .option("--trace <json>", "the labels as a JSON array, or - to read that from standard input")
    .option("--seed <n>", "the line's own luck", parseSeed)
    .option("--start <json>", "the line's own start")
    .option("--pin", "save the line, for every check to replay")
    .option("--name <name>", "with --pin: what to call the line")
    .action(async (scenario: string, words: string[], flags: ReplayFlags) => {
      if (flags.trace !== undefined && words.length > 0)
        throw new RulegateError("Give the labels as words or with --trace, not both.");
      if (flags.name !== undefined && !flags.pin) throw new RulegateError("--name goes with --pin.");
      const labels = flags.trace === undefined ? words : parseTrace(flags.trace);
      const line = lineFrom(
        { seed: flags.seed, start: flags.start === undefined ? undefined : parseStart(flags.start) },
        labels,
      );
      const { played, passed, pinned } = await inProject(flags, async (project) => {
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
        lines: (terminal) => [
          ...replayLines(terminal, scenario, played),
          ...(flags.pin ? [pinned === undefined ? "Nothing was pinned." : pinnedSentence(scenario, pinned)] : []),
        ],
      });
    });
}

export function pinnedSentence(scenario: string, name: string): string {
  return printable(`Pinned as "${name}" in ${BASELINES_FOLDER}/${pinsPath(scenario)}. Commit that file.`);
}

function parseStart(text: string): unknown {
  try {
    return parseJson(Buffer.from(text));
  } catch (error) {
    throw new RulegateError(`--start takes JSON, but ${messageOf(error)}`);
  }
}

function parseTrace(text: string): string[] {
  try {
    const labels = parseJson(text === "-" ? readFileSync(0) : Buffer.from(text));
    if (Array.isArray(labels) && labels.every((label) => typeof label === "string")) return labels;
    throw new RulegateError("it is something else.");
  } catch (error) {
    throw new RulegateError(`--trace takes a JSON array of strings, but ${messageOf(error)}`);
  }
}
