import { existsSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { EncodedSourceMap } from "@jridgewell/trace-mapping";
import type { Script } from "./usage.js";

/** With file URLs for sources. A map that is missing, or whose sources are, leaves the script to stand for itself. */
export function sourceMapOf({ path, mapUrl }: Pick<Script, "path" | "mapUrl">): EncodedSourceMap | undefined {
  if (mapUrl === undefined) return undefined;
  try {
    const inline = /^data:[^,]*;base64,(.*)$/.exec(mapUrl)?.[1];
    const url = new URL(inline === undefined ? mapUrl : "", pathToFileURL(path));
    const map: EncodedSourceMap = JSON.parse(
      String(inline === undefined ? readFileSync(url) : Buffer.from(inline, "base64")),
    );
    const root = map.sourceRoot?.replace(/[^/]$/, "$&/") ?? "";
    const sources = map.sources.map((source) => new URL(root + source, url));
    if (!sources.every((source) => existsSync(source))) return undefined;
    return { ...map, sourceRoot: undefined, sources: sources.map(({ href }) => href) };
  } catch {
    return undefined;
  }
}
