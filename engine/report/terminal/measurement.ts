import type { Baseline } from "../../baseline/baseline.js";
import type { Replay } from "../../lines/replay.js";
import { isStopped } from "../../measure/depths.js";
import { MEASURES, type Measurement } from "../../measure/measurement.js";
import type { Row } from "../../measure/parts.js";
import { counted, grouped, printable } from "../../util/text.js";
import { depthPairs } from "../model/depths.js";
import { blindSpots, extentOf } from "../model/extent.js";
import { replayCommand } from "../model/shell.js";
import { violationLines } from "./blocks.js";
import { indented, labelled, spaced, type Terminal, table } from "./layout.js";

const MOST_ROWS = 40;

export interface Explored {
  measurement: Measurement;
  baseline: Baseline;
  replays: readonly (Replay | undefined)[];
}

function depthTable(terminal: Terminal, baseline: Baseline): string[] {
  const rows = depthPairs(undefined, baseline).map(({ depth, states, sequences }) =>
    [depth, states[1], baseline.sequences.depths[Number(depth)]?.statesAtExactDepth, sequences[1]].map((cell) =>
      grouped(cell ?? ""),
    ),
  );
  const shown =
    rows.length > MOST_ROWS ? [...rows.slice(0, MOST_ROWS - 5), ["…", "", "", ""], ...rows.slice(-4)] : rows;
  const total = ["total", grouped(baseline.states.total), "", grouped(baseline.sequences.total)];
  return table(terminal, ["depth", "new states", "states at depth", "sequences"], [...shown, total]);
}

/** One scenario. A brief one, for a long list, is its heading and its violations. */
export function measurementLines(
  terminal: Terminal,
  name: string,
  { measurement, baseline, replays }: Explored,
  isBrief: boolean,
): string[] {
  const { colors } = terminal;
  const { violations, collisionChance, auditedStates } = measurement;
  const heading = `${violations.length > 0 ? colors.red("✗") : colors.green("✓")} ${colors.bold(printable(name))}  ${extentOf([baseline])}`;
  const faults = violationLines(terminal, name, violations, replays);
  if (isBrief || isStopped(baseline)) return [heading, ...indented(faults)];
  const rows: Row[] = [
    ...MEASURES.flatMap((measure) => measure.rows?.({ ...baseline, softLock: measurement.softLock }) ?? []),
    ["never met", ...blindSpots([baseline])],
    ["audit", `${counted(auditedStates, "state")} played again, for mutation, nondeterminism and a coarse key`],
    ["hash", `the chance of a collision is ${collisionChance.toExponential(1)}`],
  ];
  const figures = labelled(
    terminal,
    rows.map(([title, ...lines]) => [
      title,
      ...lines.map((line) =>
        typeof line === "string" ? printable(line) : `replay: ${replayCommand(terminal, name, line.replay)}`,
      ),
    ]),
  );
  return [heading, "", ...indented(spaced([depthTable(terminal, baseline), figures, faults]))];
}
