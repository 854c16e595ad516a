import { relative, sep } from "node:path";

/** The way from a folder to a path, with `/` on every system. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}
