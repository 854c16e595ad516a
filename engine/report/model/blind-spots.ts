import type { GateResult } from "../../compare/result.js";
import { isWholeGame } from "../../measure/depths.js";
import { isCutByKnown } from "../../measure/figures/known.js";
import { sum } from "../../util/data.js";
import { listed } from "../../util/text.js";
import { blindSpots } from "./extent.js";
import { searched } from "./figures.js";
import { absenceOf, isCutByFault, type ScenarioView } from "./scenarios.js";

/** What the gate did not see of one scenario. */
export interface Unseen {
  /** Why play was not searched, or not to its end. */
  limits: string[];
  neverMet: string[];
}

export function unseenIn(view: ScenarioView, { scenarios }: GateResult): Unseen {
  const { after } = view.judgement;
  const absence = absenceOf(view);
  if (!after || absence) return { limits: [`${absence}, so nothing of it was seen`], neverMet: [] };
  const all = Object.values(scenarios).flatMap((other) => other.after ?? []);
  const choices = Object.keys(after.choices ?? {});
  const limits = [
    (!isWholeGame(after) || isCutByKnown(after)) && `Searched only ${searched(after)}`,
    isCutByFault(view.judgement.findings.map(({ violation }) => violation)) && "Play did not go on past a violation",
    choices.length > 0 && `Not every value was played of ${listed(choices, Infinity)}`,
    after.untested && `Nothing was found to check of ${after.untested.join(" and ")}`,
  ];
  return { limits: limits.filter((limit) => typeof limit === "string"), neverMet: blindSpots([after], all, Infinity) };
}

export function unrunLines({ coverage = [] }: GateResult): number {
  return sum(coverage.map(({ unrun }) => unrun.length));
}
