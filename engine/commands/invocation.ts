import { dirname, join, relative } from "node:path";
import { parseStore } from "../baseline/files.js";
import type { Store } from "../baseline/stored.js";
import { lineId } from "../play/line.js";
import { findConfig } from "../project/locate.js";
import { readBaselineFiles } from "../project/store.js";
import { makeIgnoredFolder, writeWhole } from "../project/write.js";
import type { Invocation } from "../report/model/shell.js";

/** For commands that are printed here, and pasted here. The files are read only if a line is too long to spell out. */
export function localInvocation(cwd: string, config: string | undefined): Invocation {
  const root = (): string => dirname(findConfig(cwd, config));
  let store: Store | undefined;
  return {
    config,
    storedIn: (scenario) => {
      store ??= parseStore(readBaselineFiles(root()));
      return store.get(scenario);
    },
    save: (line) => {
      const folder = join(root(), ".rulegate");
      const path = join(folder, "lines", `${lineId(line).slice(0, 8)}.json`);
      try {
        makeIgnoredFolder(folder);
        writeWhole([[path, `${JSON.stringify(line)}\n`]]);
        return relative(cwd, path);
      } catch {
        // In a folder that cannot be written, the line is spelt out.
        return undefined;
      }
    },
  };
}
