import { expect, test } from "vitest";
import { REPOSITORY, TempProject } from "./support/project.js";

/** By the command, which is three times as fast as the engine is inside vitest. */
async function statesOf(file: string, name: string, size: number, maxStates: number) {
  const project = new TempProject({
    "rulegate.config.ts": `import { ${name} } from ${JSON.stringify(`${REPOSITORY}bench/models/${file}.ts`)};
      export default { scenarios: { model: { rules: ${name}(${size}), maxStates: ${maxStates} } } };`,
  });
  return (await project.rulegate("explore", "--json", "--jobs", "1")).json().scenarios.model.states;
}

test("two-phase commit (Gray and Lamport) with 8 managers", async () => {
  expect(await statesOf("two-phase", "twoPhaseNumbers", 8, 2_000_000)).toMatchObject({
    total: 1_745_408,
    truncated: [],
  });
});

test("more states than a Set can hold", async () => {
  expect(await statesOf("lattice", "lattice", 1700, 20_000_000)).toMatchObject({ total: 17_000_000, truncated: [] });
});
