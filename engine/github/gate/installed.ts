import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { configIn, foldersFrom } from "../../project/locate.js";
import { pnpFolderOf, withPnpOf } from "../../project/pnp.js";
import { RulegateError } from "../../util/errors.js";
import type { Inputs } from "../inputs.js";
import { log } from "../log.js";

// The runner's own credentials, and the files through which a step talks to the runner.
const WITHHELD = /^(INPUT_|ACTIONS_|GH_TOKEN$|GITHUB_(TOKEN|OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)$)/i;
const KEPT_LINES = 200;

function commandIn(folder: string): string | undefined {
  try {
    const { name, bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return name === "rulegate" ? join(folder, bin.rulegate) : undefined;
  } catch {
    return undefined;
  }
}

function pnpPackage(root: string, env: NodeJS.ProcessEnv): string[] {
  const script =
    'path.join(path.dirname(require.resolve("rulegate/package.json")), require("rulegate/package.json").bin.rulegate)';
  const { status, stdout } = spawnSync(process.execPath, ["--print", script], { cwd: root, env, encoding: "utf8" });
  return status === 0 ? [stdout.trim()] : [];
}

/** The project's own Node, since floats can differ between versions. The runner's is the last resort. */
function findNode(): string {
  return spawnSync("node", ["--version"]).status === 0 ? "node" : process.execPath;
}

/** The nearest installed rulegate, or the project itself if it is rulegate. */
function findCommand(root: string, env: NodeJS.ProcessEnv): string {
  const [zipped] = pnpFolderOf(root) ? pnpPackage(root, env) : [];
  if (zipped) return zipped;
  const command = [...foldersFrom(root)]
    .flatMap((folder) => [folder, join(folder, "node_modules", "rulegate")])
    .map(commandIn)
    .find(Boolean);
  if (!command)
    throw new RulegateError("rulegate is not installed. Make it a dev dependency, and run `npm ci` before this step.");
  if (!existsSync(command)) throw new RulegateError(`${command} does not exist. Build rulegate before this step.`);
  return command;
}

function environmentWithout(token: string): NodeJS.ProcessEnv {
  const isSecret = (value = ""): boolean => value === token || (token.length >= 8 && value.includes(token));
  const kept = Object.entries(process.env).filter(([name, value]) => !WITHHELD.test(name) && !isSecret(value));
  return { ...Object.fromEntries(kept), NO_COLOR: "1" };
}

/** Runs the project's own rulegate, and with it the pull request's code. Throws unless it came to a verdict. */
export async function runInstalled(root: string, { token, config, folder }: Inputs, args: string[]): Promise<void> {
  if (config === undefined && !configIn(root))
    throw new RulegateError(`There is no rulegate.config.ts in "${folder}". Set "working-directory" or "config".`);
  const env = withPnpOf(root, environmentWithout(token));
  const words = [findCommand(root, env), ...args, ...(config === undefined ? [] : [`--config=${config}`])];
  const child = spawn(findNode(), words, {
    cwd: root,
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const said: string[] = [];
  createInterface({ input: child.stderr, crlfDelay: Infinity }).on("line", (line) => {
    log(line);
    if (said.push(line) > KEPT_LINES) said.shift();
  });
  const [status, signal] = await once(child, "close");
  if (status === 0 || status === 1) return;
  const start = said.findLastIndex((line) => line.startsWith("error: "));
  const ending = `rulegate ${args[0]} ended with ${signal ?? `exit code ${status}`}.`;
  throw new RulegateError(start < 0 ? ending : said.slice(start).join("\n").slice("error: ".length));
}
