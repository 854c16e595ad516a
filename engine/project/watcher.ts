import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type FSWatcher, watch } from "chokidar";

/** An editor may write a file in several steps, and chokidar reports only the first write in so long. */
const QUIET_MS = 50;

export interface Touched {
  path: string;
  /** Whether it came or went, and was not just edited. */
  changesListing: boolean;
}

/** Gathers what changes directly in some folders. */
export class Watcher {
  private watcher: FSWatcher | undefined;
  private readonly events = new Map<string, string>();
  private wake = (): void => {};

  /** Watches these folders from now on. Watchers share their handles, so `close` it first if one may have been replaced. */
  async follow(folders: Iterable<string>): Promise<void> {
    const next = watch([...folders], { depth: 0, ignoreInitial: true }).on("all", (event, path) => {
      // A tool's temporary file comes and goes.
      if (event.startsWith("unlink") && this.events.get(path)?.startsWith("add")) this.events.delete(path);
      else if (!this.events.has(path)) this.events.set(path, event);
      this.wake();
    });
    await once(next, "ready");
    await this.close();
    this.watcher = next;
  }

  async next(): Promise<Touched[]> {
    if (this.events.size === 0)
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    await sleep(QUIET_MS);
    const touched = [...this.events].map(([path, event]) => ({ path, changesListing: event !== "change" }));
    this.events.clear();
    return touched;
  }

  async close(): Promise<void> {
    await this.watcher?.close();
  }
}
