import type { Command } from "commander";
import { BASELINES_FOLDER, pinsPath } from "../baseline/names.js";
import { RulegateError } from "../util/errors.js";
import { printable } from "../util/text.js";

export interface PinFlags {
  pin?: boolean;
  name?: string;
}

export function addPinOptions(command: Command, line: string): Command {
  return command
    .option("--pin", `save ${line}, for every check to replay`)
    .option("--name <name>", "with --pin: what to call the line")
    .hook("preAction", (used) => {
      const { pin, name } = used.opts<PinFlags>();
      if (name !== undefined && !pin) throw new RulegateError("--name goes with --pin.");
    });
}

/** `pinned` is the pin's name, if one was saved. */
export function pinLines({ pin }: PinFlags, scenario: string, pinned: string | undefined): string[] {
  if (pinned === undefined) return pin ? ["Nothing was pinned."] : [];
  return [printable(`Pinned as "${pinned}" in ${BASELINES_FOLDER}/${pinsPath(scenario)}. Commit that file.`)];
}
