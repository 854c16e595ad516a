import { fileURLToPath } from "node:url";
import { TraceMap, traceSegment } from "@jridgewell/trace-mapping";
import { sourceMapOf } from "../../coverage/source-map.js";

// Node applies source maps only to the modules that it loads itself.

const MAP_COMMENT = "//# sourceMappingURL=";
const maps = new Map<string, () => TraceMap | undefined>();

/** `name` is what the script is called in a stack. The map is read only if an error needs it. */
export function noteSourceMap(name: string, code: string, path = name): void {
  const at = code.lastIndexOf(MAP_COMMENT);
  if (at < 0) return;
  maps.set(name, () => {
    const encoded = sourceMapOf({ path, mapUrl: code.slice(at + MAP_COMMENT.length).trim() });
    const map = encoded && new TraceMap(encoded);
    maps.set(name, () => map);
    return map;
  });
}

export function mapStacks(): void {
  Error.prepareStackTrace = (error, calls) =>
    [Error.prototype.toString.call(error), ...calls.map(describeCall)].join("\n    at ");
}

function describeCall(call: NodeJS.CallSite): string {
  const [name, line, column] = [call.getFileName() ?? "", call.getLineNumber() ?? 0, call.getColumnNumber() ?? 0];
  const map = maps.get(name)?.();
  const segment = map && traceSegment(map, line - 1, column - 1);
  if (!segment || segment.length === 1) return String(call);
  const place = `${fileURLToPath(map.sources[segment[1]] as string)}:${segment[2] + 1}:${segment[3] + 1}`;
  return String(call).replace(`${name}:${line}:${column}`, () => place);
}
