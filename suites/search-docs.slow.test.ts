import { expect, test } from "vitest";
import { codeBlock } from "./support/docs.js";
import { run, TempProject } from "./support/project.js";

test("the examples of docs/reference/chance.md run, and their game can be searched", async () => {
  const project = new TempProject({
    "rulegate.config.ts": codeBlock("docs/reference/chance.md", "Describing chance"),
    "property.ts": codeBlock("docs/reference/chance.md", "Properties of your own"),
  });
  const { solved, sampled } = (await project.rulegate("explore", "--json")).json().scenarios;
  expect(solved.odds.best.won).toBeGreaterThan(sampled.samples.rates.won.high);
  expect([...solved.violations, ...sampled.violations]).toEqual([]);
  const found = await project.rulegate("search", "sampled", "--maximize", "points", "--steps", "5000", "--json");
  expect(found.json().best).toMatchObject({ value: 25, outcome: "won" });

  project.install("rulegate").install("fast-check").install("tsx");
  const property = await run(process.execPath, ["--import", "tsx", "property.ts"], { cwd: project.root });
  expect(property).toMatchObject({ code: 0, stderr: "" });
});
