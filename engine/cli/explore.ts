import type { Command } from "commander";
import { warningsOf } from "../commands/assess.js";
import { watching } from "../commands/coverage.js";
import { moveExamples } from "../commands/explain/examples.js";
import { exploreSelected } from "../commands/explore.js";
import { noteRows } from "../compare/notes/rows.js";
import { noteJson } from "../report/tables/json.js";
import { violationLines } from "../report/terminal/blocks.js";
import { exampleLines } from "../report/terminal/changes.js";
import { coverageLines } from "../report/terminal/coverage.js";
import { warningLines } from "../report/terminal/gate.js";
import { spaced } from "../report/terminal/layout.js";
import { measurementLines } from "../report/terminal/measurement.js";
import { addCoverageOptions, type CoverageFlags, saveCoverage } from "./coverage.js";
import { addMeasuringCommand, finish, inProject, type MeasureFlags } from "./shared.js";

const MOST_IN_FULL = 5;

export function addExplore(program: Command): void {
  addCoverageOptions(addMeasuringCommand(program, "explore", "measure the scenarios and print the figures"))
    .option("--moves", "list what each move does, on a first example, in place of the figures")
    .action(async (scenarios: string[], flags: MeasureFlags & CoverageFlags & { moves?: boolean }) => {
      if (flags.moves) return listMoves(scenarios, flags);
      const { measured, coverage, warnings } = await inProject(flags, async (project) => {
        const [measured, seen] = await watching(project, flags.coverage ? "lines" : undefined, (watched) =>
          exploreSelected(watched, { ...flags, scenarios }),
        );
        const coverage = flags.coverage ? seen.coverage : undefined;
        saveCoverage(project, flags, coverage);
        const warnings = [
          ...warningsOf(project, measured),
          ...[...measured.values()].flatMap(({ warnings }) => warnings),
        ];
        return { measured, coverage, warnings };
      });
      const isBrief = measured.size > MOST_IN_FULL;
      finish(flags, {
        passed: [...measured.values()].every(({ measurement }) => measurement.violations.length === 0),
        json: () => ({
          scenarios: Object.fromEntries([...measured].map(([name, { measurement }]) => [name, measurement])),
          coverage,
        }),
        lines: (terminal) => {
          const blocks = [...measured].map(([name, explored]) => measurementLines(terminal, name, explored, isBrief));
          const shown = isBrief
            ? [blocks.flat(), [`Name up to ${MOST_IN_FULL} scenarios to see their figures.`]]
            : blocks;
          return spaced([...shown, coverageLines(terminal, coverage), warningLines(terminal, warnings)]);
        },
      });
    });
}

async function listMoves(scenarios: string[], flags: MeasureFlags): Promise<void> {
  const listing = await inProject(flags, (project) => moveExamples(project, { ...flags, scenarios }));
  const failed = [...listing.verdicts].filter(([, { violations }]) => violations.length > 0);
  const violations = Object.fromEntries(failed.map(([name, { violations }]) => [name, violations]));
  finish(flags, {
    passed: failed.length === 0,
    json: () => ({ moves: noteRows(listing.examples).map(noteJson), isCut: listing.isCut, violations }),
    lines: (terminal) =>
      spaced([
        exampleLines(terminal, listing.examples, listing.isCut),
        ...failed.map(([name, { violations, replays }]) => violationLines(terminal, name, violations, replays)),
      ]),
  });
}
