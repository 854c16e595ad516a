import * as z from "zod";
import { draftingOf } from "../../rules/drafting.js";
import { lineTo } from "../../search/tree.js";
import { sum } from "../../util/data.js";
import { exactly, named } from "../../util/schema.js";
import { arrow, counted, grouped, placeOf, traceText } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { isSearchedAlike, type Sides } from "../depths.js";
import { drift, type Finding, finding, settingChange } from "../finding.js";
import {
  bigCountSchema,
  countSchema,
  histogramLines,
  namesSchema,
  type Played,
  type Recorded,
  type Row,
  type Tables,
} from "../parts.js";

export const shape = {
  drafts: exactly({
    /** Lists of picks that are neither empty nor complete. */
    total: bigCountSchema,
    deadEnds: bigCountSchema,
    /** Complete lists of picks, with their order told apart. */
    pickOrders: bigCountSchema,
    /** Turns, by their number of picks. */
    picksPerTurn: named(countSchema),
    /** A line, and the picks after it that get stuck. */
    shortestDeadEnd: exactly({ line: namesSchema, picks: namesSchema }).nullable(),
    guarded: z.boolean(),
  }).optional(),
};
type Figures = Recorded<typeof shape>;

export function measure({ game, graph }: Played): Figures {
  const drafting = draftingOf(game.rules);
  if (!drafting) return {};
  const { drafts, deadEnds, pickOrders, picksPerTurn, shortestDeadEnd: shortest } = graph.total.moves.drafts;
  return {
    drafts: {
      total: String(drafts),
      deadEnds: String(deadEnds),
      pickOrders: String(pickOrders),
      picksPerTurn: Object.fromEntries(picksPerTurn),
      shortestDeadEnd: shortest ? { line: lineTo(graph.tree, shortest.state), picks: shortest.picks } : null,
      guarded: drafting.guarded,
    },
  };
}

export function compare(sides: Sides<Figures>): Finding[] {
  const isUnguarded = sides.before.drafts?.guarded && !sides.after.drafts?.guarded;
  const guards = isUnguarded ? [settingChange(true, "guarded", "`commit` is no longer held to its guards")] : [];
  return [...guards, ...draftFindings(sides)];
}

function draftFindings(sides: Sides<Figures>): Finding[] {
  const { before, after, depth } = sides;
  const [old, now] = [before.drafts, after.drafts];
  if (!old || !now) {
    return old
      ? [finding("weakened", "drafts", "drafts", "the rules are no longer `staged`, so drafts go unchecked")]
      : [];
  }
  const findings: Finding[] = [];
  // The counts sum over all depths. Under other limits, only a first dead end within the reach of both is news.
  const isAlike = isSearchedAlike(sides);
  const [hadDeadEnd, hasDeadEnd] = [old, now].map(
    ({ shortestDeadEnd }) => (shortestDeadEnd?.line.length ?? Infinity) < depth,
  );
  const hasMoved = !isSame(old.shortestDeadEnd, now.shortestDeadEnd);
  if (isAlike ? old.deadEnds !== now.deadEnds || hasMoved : hadDeadEnd !== hasDeadEnd) {
    const { line, picks = [] } = now.shortestDeadEnd ?? {};

    const shortest = line
      ? `. The shortest is ${placeOf(line)}${picks.length > 0 ? `, by the picks: ${picks.join(" ")}` : ""}`
      : "";
    const message = `dead ends, where a half-built turn cannot be finished: ${arrow(old.deadEnds, now.deadEnds)}${shortest}`;
    findings.push(drift("drafts", "dead ends", message, line));
  }
  if (!isAlike) return findings;
  const report = (subject: string, message: string): number => findings.push(drift("drafts", subject, message));
  if (old.total !== now.total) report("drafts", `drafts: ${arrow(old.total, now.total)}`);
  if (old.pickOrders !== now.pickOrders)
    report("orders", `ways to pick a whole turn: ${arrow(old.pickOrders, now.pickOrders)}`);
  if (!isSame(old.picksPerTurn, now.picksPerTurn)) {
    const [was, is] = [old, now].map(({ picksPerTurn }) => meanOf(picksPerTurn).toFixed(2));
    const [oldTurns, turns] = [old, now].map(({ picksPerTurn }) => sum(Object.values(picksPerTurn)));
    if (was === is && oldTurns !== turns) report("picks", `turns that can be played: ${arrow(oldTurns, turns)}`);
    else report("picks", `turns by their number of picks changed: ${was} → ${is} picks on average`);
  }
  return findings;
}

function meanOf(histogram: Record<string, number>): number {
  const rows = Object.entries(histogram);
  const turns = sum(Object.values(histogram));
  return sum(rows.map(([picks, count]) => (Number(picks) * count) / turns));
}

export function rows({ drafts }: Figures): Row[] {
  if (!drafts) return [];
  const { line, picks = [] } = drafts.shortestDeadEnd ?? {};
  const rest = picks.length > 0 ? `, then the picks ${traceText(picks)}` : "";
  const deadEnd = line ? [`shortest dead end: ${traceText(line)}${rest}`, { replay: line }] : [];
  const total = `${grouped(drafts.total)}, with ${counted(drafts.deadEnds, "dead end")}`;
  return [["drafts", total, ...histogramLines(drafts.picksPerTurn, "turns by picks:"), ...deadEnd]];
}

export const tables: Tables<Figures> = {
  "dead-ends": [
    "drafts deadEnds pickOrders shortest",
    ({ drafts: all }) =>
      all
        ? [[all.total, all.deadEnds, all.pickOrders, all.shortestDeadEnd && JSON.stringify(all.shortestDeadEnd)]]
        : [],
  ],
};
