import type { Command } from "commander";
import { FUZZ_DEFAULTS, type FuzzOptions, fuzz } from "../commands/fuzz.js";
import { gateJson } from "../report/tables/json.js";
import { fuzzLines } from "../report/terminal/fuzz.js";
import { checkLines } from "../report/terminal/gate.js";
import { mapRecord } from "../util/data.js";
import { addBudget, addCommand, type CommonFlags, finish, fromOption, inProject, parseSeed } from "./shared.js";

export function addFuzz(program: Command): void {
  const { seed, seconds } = FUZZ_DEFAULTS;
  addBudget(
    addCommand(program, "fuzz [scenarios...]", "play very many lines, and keep a few that together run the rules"),
    `${seconds} in all`,
  )
    .option("--seed <n>", `the luck of the choices (default: ${seed})`, parseSeed)
    .addOption(fromOption("recorded games, or another corpus, to play first and go on from"))
    .action(async (selection: string[], flags: CommonFlags & FuzzOptions) => {
      const { passed, checked, scenarios, skipped } = await inProject(flags, (project) =>
        fuzz(project, { ...flags, scenarios: selection }),
      );
      const refusal = "Nothing was fuzzed: a corpus that grew now would record the change unseen.";
      finish(flags, {
        passed,
        json: () =>
          checked.passed
            ? { passed, scenarios: mapRecord(scenarios, ({ replays: _replays, ...rest }) => rest), skipped }
            : gateJson(checked),
        lines: (terminal) =>
          checked.passed
            ? fuzzLines(terminal, scenarios, skipped)
            : [...checkLines(terminal, checked, selection), refusal],
      });
    });
}
