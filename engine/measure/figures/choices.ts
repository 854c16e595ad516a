import * as z from "zod";
import { isLabelOf } from "../../rules/choice.js";
import { boundText, changedBounds } from "../../rules/choice-values.js";
import { groupBy, sortedRecord } from "../../util/data.js";
import { named } from "../../util/schema.js";
import { labelText, listed } from "../../util/text.js";
import type { Sides } from "../depths.js";
import { drift, type Finding } from "../finding.js";
import type { Played, Recorded, Row } from "../parts.js";

export const shape = {
  /** The choices that were too large to search whole, with their bounds in the nearest state where they were. */
  choices: named(named(z.string())).optional(),
};
export type ChoiceFigures = Recorded<typeof shape>;

export function measure({ graph }: Played): ChoiceFigures {
  const { largeChoices } = graph.total.moves;
  return largeChoices.size > 0 ? { choices: sortedRecord(largeChoices) } : {};
}

export function compare({ before, after }: Sides<ChoiceFigures>): Finding[] {
  return [...groupBy(changedBounds(before.choices, after.choices), ({ choice }) => choice)].map(([name, changes]) =>
    drift("states", `bounds ${name}`, `${labelText(name)}: ${listed(changes.map(boundText))}`),
  );
}

/** Which values stand for a large choice goes by its bounds, so one that comes or goes is no action of its own. */
export function isStandIn(label: string, { choices = {} }: ChoiceFigures): boolean {
  return Object.keys(choices).some((name) => isLabelOf(name, label));
}

export function rows({ choices = {} }: ChoiceFigures): Row[] {
  const names = Object.keys(choices);
  return [["choices", ...(names.length > 0 ? [`only the edges and a few values between of: ${listed(names)}`] : [])]];
}
