import fs from "node:fs";
import Module, { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { usesSyncHooks } from "./hook-kind.js";

// Node and tsx read these to find and compile modules. They are the rules' own only if they are imported.
const TOOL_FILE = /^(package|[jt]sconfig.*)\.json$/;
const TOOL_CACHE = join(tmpdir(), "tsx-");

// Imports may be read on a thread of their own, which only a hook can see into.
const TELLING_HOOK = `
  let port;
  export const initialize = (data) => void (port = data);
  export const load = (url, context, next) => (port.postMessage(url), next(url, context));`;

type Load = (url: string, context: unknown, next: (url: string, context: unknown) => unknown) => unknown;

/** Notes the files that this thread imports or reads, and the folders that it lists. Returns a function that gives all of their paths so far. */
export function watchReads(onRead: (path: string) => void): () => Set<string> {
  const paths = new Set<string>();
  const catchUp = watchImports((url) => url.startsWith("file:") && paths.add(fileURLToPath(url)));
  watchFileSystem((path) => {
    if (TOOL_FILE.test(basename(path)) || path.startsWith(TOOL_CACHE)) return;
    paths.add(path);
    onRead(path);
  });
  return () => {
    catchUp();
    return paths;
  };
}

function watchImports(onImport: (url: string) => void): () => void {
  const { registerHooks } = Module as { registerHooks?(hooks: { load: Load }): void };
  if (registerHooks && usesSyncHooks()) {
    registerHooks({
      load: (url, context, next) => {
        onImport(url);
        return next(url, context);
      },
    });
    return () => {};
  }
  const { port1, port2 } = new MessageChannel();
  Module.register(`data:text/javascript,${encodeURIComponent(TELLING_HOOK)}`, { data: port2, transferList: [port2] });
  return () => {
    for (let told = receiveMessageOnPort(port1); told; told = receiveMessageOnPort(port1)) onImport(told.message);
  };
}

/** `require` and streams go through these functions too. */
function watchFileSystem(onRead: (path: string) => void): void {
  const readers = [
    [fs, ["readFileSync", "readFile", "openSync", "open", "readdirSync", "readdir"]],
    [fs.promises, ["readFile", "open", "readdir"]],
  ] as const;
  for (const [owner, names] of readers) {
    for (const name of names) {
      const watched = new Proxy(Reflect.get(owner, name), {
        apply: (read, self, args) => {
          const [file] = args;
          if (typeof file === "string" || Buffer.isBuffer(file)) onRead(resolve(file.toString()));
          else if (file instanceof URL && file.protocol === "file:") onRead(fileURLToPath(file));
          return Reflect.apply(read, self, args);
        },
      });
      Reflect.set(owner, name, watched);
    }
  }
  syncBuiltinESMExports();
}
