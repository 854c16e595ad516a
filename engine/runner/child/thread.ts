import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { recorder } from "../../coverage/recorder.js";
import { secondsFor } from "../../measure/options.js";
import { Deadline, playUntil, TIMED_OUT } from "../../play/deadline.js";
import { Game } from "../../play/game.js";
import { realTime } from "../../rules/randomness.js";
import { Helper, type Request } from "../../search/parallel/helper.js";
import { RulegateError } from "../../util/errors.js";
import { Loader } from "../load/loader.js";
import { captureExitAndOutput } from "./capture.js";
import type { ThreadData, ThreadMessage } from "./worker-threads.js";

// The entry of a helper's thread. It loads the scenario for itself, and answers the search's requests.

const port = parentPort as MessagePort;
const data: ThreadData = workerData;
const started = realTime();
captureExitAndOutput();
await recorder.start(data.watch);
const loader = new Loader(data);
await loader.open();
const scenario = await loader.scenario(data.scenario);
const deadline = new Deadline(secondsFor(scenario), data.secondsLeft - (realTime() - started) / 1000);
const game = new Game(scenario.rules, { ...scenario, recorded: data.recorded });
const helper = new Helper(game);

function answer(request: Request): ThreadMessage {
  try {
    const reply = playUntil(game, deadline, () => helper.answer(request));
    // The fields are the last thing that a search asks of each helper.
    if (reply !== TIMED_OUT) return { reply, usage: reply.kind === "fields" ? recorder.handOver() : undefined };
    return { stopped: game.faults.report };
  } catch (error) {
    if (error instanceof RulegateError) return { refusal: error.message };
    throw error;
  }
}

port.on("message", (request: Request) => port.postMessage(answer(request)));
port.postMessage({ ready: true } satisfies ThreadMessage);
