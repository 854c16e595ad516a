import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const MOST_GROWTH = 64 * 2 ** 20;

/** An old evaluation of the rules may never be freed, as when it left a listener behind. Returns a function that says when it is enough. */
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
