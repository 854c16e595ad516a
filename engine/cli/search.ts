import { relative, resolve } from "node:path";
import type { Command } from "commander";
import { pin } from "../commands/replay.js";
import { SEARCH_DEFAULTS, type SearchOptions, searchForBest } from "../commands/search.js";
import { climbJson } from "../report/tables/json.js";
import { climbLines } from "../report/terminal/climb.js";
import { addPinOptions, type PinFlags, pinLines } from "./pin.js";
import { addBudget, addCommand, type CommonFlags, finish, inProject, parseSeed, wholeNumber } from "./shared.js";

interface SearchFlags extends CommonFlags, PinFlags, Omit<SearchOptions, "metric"> {
  maximize: string;
}

export function addSearch(program: Command): void {
  const { seed, seconds, depth, book } = SEARCH_DEFAULTS;
  const command = addBudget(
    addCommand(program, "search <scenario>", "search for strong play, and run every check on the way"),
    String(seconds),
  )
    .requiredOption("--maximize <metric>", "one of the rules' metrics, read at the end of a line")
    .option("--seed <n>", `the search's luck (default: ${seed})`, parseSeed)
    .option("--depth <n>", `the most steps in a line (default: ${depth})`, wholeNumber(1))
    .option("--book <file>", `the value book (default: ${book}, beside the config)`);
  addPinOptions(command, "the best line").action(async (scenario: string, flags: SearchFlags) => {
    const options = {
      ...flags,
      metric: flags.maximize,
      book: flags.book === undefined ? undefined : resolve(flags.book),
    };
    const { result, passed, pinned } = await inProject(flags, async (project) => {
      const result = await searchForBest(project, scenario, options);
      const passed = result.violations.length === 0;
      const line = passed && flags.pin ? result.best?.trace : undefined;
      return { result, passed, pinned: line && (await pin(project, scenario, { labels: line }, flags.name)) };
    });
    finish(flags, {
      passed,
      json: () => ({ ...climbJson(result), pinned }),
      lines: (terminal) => [
        ...climbLines(terminal, { ...result, bookPath: flags.book ?? relative(".", result.bookPath) }),
        ...pinLines(flags, scenario, pinned),
      ],
    });
  });
}
