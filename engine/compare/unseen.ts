import type { Topic } from "../measure/finding.js";
import { counted, grouped, listed } from "../util/text.js";
import type { Judgements } from "./judgement.js";
import type { FileCoverage } from "./result.js";
import type { Warning } from "./warning.js";

/** A file that the rules load, and its new and changed lines if it is code. */
export interface ChangedFile {
  file: string;
  lines: number[];
  coverage: FileCoverage | undefined;
}

/** What came of the config's scenarios. */
export interface RunSummary {
  /** Those whose baselines differ from the base's. */
  againstBase: Judgements;
  /** How many were played to their end, and how many a violation left without a whole baseline. */
  played: number;
  failed: number;
  total: number;
}

/** Findings that can come of the config or a `covers` list alone. */
const BESIDE_PLAY: readonly Topic[] = ["settings", "coverage", "rename"];

export function hasPlayChanged(judgements: Judgements): boolean {
  return Object.values(judgements).some(({ findings }) => findings.some(({ topic }) => !BESIDE_PLAY.includes(topic)));
}

/** Warnings about changes that the scenarios cannot have judged. */
export function unseenChanges(
  changes: readonly ChangedFile[],
  { againstBase, played, failed, total }: RunSummary,
): Warning[] {
  if (played === 0) return [];
  const some = `the ${counted(played, "scenario")} played here, of ${grouped(total)}`;
  const unrun =
    played === total
      ? "No scenario ran this changed code. Add one that reaches it."
      : `This changed code did not run in ${some}. The others may run it.`;
  const unmoved =
    played === total
      ? "The rules load this file, and it changed while no play did: either a refactor or a blind spot."
      : `The rules load this file, and it changed while play did not in ${some}. The others may show a change.`;
  return [
    ...changes.flatMap(({ file, lines, coverage }) =>
      (coverage ? unrunStretches(coverage, new Set(lines)) : []).map(([line, endLine]) => ({
        message: unrun,
        file,
        line,
        endLine,
      })),
    ),
    ...(failed > 0 || hasPlayChanged(againstBase) ? [] : changes.map(({ file }) => ({ message: unmoved, file }))),
  ];
}

/** The unrun lines, or those among `only`, as stretches that no other line of code interrupts. */
function unrunStretches({ ran, unrun }: FileCoverage, only?: ReadonlySet<number>): [number, number][] {
  const wanted = new Set(unrun.filter((line) => only?.has(line) ?? true));
  const stretches: [number, number][] = [];
  let open: [number, number] | undefined;
  for (const line of [...ran, ...unrun].sort((a, b) => a - b)) {
    if (!wanted.has(line)) open = undefined;
    else if (open) open[1] = line;
    else {
      open = [line, line];
      stretches.push(open);
    }
  }
  return stretches;
}

export function unrunText(file: FileCoverage, most: number, dash = "-"): string {
  const stretches = unrunStretches(file).map(([first, last]) =>
    first === last ? String(first) : `${first}${dash}${last}`,
  );
  return listed(stretches, most);
}
