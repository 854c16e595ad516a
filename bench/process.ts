import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface Command {
  words: string[];
  env?: Record<string, string>;
  cwd?: string;
  /** Default: 0. */
  exitCode?: number;
}

export interface Run {
  seconds: number;
  /** The peak resident memory of the process and its children, added up over those that ran at once. NaN where there is no /proc. */
  megabytes: number;
  output: string;
}

const POLL_MS = 25;

function peakOf(pid: number): number {
  try {
    const own = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return children.reduce((total, child) => total + peakOf(Number(child)), own);
  } catch {
    // It has just ended.
    return 0;
  }
}

/** Runs a whole process, and rejects if it fails. */
export function timeProcess({ words: [program, ...args], env, cwd, exitCode = 0 }: Command): Promise<Run> {
  return new Promise((resolve, reject) => {
    const started = performance.now();
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "inherit"] });
    let kilobytes = 0;
    const poll = setInterval(() => {
      kilobytes = Math.max(kilobytes, peakOf(child.pid as number));
    }, POLL_MS);
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
    });
    child.on("error", reject);
    child.on("close", (code) => {
      clearInterval(poll);
      const seconds = (performance.now() - started) / 1000;
      const megabytes = kilobytes / 1024 || Number.NaN;
      if (code === exitCode) resolve({ seconds, megabytes, output });
      else reject(new Error(`${program} ${args.join(" ")} ended with ${code}:\n${output.slice(0, 2000)}`));
    });
  });
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
