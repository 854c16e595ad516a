import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { isObject } from "../util/data.js";
import { RulegateError } from "../util/errors.js";

const WIDTH = 120;
export const CONFLICT_MARKER = /^(<{7}|={7}|>{7}|\|{7})/m;

/** JSON for a diff: a row of a table, or a small record, takes one line. */
export function makeJson(value: unknown): string {
  return `${layOut(JSON.parse(JSON.stringify(value)), "", "")}\n`;
}

function inline(value: unknown): string {
  if (!isObject(value)) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  const entries = Object.entries(value).map(([key, entry]) => `${JSON.stringify(key)}: ${inline(entry)}`);
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

function layOut(value: unknown, indent: string, lead: string): string {
  const isFlat = (part: unknown): boolean => !isObject(part) || (Array.isArray(part) && !part.some(isObject));
  if (!isObject(value) || Object.keys(value).length === 0) return inline(value);
  if (isFlat(value) || (!Array.isArray(value) && Object.values(value).every(isFlat))) {
    const text = inline(value);
    if (indent.length + lead.length + text.length < WIDTH) return text;
  }
  const inner = `${indent}  `;
  if (Array.isArray(value)) return `[\n${value.map((row) => inner + inline(row)).join(",\n")}\n${indent}]`;
  const lines = Object.entries(value).map(([key, entry]) => {
    const name = `${JSON.stringify(key)}: `;
    return inner + name + layOut(entry, inner, name);
  });
  return `{\n${lines.join(",\n")}\n${indent}}`;
}

/** UTF-8, or what its byte order mark says. */
export function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new RulegateError("it is not UTF-8 or UTF-16 with a byte order mark. Save it as UTF-8.");
  }
}

/** Reads JSON as editors save it, comments and trailing commas included. */
export function parseJson(bytes: Uint8Array): unknown {
  const text = decode(bytes);
  const lineAt = (offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;
  try {
    return JSON.parse(text);
  } catch {
    const marker = CONFLICT_MARKER.exec(text);
    if (marker) throw new RulegateError(`it has merge conflict markers, at line ${lineAt(marker.index)}.`);
    if (text.includes("\0")) throw new RulegateError("it may be UTF-16 without a byte order mark. Save it as UTF-8.");
    if (text.trim() === "") throw new RulegateError("it is empty.");
    const errors: ParseError[] = [];
    // Unlike the library's `parse`, this keeps a key named "__proto__".
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    if (tree && errors.length === 0) return JSON.parse(JSON.stringify(getNodeValue(tree)));
    const problem = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new RulegateError(`it is not valid JSON: ${problem} at line ${lineAt(errors[0].offset)}.`);
  }
}

/** The two versions of a text with merge conflict markers. */
export function sidesOfConflict(text: string): [ours: string, theirs: string] {
  const conflict = /^<{7}.*\n([\s\S]*?)(?:^\|{7}[\s\S]*?)?^={7}.*\n([\s\S]*?)^>{7}.*\n?/gm;
  const plain = text.replaceAll("\r\n", "\n");
  return [plain.replace(conflict, "$1"), plain.replace(conflict, "$2")];
}
