import { expect, test } from "vitest";
import { TempProject } from "./support/project.js";

// Every move waits a little, so the search is long enough to be shared however fast the machine is.
const config = `
import { appendFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
const pause = new Int32Array(new SharedArrayBuffer(4));
class Walker {
  #path;
  constructor(path) { this.#path = path; }
  get place() { return [...this.#path].sort().join("") + this.#path.slice(-1); }
  step(way) { return new Walker(this.#path + way); }
}
let hasHelped = false;
// A helper too must run the getter once.
const ways = ["n", "e", "s"];
export default { scenarios: { walk: { maxDepth: 6, get rules() { ways.push("w"); return {
  initial: () => new Walker(""),
  actions: () => ways,
  apply(walker, way) {
    Atomics.wait(pause, 0, 0, 3);
    if (!isMainThread && !hasHelped) appendFileSync("helped", "yes");
    if (!isMainThread && process.env.HELPER_HANGS && walker.place.length === 3) for (;;);
    hasHelped = true;
    return walker.step(way);
  },
  view: ({ place }) => ({ place }),
  never: { west: ({ place }) => place === "swwwwws" },
}; }, timeoutSeconds: Number(process.env.SECONDS ?? 600) } } };
`;

test("one scenario of class instances is shared among threads, with the same bytes and traces", async () => {
  const [alone, shared] = [1, 3].map(() => new TempProject({ "rulegate.config.js": config }));
  const [one, three] = await Promise.all([
    alone.rulegate("explore", "--json", "--jobs", "1"),
    shared.rulegate("explore", "--json", "--jobs", "3"),
  ]);
  expect([alone.has("helped"), shared.has("helped")]).toEqual([false, true]);
  expect(one.json().scenarios.walk.violations).toMatchObject([{ trace: ["w", "w", "w", "w", "w", "s"] }]);
  expect(three.stdout).toBe(one.stdout);
});

test("a helper that hangs ends in a time-out that names its line", async () => {
  const project = new TempProject({ "rulegate.config.js": config });
  const { code, json } = await project.rulegate("explore", "--json", "--jobs", "2", {
    env: { HELPER_HANGS: "1", SECONDS: "12" },
  });
  const { states, violations } = json().scenarios.walk;
  expect([code, states.truncated, violations[0].check]).toEqual([1, ["stopped"], "timeout"]);
  expect(violations[0].trace).toHaveLength(3);
});
