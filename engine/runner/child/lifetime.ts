import { Worker } from "node:worker_threads";

const WATCH_PARENT = `
  const { workerData: parent } = require("node:worker_threads");
  const isAlive = () => { try { return process.ppid === parent && process.kill(parent, 0); } catch (error) { return error.code === "EPERM"; } };
  setInterval(() => isAlive() || process.kill(process.platform === "win32" ? process.pid : -process.pid, "SIGKILL"), 250);`;

/** Ends this process, and its group, with its parent. It takes a thread, since rules in an endless loop let this one hear nothing. */
export function endWithParent(): void {
  new Worker(WATCH_PARENT, { eval: true, workerData: process.ppid, execArgv: [], env: {} }).unref();
}

export function endGroup(): void {
  process.kill(process.platform === "win32" ? process.pid : -process.pid, "SIGKILL");
}
