import { basename } from "node:path";
import { type Command, Option } from "commander";
import {
  type FirstBaselines,
  type InitFile,
  type InitOptions,
  LANGUAGES,
  recordFirstBaselines,
  type Scaffold,
  scaffold,
  writeWorkflows,
} from "../commands/init.js";
import { command } from "../report/model/shell.js";
import { gateJson } from "../report/tables/json.js";
import { changedLines } from "../report/terminal/changes.js";
import { warningLines } from "../report/terminal/gate.js";
import { spaced, type Terminal } from "../report/terminal/layout.js";
import { printable } from "../util/text.js";
import { addCommand, type CommonFlags, finish, inProject } from "./shared.js";

const FROM_TARBALL = "put its tarball into vendor/, install it from there, and commit it.";

export function addInit(program: Command): void {
  addCommand(program, "init", "write a config, a vitest suite and the workflows, and record the first baseline")
    .addOption(new Option("--language <name>", "the language of the game").choices(LANGUAGES))
    .option("--action <owner/repo@ref>", "name a hosted Action in the workflows, in place of a copy")
    .action(async (flags: CommonFlags & InitOptions) => {
      const made = await scaffold(process.cwd(), flags);
      const { workflows, first } = await inProject({ ...flags, config: made.configPath }, async (project) => ({
        workflows: await writeWorkflows(project, process.cwd(), flags.action),
        first: await recordFirstBaselines(project, process.cwd()),
      }));
      const files = [...made.files, ...workflows, ...first.files];
      const next = nextSteps(flags, made, workflows[0], first);
      finish(flags, {
        passed: first.passed,
        json: () => ({ ...gateJson(first), files, next }),
        lines: (terminal) =>
          spaced([
            files.map((file) => fileLine(terminal, file)),
            first.passed ? [] : changedLines(terminal, first.scenarios),
            warningLines(terminal, first.warnings, first.gaps),
            [terminal.colors.bold("Next:"), ...next.map((step, at) => `  ${at + 1}. ${printable(step)}`)],
          ]),
      });
    });
}

function fileLine({ colors }: Terminal, { path, isNew }: InitFile): string {
  return `${isNew ? colors.green("wrote") : colors.dim("kept ")} ${printable(path)}`;
}

function nextSteps(
  flags: CommonFlags,
  { files, gamePath, lacksRulegate, outsideSource, showsPackages, addVitest }: Scaffold,
  gate: InitFile,
  { passed }: FirstBaselines,
): string[] {
  const [config] = files;
  const steps = [
    lacksRulegate && `Add rulegate to this project's devDependencies: ${FROM_TARBALL}`,
    outsideSource &&
      `CI will not have ${outsideSource}, from which rulegate is installed: it lies outside the repository, or git ignores it. So ${FROM_TARBALL}`,
    addVitest && `Add vitest, for the suite: ${addVitest}`,
    config.isNew &&
      `Replace the example game in ${gamePath} with yours, rename its scenario, and try it: ${command(flags, "explore")}`,
    config.isNew && `Record it in place of the example: ${command(flags, "update", ["--accept", "weakened"])}`,
    !passed &&
      `No baseline was recorded. Mend the violations or list them in \`known\`, then: ${command(flags, "update")}`,
    `If the game is too large to search whole, grow a corpus that sees the rest: ${command(flags, "fuzz")}`,
    `Run the gate: ${command(flags, "check")}, or npx vitest run`,
    showsPackages && "Add node_modules to .gitignore.",
    gate.differs &&
      `${gate.path} is not what init writes for this project now. Unless you edited it, delete it and run init again.`,
    `Commit these files. On GitHub, make the job "${basename(gate.path, ".yml")}" a required check.`,
  ];
  return steps.filter((step) => typeof step === "string");
}
