/** The first release of each Node line on which tsx hooks synchronously. Mixing the two kinds fails: nodejs/node#57327. */
const FIRST_SYNC: Record<number, [minor: number, patch: number]> = { 22: [22, 3], 24: [11, 1], 25: [1, 0] };

/** Whether module hooks run on this thread, and not on one of their own. */
export function usesSyncHooks(): boolean {
  const [major, minor, patch] = process.versions.node.split(".").map(Number);
  const first = FIRST_SYNC[major];
  return first ? (minor - first[0] || patch - first[1]) >= 0 : major > 25;
}
