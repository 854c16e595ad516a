import type { FileCoverage } from "../../compare/result.js";

/** The lcov tracefile. A line's count is 1 or 0. */
export function makeLcov(coverage: readonly FileCoverage[]): string {
  const records = coverage.flatMap(({ file, ran, unrun }) => {
    const counts = [...ran.map((line) => [line, 1]), ...unrun.map((line) => [line, 0])].sort(([a], [b]) => a - b);
    const lines = counts.map(([line, count]) => `DA:${line},${count}`);
    return ["TN:", `SF:${file}`, ...lines, `LF:${counts.length}`, `LH:${ran.length}`, "end_of_record"];
  });
  return records.map((line) => `${line}\n`).join("");
}
