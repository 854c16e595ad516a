import * as z from "zod";
import type { Game } from "../../play/game.js";
import type { StateGraph } from "../../search/graph.js";
import { namesIn, own, sortedRecord } from "../../util/data.js";
import { exactly, named } from "../../util/schema.js";
import { arrow, chanceArrow, chanceText } from "../../util/text.js";
import type { Sides } from "../depths.js";
import { drift, type Finding, finding } from "../finding.js";
import type { Aim } from "../odds/model.js";
import { playersOf, Solver } from "../odds/solve.js";
import type { Played, Recorded, Row, Tables } from "../parts.js";
import { rounded } from "../statistics.js";

export const shape = {
  odds: exactly({
    best: named(z.number()),
    random: named(z.number()),
    bestReward: z.number().optional(),
    /** In random play. Only a game with cycles has it. */
    neverEnds: z.number().optional(),
  }).optional(),
  /** Why `odds` is missing, although it was asked for. */
  oddsUnavailable: z.string().optional(),
};
type Figures = Recorded<typeof shape>;

/** Solves a finished game, or says why it cannot. */
export function measure({ game, settings, graph }: Played): Figures {
  if (!settings.odds) return {};
  if (graph.truncated.length > 0) {
    return { oddsUnavailable: `the search was cut (${graph.truncated.join(", ")}), and odds need the whole game` };
  }
  const solver = new Solver(graph.details);
  try {
    const odds = oddsOf(game, graph, solver);
    if (solver.hasCycle) odds.neverEnds = rounded(solver.chanceOfNoEnd());
    return { odds };
  } catch (error) {
    if (error !== solver.budget) throw error;
    return { oddsUnavailable: "its cycles are too large to solve to 6 decimals" };
  }
}

function oddsOf({ labels, rules, hints }: Game, graph: StateGraph, solver: Solver): NonNullable<Figures["odds"]> {
  const { details } = graph;
  const chanceOf = (outcome: number, aim: (state: number) => Aim): number =>
    rounded(solver.chanceOf((state) => details.outcomes[state] === outcome, aim));
  const outcomes = [...graph.total.states.outcomes.keys()].map((name) => labels.idOf(name));
  const players = playersOf(details, outcomes);
  // In an endgame only one of several may get to move, and must not be taken to help the others win.
  const isSolo = players.size === 0;
  // Among several players nobody aims for a draw, and a player who never wins still has a chance: 0.
  const goals = isSolo ? outcomes : [...players];
  const odds: Figures["odds"] = {
    best: sortedRecord(
      goals.map((goal) => [
        labels.names[goal],
        chanceOf(goal, (state) => (isSolo || details.players[state] === goal ? "most" : "least")),
      ]),
    ),
    random: sortedRecord(outcomes.map((outcome) => [labels.names[outcome], chanceOf(outcome, () => "random")])),
  };
  const hasRewards = hints?.omitsTerms ? details.rewards.some(Boolean) : rules.reward;
  const bestReward = hasRewards && players.size <= 1 ? solver.bestReward() : Number.NaN;
  return Number.isNaN(bestReward) ? odds : { ...odds, bestReward: rounded(bestReward) };
}

/** "to win", "to lose", or "of draw". */
export function aimOf(outcome: string): string {
  return /^(won|win)$/.test(outcome) ? "to win" : /^(lost|loss|lose)$/.test(outcome) ? "to lose" : `of "${outcome}"`;
}

export const NEVER_ENDS = "chance that random play never ends";

/** "Best" is for whoever wants the outcome, which must be said of a loss. */
export function chanceName(play: "best" | "random", outcome: string): string {
  if (play === "random") return `chance ${aimOf(outcome)} in random play`;
  return aimOf(outcome) === "to lose" ? "chance to lose, if playing to lose" : `best chance ${aimOf(outcome)}`;
}

export function compare({ before, after }: Sides<Figures>): Finding[] {
  const [old, now] = [before.odds, after.odds];
  if (!before.options.odds || !after.options.odds) return [];
  if (old && !now)
    return [finding("weakened", "odds", "odds", `odds are no longer available: ${after.oddsUnavailable}`)];
  if (!old || !now) return now ? [drift("odds", "odds", "odds are now available")] : [];
  const findings = (["best", "random"] as const).flatMap((play) =>
    namesIn(old[play], now[play]).flatMap((outcome): Finding[] => {
      const [was, is] = [own(old[play], outcome) ?? 0, own(now[play], outcome) ?? 0];
      const figure = chanceName(play, outcome);
      return was === is ? [] : [{ ...drift("odds", figure, `${figure}: ${chanceArrow(was, is)}`), balance: "moved" }];
    }),
  );
  const [wasEndless, isEndless] = [old.neverEnds ?? 0, now.neverEnds ?? 0];
  if (wasEndless !== isEndless) {
    const message = `${NEVER_ENDS}: ${chanceArrow(wasEndless, isEndless)}`;
    findings.push({ ...drift("odds", "never ends", message), balance: "moved" });
  }
  if (old.bestReward !== now.bestReward) {
    const message = `best expected reward: ${arrow(old.bestReward ?? "none", now.bestReward ?? "none")}`;
    findings.push({ ...drift("odds", "reward", message), balance: "moved" });
  }
  return findings;
}

export function rows({ odds, oddsUnavailable }: Figures): Row[] {
  if (!odds) return oddsUnavailable ? [["odds", `not available: ${oddsUnavailable}`]] : [];
  const chances = (["best", "random"] as const).flatMap((play) =>
    Object.entries(odds[play]).map(([outcome, chance]) => `${chanceName(play, outcome)}: ${chanceText(chance)}`),
  );
  const endless = odds.neverEnds === undefined ? [] : [`${NEVER_ENDS}: ${chanceText(odds.neverEnds)}`];
  const reward = odds.bestReward === undefined ? [] : [`best expected reward: ${odds.bestReward}`];
  return [["odds", ...chances, ...endless, ...reward]];
}

export const tables: Tables<Figures> = {
  odds: [
    "figure outcome value",
    ({ odds }) => [
      ...(["best", "random"] as const).flatMap((play) =>
        Object.entries(odds?.[play] ?? {}).map((entry) => [play, ...entry]),
      ),
      ...(odds?.bestReward === undefined ? [] : [["bestReward", null, odds.bestReward]]),
      ...(odds?.neverEnds === undefined ? [] : [["neverEnds", null, odds.neverEnds]]),
    ],
  ],
};
