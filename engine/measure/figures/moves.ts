import { isLabelOf } from "../../rules/choice.js";
import { compareText, sortedRecord, without } from "../../util/data.js";
import { exactly, named } from "../../util/schema.js";
import { arrow, grouped, listed, percent, percentArrow, within } from "../../util/text.js";
import { coveredDepth, firstDifference, firstMoveDifference, isSearchedAlike, type Sides } from "../depths.js";
import { drift, type Finding, settingChange } from "../finding.js";
import {
  countSchema,
  firstNames,
  MOST_NAMES,
  namesSchema,
  type Played,
  type Recorded,
  type Row,
  wouldList,
} from "../parts.js";
import { type ChoiceFigures, isStandIn } from "./choices.js";

export const shape = {
  /** An idle move leaves the state as it was. */
  moves: exactly({ total: countSchema, idle: countSchema, idlePermille: countSchema, distinctLabels: countSchema }),
  /** The depth of the first state that plays each label. */
  labels: named(countSchema),
  /** Null for rules without an `alphabet`. */
  alphabet: exactly({ size: countSchema, unmet: namesSchema }).nullable(),
};
export type MoveFigures = Recorded<typeof shape>;

export interface MoveCounts extends Omit<MoveFigures, "moves"> {
  /** Draws are counted under `random` only. */
  moves: Omit<MoveFigures["moves"], "distinctLabels"> & { drawsPerDepth?: number[] };
}

export function measure({ game, settings, graph, sampled }: Played): MoveCounts {
  const { count, idle } = graph.total.moves;
  const alphabet = game.rules.alphabet && [...new Set(game.rules.alphabet)].sort(compareText);
  const played = [...graph.labelDepths.keys(), ...(sampled?.labels ?? [])];
  const isUnchosen = (name: string): boolean => !graph.total.moves.choices.has(name) && !sampled?.choices.has(name);
  const idlePermille = count === 0 ? 0 : Math.floor((1000 * idle) / count);
  return {
    moves: { total: count, idle, idlePermille, ...(settings.random && { drawsPerDepth: graph.draws }) },
    labels: sortedRecord(graph.labelDepths),
    alphabet: alphabet ? { size: alphabet.length, unmet: without(alphabet, played).filter(isUnchosen) } : null,
  };
}

export function record({ moves: { total, idle, idlePermille }, labels, alphabet }: MoveCounts): MoveFigures {
  return {
    moves: { total, idle, idlePermille, distinctLabels: Object.keys(labels).length },
    labels: firstNames(labels),
    alphabet: alphabet && { size: alphabet.size, unmet: alphabet.unmet.slice(0, MOST_NAMES) },
  };
}

export function compare(sides: Sides<MoveFigures>): Finding[] {
  return [alphabetFindings, actionFindings, drawFindings].flatMap((find) => find(sides));
}

function alphabetFindings({ before: { alphabet: old }, after: { alphabet: now } }: Sides<MoveFigures>): Finding[] {
  if (old && !now) return [settingChange(true, "alphabet", "`alphabet` was removed, so labels are no longer checked")];
  const message = `labels in \`alphabet\`: ${arrow(old?.size ?? "none", now?.size ?? 0)}`;
  return old?.size === now?.size ? [] : [settingChange(false, "alphabet", message)];
}

function actionFindings(sides: Sides<MoveFigures>): Finding[] {
  const { before, after, depth } = sides;
  const findings: Finding[] = [];
  const [vanished, added] = [labelsOnlyIn(before, after, depth), labelsOnlyIn(after, before, depth)];
  if (vanished.length > 0) {
    const message = `actions that vanished${within(coveredDepth(after))}: ${listed(vanished)}`;
    findings.push(drift("states", "vanished", message));
  }
  if (added.length > 0) findings.push(drift("states", "appeared", `new actions: ${listed(added)}`));
  if (before.moves.idlePermille !== after.moves.idlePermille && isSearchedAlike(sides)) {
    findings.push(drift("states", "idle", `idle moves: ${idleArrow(sides)}`));
  }
  return findings;
}

function drawFindings(sides: Sides): Finding[] {
  if (!sides.before.options.random || !sides.after.options.random) return [];
  const from = firstMoveDifference(sides, (row) => row?.draws);
  if (from === undefined) return [];
  const [viewsFrom, movesFrom] = [
    firstDifference(sides, (row) => row?.views),
    firstMoveDifference(sides, (row) => row?.moves),
  ];
  const playFrom = Math.min(viewsFrom ?? Infinity, movesFrom ?? Infinity);
  // Once play differs, the draws differ as a result of it.
  if (from > playFrom) return [];
  const [old, now] = [sides.before, sides.after].map(
    ({ states }) => states.depths.find((row) => row.depth === from)?.draws ?? 0,
  );
  const effect =
    playFrom === Infinity ? "" : ". That shifts every later draw, and is the likely cause of the other differences";
  const message = `the number of random draws changed at depth ${from}: ${arrow(old, now)}${effect}`;
  return [drift("settings", "draws", message)];
}

/** The labels that one side plays from a state nearer than `depth`, and the other never does. */
export function labelsOnlyIn(
  side: MoveFigures & ChoiceFigures,
  other: MoveFigures & ChoiceFigures,
  depth: number,
): string[] {
  const isListed = ([name]: [string, unknown]): boolean =>
    Object.keys(other.labels).some((label) => isLabelOf(name, label));
  const stillListed = Object.fromEntries(Object.entries(side.choices ?? {}).filter(isListed));
  const isWhole = other.moves.distinctLabels <= MOST_NAMES;
  return Object.keys(side.labels)
    .filter((label) => side.labels[label] < depth && !Object.hasOwn(other.labels, label))
    .filter((label) => isWhole || wouldList(other.labels, label))
    .filter((label) => !isStandIn(label, other) && !isStandIn(label, { choices: stillListed }))
    .sort();
}

export function idleArrow({ before, after }: Sides<MoveFigures>): string {
  return percentArrow(before.moves.idle / (before.moves.total || 1), after.moves.idle / (after.moves.total || 1));
}

export function alphabetSize({ alphabet, moves }: MoveFigures): number {
  return alphabet?.size ?? moves.distinctLabels;
}

export function rows({ moves }: MoveFigures): Row[] {
  return [["moves", `${grouped(moves.total)}, of which ${percent(moves.idle / (moves.total || 1))} are idle`]];
}
