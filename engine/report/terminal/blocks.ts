import type { Baseline } from "../../baseline/baseline.js";
import { violationFinding } from "../../compare/judgement.js";
import type { Replay } from "../../lines/replay.js";
import { coveredDepth } from "../../measure/depths.js";
import { countedDepth } from "../../measure/figures/sequences.js";
import type { Violation } from "../../play/violation.js";
import { andMore, grouped, printable, traceText } from "../../util/text.js";
import type { Block, Words } from "../model/blocks.js";
import { findingBlock } from "../model/changes.js";
import { type DepthPair, depthPairs } from "../model/depths.js";
import { changeLines } from "./fields.js";
import { indented, type Terminal, table, verdictText } from "./layout.js";

const MOST_ROWS = 16;
const VERDICT_WIDTH = "violation".length;

const plain = (words: Words): string =>
  printable(words.map((word) => (typeof word === "string" ? word : Object.values(word)[0])).join(""));

/** The depths at which a count moved, old beside new. A depth that one side did not search says nothing. */
function depthLines(terminal: Terminal, before: Baseline, after: Baseline): string[] {
  const reach = {
    states: Math.min(coveredDepth(before), coveredDepth(after)),
    sequences: Math.min(countedDepth(before), countedDepth(after)),
  };
  const counts = (pair: DepthPair, part: keyof typeof reach): string[] =>
    pair[part].map((count) => (Number(pair.depth.split("–").at(-1)) <= reach[part] ? grouped(count ?? 0) : ""));
  const differs = (pair: DepthPair, part: keyof typeof reach): boolean => new Set(counts(pair, part)).size > 1;
  const all = depthPairs(before, after);
  const parts = (["states", "sequences"] as const).filter((part) => all.some((pair) => differs(pair, part)));
  const pairs = all.filter((pair) => parts.some((part) => differs(pair, part)));
  const rows = pairs.slice(0, MOST_ROWS).map((pair) => [pair.depth, ...parts.flatMap((part) => counts(pair, part))]);
  if (rows.length === 0) return [];
  const lines = table(terminal, ["depth", ...parts.flatMap((part) => [`old ${part}`, `new ${part}`])], rows);
  return [...lines, ...andMore(pairs.length - MOST_ROWS, "depth")];
}

export function blockLines(terminal: Terminal, blocks: readonly Block[]): string[] {
  const { colors } = terminal;
  return blocks.flatMap((block): string[] => {
    switch (block.kind) {
      case "text":
        return [block.isAside ? colors.dim(plain(block.words)) : plain(block.words)];
      case "command":
        return [`${colors.dim("replay:")} ${colors.cyan(block.command)}`];
      case "depths":
        return depthLines(terminal, block.before, block.after);
      case "note":
        return [
          `${colors.bold(printable(block.subject))}: ${printable(block.news)}`,
          ...indented(
            [
              ...changeLines(terminal, block.changes),
              `${colors.dim(`${plain(block.place)}:`)} ${colors.cyan(block.command)}`,
            ],
            4,
          ),
        ];
      case "finding":
        return [
          `${verdictText(terminal, block.verdict, VERDICT_WIDTH)}  ${plain(block.words)}`,
          ...indented(blockLines(terminal, block.details), VERDICT_WIDTH + 2),
        ];
      default:
        return [
          block.trace.length === 0 ? block.lead : `${block.lead}: ${colors.bold(traceText(block.trace))}`,
          ...indented([
            ...block.notes.map(printable),
            ...changeLines(terminal, block.changes),
            ...blockLines(terminal, [{ kind: "command", command: block.command }]),
          ]),
        ];
    }
  });
}

export function violationLines(
  terminal: Terminal,
  scenario: string,
  violations: Violation[],
  replays: readonly (Replay | undefined)[],
): string[] {
  const blocks = violations.map((violation, at) =>
    findingBlock(terminal, scenario, {
      ...violationFinding(violation),
      message: violation.message,
      replay: replays[at],
    }),
  );
  return blockLines(terminal, blocks);
}
