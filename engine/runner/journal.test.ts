import { expect, test } from "vitest";
import { TempProject } from "../../suites/support/project.js";
import { Journal, readJournal } from "./journal.js";

test("the journal holds the latest line, as lines grow, part and shrink", () => {
  const path = new TempProject().path("journal");
  const journal = new Journal(path);
  expect(readJournal(path)).toBeUndefined();
  const noted = (labels) => {
    journal.note({
      calling: "actions",
      line: () => ({ labels, seed: labels.length }),
      move: () => undefined,
    });
    expect(readJournal(path).line).toEqual(labels);
  };
  const growing = [];
  for (const label of ["é", "", "two\nrows", "a long label"]) {
    growing.push(label);
    noted(growing);
  }
  for (const labels of [["é", "x", "two\nrows"], ["é"], [], ["y", "z"]]) noted(labels);
  journal.close();
});
