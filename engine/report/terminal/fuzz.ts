import type { FuzzedScenario } from "../../fuzz/result.js";
import { counted, grouped, listed, printable } from "../../util/text.js";
import { violationLines } from "./blocks.js";
import { warningLines } from "./gate.js";
import { indented, spaced, type Terminal } from "./layout.js";

/** Below this, a longer run adds little. */
const WORTH_RUNNING_ON = 0.01;

export function skippedLines({ skipped, problems }: { skipped: number; problems: readonly string[] }): string[] {
  const rest = skipped > problems.length ? [`and ${grouped(skipped - problems.length)} more`] : [];
  return skipped > 0
    ? [`It skipped ${counted(skipped, "bad row")}:`, ...indented([...problems.map(printable), ...rest])]
    : [];
}

/** A share of branches hardly tells a starved corpus from a good one. These figures do. */
function corpusLines(fuzzed: FuzzedScenario, corpus: NonNullable<FuzzedScenario["corpus"]>): string[] {
  const { lines, finders } = fuzzed.lateFinds;
  const changes = `${grouped(corpus.added)} new${corpus.removed > 0 ? `, ${grouped(corpus.removed)} dropped for room` : ""}`;
  const items = Object.entries(corpus.items).map(
    ([list, { played, total }]) => `, and plays ${grouped(played)} of ${grouped(total)} ${printable(list)}`,
  );
  const isStarved = lines === 0 || finders >= WORTH_RUNNING_ON * lines;
  const late =
    lines > 0 ? `Near the end, ${grouped(finders)} of ${counted(lines, "fresh line")} still found something new.` : "";
  const remedy = fuzzed.hasBots ? "give it more time" : "add a bot that knows the way, in the rules' `bots`";
  return [
    `The corpus has ${counted(corpus.lines, "line")} (${changes}) and ${counted(corpus.steps, "step")}.`,
    `It holds ${counted(corpus.ended, "finished game")}${items.join("")}.`,
    `${late}${isStarved ? " Run it longer." : ""}`.trim(),
    ...(corpus.ended + fuzzed.ended === 0 ? [`No game was played to its end. If it has one, ${remedy}.`] : []),
  ];
}

export function fuzzLines(
  terminal: Terminal,
  scenarios: Record<string, FuzzedScenario>,
  skipped: readonly string[],
): string[] {
  const { colors } = terminal;
  const all = Object.values(scenarios);
  const warnings = all.flatMap((fuzzed) => fuzzed.warnings);
  const blocks = Object.entries(scenarios).map(([name, fuzzed]) => {
    const { lines, steps, corpus, branchShare, violations, replays, recorded } = fuzzed;
    const played = `${counted(lines, "line")} of ${counted(steps, "step")} in all${branchShare === null ? "" : `, which ran ${branchShare}% of the branches`}`;
    const heading = `${corpus ? colors.green("✓") : colors.red("✗")} ${colors.bold(printable(name))}  ${colors.dim(played)}`;
    const body = corpus ? corpusLines(fuzzed, corpus) : violationLines(terminal, name, violations, replays);
    const imported = recorded
      ? [`It played ${counted(recorded.games, "recorded game")}.`, ...skippedLines(recorded)]
      : [];
    return [heading, ...indented([...body, ...imported])];
  });
  const ending = all.some(({ corpus }) => !corpus)
    ? `${colors.bold(colors.red("Failed."))} A corpus is not saved while it has a violation. Mend the rules or list it in \`known\`, then fuzz again.`
    : all.some(({ corpus }) => corpus?.added)
      ? `${colors.bold(colors.green("Saved."))} Commit baselines/ with the rules: every check replays the corpus.`
      : "Nothing new was found.";
  return spaced([
    blocks.flat(),
    warningLines(terminal, warnings),
    skipped.length > 0
      ? [colors.dim(`The search sees all of ${printable(listed(skipped))}, so no corpus is needed there.`)]
      : [],
    all.length > 0 ? [ending] : [],
  ]);
}
