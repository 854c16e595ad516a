import { fileURLToPath } from "node:url";

/** A file of the rulegate package that is running. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`${import.meta.url.endsWith(".ts") ? "../.." : ".."}/${path}`, import.meta.url));
}
