import { cpSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, TempProject } from "./project.js";

/** A project with the files that the first release stored. */
export function released(project = new TempProject(), folder = "1-sets") {
  cpSync(join(REPOSITORY, "suites/formats", folder), project.root, { recursive: true });
  return project;
}
