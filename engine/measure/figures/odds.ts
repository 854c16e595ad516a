import * as z from "zod";
import { namesIn, own, sortedRecord } from "../../util/data.js";
import { exactly, named } from "../../util/schema.js";
import { arrow, percent, percentArrow } from "../../util/text.js";
import type { Sides } from "../depths.js";
import { drift, type Finding, finding } from "../finding.js";
import type { Played, Recorded, Row, Tables } from "../parts.js";
import { type Aim, expectation, playersOf, playOrder } from "../solve.js";

export const shape = {
  odds: exactly({ best: named(z.number()), random: named(z.number()), bestReward: z.number().optional() }).optional(),
  /** Why `odds` is missing, although it was asked for. */
  oddsUnavailable: z.string().optional(),
};
type Figures = Recorded<typeof shape>;

/** Solves a finished game without cycles, or says why it cannot. */
export function measure({ game: { labels, rules }, settings, graph }: Played): Figures {
  if (!settings.odds) return {};
  if (graph.truncated.length > 0) {
    return { oddsUnavailable: `the search was cut (${graph.truncated.join(", ")}), and odds need the whole game` };
  }
  const { details } = graph;
  const order = playOrder(details);
  if (!order) return { oddsUnavailable: "play can return to an earlier state, and odds need a game without cycles" };

  const chanceOf = (outcome: number, aim: (state: number) => Aim): number =>
    expectation(details, order, aim, (state) => Number(details.outcomes[state] === outcome), false);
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
  if (rules.reward && players.size <= 1)
    odds.bestReward = expectation(
      details,
      order,
      () => "most",
      () => 0,
      true,
    );
  return { odds };
}

/** "to win", "to lose", or "of draw". */
export function aimOf(outcome: string): string {
  return /^(won|win)$/.test(outcome) ? "to win" : /^(lost|loss|lose)$/.test(outcome) ? "to lose" : `of "${outcome}"`;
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
      const figure = play === "best" ? `best chance ${aimOf(outcome)}` : `chance ${aimOf(outcome)} in random play`;
      return was === is ? [] : [{ ...drift("odds", figure, `${figure}: ${percentArrow(was, is)}`), balance: "moved" }];
    }),
  );
  if (old.bestReward !== now.bestReward) {
    const message = `best expected reward: ${arrow(old.bestReward ?? "none", now.bestReward ?? "none")}`;
    findings.push({ ...drift("odds", "reward", message), balance: "moved" });
  }
  return findings;
}

export function rows({ odds, oddsUnavailable }: Figures): Row[] {
  if (!odds) return oddsUnavailable ? [["odds", `not available: ${oddsUnavailable}`]] : [];
  const chances = (play: "best" | "random"): string =>
    Object.entries(odds[play])
      .map(([name, chance]) => `${aimOf(name)} ${percent(chance, 2)}`)
      .join(", ") || "none";
  const reward = odds.bestReward === undefined ? [] : [`best expected reward ${odds.bestReward}`];
  return [["odds", `best chance ${chances("best")}`, `in random play ${chances("random")}`, ...reward]];
}

export const tables: Tables<Figures> = {
  odds: [
    "figure outcome value",
    ({ odds }) => [
      ...(["best", "random"] as const).flatMap((play) =>
        Object.entries(odds?.[play] ?? {}).map((entry) => [play, ...entry]),
      ),
      ...(odds?.bestReward === undefined ? [] : [["bestReward", null, odds.bestReward]]),
    ],
  ],
};
