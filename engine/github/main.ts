import { setOutput } from "@actions/core";
import { messageOf } from "../util/errors.js";
import { runGate, runMeasure } from "./gate/run.js";
import { type Inputs, type Mode, readInputs } from "./inputs.js";
import { annotate } from "./log.js";
import { runCommit } from "./requests/commit.js";
import { runRespond } from "./requests/respond.js";

const RUNS: Record<Mode, (inputs: Inputs) => Promise<boolean>> = {
  all: runGate,
  measure: runMeasure,
  judge: runGate,
  respond: runRespond,
  commit: runCommit,
};

// Until a mode says otherwise, the step has failed.
process.exitCode = 1;
try {
  const inputs = readInputs();
  if (await RUNS[inputs.mode](inputs)) process.exitCode = 0;
} catch (error) {
  annotate({ level: "error", message: messageOf(error) });
  setOutput("verdict", "error");
}
