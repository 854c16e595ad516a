import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { type CheckOptions, check } from "../commands/check.js";
import { saveResult } from "../commands/save.js";
import type { GateResult } from "../compare/result.js";
import { checkMarkdown } from "../report/markdown/report.js";
import { gateJson } from "../report/tables/json.js";
import { checkLines, earlyVerdictLine } from "../report/terminal/gate.js";
import type { Printed } from "../runner/protocol.js";
import { RulegateError } from "../util/errors.js";
import { printable } from "../util/text.js";
import { addCoverageOptions, type CoverageFlags, saveCoverage } from "./coverage.js";
import {
  acceptOption,
  addMeasuringCommand,
  finish,
  inProject,
  type MeasureFlags,
  print,
  printedLines,
  terminalFor,
} from "./shared.js";

interface CheckFlags extends MeasureFlags, CoverageFlags, CheckOptions {
  format?: "text" | "markdown";
  saveTo?: string;
  watch?: boolean;
}

export function addCheck(program: Command): void {
  addCoverageOptions(
    addMeasuringCommand(program, "check", "measure the scenarios and compare them with their baselines"),
  )
    .option("--base <ref>", "also judge the change against the baselines where this branch left a git ref")
    .addOption(acceptOption("with --base: stands in for approval"))
    .addOption(
      new Option("--format <format>", "how to print the report").choices(["text", "markdown"]).conflicts("json"),
    )
    .addOption(new Option("--save-to <dir>", "for the GitHub Action: write the whole result there").hideHelp())
    .addOption(
      new Option("--watch", "check again whenever a file of the rules changes").conflicts([
        "base",
        "json",
        "format",
        "coverage",
        "coverageDir",
        "saveTo",
        "shard",
      ]),
    )
    .action(async (scenarios: string[], flags: CheckFlags) => {
      if (flags.accept && flags.base === undefined) {
        throw new RulegateError(
          "`check --accept` goes with --base. To record a change, run `rulegate update --accept`.",
        );
      }
      if (flags.watch) return watchAndPrint(flags, scenarios);
      const result = await inProject(flags, async (project, announce) => {
        const onFailure = (early: GateResult): void =>
          announce(earlyVerdictLine(terminalFor(flags, process.stderr), early));
        const checked = await check(project, { ...flags, scenarios, onFailure, topsUp: flags.saveTo !== undefined });
        saveCoverage(project, flags, checked.coverage);
        return checked;
      });
      if (flags.saveTo !== undefined) saveResult(resolve(flags.saveTo), result);
      finish(flags, {
        passed: result.passed,
        json: () => gateJson(result),
        lines: (terminal) =>
          flags.format === "markdown" ? [checkMarkdown(terminal, result)] : checkLines(terminal, result, scenarios),
      });
    });
}

async function watchAndPrint(flags: CheckFlags, scenarios: string[]): Promise<void> {
  const { watch } = await import("../commands/watch.js");

  const onPrinted = (name: string, printed: Printed): void => print(printedLines(name, printed), process.stderr);
  for await (const result of watch({ ...flags, cwd: process.cwd(), onPrinted }, { ...flags, scenarios })) {
    const terminal = terminalFor(flags);
    const lines =
      result instanceof RulegateError
        ? `error: ${result.message}`.split("\n").map(printable)
        : checkLines(terminal, result, scenarios);
    print([...lines, "", terminal.colors.dim("Watching for changes. Ctrl-C ends it."), ""]);
  }
}
