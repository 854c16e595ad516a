import { expect, test } from "vitest";
import { TempProject } from "../../suites/support/project.js";
import { makeIgnoredFolder } from "./write.js";

test("a new folder ignores itself, and one of the user's is left as it is", () => {
  const project = new TempProject({ "mine/notes.txt": "", "ruled/.gitignore": "*.log\n" });
  for (const folder of ["new", "mine", "ruled"]) makeIgnoredFolder(project.path(folder));
  expect(project.read("new/.gitignore")).toBe("*\n");
  expect(project.has("mine/.gitignore")).toBe(false);
  expect(project.read("ruled/.gitignore")).toBe("*.log\n");
});
