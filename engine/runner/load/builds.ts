// A package may have one build for `import` and another for `require`, each with its own state. A file that is written
// with `import` but runs as CommonJS could mean either. So the first of the project's files to name a package chooses
// the build, and the files that are loaded after it follow, where they can.

import { pathToFileURL } from "node:url";
import { isProjectFile } from "../../coverage/project-files.js";
import type { Format } from "./transform.js";

const PACKAGE_NAME = /^(@[^/]+\/)?[^./\\][^/:]*(?=\/|$)/;

/** For one evaluation. */
export class Builds {
  private readonly chosen = new Map<string, Format | undefined>();

  /** Which build a file is to get. `own` is its choice, if it comes first. Without one, each later file goes by its own. */
  choose(specifier: string, importer: string, own?: Format): Format | undefined {
    const name = PACKAGE_NAME.exec(specifier)?.[0];
    if (name === undefined) return own;
    if (!this.chosen.has(name) && isProjectFile(pathToFileURL(importer).href)) this.chosen.set(name, own);
    return this.chosen.get(name) ?? own;
  }
}
