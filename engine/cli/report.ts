import { dirname, join, resolve } from "node:path";
import { type Command, Option } from "commander";
import type { Report, ReportOptions } from "../commands/report.js";
import { configIn, findConfig, foldersFrom } from "../project/locate.js";
import { pendingOf } from "../report/model/advice.js";
import { verdictLine } from "../report/terminal/gate.js";
import type { Terminal } from "../report/terminal/layout.js";
import { RulegateError } from "../util/errors.js";
import { counted, printable } from "../util/text.js";
import { acceptOption, addMeasuringCommand, finish, inProject, type MeasureFlags } from "./shared.js";

interface ReportFlags extends MeasureFlags, ReportOptions {
  from?: string;
}

export function addReport(program: Command): void {
  addMeasuringCommand(program, "report", "check, and write an HTML report with its tables and charts")
    .option("--base <ref>", "show the change since this branch left a git ref")
    .addOption(acceptOption("with --base: stands in for approval"))
    .option("--coverage", "also show which lines of the rules ran")
    .option("--out <dir>", "where to write it (default: rulegate-report beside the config)")
    .addOption(
      new Option("--from <file>", "for the GitHub Action: show a saved result, and run no rules")
        .conflicts(["base", "accept", "coverage", "shard", "thorough"])
        .hideHelp(),
    )
    .action(async (scenarios: string[], flags: ReportFlags) => {
      const written = await write(scenarios, flags);
      const { result, folder, files } = written;
      finish(flags, {
        // The report was written, which is all that was asked. `check` is the gate.
        passed: true,
        json: () => ({ passed: result.passed, folder, index: join(folder, "index.html"), files }),
        lines: (terminal) => reportLines(terminal, written),
      });
    });
}

async function write(scenarios: string[], flags: ReportFlags): Promise<Report> {
  if (flags.accept && flags.base === undefined) throw new RulegateError("`report --accept` goes with --base.");
  if (flags.out === "") throw new RulegateError("--out needs the name of a folder.");
  const options = { ...flags, scenarios, out: flags.out && resolve(flags.out) };
  if (flags.from !== undefined && scenarios.length > 0)
    throw new RulegateError("--from shows the whole of a saved result, so it takes no scenarios.");
  const { report, reportFrom, withStaleWarning } = await import("../commands/report.js");
  const cwd = process.cwd();
  // A saved result can be shown where there is no project.
  const root =
    flags.config === undefined ? ([...foldersFrom(cwd)].find(configIn) ?? cwd) : dirname(findConfig(cwd, flags.config));
  try {
    if (flags.from !== undefined) return reportFrom(resolve(flags.from), root, options);
    return await inProject(flags, (project) => report(project, options));
  } catch (error) {
    throw error instanceof RulegateError ? withStaleWarning(error, root, options.out) : error;
  }
}

function reportLines(terminal: Terminal, { result, folder, files }: Report): string[] {
  const { colors } = terminal;
  const { base } = result;
  const count = (extension: string): number => files.filter((path) => path.endsWith(extension)).length;
  const pending = pendingOf(result);
  const approval = pending.length > 0 ? `; needs approval for ${pending.join(", ")}` : "";
  return [
    verdictLine(terminal, result),
    ...(base
      ? [
          printable(
            `Against ${base.ref}: ${counted(Object.keys(base.scenarios).length, "scenario")} changed${approval}.`,
          ),
        ]
      : []),
    `Wrote ${colors.cyan(printable(join(folder, "index.html")))}, with ${counted(count(".csv"), "table")} and ${counted(count(".svg"), "chart")} beside it.`,
  ];
}
