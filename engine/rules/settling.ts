import { createHook } from "node:async_hooks";
import fs from "node:fs";
import { createRequire, syncBuiltinESMExports } from "node:module";
import timers from "node:timers";
import timerPromises from "node:timers/promises";
import type { Clock } from "@sinonjs/fake-timers";
import { RulegateError } from "../util/errors.js";
import { grouped } from "../util/text.js";
import { Misbehaviour } from "./misbehaviour.js";

// An engine that awaits is run to a standstill inside the call that moves it: Node's queues of promises and ticks are
// emptied there and then, and its timers fire at once. So the search and the walker stay synchronous.

const MOST_TIMERS = 10_000;
/** An interval that is not cleared after so many rounds is a heartbeat, not a part of the move. */
const MOST_ROUNDS = 1000;

interface Timer {
  /** Its place on the fake clock. */
  id: ReturnType<Clock["setTimeout"]>;
  rounds: number;
}

/** The timers of the call that is being made, by their real handles. */
const pending = new Map<NodeJS.Timeout, Timer>();
let clock: Clock | undefined;
let rejections: unknown[] = [];
let [isInstalled, isCapturing] = [false, false];
const { setImmediate: realSetImmediate, clearImmediate: realClearImmediate, clearTimeout: realClearTimeout } = timers;

/** Counts the promises that are made or settled, and the timers that are set, by rules that are not waited for. */
export const leftWork = { count: 0 };
const workHook = createHook({ init: () => leftWork.count++, promiseResolve: () => leftWork.count++ });

let isCounting = false;

function setCounting(isWanted: boolean): void {
  if (isWanted !== isCounting) workHook[isWanted ? "enable" : "disable"]();
  isCounting = isWanted;
}

/** Returns a function that undoes it. */
export function countLeftWork(): () => void {
  const wasCounting = isCounting;
  setCounting(true);
  return () => setCounting(wasCounting);
}

/** Node empties its queues only from a task, never from the code after an `await`. So play that may await starts here. */
export function inTask<Result>(work: () => Result): Promise<Awaited<Result>> {
  return new Promise((resolve, reject) => {
    realSetImmediate(() => {
      try {
        resolve(work() as Awaited<Result>);
      } catch (error) {
        reject(error);
      }
      isCapturing = false;
    });
  });
}

/** Lets this thread play engines that await. Call it before they are imported, since they may keep the timer functions. */
export function enableSettling(): void {
  isInstalled = true;
  process.on("unhandledRejection", (reason) => isCapturing && rejections.push(reason));
  for (const kind of ["Timeout", "Interval", "Immediate"] as const) {
    replace([globalThis, timers], `clear${kind}`, (real, [handle]) => {
      for (const key of pending.keys()) if (key === handle || Number(key) === handle) forget(key);
      return real(handle);
    });
    replace([globalThis, timers], `set${kind}`, (real, [callback, ...rest]) => {
      // It is a real timer until the call proves to be one that is waited for.
      const handle = real(callback, ...rest) as NodeJS.Timeout;
      if (!isCapturing) return handle;
      const delay = kind === "Immediate" ? 0 : Math.max(1, Number(rest.shift()) || 1);
      const fire = (): void => {
        if (kind !== "Interval" || ++timer.rounds === MOST_ROUNDS) cancel(handle);
        (callback as Call).apply(handle, rest);
      };
      const timer: Timer = {
        id: fakeClock()[kind === "Interval" ? "setInterval" : "setTimeout"](fire, delay),
        rounds: 0,
      };
      pending.set(handle, timer);
      return handle;
    });
  }
  const later = (delay: unknown, value?: unknown): Promise<unknown> =>
    new Promise((resolve) => setTimeout(resolve, delay as number, value));
  replace([timerPromises], "setTimeout", (real, args) => (isCapturing ? later(args[0], args[1]) : real(...args)));
  replace([timerPromises], "setImmediate", (real, args) => (isCapturing ? later(0, args[0]) : real(...args)));
  replace([fs.promises], "readFile", (real, args) =>
    isCapturing ? new Promise((resolve) => resolve(Reflect.apply(fs.readFileSync, fs, args))) : real(...args),
  );
  syncBuiltinESMExports();
}

