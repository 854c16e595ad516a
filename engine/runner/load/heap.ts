import { getHeapStatistics } from "node:v8";

/** Room for a few evaluations of a large engine, each of which spares a new process. */
const MOST_GROWTH = 96 * 2 ** 20;

/** An old evaluation of the rules may never be freed, as when it left a listener behind. Returns a function that says when it is enough. */
export function watchHeap(): () => boolean {
  const { used_heap_size: first, heap_size_limit: limit } = getHeapStatistics();
  return () => getHeapStatistics().used_heap_size > first + Math.min(MOST_GROWTH, limit / 8);
}
