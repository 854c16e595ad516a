import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const slow = "**/*.slow.test.ts";
const long = "**/*.long.test.ts";
const browser = "**/*.browser.test.ts";

export default defineConfig({
  resolve: {
    alias: [
      { find: /^rulegate$/, replacement: source("engine/index.ts") },
      { find: /^rulegate\/fast-check$/, replacement: source("engine/fuzz/playthroughs.ts") },
    ],
  },
  test: {
    globalSetup: "suites/support/build.ts",
    maxWorkers: "100%",
    tags: [{ name: "heavy", description: "A slow test that .ci/run leaves to another job, to stay within its time." }],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: {
          name: "quick",
          include: ["{engine,games,suites}/**/*.test.ts"],
          exclude: [slow, long, browser],
          // Importing the engine anew for each file would take a fifth of the time.
          isolate: false,
        },
      },
      { extends: true, test: { name: "slow", include: [`{games,suites}/${slow}`], testTimeout: 600_000 } },
      { extends: true, test: { name: "long", include: [`{games,suites}/${long}`], testTimeout: 600_000 } },
      { extends: true, test: { name: "browser", include: [`suites/${browser}`] } },
    ],
  },
});
