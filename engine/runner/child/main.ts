import { writeSync } from "node:fs";
import { dirname } from "node:path";
import { auditSharing } from "../../audit/sharing.js";
import { auditWaiting } from "../../audit/waiting.js";
import { recorder } from "../../coverage/recorder.js";
import { secondsFor } from "../../measure/options.js";
import { Interrupted } from "../../play/deadline.js";
import { Game } from "../../play/game.js";
import { describeConfig } from "../../project/config.js";
import { isSpeltInProject } from "../../project/git.js";
import { builds } from "../../rules/external/build.js";
import { engineOf } from "../../rules/external/engine.js";
import { realTime } from "../../rules/randomness.js";
import { inTask } from "../../rules/settling.js";
import { messageOf, RulegateError } from "../../util/errors.js";
import { JOBS, type JobKind } from "../jobs/all.js";
import type { JobContext } from "../jobs/context.js";
import { Journal } from "../journal.js";
import { Loader, NeedsNewProcess } from "../load/loader.js";
import type { ChildOptions, FromChild, ToChild } from "../protocol.js";
import { captureExitAndOutput, takePrinted } from "./capture.js";
import { endGroup, endWithParent } from "./lifetime.js";

// The entry of the process that runs the rules. It loads one config, then does one job at a time.

const REPORT_EVERY_MS = 100;

const exit = process.exit.bind(process);
const send: (message: FromChild) => void = (process.send as (message: unknown) => void).bind(process);
let loader: Loader;
/** Of the job in hand. */
let game: Game | undefined;
let startLoading = (): void => {};
const toldToLoad = new Promise<void>((resolve) => {
  startLoading = resolve;
});
let threads = 1;
let reported = realTime();

const report: JobContext["report"] = (describe) => {
  if (realTime() - reported < REPORT_EVERY_MS) return;
  reported = realTime();
  send({ type: "progress", progress: describe() });
};

/** Whatever comes of the work, the faults that it met go with the answer. */
async function answer(work: () => Promise<FromChild>): Promise<void> {
  game = undefined;
  try {
    send(await work());
  } catch (error) {
    if (error instanceof NeedsNewProcess) send({ type: "spent", isForAll: error.isForAll });
    else {
      const stack = error instanceof RulegateError ? undefined : (error as Error | undefined)?.stack;
      const [isInterrupted, faults] = [error instanceof Interrupted, (game as Game | undefined)?.faults.report];
      send({ type: "refused", message: stack ?? messageOf(error), isInterrupted, faults });
    }
  }
}

async function open(options: ChildOptions): Promise<FromChild> {
  process.chdir(dirname(options.configPath));
  // An engine in Python is held to them by clients/python/startup.
  Object.assign(process.env, {
    RULEGATE_COPY: options.copy?.top ?? "",
    RULEGATE_WORK_TREE: options.copy?.workTree ?? "",
  });
  builds.isDone = options.isBuilt ?? false;
  loader = new Loader(options);
  await recorder.start(options.watch);
  const config = await loader.open(options.waitsToLoad ? toldToLoad : undefined);
  const scenarios = options.onlySeed === undefined ? describeConfig(config) : undefined;
  return { type: "ready", scenarios, source: config.source };
}

function receive(message: ToChild): void {
  if (message.type === "options") void answer(() => open(message.options));
  if (message.type === "load") startLoading();
  if (message.type === "threads") threads = message.count;
  if (message.type !== "job") return;
  void answer(async () => {
    const { scenario: name } = message;
    const loaded = await loader.scenario(name, message.keepsModules);
    const scenario = { ...loaded, recorded: message.recorded };
    const journal = message.journal === undefined ? undefined : new Journal(message.journal);
    const engine = engineOf(scenario.rules);
    game = new Game(scenario.rules, scenario, {
      onCall: journal && ((call) => context.isJournaled(call) && journal.note(call)),
      aside: (play) => recorder.aside(play),
      isSpelt: (word) => isSpeltInProject(process.cwd(), word),
    });
    game.faults.source = message.source;
    // An external engine is the one process that does the work.
    const threadsNow = (): number => (engine || journal ? 1 : threads);
    const context: JobContext = { name, scenario, game, loader, isJournaled: () => true, threads: threadsNow, report };
    recorder.follow(engine);
    const result = await inTask(() => JOBS[message.kind as JobKind](message.input as never, context));
    if (game.waiting.isSuspect) recorder.count(false);
    await auditWaiting(game, secondsFor(scenario));
    await auditSharing(game, secondsFor(scenario));
    journal?.close();
    const { faults, moves } = game;
    return { type: "done", result, printed: takePrinted(), usage: recorder.handOver(), faults: faults.report, moves };
  });
}

process.on("disconnect", endGroup);
process.on("message", receive);
process.on("uncaughtException", (error) => {
  writeSync(2, `${error?.stack ?? error}\n`);
  exit(1);
});
// Rules that see `process.send` may take rulegate for a parent of their own.
process.send = undefined;
endWithParent();
builds.onStart = (seconds) => send({ type: "progress", progress: { text: "", seconds } });
captureExitAndOutput();
