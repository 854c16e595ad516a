import { isObject, own } from "./data.js";
import { type Fields, WHOLE_VIEW } from "./fields.js";
import { parsedJson } from "./values.js";

/** The cells of a flat list, as they are shown. */
function rowOf(list: unknown): string[] | undefined {
  if (!Array.isArray(list) || list.length < 2 || list.some(isObject)) return undefined;
  return list.map((cell) =>
    cell === null
      ? "·"
      : typeof cell === "string" && /^[^\s·\d-]\S*$/.test(cell) && !/^(true|false)$/.test(cell)
        ? cell
        : JSON.stringify(cell),
  );
}

/** The rows of a value's text, if it is a rectangular list of lists. */
export function gridOf(text: string | undefined): string[][] | undefined {
  const value = text?.startsWith("[[") ? parsedJson(text) : undefined;
  const rows = Array.isArray(value) ? value.map(rowOf) : [];
  return rows.length > 1 && rows.every((row) => row && row.length === rows[0]?.length)
    ? (rows as string[][])
    : undefined;
}

/** A long list of lists has a field for each row. This makes one field of each that is a grid. */
export function withGrids(fields: Fields): Fields {
  if (!Object.keys(fields).some((path) => path.endsWith("[0]"))) return fields;
  const joined = new Set<string>();
  const entries = Object.entries(fields).flatMap(([path, text]) => {
    if (joined.has(path)) return [];
    if (!path.endsWith("[0]")) return [[path, text]];
    const name = path.slice(0, -"[0]".length);
    const paths = Object.keys(fields).filter((other) => other.startsWith(`${name}[`));
    const whole = `[${paths.map((_, at) => own(fields, `${name}[${at}]`) ?? "?")}]`;
    if (!gridOf(whole)) return [[path, text]];
    for (const row of paths) joined.add(row);
    return [[name || WHOLE_VIEW, whole]];
  });
  return Object.fromEntries(entries);
}
