import { type Command, Option } from "commander";
import { type DiffOptions, diff, HUNT_STEPS } from "../commands/diff.js";
import { isUnchanged } from "../compare/difference.js";
import { notedIn } from "../report/model/notes.js";
import { differenceJson, patchNotesJson } from "../report/tables/json.js";
import { diffLines } from "../report/terminal/diff.js";
import { mapRecord } from "../util/data.js";
import { addBudget, addCommand, type CommonFlags, finish, fromOption, inProject } from "./shared.js";

export function addDiff(program: Command): void {
  addBudget(
    addCommand(program, "diff [scenarios...]", "find the shortest lines of play on which the old and new rules part"),
    `${HUNT_STEPS} steps of hunting`,
  )
    .addOption(new Option("--base <ref>", "the old rules, as a git ref (default: HEAD)").conflicts("baseDir"))
    .option("--base-dir <dir>", "the old rules, as a folder with its own packages")
    .addOption(fromOption("recorded games, to count those that the new rules change").conflicts(["steps", "seconds"]))
    .action(async (scenarios: string[], flags: CommonFlags & DiffOptions) => {
      const diffs = await inProject(flags, (project) => diff(project, { ...flags, scenarios }));
      finish(flags, {
        passed: Object.values(diffs).every((found) => "state" in found && isUnchanged(found) && !found.violations),
        json: () => ({ ...patchNotesJson(notedIn(diffs)), scenarios: mapRecord(diffs, differenceJson) }),
        lines: (terminal) => diffLines(terminal, diffs),
      });
    });
}
