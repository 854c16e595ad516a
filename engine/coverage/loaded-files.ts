import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { CACHE_FOLDER } from "./project-files.js";

// These are read to find and compile modules. They are the rules' own only if they are imported.
const TOOL_FILE = /^(package|[jt]sconfig.*)\.json$/;

/** Tells of each file that this thread reads, and each folder that it lists. */
export function watchReads(onRead: (path: string) => void): void {
  const note = (path: string): void => {
    if (!TOOL_FILE.test(basename(path)) && !path.startsWith(CACHE_FOLDER)) onRead(path);
  };
  // `require` and streams go through these functions too.
  const readers = [
    [fs, ["readFileSync", "readFile", "openSync", "open", "readdirSync", "readdir"]],
    [fs.promises, ["readFile", "open", "readdir"]],
  ] as const;
  for (const [owner, names] of readers) {
    for (const name of names) {
      const watched = new Proxy(Reflect.get(owner, name), {
        apply: (read, self, args) => {
          const [file] = args;
          if (typeof file === "string" || Buffer.isBuffer(file)) note(resolve(file.toString()));
          else if (file instanceof URL && file.protocol === "file:") note(fileURLToPath(file));
          return Reflect.apply(read, self, args);
        },
      });
      Reflect.set(owner, name, watched);
    }
  }
  syncBuiltinESMExports();
}
