import { statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const OWN_FOLDER = new URL(".", import.meta.url).href;

export const CACHE_FOLDER = join(tmpdir(), `rulegate-cache-${process.getuid?.() ?? "user"}`);

export function isProjectFile(url: string): boolean {
  return (
    url.startsWith("file:") &&
    !/\/(node_modules|site-packages|dist-packages)\//.test(url) &&
    !url.startsWith(OWN_FOLDER)
  );
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
