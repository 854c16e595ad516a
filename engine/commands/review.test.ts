import { expect, test } from "vitest";
import { counter, judgeChange } from "../../suites/support/judging.js";
import { TempProject } from "../../suites/support/project.js";
import { review } from "./review.js";

const drift = judgeChange({ rules: counter(10) }, { rules: counter(11) });
const violation = judgeChange({ rules: counter() }, { rules: counter(10, [1, 2], { never: { always: () => true } }) });
const change = (judgement, name, ...others) => ({
  name,
  judgement,
  others,
  ownFindings: [],
  judgements: Object.fromEntries([name, ...others].map((each) => [each, judgement])),
});

async function reviewed(changes, answers) {
  const project = new TempProject();
  const asked = [];
  const decisions = await review(project.root, changes, async ({ name }, place, count) => {
    asked.push(`${name} ${place}/${count}`);
    return answers[asked.length - 1];
  });
  return { asked, ...decisions, written: ["a", "b", "c", "d"].filter((name) => project.has(`baselines/${name}.json`)) };
}

test("only what is accepted is written", async () => {
  expect(
    await reviewed([change(drift, "a", "b"), change(drift, "c"), change(drift, "d")], ["accept", "reject", "skip"]),
  ).toEqual({
    asked: ["a 1/3", "c 2/3", "d 3/3"],
    accepted: ["a", "b"],
    rejected: ["c"],
    skipped: ["d"],
    written: ["a", "b"],
  });
});

test("a change can be taken scenario by scenario, and quitting keeps what was accepted", async () => {
  expect(
    await reviewed([change(drift, "a", "b", "c"), change(drift, "d")], ["split", "reject", "accept", "quit"]),
  ).toEqual({
    asked: ["a 1/2", "a 1/4", "b 2/4", "c 3/4"],
    accepted: ["b"],
    rejected: ["a"],
    skipped: ["c", "d"],
    written: ["b"],
  });
});

test("a violation is not written, whatever the answer", async () => {
  expect(await reviewed([change(violation, "a")], ["accept"])).toMatchObject({ skipped: ["a"], written: [] });
});
