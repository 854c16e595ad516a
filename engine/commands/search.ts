import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ClimbResult } from "../fuzz/climb/result.js";
import { unlessInterrupted } from "../play/deadline.js";
import { makeIgnoredFolder } from "../project/write.js";
import { hangSecondsOf } from "../runner/parent/fuzzing.js";
import { RulegateError, suggest } from "../util/errors.js";
import { readStore } from "./assess.js";
import { watching } from "./coverage.js";
import { judgeFaults } from "./faults.js";
import { recall } from "./measure.js";
import type { Project } from "./project.js";
import { demandScenario } from "./replay.js";

export interface SearchOptions {
  metric: string;
  seed?: number;
  /** The budget: one or the other. */
  steps?: number;
  seconds?: number;
  depth?: number;
  /** An absolute path. */
  book?: string;
}

export const SEARCH_DEFAULTS = { seed: 1, seconds: 20, depth: 20_000, book: ".rulegate/book.sqlite" } as const;

/** Plays deep for the highest metric, and keeps what it learns in the book. */
export async function searchForBest(project: Project, name: string, options: SearchOptions): Promise<ClimbResult> {
  demandScenario(project, name);
  const { metric, steps, seed = SEARCH_DEFAULTS.seed, depth = SEARCH_DEFAULTS.depth } = options;
  const info = project.runner.info(name);
  const { metrics } = info;
  if (metrics.length === 0)
    throw new RulegateError(`${name} has nothing to maximize. Give its rules \`metrics: { score: (state) => … }\`.`);
  if (!metrics.includes(metric))
    throw new RulegateError(`${name} has no metric "${metric}". ${suggest(metric, metrics)}`);

  const book = options.book ?? defaultBook(project.root);
  mkdirSync(dirname(book), { recursive: true });
  const limit = steps === undefined ? { seconds: options.seconds ?? SEARCH_DEFAULTS.seconds } : { steps };
  recall(project.runner, name, readStore(project).get(name), true);
  const hangSeconds = hangSecondsOf(info);
  const asked = { scenario: name, metric, seed, bookPath: book };
  const job = { metric, seed, limit, depth, book, hangSeconds };
  // The book is trusted by the files that the rules load.
  const [done] = await watching(project, "files", ({ runner }) =>
    runner
      .run("climb", name, job, { seconds: 2 * hangSeconds, isUnrepeatable: true, source: { text: "" } })
      .catch(unlessInterrupted),
  );
  const { violations, replays } = await judgeFaults(project, name);
  const fix = "Look for a call that runs away, blocks, or ends the process.";
  return {
    ...asked,
    ...done,
    violations: done ? violations : violations.map((violation) => ({ ...violation, fix })),
    replays,
  };
}

function defaultBook(root: string): string {
  const book = join(root, SEARCH_DEFAULTS.book);
  makeIgnoredFolder(dirname(book));
  return book;
}
