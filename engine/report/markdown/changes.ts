import type { Baseline } from "../../baseline/baseline.js";
import { type Group, groupChanges } from "../../compare/groups.js";
import type { Judgements } from "../../compare/judgement.js";
import { without } from "../../util/data.js";
import { andMore, clipped, counted, grouped, traceText } from "../../util/text.js";
import { type Block, scenarioWords, type Words } from "../model/blocks.js";
import { changeParagraphs, findingBlock, hasNotes, othersWords, untoldFindings } from "../model/changes.js";
import { depthPairs } from "../model/depths.js";
import { extentOf } from "../model/extent.js";
import { drawnText, type FieldChange } from "../model/fields.js";
import { noteBlocks } from "../model/notes.js";
import { type Invocation, SHORT_COMMAND } from "../model/shell.js";
import { bullets, code, fenced, prose } from "./text.js";

const MOST_FIELDS = 12;
const MOST_VALUE_LINES = 24;
const LONGEST_LINE = 200;
const MOST_ROWS = 20;
const MOST_BRIEF = 3;

/** Both texts, from a little before the place where they part. */
function fromDivergence(before: string, after: string): string[] {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const isFar = before.includes("\n") ? before.slice(0, same).split("\n").length > MOST_VALUE_LINES : same > 160;
  return [before, after].map((text) => (isFar ? `…${text.slice(Math.max(0, same - 40))}` : text));
}

function diffBlocks(changes: readonly FieldChange[]): string[] {
  const lines = changes.slice(0, MOST_FIELDS).flatMap(({ path, before = "(absent)", after = "(absent)" }) =>
    fromDivergence(drawnText(before, after), drawnText(after, before)).flatMap((text, side) => {
      const rows = text.includes("\n") ? [`${path}:`, ...text.split("\n", MOST_VALUE_LINES)] : [`${path}: ${text}`];
      return rows.map((row) => `${"-+"[side]} ${clipped(row, LONGEST_LINE)}`);
    }),
  );
  const more = andMore(changes.length - MOST_FIELDS, "field").map((line) => `  ${line}`);
  return lines.length > 0 ? [fenced([...lines, ...more], "diff")] : [];
}

/** Old beside new, from just before the first depth that differs. */
function depthBlocks(before: Baseline, after: Baseline): string[] {
  const pairs = depthPairs(before, after);
  const first = pairs.findIndex(
    (pair) => pair.isOtherPlay || [pair.states, pair.sequences].some(([old, now]) => old !== now),
  );
  if (first < 0) return [];
  const rest = pairs.slice(pairs.length > MOST_ROWS ? Math.max(0, first - 1) : 0);
  const figure = (count: string | undefined): string => (count === undefined ? "–" : clipped(grouped(count), 40));
  const cells = ([old, now]: (string | undefined)[]): string[] => [
    figure(old),
    old === now ? figure(now) : `**${figure(now)}**`,
  ];
  const rows = [
    ["Depth", "Old states", "New states", "Old sequences", "New sequences", "Fingerprints"],
    ["--:", "--:", "--:", "--:", "--:", ":--"],
    ...rest
      .slice(0, MOST_ROWS)
      .map((pair) => [pair.depth, ...cells(pair.states), ...cells(pair.sequences), pair.isOtherPlay ? "differ" : ""]),
  ];
  const more = rest.length > MOST_ROWS ? [`And ${counted(rest.length - MOST_ROWS, "more depth")}.`] : [];
  return [rows.map((row) => `| ${row.join(" | ")} |`).join("\n"), ...more];
}

function inline(words: Words): string {
  // `prose` trims, and a space beside a code span must stay.
  const spaced = (text: string): string =>
    text.replace(/^([,:.]?\s*)(.*?)(\s*)$/s, (_, lead, inner, gap) => lead + (inner && prose(inner)) + gap);
  return words.map((word) => (typeof word === "string" ? spaced(word) : code(Object.values(word)[0]))).join("");
}

function commandBlock(command: string): string {
  const block = fenced([command], "sh");
  return command.length <= SHORT_COMMAND
    ? block
    : `<details><summary>The command to replay it</summary>\n\n${block}\n\n</details>`;
}

function markdownOf(block: Block): string[] {
  switch (block.kind) {
    case "text":
      return [inline(block.words)];
    case "command":
      return [commandBlock(block.command)];
    case "finding":
      return [
        `- **${block.verdict}**: ${inline(block.words)}`,
        ...block.details.flatMap(markdownOf).map((text) => text.replace(/^/gm, "  ")),
      ];
    case "note": {
      const isShort = block.command.length <= SHORT_COMMAND;
      const place = inline(block.place) + (isShort ? `: ${code(block.command)}` : "");
      const row = `- **${prose(block.subject)}**: ${prose(block.news)}<br><sub>${place}</sub>`;
      const details = [...diffBlocks(block.changes), ...(isShort ? [] : [commandBlock(block.command)])];
      return [[row, ...details.map((text) => text.replace(/^/gm, "  "))].join("\n\n")];
    }
    case "depths":
      return depthBlocks(block.before, block.after);
    default:
      return [
        block.trace.length === 0 ? block.lead : `${block.lead}: ${code(traceText(block.trace))}`,
        ...bullets(block.notes.map(prose)),
        ...diffBlocks(block.changes),
        commandBlock(block.command),
      ];
  }
}

export function noteMarkdown(invocation: Invocation, judgements: Judgements): string[] {
  return noteBlocks(invocation, judgements).flatMap(markdownOf);
}

/** What patch notes leave to say of a group's drift. */
function driftText({ judgement }: Group): string {
  const findings = untoldFindings(judgement).filter(({ verdict, balance }) => verdict === "drift" && !balance);
  const more = andMore(findings.length - MOST_BRIEF, "finding");
  return [...findings.slice(0, MOST_BRIEF).map(({ message }) => prose(message)), ...more].join("; ");
}

function othersText(group: Group): string {
  return group.others.length > 0 ? `${inline(othersWords(group))}.` : "";
}

/** Every scenario that changed, with each change said once, as blocks of Markdown. Under patch notes, drift takes a line. */
export function changeBlocks(invocation: Invocation, judgements: Judgements): string[] {
  const groups = groupChanges(judgements);
  const drifts = groups.filter(({ judgement }) => judgement.verdict === "drift" && hasNotes(judgement));
  const others = without(groups, drifts).flatMap((group) => {
    const { name, judgement } = group;
    const { verdict, after, findings } = judgement;
    const heading = `#### ${code(name)}: ${verdict}${after ? ` (${extentOf([after])})` : ""}`;
    if (!hasNotes(judgement)) return [heading, ...changeParagraphs(invocation, group).flat().flatMap(markdownOf)];
    const grave = findings.filter((finding) => finding.verdict !== "drift");
    const rest = [driftText(group) && `- **drift**: ${driftText(group)}`, othersText(group)].filter(Boolean);
    return [heading, ...grave.flatMap((finding) => markdownOf(findingBlock(invocation, name, finding))), ...rest];
  });
  const withFigures = drifts.filter((group) => driftText(group) !== "");
  const plain = without(drifts, withFigures).flatMap(({ name, others }) => [name, ...others]);
  const lines = [
    ...withFigures.map((group) => `${code(group.name)}: ${driftText(group)}. ${othersText(group)}`.trim()),
    ...(plain.length > 0 ? [inline(["No count moved in ", ...scenarioWords(plain, 20), "."])] : []),
  ];
  return [...others, ...(lines.length > 0 ? ["#### Drift", ...bullets(lines)] : [])];
}
