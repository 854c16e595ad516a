import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { messageOf, RulegateError } from "../util/errors.js";
import { printable } from "../util/text.js";
import { addCheck } from "./check.js";
import { addDiff } from "./diff.js";
import { addExplore } from "./explore.js";
import { addFuzz } from "./fuzz.js";
import { addInit } from "./init.js";
import { addReplay } from "./replay.js";
import { addReport } from "./report.js";
import { addReview } from "./review.js";
import { addSearch } from "./search.js";
import { EXIT, print, terminalFor } from "./shared.js";
import { addUpdate } from "./update.js";

const program = new Command("rulegate")
  .description("Explores every way a game can be played, and holds it against committed baselines.")
  .version(manifest.version)
  .addHelpText("after", "\nExit 0: passed. Exit 1: the gate says no. Exit 2: it could not judge.")
  .exitOverride();
for (const add of [
  addInit,
  addExplore,
  addCheck,
  addUpdate,
  addFuzz,
  addReview,
  addDiff,
  addReplay,
  addReport,
  addSearch,
])
  add(program);

function fail(error: unknown): void {
  const isUsage = error instanceof CommanderError;
  process.exitCode = isUsage && error.exitCode === 0 ? EXIT.passed : EXIT.cannotJudge;
  if (process.exitCode === EXIT.passed) return;
  // A system error, such as a full disk, says enough. Anything else is our own bug, and needs its stack.
  const isExplained = isUsage || error instanceof RulegateError || (error instanceof Error && "syscall" in error);
  const message = isExplained ? messageOf(error) : ((error as Error | undefined)?.stack ?? messageOf(error));
  const [first, ...rest] = message.split("\n").map(printable);
  if (!isUsage) print([`${terminalFor({}, process.stderr).colors.red("error:")} ${first}`, ...rest], process.stderr);
  const options = process.argv.includes("--") ? process.argv.slice(0, process.argv.indexOf("--")) : process.argv;
  if (options.includes("--json"))
    print([JSON.stringify({ passed: false, error: isUsage ? message.replace(/^error: /, "") : message })]);
}

// A reader that leaves early, as `head` does, changes no verdict.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.exitCode = EXIT.cannotJudge;
});
await program.parseAsync().catch(fail);
