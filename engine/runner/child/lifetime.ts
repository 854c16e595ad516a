import { Worker } from "node:worker_threads";
import { killTree, taskkillArguments } from "../../rules/external/kill.js";

const WATCH_PARENT = `
  const { parent, taskkill } = require("node:worker_threads").workerData;
  const isAlive = () => { try { return process.ppid === parent && process.kill(parent, 0); } catch (error) { return error.code === "EPERM"; } };
  const end = () => process.platform === "win32" ? require("node:child_process").spawnSync("taskkill", taskkill) : process.kill(-process.pid, "SIGKILL");
  setInterval(() => isAlive() || end(), 250);`;

/** Ends this process, and all that it started, with its parent. It takes a thread, since rules in an endless loop let this one hear nothing. */
export function endWithParent(): void {
  const workerData = { parent: process.ppid, taskkill: taskkillArguments(process.pid) };
  new Worker(WATCH_PARENT, { eval: true, workerData, execArgv: [], env: {} }).unref();
}

export function endGroup(): void {
  killTree(process.pid);
}
