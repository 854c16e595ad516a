import { Walker, type WalkerOptions } from "../../lines/walker.js";
import { secondsFor } from "../../measure/options.js";
import { eachOf, inSlices, type Stepped } from "../../play/deadline.js";
import type { Call, Game } from "../../play/game.js";
import type { Scenario } from "../../project/config.js";
import type { Loader } from "../load/loader.js";
import type { JobProgress } from "../protocol.js";

/** What a job has to work with, inside the process that runs the rules. */
export interface JobContext {
  name: string;
  scenario: Scenario;
  /** Its faults go back with the job's result. */
  game: Game;
  loader: Loader;
  /** Which calls are worth a word in the journal, if one is kept. A job may replace it. */
  isJournaled(call: Call): boolean;
  /** How many threads it may use now. */
  threads(): number;
  /** Cheap to call often: `describe` is asked about ten times a second. */
  report(describe: () => JobProgress): void;
}

/** Does work of any length, no step of which may take the scenario's time limit. */
export function inTime<Result>(
  context: JobContext,
  work: Stepped<Result>,
  seconds = secondsFor(context.scenario),
): Promise<Result> {
  return inSlices(context.game, work, seconds, () => context.report(() => ({ text: "" })));
}

/** Plays each item on one walker. */
export function playEach<Item, Result>(
  context: JobContext,
  items: readonly Item[],
  play: (walker: Walker, item: Item) => Result,
  options: WalkerOptions = {},
): Promise<Result[]> {
  const walker = new Walker(context.game, { inPlace: true, ...options });
  return inTime(
    context,
    eachOf(items, (item) => play(walker, item)),
  );
}
