import { type ChoiceValues, findChosen } from "../rules/choice-values.js";
import type { Labels } from "./labels.js";

/** A state's listed actions, in label order. Of a large choice it has only the values that the search plays. */
export interface Listing {
  labels: number[];
  actions: unknown[];
  choices?: ChoiceValues[];
}

/** With the action of this label at its end, if that is another value of one of its choices. */
export function including(listing: Listing, label: number, { names }: Labels): Listing {
  const { labels, actions, choices } = listing;
  const action = choices && !labels.includes(label) && findChosen(choices, names[label]);
  return action ? { labels: [...labels, label], actions: [...actions, action], choices } : listing;
}

/** The first action with this label. */
export function actionIn(listing: Listing, label: number, names: Labels): unknown {
  const { labels, actions } = including(listing, label, names);
  return actions[labels.indexOf(label)];
}

export function lists({ labels, choices }: Listing, name: string, names: Labels): boolean {
  return labels.includes(names.idOf(name)) || findChosen(choices, name) !== undefined;
}
