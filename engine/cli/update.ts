import type { Command } from "commander";
import { type UpdateOptions, update } from "../commands/update.js";
import { gateJson } from "../report/tables/json.js";
import { updateLines } from "../report/terminal/gate.js";
import { acceptOption, addMeasuringCommand, finish, inProject, type MeasureFlags } from "./shared.js";

export function addUpdate(program: Command): void {
  addMeasuringCommand(program, "update", "record the baselines, and remove obsolete ones")
    .addOption(acceptOption("also record a collapse, or a weakened gate"))
    .action(async (scenarios: string[], flags: MeasureFlags & UpdateOptions) => {
      const result = await inProject(flags, (project) => update(project, { ...flags, scenarios }));
      finish(flags, {
        passed: result.passed,
        json: () => gateJson(result),
        lines: (terminal) => updateLines(terminal, result, result.refused, scenarios),
      });
    });
}
