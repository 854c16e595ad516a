import { createRequire } from "node:module";
import type crossSpawn from "cross-spawn";
import { Halt } from "../misbehaviour.js";
import { type Command, environment, programFor, startFailure, tailOf } from "./process.js";

const BUILD_SECONDS = 1800;

export const builds = {
  /** Set in a process that comes after the one that built this version. */
  isDone: false,
  /** Told how long a build may take. */
  onStart: (_seconds: number): void => {},
};

const built = new Set<string>();

/** Runs a `build` command, once however many scenarios name it. */
export function build(command: Command): void {
  const { cwd } = command;
  const key = JSON.stringify([command.words, cwd]);
  if (builds.isDone || built.has(key)) return;
  const words = programFor(command.words);
  builds.onStart(BUILD_SECONDS + 120);
  const options = { cwd, env: environment(), timeout: BUILD_SECONDS * 1000, maxBuffer: 2 ** 28, windowsHide: true };
  const spawn: typeof crossSpawn = createRequire(import.meta.url)("cross-spawn");
  const { error, status, signal, stdout, stderr } = spawn.sync(words[0], words.slice(1), {
    ...options,
    encoding: "utf8",
  });
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (code && code !== "ETIMEDOUT") throw new Halt("crash", `the build ${startFailure(words, code)}`, "");
  if (status !== 0) {
    const how = code ? `took more than ${BUILD_SECONDS / 60} minutes` : `ended with ${signal ?? `exit code ${status}`}`;
    throw new Halt("crash", `the build (${words.join(" ")}) ${how}`, tailOf(stdout + stderr));
  }
  built.add(key);
}
