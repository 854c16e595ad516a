import type { Command } from "commander";
import { type Answer, type Change, pendingChanges, review } from "../commands/review.js";
import { refusalsOf } from "../commands/update.js";
import { groupLines, noteLines } from "../report/terminal/changes.js";
import { spaced } from "../report/terminal/layout.js";
import { RulegateError } from "../util/errors.js";
import { counted, listed, printable } from "../util/text.js";
import { addMeasuringCommand, finish, inProject, type MeasureFlags, print, terminalFor } from "./shared.js";

const ANSWERS: Record<string, Answer> = { a: "accept", r: "reject", s: "skip", o: "split", q: "quit" };

export function addReview(program: Command): void {
  addMeasuringCommand(program, "review", "go through the changes one by one: accept, reject or skip").action(
    async (scenarios: string[], flags: MeasureFlags) => {
      if (!process.stdin.isTTY || flags.json) {
        throw new RulegateError(
          "`review` asks questions, so it needs a terminal and has no --json. In a script, run `rulegate update`.",
        );
      }
      const { root, changes } = await inProject(flags, async (project) => ({
        root: project.root,
        changes: await pendingChanges(project, { ...flags, scenarios }),
      }));
      const terminal = terminalFor(flags);
      const decided = await review(root, changes, (change, place, count) => {
        const mark = terminal.colors.dim(`[${place}/${count}]`);
        print(["", ...spaced([noteLines(terminal, change.judgements), groupLines(terminal, change, mark)])]);
        return ask(change);
      });
      const summary = Object.entries(decided)
        .filter(([, names]) => names.length > 0)
        .map(([decision, names]) => `${decision}: ${printable(listed(names))}`);
      const isOpen = decided.rejected.length + decided.skipped.length > 0;
      const ending = [
        isOpen
          ? "The gate stays red until the rest is accepted, or the rules are mended."
          : "Commit baselines/ with the rules.",
      ];
      finish(flags, {
        passed: !isOpen,
        json: () => decided,
        lines: () => (changes.length > 0 ? ["", ...summary, ...ending] : ["Nothing to review."]),
      });
    },
  );
}

async function ask({ judgements, others }: Change): Promise<Answer> {
  const { isCancel, selectKey } = await import("@clack/prompts");
  const grave = refusalsOf(judgements);
  const isViolation = grave.includes("violation");
  const scope = others.length > 0 ? ` in ${counted(others.length + 1, "scenario")}` : "";
  const answer = await selectKey({
    message: isViolation
      ? "A violation cannot be accepted."
      : `Record this change${grave.length > 0 ? ` (${grave.join(", ")})` : ""}${scope}?`,
    options: [
      { value: "s", label: "skip", hint: "decide later" },
      ...(isViolation ? [] : [{ value: "a", label: "accept", hint: "record the new baseline" }]),
      { value: "r", label: "reject", hint: "keep the old baseline; the rules need mending" },
      ...(others.length > 0 ? [{ value: "o", label: "one by one", hint: "decide for each scenario" }] : []),
      { value: "q", label: "quit" },
    ],
  });
  return isCancel(answer) ? "quit" : (ANSWERS[answer] ?? "skip");
}
