import { statSync } from "node:fs";

export const OWN_FOLDER = new URL(".", import.meta.url).href;

export function isProjectFile(url: string): boolean {
  return url.startsWith("file:") && !url.includes("/node_modules/") && !url.startsWith(OWN_FOLDER);
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
