import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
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

const MOST_GROWTH = 64 * 2 ** 20;

/** Node never frees a module, so each import of the rules adds to the heap. Returns a function that says when it is enough. */
export function watchHeap(): () => boolean {
  const { used_heap_size: first, heap_size_limit: limit } = getHeapStatistics();
  const hasGrown = (): boolean => getHeapStatistics().used_heap_size > first + Math.min(MOST_GROWTH, limit / 8);
  return () => {
    if (!hasGrown()) return false;
    setFlagsFromString("--expose-gc");
    runInNewContext("gc")();
    return hasGrown();
  };
}
