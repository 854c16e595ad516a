import { type ChildProcess, fork } from "node:child_process";
import { dirname } from "node:path";
import { onExit } from "signal-exit";
import { withPnpOf } from "../../project/pnp.js";
import { killTree } from "../../rules/external/kill.js";
import type { ChildOptions, FromChild, JobProgress, ToChild } from "../protocol.js";

export type ChildAnswer = Exclude<FromChild, { type: "progress" }> | Death;

export interface Death {
  type: "died";
  /** As in "ran out of memory". */
  how: string;
  isTimeout: boolean;
}

/** The loader links ES modules by itself, and asks Node to resolve them. */
const LOADER_FLAGS = [
  "--experimental-vm-modules",
  "--experimental-import-meta-resolve",
  "--disable-warning=ExperimentalWarning",
];
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The parent's handle on one process that runs rules. */
export class RulesProcess {
  onProgress: ((progress: JobProgress) => void) | undefined;
  private readonly child: ChildProcess;
  private readonly ended: Promise<void>;
  private output = "";
  private isGone = false;
  private watchdog: NodeJS.Timeout | undefined;
  private death: Death | undefined;
  private settle: ((answer: ChildAnswer) => void) | undefined;

  private static spare: RulesProcess | undefined;

  /** Starts a process while the command itself is still loading. Call the result if it may not have been taken. */
  static startSpare(): () => Promise<void> {
    if (!process.versions.pnp) RulesProcess.spare = new RulesProcess(process.cwd(), []);
    return async () => RulesProcess.spare?.end();
  }

  static start(options: ChildOptions, execArgv: string[] = []): RulesProcess {
    const started =
      (execArgv.length === 0 && RulesProcess.spare) || new RulesProcess(dirname(options.configPath), execArgv);
    if (started === RulesProcess.spare) RulesProcess.spare = undefined;
    started.send({ type: "options", options });
    return started;
  }

  private constructor(cwd: string, execArgv: string[]) {
    const { env } = process;
    this.child = fork(new URL("child.js", import.meta.url), {
      cwd,
      // Rules that read the local time zone or locale must measure the same everywhere.
      env: { ...(process.versions.pnp ? withPnpOf(cwd, env) : env), TZ: "UTC", LC_ALL: "en_US.UTF-8" },
      // A time-out inside `nextTick` leaves Node's record of callbacks uneven, which it would take for a fatal error.
      execArgv: [...LOADER_FLAGS, "--no-force-async-hooks-checks", ...execArgv],
      // A group of its own, so that whatever it starts can be ended with it.
      detached: process.platform !== "win32",
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    const forget = onExit(() => this.kill());
    this.child.stderr?.on("data", (chunk) => {
      this.output = (this.output + chunk).slice(-20_000);
    });
    this.child.on("message", (message: FromChild) => {
      if (message.type !== "progress") return this.settle?.(message);
      if (message.progress.seconds) this.watch(message.progress.seconds);
      this.watchdog?.refresh();
      this.onProgress?.(message.progress);
    });
    this.child.on("error", (error) => this.die(`could not be started (${error.message})`));
    this.ended = new Promise((resolve) => {
      this.child.on("exit", (code, signal) => {
        this.kill();
        this.isGone = true;
        forget();
        resolve();
        // Its last words may still be in the pipe, which a process that it started may keep open for good.
        const explain = (): void => this.die(this.causeOfDeath(code, signal));
        this.child.once("close", explain);
        setTimeout(explain, 500).unref();
      });
    });
  }

  /** The next answer. A process that is silent for so long is ended. */
  answer(seconds: number): Promise<ChildAnswer> {
    if (this.death) return Promise.resolve(this.death);
    return new Promise((resolve) => {
      this.watch(seconds);
      this.settle = (answer) => {
        clearTimeout(this.watchdog);
        this.watchdog = undefined;
        resolve(answer);
      };
    });
  }

  send(message: ToChild): void {
    // A failed send means that the process is gone, which `exit` reports.
    if (this.child.connected) this.child.send(message, () => {});
  }

  end(): Promise<void> {
    this.die("was ended");
    return this.child.pid === undefined ? Promise.resolve() : this.ended;
  }

  private die(how: string, isTimeout = false): void {
    this.death ??= { type: "died", how, isTimeout };
    this.kill();
    this.settle?.(this.death);
  }

  private watch(seconds: number): void {
    clearTimeout(this.watchdog);
    this.watchdog = setTimeout(
      () => this.die(`did not answer within ${Math.round(seconds)} s`, true),
      Math.min(seconds * 1000, LONGEST_TIMER_MS),
    );
  }

  private kill(): void {
    const { pid } = this.child;
    if (pid !== undefined && !this.isGone) killTree(pid);
  }

  private causeOfDeath(code: number | null, signal: string | null): string {
    if (/out of memory|OUT_OF_MEMORY|invalid (size|table size|array length)/i.test(this.output))
      return "ran out of memory";
    if (signal === "SIGKILL") return "was killed, perhaps for running out of memory";
    const error = /^\w*Error\b.*/m.exec(this.output)?.[0];
    return `ended with ${signal ?? `exit code ${code}`}${error ? ` (${error.slice(0, 300)})` : ""}`;
  }
}