/** Loaded for the first timer, which most engines never set. */
function fakeClock(): Clock {
  // The library sets a timer as it loads.
  isCapturing = false;
  clock ??= createRequire(import.meta.url)("@sinonjs/fake-timers").createClock() as Clock;
  isCapturing = true;
  return clock;
}

/** Leaves a timer to the real clock. */
function forget(handle: NodeJS.Timeout): void {
  clock?.clearTimeout(pending.get(handle)?.id);
  pending.delete(handle);
}

function cancel(handle: NodeJS.Timeout): void {
  forget(handle);
  if ("refresh" in handle) realClearTimeout(handle);
  else realClearImmediate(handle);
}

type Call = (...args: unknown[]) => unknown;

/** A proxy keeps what hangs on the function, such as its promisified form. */
function replace(owners: object[], name: string, call: (real: Call, args: unknown[]) => unknown): void {
  const proxy = new Proxy(Reflect.get(owners[0], name) as Call, { apply: (real, _self, args) => call(real, args) });
  for (const owner of owners) Reflect.set(owner, name, proxy);
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

/** The call's result, once all that it set going has come to rest. Unless `isAsync`, only if it returns a promise. */
export function settled<Result>(name: string, isAsync: boolean, call: () => Result): Awaited<Result> {
  if (isAsync && !isInstalled) throw needsConfig();
  // A time-out skips every `finally`.
  for (const handle of pending.keys()) forget(handle);
  isCapturing = true;
  const [{ count }, wasCounting] = [leftWork, isCounting];
  try {
    const result = call();
    if (!isAsync && !isThenable(result)) return result as Awaited<Result>;
    // Nothing that this call starts is left waiting, and counting would slow each of its promises.
    setCounting(false);
    leftWork.count = count;
    return settle(name, result) as Awaited<Result>;
  } finally {
    isCapturing = false;
    if (!isAsync) setCounting(wasCounting);
    for (const handle of pending.keys()) forget(handle);
  }
}

function needsConfig(): RulegateError {
  return new RulegateError(
    "These rules await, and a synchronous function such as explore() cannot wait for them. Give them a scenario in rulegate.config.ts, and run `rulegate explore` or the vitest gate.",
  );
}

function settle(name: string, result: unknown): unknown {
  let answer: { value: unknown } | undefined;
  rejections = [];
  Promise.resolve(result).then(
    (value) => {
      answer = { value };
    },
    (reason) => rejections.push(reason),
  );
  if (!isInstalled) throw needsConfig();
  try {
    for (let fired = 0; fired <= MOST_TIMERS; fired++) {
      emptyQueues();
      if (rejections.length > 0) throw rejections[0];
      // A timer that would not keep Node alive is in the background, and fires only while the call is still waiting.
      for (const [handle, { rounds }] of answer ? pending : []) if (rounds === 0 && !handle.hasRef()) cancel(handle);
      if (pending.size === 0 && answer) return answer.value;
      if (pending.size === 0) throw new Misbehaviour("never-settles", `the promise of \`${name}\` never settles`);
      clock?.next();
    }
    throw new Misbehaviour(
      "never-settles",
      `after \`${name}\`, ${grouped(MOST_TIMERS)} timers fired and the engine set more`,
    );
  } finally {
    for (const handle of pending.keys()) cancel(handle);
  }
}

function emptyQueues(): void {
  let hasRun = false;
  void Promise.resolve().then(() => {
    hasRun = true;
  });
  // No public function does this. It has been there, under this name, since Node's first releases.
  (process as unknown as { _tickCallback(): void })._tickCallback();
  if (!hasRun) throw needsConfig();
}
