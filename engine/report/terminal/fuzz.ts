import type { FuzzedScenario } from "../../fuzz/result.js";
import { counted, grouped, listed, printable } from "../../util/text.js";
import { violationLines } from "./blocks.js";
import { warningLines } from "./gate.js";
import { indented, spaced, type Terminal } from "./layout.js";

export function fuzzLines(
  terminal: Terminal,
  scenarios: Record<string, FuzzedScenario>,
  skipped: readonly string[],
): string[] {
  const { colors } = terminal;
  const all = Object.values(scenarios);
  const blocks = Object.entries(scenarios).map(([name, { lines, steps, corpus, branchShare, violations, replays }]) => {
    const played = `${counted(lines, "line")} of ${counted(steps, "step")} in all${branchShare === null ? "" : `, which ran ${branchShare}% of the branches`}`;
    const heading = `${corpus ? colors.green("✓") : colors.red("✗")} ${colors.bold(printable(name))}  ${colors.dim(played)}`;
    if (!corpus) return [heading, ...indented(violationLines(terminal, name, violations, replays))];
    const changes = `${grouped(corpus.added)} new${corpus.removed > 0 ? `, ${grouped(corpus.removed)} dropped for room` : ""}`;
    return [
      heading,
      `  The corpus has ${counted(corpus.lines, "line")} (${changes}) and ${counted(corpus.steps, "step")}.`,
    ];
  });
  const ending = all.some(({ corpus }) => !corpus)
    ? `${colors.bold(colors.red("Failed."))} A corpus is not saved while it has a violation. Mend the rules or list it in \`known\`, then fuzz again.`
    : all.some(({ corpus }) => corpus?.added)
      ? `${colors.bold(colors.green("Saved."))} Commit baselines/ with the rules: every check replays the corpus.`
      : "Nothing new was found.";
  return spaced([
    blocks.flat(),
    warningLines(
      terminal,
      {},
      all.flatMap(({ warnings }) => warnings),
    ),
    skipped.length > 0
      ? [colors.dim(`The search sees all of ${printable(listed(skipped))}, so no corpus is needed there.`)]
      : [],
    all.length > 0 ? [ending] : [],
  ]);
}
