import { attemptedExit, Misbehaviour } from "../../rules/misbehaviour.js";
import type { Printed } from "../protocol.js";

const MOST_CHARACTERS = 2000;

let printed: Printed = { text: "", writes: 0 };

/** Keeps the rules from ending this thread, and from writing where rulegate's own output goes. */
export function captureExitAndOutput(): void {
  process.exit = (code) => {
    attemptedExit.error = new Misbehaviour("exit", `the rules called process.exit(${code ?? ""})`);
    throw attemptedExit.error;
  };
  // A promise that the rules returned is reported as that. Its rejection adds nothing.
  process.on("unhandledRejection", () => {});
  for (const stream of [process.stdout, process.stderr]) {
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      // A logger may wait until its line is written.
      const done = rest.at(-1);
      if (typeof done === "function") process.nextTick(done);
      // Passing on what a silent program wrote is no printing.
      if (chunk.length > 0) printed.writes++;
      if (printed.text.length < MOST_CHARACTERS) {
        printed.text = (printed.text + Buffer.from(chunk).toString()).slice(0, MOST_CHARACTERS);
      }
      return true;
    };
  }
}

export function takePrinted(): Printed {
  const taken = printed;
  printed = { text: "", writes: 0 };
  return taken;
}
