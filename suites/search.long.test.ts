import { expect, test } from "vitest";
import { plantFault } from "./support/planted.js";
import { TempProject } from "./support/project.js";

// "gated" is this repository's own scenario. "plain" has no preference to go by.
const CONFIG = `
  import { game2048, prefer } from "./2048/index.js";
  const rules = game2048({ height: 4, width: 4 });
  export default {
    scenarios: {
      gated: { rules, maxDepth: 4, samples: { count: 32, depth: 2000, seed: 2048, prefer } },
      plain: { rules, maxDepth: 4 },
    },
  };
`;
const newProject = () => new TempProject({ "rulegate.config.ts": CONFIG }).addGame("2048");
const search = (project, scenario, ...args) =>
  project.rulegate("search", scenario, "--maximize", "value", "--steps", "400000", "--json", ...args);

test.concurrent("on 4 × 4 the search reaches a 2048 tile, and its pinned line catches a late fault from then on", async () => {
  const project = await newProject().record();
  const { passed, best } = (await search(project, "plain", "--pin")).json();
  expect(passed).toBe(true);
  expect(best.metrics.largestTile).toBeGreaterThanOrEqual(2048);
  const again = (await search(project, "plain", "--steps", "20000")).json();
  expect(again.book).toMatchObject({ status: "continued", startValue: best.value });
  expect(again.best.value).toBeGreaterThanOrEqual(best.value);

  expect((await project.remove(".rulegate").rulegate("check", "plain")).code).toBe(0);
  const { code, stdout } = await plantFault(project).rulegate("check", "plain");

  expect(code).toBe(1);
  expect(stdout).toContain('"a slide keeps the tile sum" failed, on the pinned line');
});

test.concurrent("it finds a fault in the merge of two 512s, which the exhaustive search and the samples miss", async () => {
  const project = plantFault(await newProject().record());
  expect((await project.rulegate("check")).code).toBe(0);
  for (const scenario of ["gated", "plain"]) {
    const found = await search(project, scenario);
    expect(found.code).toBe(1);
    const [{ check, trace }] = found.json().violations;
    expect(check).toBe("a slide keeps the tile sum");
    const { steps, violations } = (await project.rulegate("replay", scenario, "--json", ...trace)).json();
    expect(violations).toMatchObject([{ check, trace }]);
    expect(JSON.stringify(steps.at(-2).fields).match(/512/g)).toHaveLength(2);
  }
});
