import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { filled } from "../../suites/support/expressions.js";
import { workflowFiles } from "./workflows.js";

const parsed = (options = {}) => Object.values(workflowFiles(options)).map((text) => parse(text));
const into = (ref) => ({ pull_request: { base: { ref } } });
const checkName = (gate, event_name, event) =>
  filled(gate.jobs.judge.name, { github: { event_name, event: { ...event, repository: { default_branch: "main" } } } });

// After a change to the workflows, `vitest --update` writes these copies anew.
test.each([
  ["examples/workflows", {}],
  [".github/workflows", { action: "./" }],
])("%s holds what init writes", async (folder, options) => {
  for (const [path, text] of Object.entries(workflowFiles(options)))
    await expect(text).toMatchFileSnapshot(`../../${folder}/${posix.basename(path)}`);
});

test("the sharded example is the same gate on four machines", async () => {
  const [gate] = Object.values(workflowFiles({ shards: 4 }));
  await expect(gate).toMatchFileSnapshot("../../examples/workflows/sharded/rulegate.yml");
});

describe.each([1, 4])("the gate on %i machines", (shards) => {
  const [{ jobs }, commands] = parsed({ shards });

  test("cannot skip its required check, which fails with any measuring job", () => {
    expect(jobs.judge).toMatchObject({ needs: "measure", if: "always()" });
    expect(jobs.judge.steps.at(-1)).toMatchObject({ if: "needs.measure.result != 'success'", run: "exit 1" });
  });

  test("gives no right to write to a job that runs the project's code", () => {
    expect(jobs.measure.permissions).toEqual({ contents: "read", "pull-requests": "read" });
    const steps = [jobs.judge, ...Object.values(commands.jobs)].flatMap((job) => job.steps);
    expect(steps.flatMap(({ run }) => run ?? [])).toEqual(["exit 1"]);
    expect(steps.flatMap((step) => step.with?.mode ?? [])).toEqual(["judge", "respond", "commit"]);
    expect(steps.filter((step) => step.with?.ref)).toEqual([jobs.judge.steps[1]]);
  });

  test("takes the judge from the base for a fork, and leaves the report alone when a run is cancelled", () => {
    const [, { with: checkout }, , judge] = jobs.judge.steps;
    const from = (full_name) => ({ pull_request: { head: { repo: { full_name } }, base: { ref: "main" } } });
    const refs = [from("stranger/game"), from("studio/game"), {}].map((event) =>
      filled(checkout.ref, { github: { event, repository: "studio/game", sha: "abc" } }),
    );
    expect(refs).toEqual(["refs/heads/main", "abc", "abc"]);
    expect(judge).toMatchObject({
      uses: `./${checkout.path}/.github/actions/rulegate`,
      if: "needs.measure.result != 'cancelled'",
    });
  });
});

test("neither a run that is started again nor a new title cancels a run, and a new base does", () => {
  const [{ concurrency }] = parsed();
  const settings = (event, run_attempt = "1", sha = "a") =>
    Object.values(concurrency).map((value) =>
      filled(value, { github: { event: { pull_request: { number: 1 }, ...event }, run_attempt, sha } }),
    );
  const [group, cancels] = settings({ action: "synchronize" }, "1", "b");
  expect([settings({ action: "opened" }), cancels]).toEqual([[group, "true"], "true"]);
  expect(settings({ action: "opened" }, "2")[0]).not.toBe(group);
  expect([{ title: {} }, { base: {} }].map((changes) => settings({ action: "edited", changes })[1])).toEqual([
    "false",
    "true",
  ]);
});

test("each project of a repository has its own files and required check", () => {
  const workingDirectory = "games/deck: 2";
  const [gate, commands] = parsed({ workingDirectory: `./${workingDirectory}/` });
  expect(Object.keys(workflowFiles({ workingDirectory }))[0]).toBe(".github/workflows/rulegate-games-deck-2.yml");
  expect(checkName(gate, "pull_request", into("main"))).toBe("rulegate-games-deck-2");
  const steps = [gate, commands].flatMap(({ jobs }) => Object.values(jobs)).flatMap((job) => job.steps);
  const ours = steps.filter((step) => step.with?.mode);
  expect(ours.map((step) => step.with["working-directory"])).toEqual(Array(4).fill(workingDirectory));
  expect(ours.at(-1).with.workflow).toBe("rulegate-games-deck-2.yml");
});

test.each(["..", "../game", "/game", "/"])("refuses to work in %s", (workingDirectory) => {
  expect(() => workflowFiles({ workingDirectory })).toThrow("name a folder of the repository");
});

test("the manual lists every input and output of the Action", () => {
  const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  const { inputs, outputs } = parse(read("action.yml"));
  for (const name of Object.keys({ ...inputs, ...outputs }))
    expect(read("docs/reference/action.md")).toContain(`\n| \`${name}\` |`);
});

test("only a run against the default branch has the required name, so no other pass of its commit counts", () => {
  const [gate] = parsed();
  const queued = (branch) => ({ merge_group: { base_ref: `refs/heads/${branch}` } });
  expect([
    checkName(gate, "pull_request", into("main")),
    checkName(gate, "merge_group", queued("main")),
    checkName(gate, "pull_request", into("release")),
    checkName(gate, "merge_group", queued("release")),
    checkName(gate, "push", {}),
  ]).toEqual([
    "rulegate",
    "rulegate",
    "rulegate (refs/heads/release)",
    "rulegate (refs/heads/release)",
    "rulegate (push)",
  ]);
});
